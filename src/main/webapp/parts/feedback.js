// Tells what came of an action, in view wherever the page is scrolled to, and asks before one.

import { NoAnswer, PATIENCE_MILLIS } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { explained } from '../lib/plain.js';

const SHOWN_MILLIS = { good: 6000, warn: 20_000 };

/** A failure stays until it is dismissed or replaced. */
export function tell(text, tone = 'good') {
  const dismiss = () => {
    notice.remove();
    document.querySelector('h1').focus({ preventScroll: true });
  };
  const notice = h('p', { class: `notice ${tone}` }, h('span', {}, text),
    tone !== 'good' && h('button', { type: 'button', onclick: dismiss }, 'Dismiss'));
  document.getElementById('feedback').replaceChildren(notice);
  if (tone !== 'bad') setTimeout(() => notice.remove(), SHOWN_MILLIS[tone]);
}

/** Says so if the work takes long, unless it is the user who is being waited for. */
export async function patiently(work) {
  const notice = h('p', { class: 'notice warn' }, 'The server has not answered yet…');
  let waited = 0;
  const timer = setInterval(() => {
    waited = document.querySelector('dialog') ? 0 : waited + 1000;
    if (waited === PATIENCE_MILLIS) document.getElementById('feedback').replaceChildren(notice);
  }, 1000);
  try {
    await work();
  } finally {
    clearInterval(timer);
    notice.remove();
  }
}

export function complain(error) {
  tell(error instanceof NoAnswer
    ? 'The server did not answer, so this may or may not have been done. Look before you try again.'
    : explained(error.message), 'bad');
}

/** Resolves to whether the user agreed. */
export function confirmed(question, detail, verb) {
  // The dialog opens under the pointer, where the second half of a double click would answer it.
  const answer = (value) => (event) => { if (event.detail < 2) dialog.close(value); };
  const dialog = h('dialog', { 'aria-labelledby': 'question' },
    h('h2', { id: 'question' }, question),
    h('p', {}, detail),
    h('div', { class: 'buttons' },
      h('button', { type: 'button', autofocus: typeof detail === 'string', onclick: answer('') }, 'Cancel'),
      h('button', { type: 'button', class: 'primary', onclick: answer('yes') }, verb)));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    };
  });
}
