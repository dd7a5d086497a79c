// What an import would queue, and which of its rows are bad.

import { h } from '../lib/dom.js';
import { count, number, sentence, time } from '../lib/words.js';
import { hint, table, warning } from './controls.js';
import { ucs2Warning } from './cost.js';
import { bubble, excerpt, literal } from './text.js';

/** The form's label for each option. */
export const LABELS = {
  text: 'Text',
  'to-column': 'Column of the numbers',
  sheet: 'Sheet',
  charset: 'Encoding',
  ref: 'Ref',
  'send-at': 'Send at',
  'date-order': 'Dates',
  where: 'Only rows with',
  'dedup-key': 'Key',
  'skip-bad-rows': 'Leave out bad rows',
  'skip-repeats': 'Leave out repeated rows',
  again: 'Send again, although it was imported before',
};

/** The server names options as the command line does. */
export const inPageWords = (reason) => reason
  .replace('set charset to its encoding', `fill in “${LABELS.charset}” under “More options”`)
  .replace('add --again', `tick “${LABELS.again}”`)
  .replace('give enqueue --date-order dmy or mdy', `choose under “${LABELS['date-order']}”`)
  .replace(/--([a-z-]+)/g, (flag, name) => (Object.hasOwn(LABELS, name) ? `“${LABELS[name]}”` : flag));

const isRefused = ({ result, options }) => result.badRows > 0 && !options['skip-bad-rows'];

export const mayQueue = (checked) => checked.result?.messages > 0 && !isRefused(checked);

export function importPreview(checked) {
  const { problem, result, preview, options } = checked;
  if (problem) return warning(sentence(inPageWords(problem)), 'bad');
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
    preview.forecast?.duplicate > 0 && hint(`${count(preview.forecast.duplicate, 'duplicate')} would not go again.`),
    preview.forecast?.limited > 0 && hint(`A limit would keep ${count(preview.forecast.limited, 'message')} back at first.`),
    ucs2Warning(`${count(preview.ucs2, 'text goes', 'texts go')} as`, preview.forcingUcs2),
    result.warnings.map((each) => warning(sentence(each))),
    preview.samples.map(({ to, text, segments, sendAt }) => h('div', {},
      hint('To ', literal(to), ` · ${count(segments, 'segment')}`, sendAt && ` · at ${time(sendAt)}`), bubble(text))),
  ];
}

const badRows = ({ badRows: total, problems }, refused) => [
  warning(`${count(total, 'row is', 'rows are')} bad${refused
    ? `. Correct the file, or tick “${LABELS['skip-bad-rows']}”.`
    : ', and will be left out. Import corrections from a file of their own, or the good rows go twice.'}`, refused ? 'bad' : 'warn'),
  h('div', { class: 'scroll', tabindex: 0, role: 'group', 'aria-label': 'Bad rows' },
    table(['Line', 'Fault'], problems.map(({ line, reason }) => ({ key: line, cells: [line, excerpt(inPageWords(reason), 'whole')] })))),
];
