// The list of one state, with its reasons and filters.

import { get } from '../lib/api.js';
import { h, patch } from '../lib/dom.js';
import { plain } from '../lib/plain.js';
import { go, href } from '../lib/route.js';
import { server, watch } from '../lib/server.js';
import { capital, localInput, number, ZONE } from '../lib/words.js';
import { field, hint, inlineForm, offsetOf, PAGE_SIZE } from '../parts/controls.js';
import { excerpt } from '../parts/text.js';
import { Worklist } from '../parts/worklist.js';

/** Each state, with what to say if it has no message. */
const STATES = {
  waiting: 'No message is waiting.',
  scheduled: 'No message is scheduled for later.',
  deferred: 'No message waits for another try.',
  sending: 'No message is on its way at this moment.',
  failed: 'No message has failed.',
  held: 'No message is held.',
  sent: 'The history has no sent message.',
  delivered: 'No receipt says that a message was delivered.',
  undelivered: 'No receipt says that a message was not delivered.',
  resent: 'No message was sent again after a lost answer.',
  events: 'The history is empty.',
};
const TITLES = { resent: 'Duplicates', events: 'History' };
const WITH_REASONS = ['deferred', 'failed', 'held'];
const MOST_REASONS = 12;
const compact = new Intl.NumberFormat([], { notation: 'compact' });

export function messagesView(root, params, signal) {
  const { state = 'waiting', to, q = to, ref, since, kind } = params;
  const narrowed = { state, q, ref, since };
  const filter = { ...narrowed, 'reason-kind': kind };
  const tabs = h('nav', { class: 'tabs', 'aria-label': 'States' });

  const page = (offset, limit) => get('messages', { ...filter, limit, offset }, signal);

  async function ask() {
    const [listing, grouped] = await Promise.all([
      page(offsetOf(params), PAGE_SIZE),
      WITH_REASONS.includes(state) ? get('reasons', narrowed, signal) : { reasons: [] }]);
    return { ...listing, reasons: grouped.reasons };
  }

  const list = new Worklist({
    ask,
    page,
    filter,
    params: { ...params, state },
    above: ({ reasons }) => (state === 'resent'
      ? hint('Each of these was sent again after the gateway’s answer was lost, and may have arrived twice.')
      : reasons.length > 0 && reasonList(reasons, narrowed, kind)),
    nothing: q || ref || since || kind || params.offset ? 'No message matches.' : STATES[state],
  }, signal);
  root.append(tabs, filters(narrowed), list.node);
  watch(() => patch(tabs, Object.keys(STATES).map((each) => tab(each, state))), signal);
}

function tab(state, current) {
  const total = server.status?.counts[state];
  return h('a', { href: href('messages', { state }), 'aria-current': state === current && 'page' },
    TITLES[state] ?? capital(state), total !== undefined && h('small', {}, compact.format(total)));
}

const filters = ({ state, q, ref, since }) => h('details', { open: Boolean(q || ref || since) },
  h('summary', {}, 'Filter'),
  inlineForm('Apply', (values) => go('messages', { state, ...values, since: values.since && new Date(values.since).toISOString() }),
    field('Number, id or part of a ref', h('input', { name: 'q', value: q })),
    field('Whole ref', h('input', { name: 'ref', value: ref })),
    field(`Since (${ZONE})`, h('input', { name: 'since', type: 'datetime-local', value: Date.parse(since) ? localInput(new Date(since)) : '' }))));

const reasonList = (reasons, narrowed, chosen) => h('nav', { class: 'card flush reasons', 'aria-label': 'Reasons' },
  reasons.slice(0, MOST_REASONS).map(({ kind, reason, count }) => h('a', {
    href: href('messages', { ...narrowed, kind: kind !== chosen && kind }),
    'aria-current': kind === chosen && 'true',
    'data-key': kind,
  }, h('strong', {}, number(count)), excerpt(plain(reason)), h('small', {}, kind === chosen ? 'Show all' : 'Show these'))));
