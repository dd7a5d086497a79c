// Shows what users and gateways wrote.

import { h } from '../lib/dom.js';

const EXCERPT_LENGTH = 300;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;

// The browser goes by the first letter alone, which is wrong for Arabic that begins with a brand.
function directionOf(text) {
  const words = text.split(/\s+/).filter((word) => /\p{L}/u.test(word));
  return 2 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length > words.length ? 'rtl' : 'auto';
}

/** At most two lines, for a row. */
export function excerpt(text, kind = '') {
  const start = text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH).toWellFormed()}…` : text;
  return h('p', { class: `excerpt ${kind}`, dir: directionOf(start) }, start);
}

/** The whole text, which scrolls if it is long. */
export const bubble = (text) => h('p', {
  class: 'bubble', dir: directionOf(text), tabindex: text.length > EXCERPT_LENGTH || text.split('\n').length > 8 ? 0 : null,
}, text);

/** A number, an id or a file name, which must not reorder the words around it. */
export const literal = (text) => h('bdi', { dir: 'ltr' }, text);
