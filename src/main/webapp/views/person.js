// All about one number: the conversation, and whether it gets messages.

import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { server } from '../lib/server.js';
import { time } from '../lib/words.js';
import { card, link, warning } from '../parts/controls.js';
import { conversation } from '../parts/conversation.js';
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
      h('div', { class: 'buttons' }, mayOperate && link('Write to this number', 'write', { to: number })))));
}
