// One message with its timeline, or each of those that shared a file name when the view was opened.

import { h } from '../lib/dom.js';
import { explained } from '../lib/plain.js';
import { href } from '../lib/route.js';
import { markOf, marksUnder, storyOf } from '../lib/story.js';
import { actionsFor, actOn, isInDoubt, labelOf } from '../parts/actions.js';
import { badge, button, card, empty, hint, warning } from '../parts/controls.js';
import { live } from '../parts/live.js';
import { nameOf, recipientOf, textOf } from '../parts/message-row.js';
import { bubble, literal } from '../parts/text.js';
import { timeline } from '../parts/timeline.js';

export function messageView(root, params, signal) {
  let marks = params.id || params.version ? [params] : null;

  async function ask() {
    marks ??= await marksUnder(params.name ?? '', signal);
    const stories = (await Promise.all(marks.map((mark) => storyOf(mark, signal)))).filter(Boolean);
    if (stories.length === 1 && !signal.aborted) {
      marks = [markOf(stories[0].message)];
      history.replaceState(null, '', href('message', marks[0]));
    }
    return stories;
  }

  const view = live(signal, ask, (stories) => (stories.length === 0
    ? empty('This message is not in the queue, and the history does not have it. Its file may have been removed or replaced.')
    : stories.map(({ message, events }) => h('div', { class: 'columns' },
      details(message, view.refresh), card('Timeline', timeline(message, events))))), { steady: true });
  root.append(view.node);
}

function details(message, refresh) {
  const facts = { Ref: message.ref, From: message.from, Priority: message.priority, File: message.file, Id: message.id };
  const act = (action) => async () => {
    if (await actOn(action, [message])) await refresh();
  };
  return h('section', { class: 'card stack' },
    h('div', { class: 'title' }, h('h2', {}, 'To ', literal(recipientOf(message) ?? 'nobody')), badge(message.state)),
    textOf(message) ? bubble(textOf(message)) : hint(message.storedAs ? 'The file has no text.' : 'The history does not keep the text.'),
    isInDoubt(message) && warning('It may have arrived: the gateway’s answer to an attempt was lost.'),
    message.reason && warning(h('bdi', {}, explained(message.reason))),
    h('dl', {}, Object.entries(facts).map(([label, value]) => value && [h('dt', {}, label), h('dd', {}, literal(value))])),
    h('div', { class: 'buttons' },
      actionsFor(message.state, [message]).map((action) => {
        const label = labelOf(action, message.state);
        return button(label, act(action), { name: `${label} ${nameOf(message)}`, key: action });
      }),
      message.to && h('a', { href: href('person', { number: message.to }) }, 'The conversation with this number')));
}
