// What is known of the server, and how old that knowledge is.

import { get, NoAnswer, probe } from './api.js';
import { pause, repeat } from './timing.js';

const POLL_MILLIS = 2000;
const OLD_MILLIS = 10_000;
const changes = new EventTarget();

export const server = {
  session: null,
  status: null,
  /** The judgement of status --check, which came with the status. */
  check: null,
  rate: null,
  /** When the status came, by this browser's clock. */
  statusAt: null,
  /** Why the server gives no status, although it answers. */
  refusal: null,
  unreachableSince: null,
  /** The last question for the status got no answer. */
  unanswered: false,
  signedOut: false,
};

/** Calls the listener now, and whenever there is news. */
export function watch(listener, signal) {
  changes.addEventListener('change', listener, { signal });
  listener();
}

/** Whether the status may no longer be true. */
export const isStale = () => Boolean(server.unreachableSince || server.refusal || server.unanswered)
  || (server.statusAt !== null && Date.now() - server.statusAt > OLD_MILLIS);

export const isSending = () => server.status?.nodes.some((node) => !node.stalledSince) ?? false;

function learn(news) {
  Object.assign(server, news);
  changes.dispatchEvent(new Event('change'));
}

// Apart from the status, so that a slow count is not taken for a dead server.
async function listen(name) {
  const asked = Date.now();
  try {
    learn({ [name]: await probe(name), unreachableSince: null, signedOut: false });
  } catch (error) {
    learn(error instanceof NoAnswer
      ? { unreachableSince: server.unreachableSince ?? asked }
      : { unreachableSince: null, refusal: error.message, signedOut: error.status === 401 });
  }
}

export async function refreshStatus() {
  try {
    const [status, check] = await Promise.all([get('status'), get('status/check')]);
    learn({ status, check, statusAt: Date.now(), refusal: null, unanswered: false });
  } catch (error) {
    learn(error instanceof NoAnswer ? { unanswered: true } : { refusal: error.message });
  }
}

/** Ends once it is known who is signed in, and keeps the rest fresh from then on. */
export async function connect() {
  for (await listen('session'); !server.session; await listen('session')) await pause(POLL_MILLIS);
  repeat(POLL_MILLIS, () => listen('rate'));
  repeat(POLL_MILLIS, refreshStatus);
}
