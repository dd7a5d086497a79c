// All about one number: the conversation, whether it gets messages, and handing over or erasing its data.

import { get, remove, urlOf } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { go } from '../lib/route.js';
import { server } from '../lib/server.js';
import { count, time } from '../lib/words.js';
import { button, card, hint, link, warning } from '../parts/controls.js';
import { conversation } from '../parts/conversation.js';
import { confirmed, tell } from '../parts/feedback.js';
import { live } from '../parts/live.js';
import { literal } from '../parts/text.js';

export function personView(root, { number = '' }, signal) {
  const { mayOperate, team } = server.session;
  const consent = !team && live(signal, () => get('opt-outs', { q: number }, signal), ({ optOuts }) => optOuts
    .filter((entry) => entry.number === number).slice(0, 1)
    .map(({ since }) => warning(`This number has opted out${since ? `, since ${time(since)}` : ''}, and gets no messages.`)));
  root.append(h('div', { class: 'columns' },
    card('Conversation', conversation(number, signal).node),
    h('section', { class: 'card stack' }, h('h2', {}, literal(number)), consent?.node,
      h('div', { class: 'buttons' }, mayOperate && link('Write to this number', 'write', { to: number })),
      !team && personalData(number, mayOperate))));
}

function personalData(number, mayOperate) {
  const path = `recipients/${encodeURIComponent(number)}`;
  return [
    h('h2', {}, 'Personal data'),
    hint('All that textspool has stored about this number.'),
    h('div', { class: 'buttons' },
      h('a', { class: 'button', href: urlOf(path), download: 'textspool-export.json' }, 'Export'),
      mayOperate && button('Erase', () => erase(path))),
  ];
}

async function erase(path) {
  const { number, messages, events, replies } = await get(path);
  if (!await confirmed(`Erase all about ${number}?`, `That is now ${count(messages.length, 'message')} in the queue, ${count(events.length, 'event')} and ${
    count(replies.length, 'reply', 'replies')}. Nothing can be brought back. An opt-out stays in force.`, 'Erase')) return;
  const erased = await remove(`recipients/${encodeURIComponent(number)}`);
  tell([
    `${count(erased.messages, 'message')} and ${count(erased.replies, 'reply', 'replies')} erased.`,
    erased.optedOut && 'The opt-out stays in force.',
    erased.left.length > 0 && `These files are left, and may still name the number: ${erased.left.join(', ')}.`,
  ].filter(Boolean).join(' '), erased.left.length ? 'bad' : 'good');
  go('person', { number });
}
