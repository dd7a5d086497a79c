// Writes a message, with what it will cost.

import { NoAnswer, post, preview } from '../lib/api.js';
import { h, patch } from '../lib/dom.js';
import { explained, plain } from '../lib/plain.js';
import { go } from '../lib/route.js';
import { afterTyping } from '../lib/timing.js';
import { count, time, ZONE } from '../lib/words.js';
import { tellQueued } from '../parts/actions.js';
import { button, card, choice, field, hint, valuesOf, warning } from '../parts/controls.js';
import { conversation } from '../parts/conversation.js';
import { ucs2Warning } from '../parts/cost.js';
import { bubble, literal } from '../parts/text.js';

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

export function writeView(root, params, signal) {
  const cost = h('p', { id: 'cost', class: 'hint', role: 'status' });
  const shown = h('div', { id: 'preview', class: 'stack' });
  // One key for each draft, so that a second try after a lost answer queues nothing twice.
  let key = newKey();
  const confirm = h('div', { class: 'buttons' });
  // Only the message that the preview shows can be queued.
  const offer = (draft) => patch(confirm, button('Queue the message',
    () => form.reportValidity() && queue(draft.message, key), { kind: 'primary', off: !mayQueue(draft) }));
  const ask = async (message) => ({ ...await preview('preview', {}, message), message });
  const look = afterTyping(() => ask(messageOf(form)), (draft) => {
    patch(cost, costOf(draft));
    patch(shown, previewOf(draft, messageOf(form)));
    offer(draft);
  }, signal);
  const form = h('form', { class: 'card stack', autocomplete: 'off', onsubmit: () => false },
    field('To', h('input', { name: 'to', required: true, value: params.to }), 'Numbers or names of lists, with commas between them'),
    field('Text', h('textarea', { name: 'text', required: true, rows: 6, dir: 'auto' })),
    cost,
    h('div', { class: 'inline' },
      field(`Send at (optional, ${ZONE})`, h('input', { name: 'sendAt', type: 'datetime-local' })),
      field('Priority', choice('priority', { high: 'High', normal: 'Normal', low: 'Low' }, 'normal')),
      field('Ref (optional)', h('input', { name: 'ref' }))),
    confirm);
  form.oninput = () => {
    key = newKey();
    offer({});
    look();
  };
  root.append(h('div', { class: 'columns' }, form, h('div', { class: 'stack' }, card('Preview', shown),
    params.to && card('Conversation', conversation(params.to, signal).node))));
  form.oninput();
}

const mayQueue = (draft) => draft.to?.length > 0 && !draft.problem && !draft.tooLong && draft.bad.length + draft.unsent.length === 0;

function messageOf(form) {
  const { to, text, sendAt, priority, ref } = valuesOf(form);
  return {
    to: to.split(/[,;]/).map((each) => each.trim()).filter(Boolean),
    text,
    priority,
    ref: ref || undefined,
    sendAt: sendAt ? new Date(sendAt).toISOString() : undefined,
  };
}

function costOf({ segments, encoding, room }) {
  return segments === undefined ? 'The length is not known.'
    : `${count(segments, 'segment')} · ${encoding.toUpperCase()} · room for ${count(room, 'more character')}`;
}

function previewOf(draft, typed) {
  const { to = [], bad = [], unsent = [], forcingUcs2 = [] } = draft;
  return [
    draft.text ? bubble(draft.text) : hint('The text appears here as it will go.'),
    to.length > 0 && hint('To ', literal(to.slice(0, 5).join(', ')), to.length > 5 && ` and ${to.length - 5} more`,
      to.length > 1 && `: ${count(to.length * draft.segments, 'segment')} in all`),
    ucs2Warning('It goes as', forcingUcs2),
    draft.tooLong && warning('It has more segments than are allowed, and would fail.', 'bad'),
    typed.sendAt && (Date.parse(typed.sendAt) < Date.now()
      ? warning(`The send time, ${time(typed.sendAt)}, has passed, so it would go at once.`) : hint(`It goes at ${time(typed.sendAt)} (${ZONE}).`)),
    (draft.unanswered || (typed.to.length > 0 && typed.text)) && draft.problem && warning(explained(draft.problem), 'bad'),
    bad.map(({ reason }) => warning(explained(reason), 'bad')),
    unsent.map((each) => warning(`It would not go to ${each.to}: ${plain(each.reason)}.`, 'bad')),
  ];
}

async function queue(message, key) {
  let answer;
  try {
    // An array is taken whole or not at all, so a mistyped number can be corrected before anyone gets the text.
    answer = await post('messages', [message], { headers: { 'Idempotency-Key': key }, patience: 10_000 });
  } catch (error) {
    throw new Error(error instanceof NoAnswer
      ? 'The server did not answer. Press the button again: the message will not be queued twice.'
      : error.message.replace('; message 1:', ':'));
  }
  tellQueued(`${count(answer.messages.length, 'message')} queued.`);
  if (answer.messages.length === 1) go('message', { id: answer.messages[0].id });
  else go('write');
}
