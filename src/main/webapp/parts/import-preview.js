// What an import would queue, and which of its rows are bad.

import { h } from '../lib/dom.js';
import { explained, LABELS, plain } from '../lib/plain.js';
import { count, number, time, ZONE } from '../lib/words.js';
import { hint, table, warning } from './controls.js';
import { ucs2Warning } from './cost.js';
import { bubble, excerpt, literal } from './text.js';

const isRefused = ({ result, difference, options }) => (difference ?? result).badRows > 0 && !options['skip-bad-rows'];

const mustFail = ({ tooLong, forecast }) => tooLong > 0 || forecast?.unsendable > 0;

/** Whether the sheet corrects a list that exists. */
export const replaces = ({ difference }) => Boolean(difference?.import);

export function mayQueue(checked) {
  const { problem, result, preview, difference } = checked;
  if (problem || !result || isRefused(checked) || mustFail(preview)) return false;
  return replaces(checked) ? difference.added + difference.changed + difference.withdrawn > 0 : result.messages > 0 && preview.forecast?.sendable !== 0;
}

export const changesOf = ({ added, changed, withdrawn, unchanged, alreadySent }) => (
  `${number(added)} added, ${number(changed)} changed, ${number(withdrawn)} withdrawn, ${number(unchanged)} unchanged, ${number(alreadySent)} already sent`);

const differenceOf = (difference) => [
  warning([h('strong', {}, `This replaces the list “${difference.name}”: ${changesOf(difference)}.`),
    ' A row that was sent does not go again, even if it has changed. If this is a new list, give it another name.']),
  difference.needsYes && warning(explained(difference.needsYes.replace('; to ', '. Replacing will ')), 'bad'),
  difference.differences.length > 0 && h('div', { class: 'scroll', tabindex: 0, role: 'group', 'aria-label': 'The first differences' },
    table(['Change', 'Number', 'Text'], difference.differences.map(({ change, to, text, sendAt }) => (
      { cells: [change, literal(to ?? ''), [text && excerpt(text), sendAt && h('small', {}, `at ${time(sendAt)}`)]] })))),
  h('h2', {}, 'The whole sheet'),
];

export function importPreview(checked) {
  const { problem, result, preview, difference, options } = checked;
  if (problem) return warning(explained(problem), 'bad');
  return [
    replaces(checked) && differenceOf(difference),
    // A list has more bad rows if it cannot tell two apart, and then the sheet's totals are not its own.
    !(difference?.badRows > result.badRows) && h('p', {}, h('strong', {}, count(result.messages, 'message')),
      ` to ${count(preview.recipients, 'person', 'people')}, in ${count(result.segments, 'segment')}`),
    (difference ?? result).badRows > 0 && badRows(difference ?? result, isRefused(checked), difference),
    result.repeatedRows > 0 && warning(`${count(result.repeatedRows, 'row repeats', 'rows repeat')} an earlier one, and ${
      difference || options['skip-repeats'] ? 'will be left out' : 'would give someone the text twice'}.`),
    result.leftOutRows > 0 && hint(`The condition leaves out ${count(result.leftOutRows, 'row')}.`),
    result.earlierRows > 0 && hint(`These are the rows that were taken back. ${number(result.earlierRows)} more had been queued before.`),
    preview.tooLong > 0 && warning(`${count(preview.tooLong, 'text has', 'texts have')} over ${preview.maxSegments} segments, and would fail.`, 'bad'),
    preview.forecast?.optedOut > 0 && warning(`${count(preview.forecast.optedOut, 'message')} would not go, since the recipient has opted out.`, 'bad'),
    preview.forecast?.unsendable > 0 && warning(`${count(preview.forecast.unsendable, 'message')} would fail or be held.`, 'bad'),
    preview.forecast?.unsent.length > 0 && h('div', { class: 'scroll', tabindex: 0, role: 'group', 'aria-label': 'Those that would not go' },
      table(['Number', 'Why it would not go'], preview.forecast.unsent.map(({ to, reason }) => ({ cells: [literal(to), excerpt(plain(reason))] })))),
    Date.parse(preview.firstSendAt) < Date.now() && warning(`The earliest send time, ${time(preview.firstSendAt)}, has passed. What is overdue goes at once.`),
    !replaces(checked) && preview.forecast?.duplicate > 0 && hint(`${count(preview.forecast.duplicate, 'duplicate')} would not go again.`),
    preview.forecast?.limited > 0 && hint(`A limit would keep ${count(preview.forecast.limited, 'message')} back at first.`),
    ucs2Warning(`${count(preview.ucs2, 'text goes', 'texts go')} as`, preview.forcingUcs2),
    result.warnings.map((each) => warning(explained(each))),
    preview.samples.map(({ to, text, segments, sendAt }) => h('div', {},
      hint('To ', literal(to), ` · ${count(segments, 'segment')}`, sendAt && ` · at ${time(sendAt)} (${ZONE})`), bubble(text))),
  ];
}

const badRows = ({ badRows: total, problems }, refused, isNamed) => [
  warning(`${count(total, 'row is', 'rows are')} bad${refused
    ? `. Correct the file, or tick “${LABELS['skip-bad-rows']}”.`
    : `, and will be left out. ${isNamed ? 'To correct them later, import the whole sheet under the same name.' : 'Import corrections from a file of their own, or the good rows go twice.'}`}`, refused ? 'bad' : 'warn'),
  h('div', { class: 'scroll', tabindex: 0, role: 'group', 'aria-label': 'Bad rows' },
    table(['Line', 'Fault'], problems.map(({ line, reason }) => ({ key: line, cells: [line, excerpt(plain(reason), 'whole')] })))),
];
