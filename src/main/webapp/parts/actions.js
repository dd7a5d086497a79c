// Retry, hold and drop: what to ask first, and what to say afterwards.

import { post } from '../lib/api.js';
import { isSending, refreshStatus, server } from '../lib/server.js';
import { capital, count, number } from '../lib/words.js';
import { confirmed, tell } from './feedback.js';

const ACTIONS = {
  retry: { states: ['deferred', 'failed', 'held'], done: 'queued again', state: 'queued' },
  hold: { states: ['waiting', 'scheduled', 'deferred'], done: 'held', state: 'held' },
  drop: { states: ['waiting', 'scheduled', 'deferred', 'failed', 'held'], done: 'dropped', state: 'dropped' },
};
const FOR_GOOD = 'A dropped message is deleted unsent, and cannot be brought back.';

/** The actions that this user has for a message in that state. */
export const actionsFor = (state) => Object.keys(ACTIONS)
  .filter((action) => server.session.mayOperate && ACTIONS[action].states.includes(state));

/** To follow word that something was queued. */
export function tellQueued(text, tone) {
  if (!isSending()) tell(`${text} Nothing is sending now, so nothing goes until a run starts.`, 'warn');
  else if (server.status.gateways.length > 0 && server.status.gateways.every((gateway) => !gateway.up)) {
    tell(`${text} No gateway is up, so nothing goes until one is back.`, 'warn');
  } else tell(text, tone);
}

/** Acts on exactly these. Resolves to what to call their state now, or to null if the user declined. */
export async function actOn(action, messages) {
  const these = messages.length === 1 ? 'this message' : count(messages.length, 'message');
  const inDoubt = messages.filter((message) => message.inDoubt > 0).length;
  if (action === 'drop' && !await confirmed(`Drop ${these}?`, FOR_GOOD, 'Drop')) return null;
  if (action === 'retry' && inDoubt > 0 && !await confirmed(`Send ${these} again?`,
    `${messages.length === 1 ? 'It' : `${number(inDoubt)} of them`} may have arrived already.`, 'Retry')) return null;
  const { missed } = await send(action, {
    messages: messages.map(({ id, state, storedAs, version }) => (id ? { id } : { state, storedAs, version })),
  });
  return missed > 0 ? 'changed' : ACTIONS[action].state;
}

/** Acts on all that match the filter. Resolves to whether the user agreed. */
export async function actOnAll(action, filter, total) {
  const detail = {
    retry: 'They go as soon as they can. One that is in doubt may arrive twice.',
    hold: 'They wait until someone retries or drops them.',
    drop: FOR_GOOD,
  }[action];
  const agreed = await confirmed(`${capital(action)} all ${count(total, 'message')}?`, detail, capital(action));
  if (agreed) await send(action, { ...filter, yes: true });
  return agreed;
}

async function send(action, body) {
  const acted = await post(`messages/${action}`, body);
  const done = `${count(acted.done, 'message')} ${ACTIONS[action].done}.`;
  const text = acted.missed ? `${done} ${number(acted.missed)} had changed or gone in the meantime.` : done;
  (action === 'retry' && acted.done > 0 ? tellQueued : tell)(text, acted.missed || !acted.done ? 'warn' : 'good');
  refreshStatus();
  return acted;
}
