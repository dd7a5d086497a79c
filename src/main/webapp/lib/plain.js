// Turns what the server and gateways say to a terminal into words for the page.

import { sentence } from './words.js';

/** The import form's label for each option. */
export const LABELS = {
  text: 'Text',
  replace: 'Name of the list',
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

const MARKUP = /<(!doctype|\?xml|html|head|body|title|h1)\b.*|(?<=HTTP \d{3}\W{1,2})<.*/is;
const JSON_BODY = /[[{]\s*\{?\s*".*/s;
const COMMAND = /[;:,] [^;:,]*(['“](textspool|drop) [a-z-]|\benqueue\b|"?(yes|all)"?[:=] ?true)[^;]*/g;

function withoutTags(page) {
  const heading = page.match(/<(?:title|h1)[^>]*>([^<]+)/i)?.[1];
  const words = heading ?? page.replace(/<(style|script).*?(<\/\1>|$)|<[^>]*(>|$)|&#?\w+;/gis, ' ');
  return words.replace(/\s+/g, ' ').trim() || 'a web page';
}

/** Goes by pattern, since a long body has been cut and no longer parses. */
const membersOf = (json) => [...json.matchAll(/"([\w-]+)"\s*:\s*(?:"((?:[^"\\]|\\.)*)|([\w.-]+))/g)]
  .map(([, name, text, value]) => (/^(.*message|.*text|.*description|detail|reason|error)$/i.test(name) && text
    ? text.replace(/\\(["/])/g, '$1') : `${name} ${text ?? value}`))
  .join(', ') || json;

export const plain = (said) => said
  .replace(MARKUP, withoutTags)
  .replace(JSON_BODY, membersOf)
  .replace('add --again', `tick “${LABELS.again}”`)
  .replace('give enqueue --date-order dmy or mdy', `choose under “${LABELS['date-order']}”`)
  .replace('set charset to its encoding', `fill in “${LABELS.charset}” under “More options”`)
  .replace(COMMAND, '')
  .replace(/(?<![\w'-])--([a-z][a-z-]+)|\b(dedup-key)\b/g, (flag, name, key) => (
    `“${Object.hasOwn(LABELS, name ?? key) ? LABELS[name ?? key] : name.replaceAll('-', ' ')}”`));

export const explained = (said) => sentence(plain(said));
