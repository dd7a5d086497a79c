// Takes an import back. This browser remembers the ids of its own.

import { remove } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { count, number, time } from '../lib/words.js';
import { button, card, field, inlineForm, table } from './controls.js';
import { confirmed, tell } from './feedback.js';
import { literal } from './text.js';

const STORED_AS = `textspool imports ${location.pathname}`;
const MOST_KEPT = 10;

const remembered = () => JSON.parse(localStorage.getItem(STORED_AS) ?? '[]');

export function rememberImport(entry) {
  const others = remembered().filter(({ id }) => id !== entry.id);
  localStorage.setItem(STORED_AS, JSON.stringify([{ ...entry, at: Date.now() }, ...others].slice(0, MOST_KEPT)));
}

async function takeBack(id) {
  if (!await confirmed('Take this import back?', 'Its messages that have not gone yet are deleted.', 'Take back')) return;
  const { done, missed } = await remove(`imports/${encodeURIComponent(id)}`);
  if (done + missed === 0) tell('Nothing was taken back: none of its messages is waiting any more.', 'warn');
  else if (missed) tell(`${count(done, 'message')} taken back. ${number(missed)} went in the meantime.`, 'warn');
  else tell(`${count(done, 'message')} taken back.`);
}

export const pastImports = () => card('Take an import back', h('div', { class: 'stack' },
  remembered().length > 0 && table(['File', 'Queued', 'Messages', 'Id', 'Action'], remembered().map(({ id, name, at, messages }) => ({
    key: id,
    cells: [literal(name), time(at), number(messages), id, button('Take back', () => takeBack(id), { name: `Take back ${name}, ${id}` })],
  }))),
  inlineForm('Take back by id', ({ id }) => takeBack(id.trim()), field('The id of any import', h('input', { name: 'id', required: true })))));
