// Reads a status for what is wrong and what to do about it, the gravest first.

import { isSending, server } from '../lib/server.js';
import { count, duration, sentence, time } from '../lib/words.js';

const LATE_SECONDS = 15 * 60;

const finding = (tone, title, advice, link) => ({ tone, title, advice, link });
const list = (label, state) => [label, 'messages', { state }];

export const gatewayName = (name) => (name === 'default' ? 'The gateway' : `Gateway ${name}`);

export const backlogOf = ({ counts }) => counts.waiting + counts.deferred + counts.sending;

function outages({ gateways }) {
  const someUp = gateways.some((gateway) => gateway.up);
  return gateways.filter((gateway) => !gateway.up).map(({ name, lastSeen, downSince, reason }) => finding(
    someUp ? 'warn' : 'bad',
    `${gatewayName(name)} ${lastSeen ? 'was down when last tried' : 'is down'}`,
    `Since ${time(downSince)}: ${sentence(reason)} Check the gateway, its address and its account.`));
}

function pauses({ paused }) {
  return paused.map(({ gateway, team, by, reason, since }) => ({ pause: { gateway, team }, ...finding('warn',
    `Sending is paused${team ? ` for team ${team}` : ''}${gateway ? ` on gateway ${gateway}` : ''}`,
    `By ${by}, since ${time(since)}${reason ? `: ${sentence(reason)}` : '.'} Messages are still taken in.`) }));
}

function runs(status) {
  const start = server.session.startsRuns ? 'Start a run, or set a schedule.' : 'The server’s log says why.';
  return [
    status.nodes.filter((node) => node.stalledSince).map((node) => finding('bad', 'Sending has stalled',
      `${node.host ? `Process ${node.pid} on ${node.host}` : 'A process'} holds the queue, and has been silent since ${time(node.stalledSince)}. Resume it or end it.`)),
    status.problem && finding('bad', 'The last run failed', sentence(status.problem), server.session.team ? undefined : ['See the runs', 'runs']),
    status.nodes.length === 0 && backlogOf(status) > 0 && finding('warn', 'Nothing is sending',
      `${count(backlogOf(status), 'message waits', 'messages wait')}. ${start}`),
    isSending() && !status.quietUntil && !status.paused.length && status.counts.waiting > 0 && status.oldestSeconds > LATE_SECONDS
      && finding('warn', 'Messages are late', `The oldest has waited for ${duration(status.oldestSeconds)}.`, list('See them', 'waiting')),
  ];
}

function shelved({ counts, reasons }) {
  const commonest = (state) => {
    const found = reasons.find((reason) => reason.state === state);
    return found ? `${found.count < counts[state] ? 'The commonest reason' : 'The reason'}: ${sentence(found.reason)}` : '';
  };
  return [
    counts.failed > 0 && finding('warn', `${count(counts.failed, 'message has', 'messages have')} failed`,
      commonest('failed'), list('Review failed', 'failed')),
    counts.held > 0 && finding('warn', `${count(counts.held, 'message is', 'messages are')} held`,
      commonest('held'), list('Review held', 'held')),
  ];
}

export const hookLags = (hook) => hook.failing || hook.setAside > 0 || hook.lostDays > 0 || hook.oldestSeconds >= LATE_SECONDS;

function laggingHooks({ hooks }) {
  return hooks.filter(hookLags).map((hook) => finding('warn', `Hook ${hook.name} is behind`, [
    hook.backlog > 0 && `${count(hook.backlog, 'event waits', 'events wait')}, the oldest for ${duration(hook.oldestSeconds)}.`,
    hook.lastError && `The last error: ${sentence(hook.lastError)}`,
    hook.setAside > 0 && `${count(hook.setAside, 'event was', 'events were')} set aside: “textspool hook list ${hook.name}” shows which.`,
    hook.lostDays > 0 && `It missed the events of ${count(hook.lostDays, 'day')}.`,
    'Check its receiver.',
  ].filter(Boolean).join(' ')));
}

function calm(status) {
  if (status.quietUntil && backlogOf(status) > 0) return finding('good', 'Quiet hours', `Sending goes on at ${time(status.quietUntil)}.`);
  const due = status.counts.waiting + status.counts.sending > 0;
  const next = status.nextDue ? `The next message is due at ${time(status.nextDue)}.` : 'Nothing waits to be sent.';
  return finding('good', 'All is well', due ? 'Messages are going out, and none needs a person.' : next);
}

export function findingsOf(status) {
  const found = [pauses(status), outages(status), runs(status), shelved(status), laggingHooks(status)].flat(2).filter(Boolean);
  return found.length ? found.sort((a, b) => (b.tone === 'bad') - (a.tone === 'bad')) : [calm(status)];
}
