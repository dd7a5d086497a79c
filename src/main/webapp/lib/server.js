// What is known of the server, and how old that knowledge is.

import { get, NoAnswer } from './api.js';
import { pause, repeat } from './timing.js';

const POLL_MILLIS = 2000;
const PATIENCE_MILLIS = 5000;
const OLD_MILLIS = 10_000;
const changes = new EventTarget();

export const server = {
  session: null,
  status: null,
  rate: null,
  /** When the status came, by this browser's clock. */
  statusAt: null,
  /** Why the server gives no status, although it answers. */
  refusal: null,
  unreachableSince: null,
};

/** Calls the listener now, and whenever there is news. */
export function watch(listener, signal) {
  changes.addEventListener('change', listener, { signal });
  listener();
}

/** Whether the status may no longer be true. */
export const isStale = () => Boolean(server.unreachableSince || server.refusal)
  || (server.statusAt !== null && Date.now() - server.statusAt > OLD_MILLIS);

export const isSending = () => server.status?.nodes.some((node) => !node.stalledSince) ?? false;

function learn(news) {
  Object.assign(server, news);
  changes.dispatchEvent(new Event('change'));
}

// A route that answers from memory, so that a slow count is not taken for a dead server.
async function probe(name) {
  const asked = Date.now();
  try {
    learn({ [name]: await get(name, {}, undefined, PATIENCE_MILLIS), unreachableSince: null });
  } catch (error) {
    learn(error instanceof NoAnswer
      ? { unreachableSince: server.unreachableSince ?? asked }
      : { unreachableSince: null, refusal: error.message });
  }
}

export async function refreshStatus() {
  try {
    learn({ status: await get('status'), statusAt: Date.now(), refusal: null });
  } catch (error) {
    if (!(error instanceof NoAnswer)) learn({ refusal: error.message });
  }
}

/** Ends once it is known who is signed in, and keeps the rest fresh from then on. */
export async function connect() {
  for (await probe('session'); !server.session; await probe('session')) await pause(POLL_MILLIS);
  repeat(POLL_MILLIS, () => probe('rate'));
  repeat(POLL_MILLIS, refreshStatus);
}
