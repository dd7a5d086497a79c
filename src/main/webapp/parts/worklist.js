// A page of messages to act on. Its rows stay where they are until the user asks for an update.

import { h, isInUse, patch } from '../lib/dom.js';
import { capital, count, number } from '../lib/words.js';
import { actionsFor, actOn, actOnAll } from './actions.js';
import { button, empty, offsetOf, pager } from './controls.js';
import { live } from './live.js';
import { keyOf, messageRow, nameOf } from './message-row.js';

// The server's time comes in whole seconds, and from a cache.
const DATE_HEADER_MILLIS = 2000;

const keysOf = (listing) => listing.rows.map(keyOf).join('\n');

export class Worklist {
  #selected = new Set();
  /** What became of the rows that were acted on. */
  #outcomes = new Map();
  #shown = null;
  #newest = null;
  #source;
  #actions;
  #live;

  /**
   * `source.ask` gives the API's listing for `source.filter`, and `source.above` what stands over
   * the rows. `source.params` are the view's.
   */
  constructor(source, signal) {
    this.#source = source;
    this.#actions = actionsFor(source.filter.state);
    this.#live = live(signal, source.ask, (listing) => this.#take(listing), { steady: true });
  }

  get node() {
    return this.#live.node;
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
    const outcome = await actOn(action, messages);
    if (!outcome) return;
    messages.forEach((message) => this.#outcomes.set(keyOf(message), outcome));
    this.#select(messages, false);
  }

  async #actOnAll(action) {
    // The user agrees to a fresh count, and not to messages that are queued while the question stands.
    const { total, answeredAt } = await this.#source.ask();
    const until = new Date(answeredAt + DATE_HEADER_MILLIS).toISOString();
    if (await actOnAll(action, { ...this.#source.filter, until }, total)) await this.#update();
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
    const scope = chosen.length ? 'selected' : 'all';
    return h('div', { class: 'toolbar' },
      this.#actions.length > 0 && h('input', {
        type: 'checkbox',
        'aria-label': 'Select this page',
        checked: open.length > 0 && chosen.length === open.length,
        onchange: (event) => this.#select(open, event.target.checked),
      }),
      h('strong', {}, chosen.length ? `${number(chosen.length)} selected` : count(this.#left(), this.#source.filter.state === 'events' ? 'event' : 'message')),
      button(changed ? 'Show changes' : 'Refresh', () => this.#update(), { kind: changed ? 'quiet changed' : 'quiet' }),
      h('div', { class: 'buttons' }, this.#actions.map((action) => button(`${capital(action)} ${scope}`,
        () => (chosen.length ? this.#act(action, chosen) : this.#actOnAll(action)), { off: this.#left() === 0 }))));
  }

  #row(message) {
    const outcome = this.#outcomes.get(keyOf(message));
    if (this.#actions.length === 0) return messageRow(message);
    return messageRow(message, {
      state: outcome,
      select: h('input', {
        type: 'checkbox',
        'aria-label': `Select ${nameOf(message)}`,
        checked: this.#selected.has(keyOf(message)),
        disabled: Boolean(outcome),
        onchange: (event) => this.#select([message], event.target.checked),
      }),
      buttons: this.#actions.map((action) => button(capital(action), () => this.#act(action, [message]),
        { name: `${capital(action)} ${nameOf(message)}`, off: outcome })),
    });
  }
}
