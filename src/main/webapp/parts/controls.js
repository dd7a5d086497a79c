// The small pieces that views are made of.

import { h } from '../lib/dom.js';
import { href } from '../lib/route.js';
import { number } from '../lib/words.js';
import { complain, patiently } from './feedback.js';

export const PAGE_SIZE = 50;

const TONES = {
  good: ['sent', 'delivered', 'up'],
  bad: ['failed', 'undelivered', 'down', 'rejected', 'denied'],
  warn: ['held', 'deferred', 'in-doubt', 'fault', 'throttled', 'throttling', 'silent', 'unreachable'],
  busy: ['waiting', 'sending', 'due now'],
};
const working = new WeakSet();

export const toneOf = (state) => Object.keys(TONES).find((tone) => TONES[tone].includes(state)) ?? '';

export const badge = (label, tone = toneOf(label)) => h('span', { class: `badge ${tone}` }, label);

export const empty = (...words) => h('p', { class: 'empty' }, words);

export const hint = (...words) => h('p', { class: 'hint' }, words);

export const warning = (words, tone = 'warn') => h('p', { class: `callout ${tone}` }, words);

export const card = (title, ...children) => h('section', { class: 'card', 'data-key': title }, h('h2', {}, title), children);

export const link = (label, path, params) => h('a', { class: 'button', href: href(path, params) }, label);

/**
 * A button that acts once, however it is pressed, and reports a failure. One that is `off` is not
 * disabled, because that would take the focus from it.
 */
export function button(label, action, { name, off, kind, key } = {}) {
  const onclick = async ({ currentTarget: pressed, detail: clicks }) => {
    if (off || clicks > 1 || working.has(pressed)) return;
    working.add(pressed);
    pressed.ariaBusy = 'true';
    try {
      await patiently(action);
    } catch (error) {
      complain(error);
    } finally {
      working.delete(pressed);
      pressed.ariaBusy = null;
    }
  };
  return h('button', {
    type: 'button', class: kind, 'data-key': key, 'aria-label': name, 'aria-disabled': Boolean(off) && 'true', onclick,
  }, label);
}

export const field = (label, control, help) => h('label', { class: 'field' },
  h('span', {}, label), control, help && h('small', {}, help));

export const tick = (label, name) => h('label', { class: 'tick' }, h('input', { type: 'checkbox', name }), label);

export const choice = (name, labels, chosen) => h('select', { name },
  Object.entries(labels).map(([value, label]) => h('option', { value, selected: value === chosen }, label)));

export const valuesOf = (node) => Object.fromEntries(new FormData(node));

/** A form in one line, which hands its values to `submit`. */
export function inlineForm(label, submit, ...fields) {
  const send = button(label, () => form.reportValidity() && submit(valuesOf(form), form));
  const form = h('form', { class: 'inline', autocomplete: 'off', onsubmit: () => false }, fields, send);
  send.type = 'submit';
  return form;
}

export const figure = (label, value, note, target) => h(target ? 'a' : 'div', { class: 'figure', href: target },
  h('span', {}, label), h('strong', {}, value), h('small', {}, note));

/** On a phone each row becomes a block, in which a cell is labelled by its heading. */
export const table = (headings, rows) => h('table', {},
  h('thead', {}, h('tr', {}, headings.map((heading) => h('th', { scope: 'col' }, heading)))),
  h('tbody', {}, rows.map(({ key, cells }) => h('tr', { 'data-key': key },
    cells.map((cell, i) => h('td', { 'data-label': headings[i] }, cell))))));

export const offsetOf = (params) => Math.max(0, Number.parseInt(params.offset, 10) || 0);

/** `next` is the offset of the next page, if there is one. The total may be unknown. */
export function pager(path, params, { shown, total, next }) {
  const offset = offsetOf(params);
  const to = (label, at) => link(label, path, { ...params, offset: at });
  const last = Math.floor((total - 1) / PAGE_SIZE) * PAGE_SIZE;
  return (offset > 0 || next != null) && h('nav', { class: 'pager', 'aria-label': 'Pages' },
    h('span', {}, shown > 0 && `${number(offset + 1)}–${number(offset + shown)}${total ? ` of ${number(total)}` : ''}`),
    offset > 0 && [to('First', 0), to('Previous', Math.max(0, offset - PAGE_SIZE))],
    next != null && [to('Next', next), last > next && to('Last', last)]);
}
