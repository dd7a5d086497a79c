// The messages and segments of any days, to check a bill by.

import { get, urlOf } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { go, href } from '../lib/route.js';
import { capital, count, localInput, number, ZONE } from '../lib/words.js';
import { button, choice, empty, field, figure, hint, table, valuesOf, warning } from '../parts/controls.js';
import { live } from '../parts/live.js';

const OUTCOMES = ['delivered', 'undelivered', 'failed', 'in-doubt'];
const POLL_MILLIS = 10_000;
const DAY_MILLIS = 86_400_000;

const shifted = (day, days) => new Date(Date.parse(day) + days * DAY_MILLIS).toISOString().slice(0, 10);
const monthOf = (day) => ({ from: `${day.slice(0, 7)}-01`, to: shifted(`${shifted(`${day.slice(0, 7)}-01`, 31).slice(0, 7)}-01`, -1) });

export function reportView(root, params, signal) {
  const today = localInput(new Date()).slice(0, 10);
  const month = monthOf(/^\d{4}-(0[1-9]|1[0-2])$/.test(params.month) ? params.month : today);
  const { from = month.from, to = month.to, by = 'day' } = params;
  const ranges = {
    Today: { from: today, to: today },
    'Last 7 days': { from: shifted(today, -6), to: today },
    'This month': monthOf(today),
    'Last month': monthOf(shifted(monthOf(today).from, -1)),
  };
  const shown = h('div');
  const form = h('form', { class: 'inline', onsubmit: () => false },
    field('First day', h('input', { name: 'from', type: 'date', value: from, required: true })),
    field('Last day', h('input', { name: 'to', type: 'date', value: to, required: true })),
    field('By', choice('by', { day: 'Day', gateway: 'Gateway', team: 'Team', country: 'Country' }, by)));
  let last = new AbortController();
  // The fields, the figures and the download change together, so that they cannot differ.
  form.oninput = () => {
    const values = valuesOf(form);
    last.abort();
    last = new AbortController();
    if (!values.from || !values.to || values.from > values.to) return shown.replaceChildren(warning('Choose a first day, and a last day that is not before it.'));
    const asked = { since: values.from, until: shifted(values.to, 1), by: values.by, 'time-zone': ZONE };
    const until = AbortSignal.any([signal, last.signal]);
    history.replaceState(null, '', href('report', values));
    return shown.replaceChildren(live(until, () => get('report', asked, until), (report) => [draw(report), h('div', { class: 'buttons' },
      h('a', { class: 'button', href: urlOf('report', { ...asked, format: 'csv' }), download: true }, 'Download CSV'))], { millis: POLL_MILLIS }).node);
  };
  root.append(form, h('div', { class: 'buttons' }, Object.entries(ranges).map(([label, range]) => (
    button(label, () => go('report', { ...range, by: valuesOf(form).by }), { kind: 'chip' })))), shown);
  form.oninput();
}

function draw({ sent, segments, outcomes, inDoubt, inDoubtSegments, rows, by, timeZone, historyBegins, withoutSegments }) {
  const most = Math.max(1, ...rows.map((row) => row.segments));
  return [
    h('div', { class: 'figures' },
      figure('Sent', number(sent), 'taken by a gateway'),
      figure('Segments', number(segments), 'what a gateway bills'),
      figure('Delivered', number(outcomes.delivered.messages), `${number(outcomes.undelivered.messages)} undelivered`),
      figure('Failed', number(outcomes.failed.messages), `${number(outcomes.dropped.messages)} dropped`),
      figure('In doubt', number(inDoubt), `${count(inDoubtSegments, 'segment')} may be billed`)),
    h('div', { class: 'card' }, rows.length === 0 ? empty('Nothing happened in these days.') : table(
      [capital(by), 'Sent', 'Segments', ...OUTCOMES.map((outcome) => capital(outcome.replace('-', ' ')))],
      rows.map((row) => ({
        key: row.key,
        cells: [row.key, number(row.sent),
          [h('progress', { value: row.segments, max: most, 'aria-hidden': 'true' }), number(row.segments)],
          ...OUTCOMES.map((outcome) => number(row.outcomes[outcome].messages))],
      })))),
    hint(`Days are those of ${timeZone}, and each event counts at its own time.`,
      historyBegins && ` The history begins on ${historyBegins.slice(0, 10)}.`,
      withoutSegments > 0 && ` The segments of ${count(withoutSegments, 'message')} are not known.`),
  ];
}
