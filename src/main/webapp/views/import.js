// Queues a message for each row of a CSV file, after a look at what would go.

import { post, preview } from '../lib/api.js';
import { h, patch } from '../lib/dom.js';
import { LABELS } from '../lib/plain.js';
import { go } from '../lib/route.js';
import { server } from '../lib/server.js';
import { afterTyping } from '../lib/timing.js';
import { count, time, ZONE } from '../lib/words.js';
import { tellQueued } from '../parts/actions.js';
import { button, card, choice, field, hint, tick, valuesOf } from '../parts/controls.js';
import { confirmed } from '../parts/feedback.js';
import { changesOf, importPreview, mayQueue, replaces } from '../parts/import-preview.js';
import { pastImports, unsentOf } from '../parts/past-imports.js';

const SWITCHES = ['skip-bad-rows', 'skip-repeats', 'again'];
const MOST_OFFERED = 4;

const input = (name, help) => field(LABELS[name], h('input', { name }), help);

export function importView(root, params, signal) {
  const columns = h('div', { class: 'buttons' });
  const shown = h('div', { id: 'preview', class: 'stack' });
  const confirm = h('div', { class: 'buttons' });
  const file = h('input', { type: 'file', accept: '.csv,.tsv,.txt,.xlsx,.xlsm,text/csv' });
  const chosen = h('p', { id: 'chosen', role: 'status' });
  const name = h('input', { name: 'replace', maxlength: 100 });
  const others = h('div', { id: 'others', class: 'buttons' });
  const unnamed = h('div', {}, SWITCHES.slice(1).map((each) => tick(LABELS[each], each)));
  let sheet = null;
  let lists = [];
  const text = h('textarea', { name: 'text', rows: 4, dir: 'auto', placeholder: 'Hi {name}, see you at {time}.' });
  const form = h('form', { class: 'card stack', autocomplete: 'off', onsubmit: () => false },
    field('CSV file or .xlsx workbook', file, 'With a header row, and a column named to, phone, mobile or number'),
    chosen,
    field(LABELS.replace, name, 'A sheet with the name of an earlier list corrects that list. Without a name, it cannot be corrected.'),
    others,
    field(LABELS.text, text, 'Leave it empty to use the column text, message or body'),
    columns,
    h('details', {}, h('summary', {}, 'More options'), h('div', { class: 'stack' },
      input('to-column'),
      input('sheet', 'By default the first that is visible'),
      input('charset', 'Of a CSV file that is not UTF-8, such as windows-1252'),
      input('ref', 'Such as {order}'),
      input('send-at', `Such as tomorrow 09:00 or {day} 09:00, in ${server.session.timeZone || ZONE}`),
      field(LABELS['date-order'], choice('date-order', { '': 'Year first', dmy: 'Day first', mdy: 'Month first' })),
      input('where', 'Such as status=booked'),
      input('dedup-key', 'Such as {booking}. A key is sent only once to each person.'))),
    tick(LABELS['skip-bad-rows'], 'skip-bad-rows'),
    unnamed,
    confirm);

  const offer = (checked) => patch(confirm, button(labelOf(checked), () => queue(checked), { kind: 'primary', off: !mayQueue(checked) }));
  const correct = (list) => {
    name.value = list;
    (sheet ? name : file).focus();
    form.oninput();
  };
  // A corrected sheet is often saved under another name, and its rows would then go twice.
  const offerLists = () => {
    const open = sheet && !lists.some((list) => list.name === name.value.trim()) ? lists.filter(unsentOf).slice(0, MOST_OFFERED) : [];
    patch(others, open.length > 0 && hint('Does it correct one of these?'), open.map((list) => button(list.name, () => correct(list.name), { kind: 'chip', key: list.name })));
  };
  const insert = (column) => {
    text.setRangeText(`{${column}}`, text.selectionStart, text.selectionEnd, 'end');
    text.focus();
    form.oninput();
  };
  const look = afterTyping(() => check(sheet, valuesOf(form)), (checked) => {
    patch(columns, checked.columns?.filter(Boolean).map((column) => (
      button(`{${column}}`, () => insert(column), { name: `Insert {${column}}`, kind: 'chip' }))));
    patch(shown, checked.result || checked.problem ? importPreview(checked) : hint('Choose a file. Nothing is queued until you say so.'));
    offer(checked);
  }, signal);
  form.oninput = () => {
    unnamed.hidden = Boolean(name.value.trim());
    offerLists();
    offer({});
    look();
  };
  file.onchange = async () => {
    const [picked] = file.files;
    if (!picked) return;
    sheet = null;
    const bytes = await picked.arrayBuffer().catch(() => null);
    // A browser tells of no change if the same file is chosen again, although it may have been corrected.
    file.value = '';
    sheet = bytes && { bytes };
    // Until someone types in the field, it follows the file.
    name.defaultValue = picked.name.replace(/( ?\(\d+\))?\.\w+$/, '').replace(/[^\p{L}\p{M}\p{N}._: -]+/gu, ' ').replace(/^[._: -]+/, '').slice(0, 100).trim();
    patch(chosen, h('strong', {}, h('bdi', {}, picked.name)), bytes ? ` as it was at ${time(Date.now())}. If you correct it, choose it again.` : ' cannot be read.');
    form.oninput();
  };
  root.append(h('div', { class: 'columns even' }, form, card('Preview', shown)), pastImports(correct, (all) => {
    lists = all;
    offerLists();
  }, signal));
  form.oninput();
}

/** Keeps the bytes and options that were checked, so that exactly those are queued. */
async function check(sheet, values) {
  if (!sheet) return {};
  const options = Object.fromEntries(Object.entries({ ...values, 'time-zone': ZONE }).map(([name, value]) => (
    [name, SWITCHES.includes(name) || value])));
  const ask = (more) => preview('imports/preview', { ...options, ...more }, sheet.bytes);
  options.replace = options.replace.trim();
  if (!options.replace) return { ...await ask(), ...sheet, options };
  Object.assign(options, { again: false, 'skip-repeats': false });
  // The texts and the cost are those of the sheet alone, and the difference is to the list.
  const alone = await ask({ replace: '', again: true, 'skip-repeats': true });
  const { problem, result: difference } = alone.problem ? alone : await ask();
  return { ...alone, problem, difference, ...sheet, options };
}

function labelOf(checked) {
  if (replaces(checked)) return 'Replace the list';
  return mayQueue(checked) ? `Queue ${count(checked.difference?.added ?? checked.result.messages, 'message')}` : 'Queue';
}

async function queue(checked) {
  const { bytes, options, difference } = checked;
  if (replaces(checked) && !await confirmed(`Replace “${difference.name}”?`, `${changesOf(difference)}.`, 'Replace')) return;
  if (difference) {
    // Someone else may have changed the list, or some of it may have gone, since it was compared.
    const { result: now } = await preview('imports/preview', options, bytes);
    if (now && (now.added > difference.added || now.changed > difference.changed || now.withdrawn > difference.withdrawn)) {
      document.querySelector('main form').oninput();
      throw new Error('Nothing was queued, since the list has changed after the preview. Look at it again.');
    }
  }
  const done = await post('imports', bytes, { params: { ...options, yes: Boolean(difference?.needsYes) }, patience: 300_000 });
  if (replaces(checked)) tellQueued(`The list is replaced: ${changesOf(done)}.`);
  else tellQueued(`${count(done.added ?? done.messages, 'message')} queued.`);
  go('import');
}
