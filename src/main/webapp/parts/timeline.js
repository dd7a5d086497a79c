// What has happened to a message, oldest first.

import { h } from '../lib/dom.js';
import { plain } from '../lib/plain.js';
import { capital, count, time } from '../lib/words.js';
import { toneOf } from './controls.js';
import { excerpt } from './text.js';

const TITLES = {
  sent: 'Sent: the gateway took it',
  delivered: 'Delivered to the phone',
  undelivered: 'Not delivered',
  throttled: 'The gateway asked for a pause',
  fault: 'The gateway had a fault',
  rejected: 'The gateway rejected it',
  'in-doubt': 'In doubt: it may have arrived',
  unreachable: 'The gateway could not be reached',
  denied: 'The gateway refused the account',
  deferred: 'Put off for another try',
  retried: 'Queued again',
  duplicate: 'Kept back as a repeat',
};

const step = (tone, title, at, ...details) => h('li', { class: tone },
  h('strong', {}, title), at && h('time', { datetime: at }, time(at)), details);

function stepOf(event) {
  const facts = [
    event.attempt && `attempt ${event.attempt}`,
    event.gateway && event.gateway !== 'default' && `through ${event.gateway}`,
    event.event === 'sent' && event.segments && count(event.segments, 'segment'),
    event.gatewayId && `known there as ${event.gatewayId}`,
    event.by && `by ${event.by}`,
  ].filter(Boolean).join(' · ');
  return step(toneOf(event.event), TITLES[event.event] ?? capital(event.event), event.time,
    facts && h('small', {}, facts), event.reason && excerpt(plain(event.reason), 'whole'));
}

/** Only a message that is still on disk has the time of its queueing. */
export function timeline(message, events) {
  const due = message.quietUntil ?? message.dueAt;
  return h('ol', { class: 'timeline' },
    step('busy', 'Queued', message.queuedAt),
    events.map(stepOf),
    due && step('ahead', message.quietUntil ? 'Goes after the quiet hours' : 'Due', due));
}
