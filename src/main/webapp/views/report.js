// A month's messages and segments, to check a bill by.

import { get, urlOf } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { go } from '../lib/route.js';
import { capital, count, number } from '../lib/words.js';
import { choice, empty, field, figure, hint, inlineForm, table } from '../parts/controls.js';
import { live } from '../parts/live.js';

const OUTCOMES = ['delivered', 'undelivered', 'failed', 'in-doubt'];
const POLL_MILLIS = 30_000;

export function reportView(root, { month, by = 'day' }, signal) {
  const asked = { month, by };
  const monthInput = h('input', { name: 'month', type: 'month', value: month, placeholder: 'YYYY-MM' });
  const form = inlineForm('Show', (values) => go('report', values),
    field('Month', monthInput),
    field('By', choice('by', { day: 'Day', gateway: 'Gateway', team: 'Team', country: 'Country' }, by)));
  const download = h('a', { class: 'button', href: urlOf('report', { ...asked, format: 'csv' }), download: true }, 'Download CSV');
  form.append(download);
  root.append(form, live(signal, () => get('report', asked, signal), (report) => {
    // The month's middle has the same month in every time zone.
    monthInput.defaultValue = new Date((Date.parse(report.since) + Date.parse(report.until)) / 2).toISOString().slice(0, 7);
    return draw(report);
  }, { millis: POLL_MILLIS }).node);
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
    h('div', { class: 'card' }, rows.length === 0 ? empty('Nothing happened in this month.') : table(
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
