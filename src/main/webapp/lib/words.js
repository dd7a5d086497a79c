// Numbers, times and lengths of time as people read them. Times are in the browser's zone.

const UNITS = [['d', 86_400], ['h', 3600], ['min', 60], ['s', 1]];

export const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

export const number = (value) => value.toLocaleString();

export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const sentence = (text) => capital(text) + (/[.?!]$/.test(text) ? '' : '.');

export function duration(seconds) {
  const [unit, size] = UNITS.find(([, each]) => seconds >= 2 * each) ?? UNITS.at(-1);
  return `${number(Math.round(seconds / size))} ${unit}`;
}

/** The time of day, with the date unless that is today's. */
export function time(value) {
  const date = new Date(value);
  const now = new Date();
  if (date.toDateString() === now.toDateString()) return date.toLocaleTimeString();
  const year = date.getFullYear() === now.getFullYear() ? undefined : 'numeric';
  return date.toLocaleString([], { year, month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });
}

/** As a field of the type datetime-local holds it. */
export const localInput = (date) => new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

/** In the unit that keeps a slow rate from reading as none. */
export function rate(perMinute) {
  if (perMinute >= 600) return `${number(Math.round(perMinute / 60))} a second`;
  if (perMinute > 0 && perMinute < 1) return `${Math.ceil(perMinute * 60)} an hour`;
  return `${Math.round(perMinute)} a minute`;
}
