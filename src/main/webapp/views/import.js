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
import { importPreview, mayQueue } from '../parts/import-preview.js';
import { pastImports, rememberImport } from '../parts/past-imports.js';

const input = (name, help) => field(LABELS[name], h('input', { name }), help);

export function importView(root, params, signal) {
  const columns = h('div', { class: 'buttons' });
  const shown = h('div', { id: 'preview', class: 'stack' });
  const confirm = h('div', { class: 'buttons' });
  const file = h('input', { type: 'file', accept: '.csv,.tsv,.txt,.xlsx,.xlsm,text/csv' });
  const chosen = h('p', { id: 'chosen', role: 'status' });
  let sheet = null;
  const text = h('textarea', { name: 'text', rows: 4, dir: 'auto', placeholder: 'Hi {name}, see you at {time}.' });
  const form = h('form', { class: 'card stack', autocomplete: 'off', onsubmit: () => false },
    field('CSV file or .xlsx workbook', file, 'With a header row, and a column named to, phone, mobile or number'),
    chosen,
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
    ['skip-bad-rows', 'skip-repeats', 'again'].map((name) => tick(LABELS[name], name)),
    confirm);

  const offer = (checked) => patch(confirm, button(
    mayQueue(checked) ? `Queue ${count(checked.result.messages, 'message')}` : 'Queue',
    () => queue(checked), { kind: 'primary', off: !mayQueue(checked) }));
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
    sheet = bytes && { name: picked.name, bytes };
    patch(chosen, h('strong', {}, h('bdi', {}, picked.name)), bytes ? ` as it was at ${time(Date.now())}. If you correct it, choose it again.` : ' cannot be read.');
    form.oninput();
  };
  root.append(h('div', { class: 'columns even' }, form, card('Preview', shown)), pastImports());
  form.oninput();
}

/** Keeps the bytes and options that were checked, so that exactly those are queued. */
async function check(sheet, values) {
  if (!sheet) return {};
  const options = Object.fromEntries(Object.entries({ ...values, 'time-zone': ZONE }).map(([name, value]) => (
    [name, ['skip-bad-rows', 'skip-repeats', 'again'].includes(name) || value])));
  return { ...await preview('imports/preview', options, sheet.bytes), ...sheet, options };
}

async function queue({ name, bytes, options }) {
  const imported = await post('imports', bytes, { params: options, patience: 300_000 });
  if (imported.import) rememberImport({ id: imported.import, name, messages: imported.messages });
  tellQueued(`${count(imported.messages, 'message')} queued, in ${count(imported.segments, 'segment')}.`);
  go('import');
}
