// What people have written back, newest first.

import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { go, href } from '../lib/route.js';
import { server } from '../lib/server.js';
import { time } from '../lib/words.js';
import { empty, field, inlineForm, offsetOf, PAGE_SIZE, pager } from '../parts/controls.js';
import { live } from '../parts/live.js';
import { bubble, literal } from '../parts/text.js';

export function repliesView(root, params, signal) {
  const { from } = params;
  const offset = offsetOf(params);
  const ask = () => get('replies', { from, limit: PAGE_SIZE, offset }, signal);
  root.append(
    inlineForm('Filter', (values) => go('replies', values), field('From', h('input', { name: 'from', type: 'tel', value: from }))),
    live(signal, ask, ({ replies, total }) => [
      h('div', { class: 'card flush' }, replies.length
        ? h('ul', { class: 'rows' }, replies.map(row))
        : empty(from ? 'That number has not replied.' : 'No reply has come. Replies appear here once a gateway passes them on.')),
      pager('replies', params, { shown: replies.length, total, next: offset + PAGE_SIZE < total ? offset + PAGE_SIZE : null }),
    ]).node);
}

const row = ({ id, from, text, receivedAt, inReplyTo }) => h('li', { class: 'row', 'data-key': id },
  h('div', { class: 'who' }, h('a', { href: href('search', { q: from }) }, literal(from)), h('small', {}, time(receivedAt)),
    inReplyTo && h('small', {}, 'To ', h('a', { href: href('search', { q: inReplyTo.id }) }, literal(inReplyTo.ref ?? 'this message')))),
  h('div', { class: 'what' }, text === undefined ? h('small', {}, 'The history does not keep the text.') : bubble(text)),
  server.session.mayOperate && h('div', { class: 'buttons' },
    h('a', { class: 'button', href: href('write', { to: from }), 'aria-label': `Answer ${from}` }, 'Answer')));
