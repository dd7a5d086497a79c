'use strict';

// From the origin, because fetch refuses a base URL that holds credentials.
const API = location.origin + location.pathname.replace(/[^/]*$/, 'api/');
const PLOT_MILLIS = 60000;
const rates = [];
const drawn = new Map();
let counts = [];
let mayOperate = false;
let complaintUntil = 0;

const byId = (id) => document.getElementById(id);

// Strings become text nodes, so nothing from a message is ever read as markup.
function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

async function call(path, options) {
  const reply = await fetch(API + path, options);
  const body = await reply.json().catch(() => ({ detail: `HTTP ${reply.status}` }));
  if (!reply.ok) throw new Error(body.detail);
  return body;
}

function complain(error, millis) {
  byId('error').textContent = error.message;
  byId('error').hidden = false;
  complaintUntil = Date.now() + millis;
}

async function post(control, path, body = {}) {
  control.disabled = true;
  try {
    await call(path, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) });
  } catch (error) {
    complain(error, 8000);
  }
  control.disabled = false;
}

function button(label, action) {
  if (!mayOperate) return '';
  const control = element('button', label);
  control.onclick = () => action(control);
  return control;
}

// Only changed cells are replaced, so that a button stays under the pointer and keeps its focus.
function fill(id, items, key, cells) {
  const before = drawn.get(id) ?? new Map();
  const rows = new Map(items.map((item) => [key(item), before.get(key(item)) ?? element('tr')]));
  for (const item of items) {
    const row = rows.get(key(item));
    cells(item).map((content) => element('td', content)).forEach((cell, i) => {
      if (!row.children[i]) row.append(cell);
      else if (row.children[i].textContent !== cell.textContent) row.children[i].replaceWith(cell);
    });
  }
  if ([...rows.keys()].join('\n') !== [...before.keys()].join('\n')) byId(id).replaceChildren(...rows.values());
  drawn.set(id, rows);
}

function plot(status) {
  const now = Date.parse(status.time);
  // Over three samples, since the count itself moves in steps.
  const earlier = counts.at(-3) ?? counts[0];
  if (earlier && now > earlier.time) {
    rates.push({ time: now, rate: Math.max(0, status.sent - earlier.sent) * 1000 / (now - earlier.time) });
  }
  counts = [...counts.slice(-2), { time: now, sent: status.sent }];
  while (rates.length && rates[0].time < now - PLOT_MILLIS) rates.shift();
  const top = Math.ceil(Math.max(1, ...rates.map((point) => point.rate)) / 5) * 5;
  const points = rates.map((point) => [1000 - (now - point.time) / PLOT_MILLIS * 950, 120 - point.rate / top * 110]);
  byId('plot').setAttribute('points', points.join(' '));
  byId('top').textContent = `${top}/s`;
  byId('rate').textContent = rates.length ? `${rates.at(-1).rate.toFixed(0)} a second` : '';
}

function showStatus(status) {
  mayOperate = status.mayOperate;
  byId('start').hidden = !mayOperate;
  byId('diagnosis').textContent = status.diagnosis;
  byId('depth').replaceChildren(...Object.entries(status.counts).map(
    ([state, count]) => element('div', element('dt', state), element('dd', count.toLocaleString()))));
  plot(status);
}

function showExecutions(executions) {
  const control = (run) => {
    const act = (verb) => (pressed) => post(pressed, `executions/${run.execution}/${verb}`);
    const isLatest = executions.find((other) => other.instance === run.instance) === run;
    if (['STARTING', 'STARTED'].includes(run.status)) return button('Stop', act('stop'));
    return isLatest && ['FAILED', 'STOPPED'].includes(run.status) ? button('Restart', act('restart')) : '';
  };
  fill('executions', executions, (run) => run.execution, (run) => [
    run.execution, run.status, new Date(run.started).toLocaleString(),
    run.sent, run.deferred, run.failed, run.held, run.inDoubt, run.problem ?? '', control(run)]);
}

function showMessages({ total, messages }) {
  const retry = (message) => (pressed) => {
    if (message.inDoubt === 0 || confirm('This message may have arrived already. Send it again?')) {
      post(pressed, 'messages/retry', { state: message.state, name: message.id ?? message.storedAs });
    }
  };
  byId('shown').textContent = total > messages.length ? `the oldest ${messages.length} of ${total}` : '';
  fill('messages', messages, (message) => `${message.state}/${message.storedAs}/${message.id}`, (message) => [
    message.state, message.file, message.to ?? '', message.text ?? '', message.reason ?? '', button('Retry', retry(message))]);
}

async function refresh() {
  try {
    showStatus(await call('status'));
    showExecutions((await call('executions?limit=8')).executions);
    showMessages(await call('messages?state=failed&state=held&limit=50'));
    byId('error').hidden = Date.now() > complaintUntil;
  } catch (error) {
    complain(error, 0);
  }
  setTimeout(refresh, 1000);
}

byId('start').onclick = () => post(byId('start'), 'executions');
refresh();
