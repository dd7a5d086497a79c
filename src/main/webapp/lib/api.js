// Calls the API.

import { queryOf } from './route.js';

// From the origin, because fetch refuses a base URL that holds credentials.
const BASE = location.origin + location.pathname.replace(/[^/]*$/, 'api/');
export const PATIENCE_MILLIS = 5000;
const LONGEST_MILLIS = 60_000;
/** For each route that has proved slow, as it may be on a large queue. */
const patiences = new Map();

/** No answer came, so a change may or may not have been made. */
export class NoAnswer extends Error {
  constructor() {
    super('the server does not answer');
  }
}

export const urlOf = (path, params = {}) => BASE + path + queryOf(params);

async function call(url, options, patience = LONGEST_MILLIS) {
  const timeout = AbortSignal.timeout(patience);
  let reply;
  let body;
  try {
    reply = await fetch(url, {
      ...options,
      headers: { 'X-Requested-With': 'textspool', ...options.headers },
      signal: AbortSignal.any([timeout, options.signal ?? timeout]),
    });
    body = await reply.text();
  } catch {
    throw Object.assign(new NoAnswer(), { late: timeout.aborted });
  }
  const json = body && reply.headers.get('Content-Type')?.includes('json') ? JSON.parse(body) : null;
  if (reply.ok) return json;
  // An error that is not problem+json comes from a proxy that stands in for the server.
  if (!json && reply.status >= 500) throw new NoAnswer();
  const detail = reply.status === 401 ? 'you are signed out' : json?.detail ?? `the server answered ${reply.status}`;
  throw Object.assign(new Error(detail), { status: reply.status });
}

/** For a call that changes nothing. A lost one is given up within seconds, and the next gets more time. */
async function look(path, params, options) {
  const patience = patiences.get(path) ?? PATIENCE_MILLIS;
  const began = Date.now();
  try {
    const answer = await call(urlOf(path, params), options, patience);
    patiences.set(path, Math.max(PATIENCE_MILLIS, 3 * (Date.now() - began)));
    return answer;
  } catch (error) {
    if (error.late) patiences.set(path, Math.min(LONGEST_MILLIS, 2 * patience));
    throw error;
  }
}

const posting = (body, headers) => (body instanceof ArrayBuffer
  ? { method: 'POST', headers: { 'Content-Type': 'application/octet-stream' }, body }
  : { method: 'POST', headers: { 'Content-Type': 'application/json', ...headers }, body: JSON.stringify(body) });

export const get = (path, params, signal) => look(path, params, { signal });

/** For a route that answers from memory, so that slowness means trouble. */
export const probe = (path) => call(urlOf(path), {}, PATIENCE_MILLIS);

export const preview = (path, params, body) => look(path, params, posting(body));

export const post = (path, body = {}, { params, headers, patience } = {}) => call(urlOf(path, params), posting(body, headers), patience);

export const remove = (path, params) => call(urlOf(path, params), { method: 'DELETE' });

export const signOut = () => call(new URL('../sign-out', BASE), { method: 'POST' });
