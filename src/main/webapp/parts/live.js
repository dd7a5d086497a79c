// Keeps a part of a view fresh.

import { NoAnswer } from '../lib/api.js';
import { h, isInUse, patch } from '../lib/dom.js';
import { explained } from '../lib/plain.js';
import { repeat } from '../lib/timing.js';
import { time } from '../lib/words.js';
import { empty, warning } from './controls.js';

const POLL_MILLIS = 3000;

/**
 * An element that shows `draw` of what `ask` answers, and rests while someone uses it, unless it is
 * `steady`: then `draw` itself sees that nothing moves. `refresh` asks at once.
 */
export function live(signal, ask, draw, { steady = false, millis = POLL_MILLIS } = {}) {
  const content = h('div', { class: 'stack' }, empty('Loading…'));
  const trouble = h('div', { class: 'trouble' });
  let answeredAt = null;
  let asked = 0;
  let shown = 0;

  async function refresh(forced = true) {
    const mine = ++asked;
    try {
      const answer = await ask();
      if (mine < shown) return;
      shown = mine;
      if (forced || steady || !answeredAt || !isInUse(content)) patch(content, draw(answer));
      answeredAt = Date.now();
      patch(trouble);
    } catch (error) {
      if (!answeredAt) patch(content);
      const old = answeredAt ? ` This is how it was at ${time(answeredAt)}.` : '';
      patch(trouble, warning(explained(error.message) + old, error instanceof NoAnswer ? 'warn' : 'bad'));
    }
  }

  repeat(millis, () => refresh(false), signal);
  return { node: h('div', { class: 'stack' }, content, trouble), content, refresh };
}
