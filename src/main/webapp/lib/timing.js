// When work is repeated or put off.

import { NoAnswer } from './api.js';

const TYPING_MILLIS = 200;
const AGAIN_MILLIS = 2000;

export const pause = (millis) => new Promise((resolve) => { setTimeout(resolve, millis); });

/** Runs the task again and again, one run at a time, while the page is in view. */
export async function repeat(millis, task, signal) {
  while (!signal?.aborted) {
    await task();
    await pause(millis);
    if (document.hidden) {
      await new Promise((resolve) => { document.addEventListener('visibilitychange', resolve, { once: true }); });
    }
  }
}

/** A function that asks once typing has paused, and shows only the answer to the last question. */
export function afterTyping(ask, show, signal) {
  let latest = 0;
  return async () => {
    const mine = ++latest;
    await pause(TYPING_MILLIS);
    while (mine === latest && !signal.aborted) {
      const answer = await ask().catch((error) => ({ problem: error.message, unanswered: error instanceof NoAnswer }));
      if (mine === latest) show(answer);
      if (!answer.unanswered) return;
      await pause(AGAIN_MILLIS);
    }
  };
}
