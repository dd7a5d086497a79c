// What is wrong and what to do, then the backlog, the rate, the gateways and the hooks.

import { get } from '../lib/api.js';
import { h, patch } from '../lib/dom.js';
import { explained, plain } from '../lib/plain.js';
import { href } from '../lib/route.js';
import { isStale, server, watch } from '../lib/server.js';
import { repeat } from '../lib/timing.js';
import { count, duration, number, rate, time } from '../lib/words.js';
import { rateChart } from '../parts/chart.js';
import { badge, card, empty, figure, hint, link } from '../parts/controls.js';
import { backlogOf, findingsOf, gatewayName } from '../parts/findings.js';
import { drainButton, pauseForm, resumeButton } from '../parts/run-controls.js';
import { excerpt } from '../parts/text.js';

const RESENT_MILLIS = 15_000;

export function overview(root, params, signal) {
  const chart = rateChart(signal);
  const findings = h('section', { id: 'findings', class: 'card flush', 'aria-label': 'What needs attention' }, empty('Counting…'));
  const figures = h('div', { id: 'figures', class: 'figures' });
  const age = h('p', { id: 'age', class: 'hint' });
  const side = h('div', { class: 'stack' });
  root.append(findings, figures, age, h('div', { class: 'columns' }, card('Send rate', chart.node), side), pauseForm() || '');
  let resent = 0;
  repeat(RESENT_MILLIS, () => get('messages', { state: 'resent', since: '24h', limit: 1 }, signal)
    .then(({ total }) => { resent = total; }, () => {}), signal);
  watch(() => {
    const { status, check } = server;
    if (server.rate) chart.show(server.rate);
    if (!status && !isStale()) return;
    findings.dataset.level = isStale() ? 'UNKNOWN' : check.level;
    patch(findings, (isStale() ? [unknown()] : findingsOf(status, check, resent)).map(findingRow));
    if (!status) return;
    patch(figures, figuresOf(status));
    patch(age, ageOf(status));
    patch(side, gateways(status), backlogOf(status) > 0 && ages(status), status.hooks.length > 0 && hooks(status));
  }, signal);
}

function unknown() {
  if (server.unreachableSince) {
    return { tone: 'bad', title: 'The server cannot be reached', advice: `It has not answered since ${time(server.unreachableSince)}, so it is not known whether messages are going. Check that it runs.` };
  }
  return server.refusal
    ? { tone: 'bad', title: 'The queue cannot be read', advice: explained(server.refusal) }
    : { tone: 'warn', title: 'Waiting for new figures', advice: 'The last question got no answer, so it is being asked again.' };
}

const findingRow = ({ key, tone, title, advice, link: target, pause }) => h('div', { class: `finding ${tone}`, 'data-key': key ?? title },
  h('div', {}, h('h2', {}, title), excerpt(advice)),
  target && link(...target),
  pause && resumeButton(pause),
  title === 'Nothing is sending' && drainButton());

function ageOf(status) {
  if (isStale()) return `These figures are old: they are from ${time(server.statusAt)}.`;
  return `As of ${time(status.time)}.`;
}

function figuresOf(status) {
  const { counts, oldestSeconds, lastSuccess } = status;
  const backlog = backlogOf(status);
  const perMinute = presentRate(status);
  const list = (state) => href('messages', { state });
  return [
    figure('Backlog', number(backlog), backlog ? `the oldest for ${duration(oldestSeconds)}` : 'nothing waits',
      list(counts.deferred > counts.waiting ? 'deferred' : 'waiting')),
    figure('Sending', perMinute === undefined ? '–' : rate(perMinute), lastSuccess ? `last at ${time(lastSuccess)}` : 'none sent yet', list('sent')),
    figure('Time to empty', ...timeToEmpty(status, perMinute)),
    figure('Deferred', number(counts.deferred), 'to be tried again', list('deferred')),
    figure('Scheduled', number(counts.scheduled), 'for a later time', list('scheduled')),
  ];
}

function presentRate(status) {
  if (isStale()) return undefined;
  const allDown = status.gateways.length > 0 && status.gateways.every((gateway) => !gateway.up);
  // The server's figure is an average, which still counts what went before the last gateway failed.
  return allDown ? 0 : server.rate?.perMinute;
}

function timeToEmpty(status, perMinute) {
  const due = status.counts.waiting + status.counts.sending;
  if (due === 0) return ['–', status.counts.deferred ? 'waits for another try' : 'nothing is due now'];
  if (perMinute === undefined) return ['–', 'not known'];
  const moving = perMinute > 0 && status.nodes.length > 0 && !status.quietUntil;
  return moving ? [duration(Math.max(1, 60 * due / perMinute)), 'if no more come'] : ['–', 'nothing is going'];
}

const entry = (name, mark, note) => h('li', { 'data-key': name }, h('strong', {}, name), mark, excerpt(plain(note), 'reason'));

function gateways(status) {
  const paces = status.nodes.flatMap((node) => node.gateways);
  return card('Gateways', status.gateways.length === 0 ? hint('None has been used yet.') : h('ul', { class: 'entries' },
    status.gateways.map(({ name, up, reason, lastSeen }) => {
      const trouble = server.check.findings.find(({ kind, subject }) => subject === name && ['throttling', 'silent'].includes(kind));
      const state = up ? trouble?.kind ?? 'up' : 'down';
      const seen = isStale() ? server.statusAt : lastSeen;
      const note = seen ? `last seen at ${time(seen)}` : reason ?? (trouble ? '' : paces.find((pace) => pace.name === name)?.why ?? '');
      return entry(gatewayName(name), seen ? badge(`was ${state}`) : badge(state), note);
    })));
}

function ages(status) {
  const classes = Object.entries(status.ages);
  const oldest = classes.findLastIndex(([, total]) => total > 0);
  return card('Age of the backlog', h('ul', { class: 'ages' }, classes.slice(0, Math.max(3, oldest + 1)).map(([age, total]) => h('li', {},
    h('span', {}, age.replace('<', 'under ').replace(/m$/, 'min').replace(/\d+/, '$& ')),
    h('progress', { value: total, max: backlogOf(status), 'aria-hidden': 'true' }),
    h('strong', {}, number(total))))));
}

const hooks = (status) => card('Hooks', h('ul', { class: 'entries' }, status.hooks.map((hook) => entry(
  hook.name,
  server.check.findings.some(({ kind, subject }) => kind === 'hook' && subject === hook.name) ? badge('behind', 'warn') : badge('keeping up', 'good'),
  `${hook.backlogIsPartial ? 'at least ' : ''}${count(hook.backlog, 'event waits', 'events wait')}`))));
