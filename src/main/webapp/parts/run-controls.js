// The buttons that start, end and pause runs, each only where it can work.

import { post, remove } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { refreshStatus, server } from '../lib/server.js';
import { button, field, inlineForm } from './controls.js';
import { tell } from './feedback.js';
import { backlogOf } from './findings.js';

const mayControl = () => server.session.mayOperate && server.session.startsRuns;
const isFree = () => server.status?.nodes.length === 0;

export const isRunning = (run) => ['STARTING', 'STARTED', 'STOPPING'].includes(run.status);

function control(label, path, said, then, name) {
  return button(label, async () => {
    tell(said(await post(path)));
    await Promise.all([refreshStatus(), then?.()]);
  }, { name, kind: name ? null : 'primary', key: label });
}

const started = (run) => `Run ${run.execution} has started.`;

export const drainButton = (then) => mayControl() && isFree() && backlogOf(server.status) > 0
  && control('Drain now', 'executions', started, then);

/** Stop for a run that is on its way, and Restart for the newest if it left messages behind. */
export function runButton(run, isNewest, then) {
  const path = `executions/${run.execution}`;
  if (!mayControl() || run.elsewhere || run.status === 'STOPPING') return null;
  if (isRunning(run)) {
    return control('Stop', `${path}/stop`, () => 'The run stops once its requests are answered.', then, `Stop run ${run.execution}`);
  }
  return isNewest && isFree() && backlogOf(server.status) > 0 && ['FAILED', 'STOPPED'].includes(run.status)
    && control('Restart', `${path}/restart`, started, then, `Restart run ${run.execution}`);
}

async function pauseFor(values, form) {
  await post('pause', values);
  form.reset();
  tell('Sending is paused.');
  await refreshStatus();
}

export const pauseForm = () => server.session.mayOperate
  && inlineForm('Pause sending', pauseFor, field('Reason for a pause', h('input', { name: 'reason', maxlength: 500 })));

/** A team can end only a pause that names it. */
export const resumeButton = ({ gateway, team }) => server.session.mayOperate && (team || !server.session.team)
  && button('Resume', async () => {
    await remove('pause', { gateway, team });
    tell('The pause has ended.');
    await refreshStatus();
  }, { kind: 'primary' });
