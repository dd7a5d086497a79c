// What an import would queue, and which of its rows are bad.

import { h } from '../lib/dom.js';
import { explained, LABELS, plain } from '../lib/plain.js';
import { count, number, time, ZONE } from '../lib/words.js';
import { hint, table, warning } from './controls.js';
import { ucs2Warning } from './cost.js';
import { bubble, excerpt, literal } from './text.js';

const isRefused = ({ result, options }) => result.badRows > 0 && !options['skip-bad-rows'];

const mustFail = ({ tooLong, forecast }) => tooLong > 0 || forecast?.unsendable > 0 || forecast?.sendable === 0;

export const mayQueue = (checked) => checked.result?.messages > 0 && !isRefused(checked) && !mustFail(checked.preview);

export function importPreview(checked) {
  const { problem, result, preview, options } = checked;
  if (problem) return warning(explained(problem), 'bad');
  return [
    h('p', {}, h('strong', {}, count(result.messages, 'message')),
      ` to ${count(preview.recipients, 'person', 'people')}, in ${count(result.segments, 'segment')}`),
    result.badRows > 0 && badRows(result, isRefused(checked)),
    result.repeatedRows > 0 && warning(`${count(result.repeatedRows, 'row repeats', 'rows repeat')} an earlier one, and ${
      options['skip-repeats'] ? 'will be left out' : 'would give someone the text twice'}.`),
    result.leftOutRows > 0 && hint(`The condition leaves out ${count(result.leftOutRows, 'row')}.`),
    result.earlierRows > 0 && hint(`These are the rows that were taken back. ${number(result.earlierRows)} more had been queued before.`),
    preview.tooLong > 0 && warning(`${count(preview.tooLong, 'text has', 'texts have')} over ${preview.maxSegments} segments, and would fail.`, 'bad'),
    preview.forecast?.optedOut > 0 && warning(`${count(preview.forecast.optedOut, 'message')} would not go, since the recipient has opted out.`, 'bad'),
    preview.forecast?.unsendable > 0 && warning(`${count(preview.forecast.unsendable, 'message')} would fail or be held.`, 'bad'),
    preview.forecast?.unsent.length > 0 && h('div', { class: 'scroll', tabindex: 0, role: 'group', 'aria-label': 'Those that would not go' },
      table(['Number', 'Why it would not go'], preview.forecast.unsent.map(({ to, reason }) => ({ cells: [literal(to), excerpt(plain(reason))] })))),
    Date.parse(preview.firstSendAt) < Date.now() && warning(`The earliest send time, ${time(preview.firstSendAt)}, has passed. What is overdue goes at once.`),
    preview.forecast?.duplicate > 0 && hint(`${count(preview.forecast.duplicate, 'duplicate')} would not go again.`),
    preview.forecast?.limited > 0 && hint(`A limit would keep ${count(preview.forecast.limited, 'message')} back at first.`),
    ucs2Warning(`${count(preview.ucs2, 'text goes', 'texts go')} as`, preview.forcingUcs2),
    result.warnings.map((each) => warning(explained(each))),
    preview.samples.map(({ to, text, segments, sendAt }) => h('div', {},
      hint('To ', literal(to), ` · ${count(segments, 'segment')}`, sendAt && ` · at ${time(sendAt)} (${ZONE})`), bubble(text))),
  ];
}

const badRows = ({ badRows: total, problems }, refused) => [
  warning(`${count(total, 'row is', 'rows are')} bad${refused
    ? `. Correct the file, or tick “${LABELS['skip-bad-rows']}”.`
    : ', and will be left out. Import corrections from a file of their own, or the good rows go twice.'}`, refused ? 'bad' : 'warn'),
  h('div', { class: 'scroll', tabindex: 0, role: 'group', 'aria-label': 'Bad rows' },
    table(['Line', 'Fault'], problems.map(({ line, reason }) => ({ key: line, cells: [line, excerpt(plain(reason), 'whole')] })))),
];
