// Puts the server's judgement, which is that of status --check, into words with advice, the gravest first.

import { explained } from '../lib/plain.js';
import { server } from '../lib/server.js';
import { count, duration, sentence, time } from '../lib/words.js';

const TONES = { CRITICAL: 'bad', WARNING: 'warn', OK: 'good' };

const list = (label, state, more) => [label, 'messages', { state, ...more }];
const cause = (detail) => (detail ? explained(detail) : '');

export const gatewayName = (name) => (name === 'default' ? 'The gateway' : `Gateway ${name}`);

export const backlogOf = ({ counts }) => counts.waiting + counts.deferred + counts.sending;

const pauseOf = ({ kind, since }, paused) => (kind === 'paused' ? paused.find((pause) => pause.since === since) : null);

const nothingSends = (finding, status) => ['Nothing is sending',
  `${count(backlogOf(status), 'message waits', 'messages wait')}. ${server.session.startsRuns ? 'Start a run.' : 'Ask whoever runs textspool to look at its log.'}`];

function hookTrouble({ subject, detail }, status) {
  const hook = status.hooks.find((each) => each.name === subject) ?? {};
  return [`Hook ${subject} is behind`, [
    hook.backlog > 0 && `${count(hook.backlog, 'event waits', 'events wait')}, the oldest for ${duration(hook.oldestSeconds)}.`,
    detail && `The last error: ${cause(detail)}`,
    hook.setAside > 0 && `${count(hook.setAside, 'event was', 'events were')} set aside.`,
    hook.lostDays > 0 && `It missed the events of ${count(hook.lostDays, 'day')}.`,
    'Check its receiver.',
  ].filter(Boolean).join(' ')];
}

/** For each kind of finding: its title, what to do, and where. */
const WORDS = {
  down: ({ subject, since, detail }, status) => [`${gatewayName(subject)} ${status.nodes.length ? 'is down' : 'was down when last tried'}`,
    `Since ${time(since)}: ${cause(detail)} Check the gateway, its address and its account. Messages are kept, and go when it is back.`],
  throttling: ({ subject, since }) => [`${gatewayName(subject)} turns every message away as too many`,
    `Since ${time(since)}. Messages are kept and tried again. If this lasts, check your limits with its provider.`],
  silent: ({ subject, since }) => [`${gatewayName(subject)} does not answer as it should`,
    `It has confirmed no message since ${time(since)}. Check the gateway. What it got meanwhile may or may not have gone.`],
  back: ({ subject, since }) => [`${gatewayName(subject)} is back`, `It has taken messages again since ${time(since)}.`],
  'daily-limit': ({ since, detail }) => ['The daily limit is reached',
    `${since ? `The last message went at ${time(since)}. ` : ''}More are ${detail.replace(/\S*daily-limit,/, 'the limit of')}. They go when the next day begins, or once someone raises the limit in the settings.`, list('See them', 'deferred')],
  paused: (finding, { paused }) => {
    const { gateway, team, by } = pauseOf(finding, paused) ?? {};
    return [`Sending is paused${team ? ` for team ${team}` : ''}${gateway ? ` on gateway ${gateway}` : ''}`,
      `${by ? `By ${by}, since` : 'Since'} ${time(finding.since)}${finding.detail ? `: ${sentence(finding.detail)}` : '.'} Messages are still taken in.`];
  },
  'disk-full': ({ subject }) => ['The disk is full', `${subject} has no space left, so nothing can go. Make room there.`],
  stalled: ({ subject, since }) => ['Sending has stalled', `The ${subject} holds the queue, and has been silent since ${time(since)}. Resume it or end it.`],
  'run-failed': ({ detail }) => ['The last run failed', cause(detail), !server.session.team && ['See the runs', 'runs']],
  'no-watcher': nothingSends,
  idle: nothingSends,
  late: ({ since }) => ['Messages are late', `The oldest has waited since ${time(since)}. More are due than the gateway takes.`, list('See them', 'waiting')],
  'urgent-late': ({ subject, since, detail }) => ['An urgent message waits', `Since ${time(since)}. ${cause(detail)}`, ['See it', 'message', { id: subject }]],
  hook: hookTrouble,
  'possible-stops': (finding, status) => [`${count(status.possibleStops, 'reply', 'replies')} may be a STOP`,
    'Messages keep going to the sender until someone decides.', ['Decide', 'replies']],
};

/** What waits for a person, although it keeps no other message from going. */
function chores({ counts, reasons }, resent) {
  const commonest = (state) => {
    const found = reasons.find((reason) => reason.state === state);
    return found ? `${found.count < counts[state] ? 'The commonest reason' : 'The reason'}: ${explained(found.reason)}` : '';
  };
  return [
    counts.failed > 0 && ['failed', `${count(counts.failed, 'message has', 'messages have')} failed`, commonest('failed'), list('Review failed', 'failed')],
    counts.held > 0 && ['held', `${count(counts.held, 'message is', 'messages are')} held`, commonest('held'), list('Review held', 'held')],
    resent > 0 && ['resent', `${count(resent, 'possible duplicate')} in the last day`,
      'The gateway’s answer was lost, as it is when textspool is killed, so the message was sent again. It may have arrived twice.', list('See the messages', 'resent', { since: '24h' })],
  ].filter(Boolean).map(([key, title, advice, link]) => ({ key, tone: 'warn', title, advice, link }));
}

function calm(status, hasChores) {
  const { counts, quietUntil, nextDue, nodes } = status;
  const next = nextDue ? `The next is due at ${time(nextDue)}.` : '';
  if (quietUntil && backlogOf(status) > 0) return ['Quiet hours', `Sending goes on at ${time(quietUntil)}.`];
  if (counts.waiting + counts.sending > 0) {
    const slowed = nodes.some((node) => node.gateways.some(({ why }) => why.includes('throttl')));
    return [`${count(counts.waiting + counts.sending, 'message is', 'messages are')} due`, slowed ? 'The gateway asks for a slower pace, which is being kept.' : 'Nothing is known to be in their way.'];
  }
  if (counts.deferred > 0) return [`${count(counts.deferred, 'message waits', 'messages wait')} for a later try`, next, list('See why', 'deferred')];
  return [hasChores ? 'Sending works' : 'All is well', `No message is due now. ${next}`];
}

export function findingsOf(status, check, resent) {
  const found = check.findings.map((finding) => {
    const [title, advice, link] = WORDS[finding.kind]?.(finding, status) ?? ['Something needs attention', explained(finding.summary)];
    return { ...finding, key: `${finding.kind} ${finding.subject} ${title}`, tone: TONES[finding.level], title, advice, link, pause: pauseOf(finding, status.paused) };
  });
  const left = chores(status, resent);
  const [title, advice, link] = calm(status, left.length > 0);
  const order = Object.values(TONES);
  return [
    check.level === 'OK' && { key: 'calm', tone: 'good', title, advice, link },
    ...found.sort((a, b) => order.indexOf(a.tone) - order.indexOf(b.tone)),
    ...left,
  ].filter(Boolean);
}
