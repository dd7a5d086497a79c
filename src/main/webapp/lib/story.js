// Follows one message, and never another that has taken its file's name.

import { get } from './api.js';

const ask = (name, signal) => get(`messages/${encodeURIComponent(name)}`, {}, signal).catch((error) => {
  if (error.status !== 404) throw error;
  return { messages: [], events: [] };
});

/** A message that has left the queue is known only by its events. */
function past({ events, state }, id) {
  const { to, ref, text, file, from } = Object.assign({}, ...events.filter((event) => event.id === id));
  return { id, state, to, ref, text, file, from, time: events.at(-1).time };
}

/** What tells a message from all others. One that has not been tried has no lasting id. */
export const markOf = ({ id, provisionalId, storedAs, version }) => (id ? { id } : { provisionalId, storedAs, version });

/** The marks of the messages that have this name or id now, or else of the last that had it. */
export async function marksUnder(name, signal) {
  const { messages, events } = await ask(name, signal);
  return (messages.length ? messages : events.slice(-1)).map(markOf);
}

/** Resolves to the message as it is now with its events, or to null if nothing is known of it any more. */
export async function storyOf({ id, provisionalId, storedAs, version }, signal) {
  const known = id ?? provisionalId;
  const story = known && await ask(known, signal);
  if (story?.state) return { ...story, message: story.messages[0] ?? past(story, known) };
  const same = !id && (await ask(storedAs, signal)).messages.find((each) => each.storedAs === storedAs && each.version === version);
  return same ? (same.id && await storyOf(same, signal)) || { message: same, events: [] } : null;
}
