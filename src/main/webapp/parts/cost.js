// Says what makes texts cost more.

import { h } from '../lib/dom.js';
import { warning } from './controls.js';
import { literal } from './text.js';

/** The code stands beside each character, since some cannot be seen. */
export const ucs2Warning = (lead, characters) => characters.length > 0 && warning([
  `${lead} UCS-2, in which a segment holds 70 characters and not 160, because of `,
  characters.slice(0, 8).map(({ character, code }) => [h('kbd', {}, literal(character), ` ${code}`), ' ']),
  characters.length > 8 && 'and more',
]);
