// The latest runs, of this server and of the command line.

import { get } from '../lib/api.js';
import { h, patch } from '../lib/dom.js';
import { explained } from '../lib/plain.js';
import { server, watch } from '../lib/server.js';
import { duration, number, time } from '../lib/words.js';
import { badge, empty, hint, table } from '../parts/controls.js';
import { live } from '../parts/live.js';
import { drainButton, isRunning, runButton } from '../parts/run-controls.js';
import { excerpt } from '../parts/text.js';

const MOST_SHOWN = 20;
const COUNTS = ['sent', 'deferred', 'failed', 'held', 'inDoubt'];
const OUTCOMES = {
  failed: 'failed', held: 'held', deferred: 'deferred', waiting: 'left waiting', limited: 'kept back by a limit', duplicate: 'left out as repeats',
};

export function runsView(root, params, signal) {
  const { startsRuns } = server.session;
  const controls = h('div', { class: 'title' });
  const list = live(signal, () => ask(signal), (runs) => h('div', { class: 'card' }, runs.length === 0
    ? empty('No run has been made yet.')
    : table(['Run', 'Started', 'Result', 'Sent', 'Deferred', 'Failed', 'Held', 'In doubt', ...(startsRuns ? ['Action'] : [])],
      runs.map((run) => ({
        key: `${run.started} ${run.execution}`,
        cells: [...cellsOf(run), ...(startsRuns ? [runButton(run, run === runs.find((each) => !each.elsewhere), list.refresh)] : [])],
      })))), { steady: true, millis: 2000 });
  root.append(controls, list.node);
  watch(() => patch(controls,
    hint(startsRuns ? 'A run sends what is due, and then ends.' : 'This server starts a run whenever something is due. To keep messages back, hold them.'),
    drainButton(list.refresh)), signal);
}

/** An application server has a job repository of its own, which knows nothing of the command line. */
async function ask(signal) {
  const own = (await get('executions', { limit: MOST_SHOWN }, signal)).executions;
  if (!server.session.startsRuns) return own;
  const ended = (await get('command-line-runs', {}, signal)).executions;
  const running = (server.status?.nodes ?? []).filter((node) => node.role !== 'server')
    .map((node) => ({ status: 'STARTED', started: node.since, sent: node.sent }));
  return [...own, ...[...running, ...ended].map((run) => ({ ...run, elsewhere: true }))]
    .sort((a, b) => Date.parse(b.started) - Date.parse(a.started))
    .slice(0, MOST_SHOWN);
}

/** The batch runtime calls a run completed even if none of its messages went. */
function resultOf(run) {
  if (isRunning(run)) return badge(run.status === 'STOPPING' ? 'stopping' : 'running', 'busy');
  if (run.status !== 'COMPLETED') return badge(run.status.toLowerCase(), run.status === 'FAILED' ? 'bad' : 'warn');
  const others = Object.entries(OUTCOMES).filter(([name]) => run[name] > 0).map(([name, words]) => `${number(run[name])} ${words}`);
  if (others.length === 0 && !run.notDue) return run.sent ? badge('all sent', 'good') : badge('nothing to send');
  const later = run.notDue - run.limited;
  const tone = run.sent ? 'warn' : 'bad';
  return [badge(`${run.sent ? number(run.sent) : 'none'} sent`, others.length ? tone : ''),
    hint([...others, later > 0 && `${number(later)} not due yet`].filter(Boolean).join(', '))];
}

const cellsOf = (run) => [
  run.elsewhere ? 'Command line' : run.execution,
  [time(run.started), run.ended && h('small', {}, ` for ${duration((Date.parse(run.ended) - Date.parse(run.started)) / 1000)}`)],
  [resultOf(run), run.problem && excerpt(explained(run.problem), 'reason'), run.countsAsOf && h('small', {}, ` counted at ${time(run.countsAsOf)}`)],
  ...COUNTS.map((name) => (run[name] === undefined ? '–' : number(run[name]))),
];
