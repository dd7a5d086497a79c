// One message in a list, whether it is a file, a result of a search or a line of the history.

import { h } from '../lib/dom.js';
import { plain } from '../lib/plain.js';
import { href } from '../lib/route.js';
import { markOf } from '../lib/story.js';
import { count, time } from '../lib/words.js';
import { isInDoubt } from './actions.js';
import { badge } from './controls.js';
import { excerpt, literal } from './text.js';

export const keyOf = (message) => (message.event
  ? [message.id, message.event, message.time]
  : [message.id ?? `${message.state}/${message.storedAs}`, message.version, message.inDoubt]).join(' ');

export const recipientOf = (message) => message.to ?? message.written?.to;

export const textOf = (message) => message.text ?? message.written?.text;

/** Tells the message from its neighbours, for those who hear a button's name alone. */
export const nameOf = (message) => `${message.storedAs} to ${recipientOf(message) ?? 'nobody'}`;

export const hrefOf = (message) => href('message', message.id || message.version ? markOf(message) : { name: message.storedAs });

function when(message) {
  const due = message.quietUntil ?? message.dueAt;
  if (due) return `due ${time(due)}`;
  return message.time ? time(message.time) : `queued ${time(message.queuedAt)}`;
}

export function messageRow(message, { key = keyOf(message), note, select, buttons } = {}) {
  const who = literal(recipientOf(message) ?? message.file ?? message.from ?? message.gateway ?? message.id ?? '');
  const text = textOf(message);
  return h('li', { class: 'row', 'data-key': key },
    select,
    h('div', { class: 'who' },
      message.id || message.storedAs ? h('a', { href: hrefOf(message) }, who) : who,
      h('small', {}, literal(message.ref ?? message.file ?? ''))),
    h('div', { class: 'what' },
      text && excerpt(text),
      isInDoubt(message) && badge('may have arrived', 'warn'),
      message.reason && excerpt(plain(message.reason), 'reason'),
      !text && !message.reason && message.segments && h('small', {}, count(message.segments, 'segment'))),
    h('div', { class: 'when' }, badge(message.state ?? message.event), h('small', {}, note ?? when(message))),
    buttons && h('div', { class: 'buttons' }, buttons));
}
