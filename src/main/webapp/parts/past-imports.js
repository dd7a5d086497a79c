// The server's list of imports, from which one can be corrected or taken back.

import { get, remove } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { server } from '../lib/server.js';
import { count, number, time } from '../lib/words.js';
import { button, empty, field, hint, inlineForm, PAGE_SIZE, table } from './controls.js';
import { confirmed, tell } from './feedback.js';
import { live } from './live.js';
import { literal } from './text.js';

export const unsentOf = ({ states }) => states.waiting + states.scheduled + states.deferred + states.failed + states.held;

/** Each team has names of its own, so another's name would mean another list. */
const isOwnList = ({ name, team }) => name && team === server.session.team;

async function takeBack(id, name, unsent) {
  if (!await confirmed(`Take back ${name}?`, `Its messages that have not gone yet are deleted.${unsent ? ` There ${unsent === 1 ? 'is' : 'are'} ${number(unsent)} now.` : ''}`, 'Take back')) return;
  const { done, missed } = await remove(`imports/${encodeURIComponent(id)}`);
  if (done + missed === 0) tell('Nothing was taken back: none of its messages is waiting any more.', 'warn');
  else if (missed) tell(`${count(done, 'message')} taken back. ${number(missed)} went in the meantime.`, 'warn');
  else tell(`${count(done, 'message')} taken back.`);
}

/** `correct` is given the name of the list that the user wants to correct, and `learn` each new answer. */
export function pastImports(correct, learn, signal) {
  const row = (entry) => {
    const name = entry.name ?? entry.import;
    const states = Object.entries(entry.states).filter(([, total]) => total > 0).map(([state, total]) => `${number(total)} ${state}`);
    return {
      key: entry.import,
      cells: [[literal(name), entry.team && h('small', {}, ` of team ${entry.team}`)], time(entry.updatedAt), states.join(', ') || 'none left',
        h('div', { class: 'buttons' },
          isOwnList(entry) && button('Correct', () => correct(name), { name: `Correct ${name}` }),
          button('Take back', () => takeBack(entry.import, name, unsentOf(entry)).then(list.refresh), { name: `Take back ${name}`, off: !unsentOf(entry) }))],
    };
  };
  const list = live(signal, () => get('imports', {}, signal), ({ imports }) => {
    learn(imports.filter(isOwnList));
    return imports.length === 0 ? empty('Nothing has been imported yet.') : [
      table(['List', 'Last changed', 'Messages', 'Action'], imports.slice(0, PAGE_SIZE).map(row)),
      imports.length > PAGE_SIZE && hint(`These are the latest ${PAGE_SIZE} of ${number(imports.length)}.`)];
  }, { millis: 10_000 });
  return h('section', { id: 'imports', class: 'card stack' }, h('h2', {}, 'Imports'), list.node,
    h('details', {}, h('summary', {}, 'Take back another'),
      inlineForm('Take back by id', ({ id }) => takeBack(id.trim(), id).then(list.refresh), field('The id of any import', h('input', { name: 'id', required: true })))));
}
