// One message in a list, whether it is a file, a result of a search or a line of the history.

import { h } from '../lib/dom.js';
import { href } from '../lib/route.js';
import { count, time } from '../lib/words.js';
import { badge } from './controls.js';
import { excerpt, literal } from './text.js';

export const keyOf = (message) => (message.event
  ? [message.id, message.event, message.time]
  : [message.id ?? `${message.state}/${message.storedAs}`, message.version]).join(' ');

export const recipientOf = (message) => message.to ?? message.written?.to;

export const textOf = (message) => message.text ?? message.written?.text;

/** Tells the message from its neighbours, for those who hear a button's name alone. */
export const nameOf = (message) => `${message.storedAs} to ${recipientOf(message) ?? 'nobody'}`;

export const hrefOf = (message) => href('message', { name: message.id ?? message.storedAs });

function when(message) {
  const due = message.quietUntil ?? message.dueAt;
  if (due) return `due ${time(due)}`;
  return message.time ? time(message.time) : `queued ${time(message.queuedAt)}`;
}

export function messageRow(message, { state = message.state ?? message.event, select, buttons } = {}) {
  const who = literal(recipientOf(message) ?? message.file ?? message.from ?? message.gateway ?? message.id ?? '');
  const text = textOf(message);
  return h('li', { class: 'row', 'data-key': keyOf(message) },
    select,
    h('div', { class: 'who' },
      message.id || message.storedAs ? h('a', { href: hrefOf(message) }, who) : who,
      h('small', {}, literal(message.ref ?? message.file ?? ''))),
    h('div', { class: 'what' },
      text && excerpt(text),
      message.reason && excerpt(message.reason, 'reason'),
      !text && !message.reason && message.segments && h('small', {}, count(message.segments, 'segment'))),
    h('div', { class: 'when' }, badge(state), h('small', {}, when(message))),
    buttons && h('div', { class: 'buttons' }, buttons));
}
