// Writes a message, with what it will cost.

import { NoAnswer, post } from '../lib/api.js';
import { h, patch } from '../lib/dom.js';
import { go } from '../lib/route.js';
import { afterTyping } from '../lib/timing.js';
import { count, sentence } from '../lib/words.js';
import { tellQueued } from '../parts/actions.js';
import { button, card, choice, field, hint, valuesOf, warning } from '../parts/controls.js';
import { ucs2Warning } from '../parts/cost.js';
import { bubble, literal } from '../parts/text.js';

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

export function writeView(root, params) {
  const cost = h('p', { id: 'cost', class: 'hint', role: 'status' });
  const preview = h('div', { id: 'preview', class: 'stack' });
  // One key for each draft, so that a second try after a lost answer queues nothing twice.
  let key = newKey();
  const look = afterTyping(() => post('preview', messageOf(form)), (draft) => {
    patch(cost, costOf(draft));
    patch(preview, previewOf(draft, messageOf(form)));
  });
  const form = h('form', { class: 'card stack', autocomplete: 'off', onsubmit: () => false },
    field('To', h('input', { name: 'to', required: true, value: params.to }), 'Numbers or names of lists, with commas between them'),
    field('Text', h('textarea', { name: 'text', required: true, rows: 6, dir: 'auto' })),
    cost,
    h('div', { class: 'inline' },
      field('Send at (optional)', h('input', { name: 'sendAt', type: 'datetime-local' })),
      field('Priority', choice('priority', { high: 'High', normal: 'Normal', low: 'Low' }, 'normal')),
      field('Ref (optional)', h('input', { name: 'ref' }))),
    h('div', { class: 'buttons' }, button('Queue the message', () => form.reportValidity() && queue(messageOf(form), key), { kind: 'primary' })));
  form.oninput = () => {
    key = newKey();
    look();
  };
  root.append(h('div', { class: 'columns' }, form, card('Preview', preview)));
  look();
}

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
    typed.to.length > 0 && typed.text && draft.problem && warning(sentence(draft.problem), 'bad'),
    bad.map(({ reason }) => warning(sentence(reason), 'bad')),
    unsent.map((each) => warning(`It would not go to ${each.to}: ${each.reason}.`, 'bad')),
  ];
}

async function queue(message, key) {
  let answer;
  try {
    // An array is taken whole or not at all, so a mistyped number can be corrected before anyone gets the text.
    answer = await post('messages', [message], { 'Idempotency-Key': key });
  } catch (error) {
    throw new Error(error instanceof NoAnswer
      ? 'The server did not answer. Press the button again: the message will not be queued twice.'
      : error.message.replace('; message 1:', ':'));
  }
  tellQueued(`${count(answer.messages.length, 'message')} queued.`);
  if (answer.messages.length === 1) go('message', { name: answer.messages[0].id });
  else go('write');
}
