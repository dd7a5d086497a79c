// Calls the API.

import { queryOf } from './route.js';

// From the origin, because fetch refuses a base URL that holds credentials.
const BASE = location.origin + location.pathname.replace(/[^/]*$/, 'api/');
// The first question about a large queue may have to read all its files.
const PATIENCE_MILLIS = 300_000;

/** No answer came, so a change may or may not have been made. */
export class NoAnswer extends Error {
  constructor() {
    super('the server does not answer');
  }
}

export const urlOf = (path, params = {}) => BASE + path + queryOf(params);

async function call(url, options, patience = PATIENCE_MILLIS) {
  const timeout = AbortSignal.timeout(patience);
  let reply;
  let body;
  try {
    reply = await fetch(url, { ...options, signal: AbortSignal.any([timeout, options.signal ?? timeout]) });
    body = await reply.text();
  } catch {
    throw new NoAnswer();
  }
  const json = body && reply.headers.get('Content-Type')?.includes('json') ? JSON.parse(body) : null;
  if (reply.ok) return { ...json, answeredAt: Date.parse(reply.headers.get('Date')) };
  // An error that is not problem+json comes from a proxy that stands in for the server.
  if (!json && reply.status >= 500) throw new NoAnswer();
  throw new Error(json?.detail ?? `the server answered ${reply.status}`);
}

export const get = (path, params, signal, patience) => call(urlOf(path, params), { signal }, patience);

export const post = (path, body = {}, headers = {}) => call(urlOf(path), {
  method: 'POST', headers: { 'Content-Type': 'application/json', ...headers }, body: JSON.stringify(body),
});

export const upload = (path, params, body) => call(urlOf(path, params), {
  method: 'POST', headers: { 'Content-Type': 'text/csv' }, body,
});

export const remove = (path, params) => call(urlOf(path, params), { method: 'DELETE' });
