// When work is repeated or put off.

const TYPING_MILLIS = 200;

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
export function afterTyping(ask, show) {
  let latest = 0;
  return async () => {
    const mine = ++latest;
    await pause(TYPING_MILLIS);
    if (mine !== latest) return;
    const answer = await ask().catch((error) => ({ problem: error.message }));
    if (mine === latest) show(answer);
  };
}
