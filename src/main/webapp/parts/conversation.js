// What went to one person and what came back, oldest first.

import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { time } from '../lib/words.js';
import { badge, empty, hint, PAGE_SIZE } from './controls.js';
import { live } from './live.js';
import { hrefOf, keyOf, textOf } from './message-row.js';
import { bubble } from './text.js';

export const wordsOf = (text) => (text === undefined ? hint('The history does not keep the text.') : bubble(text));

export const stopMark = (reply) => reply.possibleStop && badge('possible STOP', 'warn');

const sentAt = (message) => message.events.find(({ event }) => event === 'sent')?.time ?? message.time;

export function conversation(number, signal) {
  const ask = () => Promise.all([
    get('find', { q: number, limit: PAGE_SIZE }, signal), get('replies', { from: number, limit: PAGE_SIZE }, signal)]);
  return live(signal, ask, ([{ messages, next }, { replies, total }]) => {
    const turns = [
      // The search also finds a ref that holds the number, which may be another person's message.
      ...messages.filter(({ to, ref }) => to === number || !ref?.includes(number)).map((message) => [sentAt(message),
        h('li', { class: 'ours', 'data-key': keyOf(message) }, wordsOf(textOf(message)),
          h('small', {}, h('a', { href: hrefOf(message) }, time(sentAt(message))), ' ', badge(message.state)))]),
      ...replies.map((reply) => [reply.receivedAt, h('li', { 'data-key': reply.id }, wordsOf(reply.text),
        h('small', {}, `Reply at ${time(reply.receivedAt)} `, stopMark(reply)))]),
    ].sort(([a], [b]) => Date.parse(a) - Date.parse(b));
    return [
      (next || total > replies.length) && hint('Only the latest are shown.'),
      turns.length ? h('ol', { class: 'conversation' }, turns.map(([, turn]) => turn)) : empty('Nothing is kept of messages to or from this number.'),
    ];
  }, { steady: true });
}
