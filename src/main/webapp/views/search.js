// Messages in any state, past or present, by number, ref or id.

import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { empty, link, offsetOf, PAGE_SIZE, pager } from '../parts/controls.js';
import { live } from '../parts/live.js';
import { messageRow } from '../parts/message-row.js';

export function searchView(root, params, signal) {
  const { q = '' } = params;
  document.getElementById('search').elements.q.value = q;
  const ask = () => get('find', { q, limit: PAGE_SIZE, offset: offsetOf(params) }, signal);
  root.append(live(signal, ask, ({ messages, next }) => [
    personOf(q, messages),
    h('div', { class: 'card flush' }, messages.length
      ? h('ul', { class: 'rows' }, messages.map((message) => messageRow(message)))
      : empty('Nothing in the queue or its history matches ', h('q', {}, h('bdi', {}, q)), '. Try a whole number, a part of a ref, or an id.')),
    pager('search', params, { shown: messages.length, next }),
  ]).node);
}

function personOf(q, messages) {
  const numbers = new Set(messages.map(({ to }) => to).filter(Boolean));
  const [number = /^\+?[\d ().-]{7,}$/.test(q) && q] = numbers;
  return numbers.size < 2 && number && h('div', { class: 'buttons', 'data-key': 'person' }, link(`All about ${number}`, 'person', { number }));
}
