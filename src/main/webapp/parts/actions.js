// Retry, hold, drop and mark as sent: what to ask first, and what to say afterwards.

import { post } from '../lib/api.js';
import { isSending, refreshStatus, server } from '../lib/server.js';
import { count, number } from '../lib/words.js';
import { confirmed, tell } from './feedback.js';

const AT_REST = ['waiting', 'scheduled', 'deferred', 'failed', 'held'];
const ACTIONS = {
  retry: { states: ['deferred', 'failed', 'held'], label: 'Retry', done: 'queued again', detail: 'They go as soon as they can.' },
  hold: { states: ['waiting', 'scheduled', 'deferred'], label: 'Hold', done: 'held', detail: 'They wait until someone releases or drops them.' },
  drop: { states: AT_REST, label: 'Drop', done: 'dropped', detail: 'A dropped message is deleted, and cannot be brought back.' },
  'mark-sent': { states: AT_REST, label: 'Mark as sent', done: 'marked as sent', detail: 'Do this only if you know that it has arrived. It will not be sent again.' },
};
const AT_A_TIME = 1000;

export const isInDoubt = (message) => message.inDoubt > 0;

/** The actions that this user has for these messages, which are in that state. */
export const actionsFor = (state, messages = []) => Object.keys(ACTIONS).filter((action) => server.session.mayOperate
  && ACTIONS[action].states.includes(state) && (action !== 'mark-sent' || (messages.length > 0 && messages.every(isInDoubt))));

export const labelOf = (action, state) => (action === 'retry' && state === 'held' ? 'Release' : ACTIONS[action].label);

function obstacle() {
  const { gateways = [], paused = [] } = server.status ?? {};
  if (paused.some((pause) => !pause.gateway && (!pause.team || pause.team === server.session.team))) {
    return 'Sending is paused, so nothing goes until it is resumed.';
  }
  if (!isSending()) return 'Nothing is sending now, so nothing goes until a run starts.';
  return gateways.length > 0 && gateways.every((gateway) => !gateway.up) && 'No gateway is up, so nothing goes until one is back.';
}

/** To follow word that something was queued. */
export const tellQueued = (text, tone) => (obstacle() ? tell(`${text} ${obstacle()}`, 'warn') : tell(text, tone));

function agrees(action, messages, all) {
  const inDoubt = action === 'mark-sent' || action === 'hold' ? 0 : messages.filter(isInDoubt).length;
  if (!all && inDoubt === 0 && (action === 'retry' || action === 'hold')) return true;
  const label = labelOf(action, messages[0].state);
  const these = messages.length === 1 ? 'this message' : `${all ? 'all ' : ''}${count(messages.length, 'message')}`;
  const doubt = `${messages.length === 1 ? 'It' : `${number(inDoubt)} of them`} may have arrived already${action === 'retry' ? ', and would then arrive twice' : ''}.`;
  const detail = [inDoubt > 0 && doubt, (all || action !== 'retry') && ACTIONS[action].detail].filter(Boolean).join(' ');
  return confirmed(action === 'mark-sent' ? `Mark ${these} as sent?` : `${label} ${these}?`, detail, label);
}

function reasonsOf(skipped) {
  const counts = new Map();
  skipped.forEach(({ why }) => counts.set(why, (counts.get(why) ?? 0) + 1));
  return [...counts].map(([why, total]) => `${number(total)} left alone, because ${total === 1 ? '' : 'for each, '}${why}.`);
}

/**
 * Acts on exactly these, each only if it is still as it was shown. Resolves to null if the user
 * declined, and otherwise to those that were left alone.
 */
export async function actOn(action, messages, { all } = {}) {
  if (!await agrees(action, messages, all)) return null;
  const picks = messages.map(({ id, storedAs, state, version, inDoubt }) => ({ ...(id ? { id } : { storedAs }), state, version, inDoubt }));
  const skipped = [];
  let done = 0;
  const doneSoFar = () => `${count(done, 'message')} ${labelOf(action, messages[0].state) === 'Release' ? 'released' : ACTIONS[action].done}.`;
  for (let from = 0; from < picks.length; from += AT_A_TIME) {
    const acted = await post(`messages/${action}`, { messages: picks.slice(from, from + AT_A_TIME) }).catch((error) => {
      throw done ? new Error(`${doneSoFar()} The rest may not be done: ${error.message}`) : error;
    });
    done += acted.done;
    skipped.push(...acted.skipped.map(({ index, why }) => ({ message: messages[from + index], why })));
  }
  (action === 'retry' && done > 0 ? tellQueued : tell)([doneSoFar(), ...reasonsOf(skipped)].join(' '), skipped.length ? 'warn' : 'good');
  refreshStatus();
  return skipped.map(({ message }) => message);
}
