// One message with its timeline, or each of those that share a file name.

import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { href } from '../lib/route.js';
import { capital, sentence } from '../lib/words.js';
import { actionsFor, actOn } from '../parts/actions.js';
import { badge, button, card, hint, warning } from '../parts/controls.js';
import { live } from '../parts/live.js';
import { nameOf, recipientOf, textOf } from '../parts/message-row.js';
import { bubble, literal } from '../parts/text.js';
import { timeline } from '../parts/timeline.js';

export function messageView(root, { name = '' }, signal) {
  const view = live(signal, () => get(`messages/${encodeURIComponent(name)}`, {}, signal), (story) => {
    const messages = story.messages.length ? story.messages : [lastOf(story)];
    return messages.map((message) => h('div', { class: 'columns' },
      details(message, view.refresh),
      card('Timeline', timeline(message, story.events.filter((event) => event.id === message.id)))));
  }, { steady: true });
  root.append(view.node);
}

/** A message that has left the queue is known only by its events. */
function lastOf({ events, state }) {
  const { id } = events.at(-1);
  const { to, ref, text, file, from } = Object.assign({}, ...events.filter((event) => event.id === id));
  return { id, state, to, ref, text, file, from };
}

function details(message, refresh) {
  const facts = { Ref: message.ref, From: message.from, Priority: message.priority, File: message.file, Id: message.id };
  const act = (action) => async () => {
    if (await actOn(action, [message])) await refresh();
  };
  return h('section', { class: 'card stack' },
    h('div', { class: 'title' }, h('h2', {}, 'To ', literal(recipientOf(message) ?? 'nobody')), badge(message.state)),
    textOf(message) ? bubble(textOf(message)) : hint(message.storedAs ? 'The file has no text.' : 'The history does not keep the text.'),
    message.reason && warning(h('bdi', {}, sentence(message.reason))),
    h('dl', {}, Object.entries(facts).map(([label, value]) => value && [h('dt', {}, label), h('dd', {}, literal(value))])),
    h('div', { class: 'buttons' },
      actionsFor(message.state).map((action) => (
        button(capital(action), act(action), { name: `${capital(action)} ${nameOf(message)}`, key: action }))),
      message.to && h('a', { href: href('search', { q: message.to }) }, 'All messages to this number')));
}
