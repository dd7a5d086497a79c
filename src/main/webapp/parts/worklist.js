// A page of messages to act on. Its rows stay where they are until the user asks for an update.

import { h, isInUse, patch } from '../lib/dom.js';
import { storyOf } from '../lib/story.js';
import { count, number } from '../lib/words.js';
import { actionsFor, actOn, labelOf } from './actions.js';
import { button, empty, offsetOf, pager } from './controls.js';
import { live } from './live.js';
import { tell } from './feedback.js';
import { keyOf, messageRow, nameOf } from './message-row.js';

const COUNTED_AT_A_TIME = 500;
const ENDED = ['delivered', 'undelivered', 'dropped', 'duplicate', 'gone'];

const keysOf = (listing) => listing.rows.map(keyOf).join('\n');

export class Worklist {
  #selected = new Set();
  /** The rows that were acted on: each one's message as it is now, and whether it was left alone. */
  #outcomes = new Map();
  #shown = null;
  #newest = null;
  #source;
  #actions;
  #live;

  /**
   * `source.ask` gives the API's listing for `source.filter`, `source.page` any page of it, and `source.above` what stands over
   * the rows. `source.params` are the view's.
   */
  constructor(source, signal) {
    this.#source = source;
    this.#actions = actionsFor(source.filter.state);
    const ask = async () => (await Promise.all([source.ask(), this.#follow(signal)]))[0];
    this.#live = live(signal, ask, (listing) => this.#take(listing), { steady: true });
  }

  get node() {
    return this.#live.node;
  }

  async #follow(signal) {
    for (const outcome of [...this.#outcomes.values()].filter(({ now }) => !ENDED.includes(now.state))) {
      const story = await storyOf(outcome.now, signal);
      outcome.now = story ? { text: outcome.now.text, ...story.message } : { ...outcome.now, state: 'gone' };
    }
  }

  #take(listing) {
    this.#newest = { ...listing, rows: listing.messages ?? listing.events };
    const mayMove = !this.#shown?.rows.length || (this.#actions.length === 0 && !isInUse(this.node));
    const isSame = !mayMove && this.#outcomes.size === 0 && !this.#hasChanged() && !isInUse(this.node);
    if (mayMove || isSame) this.#shown = this.#newest;
    return this.#draw();
  }

  #hasChanged() {
    return keysOf(this.#shown) !== keysOf(this.#newest) || this.#shown.total !== this.#newest.total;
  }

  #redraw() {
    patch(this.#live.content, this.#draw());
  }

  async #update() {
    await this.#live.refresh();
    this.#selected.clear();
    this.#outcomes.clear();
    this.#shown = this.#newest;
    this.#redraw();
  }

  #open() {
    return this.#shown.rows.filter((message) => !this.#outcomes.has(keyOf(message)));
  }

  #select(messages, on) {
    messages.map(keyOf).forEach((key) => (on ? this.#selected.add(key) : this.#selected.delete(key)));
    this.#redraw();
  }

  async #act(action, messages) {
    const left = await actOn(action, messages);
    if (!left) return;
    messages.forEach((message) => {
      this.#outcomes.set(keyOf(message), { now: message, isLeft: left.includes(message) });
      this.#selected.delete(keyOf(message));
    });
    await this.#live.refresh();
  }

  /** The question is about these very messages, so none that comes while it stands is touched. */
  async #actOnAll(action) {
    const messages = this.#shown.total === this.#shown.rows.length ? this.#open() : await this.#everyPage();
    if (messages.length === 0) tell('None of these is left.', 'warn');
    else if (!await actOn(action, messages, { all: true })) return;
    await this.#update();
  }

  async #everyPage() {
    const found = new Map();
    for (let next = 0; next != null;) {
      const page = await this.#source.page(next, COUNTED_AT_A_TIME);
      page.messages.forEach((message) => found.set(keyOf(message), message));
      ({ next } = page);
    }
    return [...found.values()];
  }

  #left() {
    return this.#shown.total - this.#outcomes.size;
  }

  #draw() {
    const { rows, total, next } = this.#shown;
    const { params, above, nothing } = this.#source;
    return [
      above(this.#shown),
      h('section', { class: 'card flush', 'data-key': 'list', 'aria-label': 'The list' },
        rows.length === 0 ? empty(nothing) : [this.#toolbar(), h('ul', { class: 'rows' }, rows.map((row) => this.#row(row)))]),
      // The rows that were acted on have left the server's list, so the next page begins earlier.
      pager('messages', params, { shown: rows.length, total, next: next && Math.max(offsetOf(params), next - this.#outcomes.size) }),
    ];
  }

  #toolbar() {
    const open = this.#open();
    const chosen = open.filter((message) => this.#selected.has(keyOf(message)));
    const changed = this.#outcomes.size > 0 || this.#hasChanged();
    const { state } = this.#source.filter;
    const label = (action) => labelOf(action, state).replace(/( as sent)?$/, ` ${chosen.length ? 'selected' : 'all'}$1`);
    return h('div', { class: 'toolbar' },
      this.#actions.length > 0 && h('input', {
        type: 'checkbox',
        'aria-label': 'Select this page',
        checked: open.length > 0 && chosen.length === open.length,
        onchange: (event) => this.#select(open, event.target.checked),
      }),
      h('strong', {}, chosen.length ? `${number(chosen.length)} selected` : count(this.#left(), state === 'events' ? 'event' : 'message')),
      button(changed ? 'Show changes' : 'Refresh', () => this.#update(), { kind: changed ? 'quiet changed' : 'quiet' }),
      h('div', { class: 'buttons' }, actionsFor(state, chosen).map((action) => button(label(action),
        () => (chosen.length ? this.#act(action, chosen) : this.#actOnAll(action)), { off: this.#left() === 0 }))));
  }

  #row(message) {
    const outcome = this.#outcomes.get(keyOf(message));
    if (this.#actions.length === 0) return messageRow(message);
    const label = (action) => labelOf(action, message.state);
    return messageRow(outcome?.now ?? message, {
      key: keyOf(message),
      note: outcome?.isLeft ? 'changed, so left alone' : undefined,
      select: h('input', {
        type: 'checkbox',
        'aria-label': `Select ${nameOf(message)}`,
        checked: this.#selected.has(keyOf(message)),
        disabled: Boolean(outcome),
        onchange: (event) => this.#select([message], event.target.checked),
      }),
      buttons: actionsFor(message.state, [message]).map((action) => button(label(action), () => this.#act(action, [message]),
        { name: `${label(action)} ${nameOf(message)}`, off: outcome })),
    });
  }
}
