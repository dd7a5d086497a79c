// What people have written back, newest first, below the possible STOPs that wait for a decision.

import { get, post } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { go, href } from '../lib/route.js';
import { refreshStatus, server } from '../lib/server.js';
import { time } from '../lib/words.js';
import { button, empty, field, hint, inlineForm, offsetOf, PAGE_SIZE, pager } from '../parts/controls.js';
import { stopMark, wordsOf } from '../parts/conversation.js';
import { confirmed, tell } from '../parts/feedback.js';
import { live } from '../parts/live.js';
import { literal } from '../parts/text.js';

export function repliesView(root, params, signal) {
  const { from } = params;
  const { mayOperate, team } = server.session;
  const offset = offsetOf(params);
  const ask = () => Promise.all([
    get('replies', { from, limit: PAGE_SIZE, offset }, signal),
    team ? { replies: [] } : get('opt-outs/review', { limit: PAGE_SIZE }, signal)]);

  async function decide(reply, isStop) {
    const number = isStop && !reply.from.startsWith('+') && h('input', { type: 'tel', value: reply.from, 'aria-label': 'Number' });
    const agreed = await (isStop
      ? confirmed(`Stop all messages to ${reply.from}?`, number ? ['Give the whole number, with its country code.', number] : 'The number goes on the opt-out list.', 'Opt out')
      : confirmed('Is this no STOP?', `${reply.from} keeps getting messages.`, 'Not a STOP'));
    if (!agreed) return;
    await post(`opt-outs/review/${encodeURIComponent(reply.id)}/${isStop ? 'confirm' : 'dismiss'}`, {}, { params: { number: number?.value } });
    tell(`${number?.value ?? reply.from} ${isStop ? 'gets no more messages' : 'keeps getting messages'}.`);
    await Promise.all([list.refresh(), refreshStatus()]);
  }

  const decisions = (reply) => mayOperate && [
    button('Opt out', () => decide(reply, true), { name: `Opt out ${reply.from}`, kind: 'primary' }),
    button('Not a STOP', () => decide(reply, false), { name: `Not a STOP from ${reply.from}` })];
  const answer = (reply) => mayOperate && h('a', { class: 'button', href: href('write', { to: reply.from }), 'aria-label': `Answer ${reply.from}` }, 'Answer');
  const list = live(signal, ask, ([{ replies, total }, undecided]) => [
    undecided.replies.length > 0 && h('section', { id: 'undecided', class: 'card flush' },
      h('div', { class: 'toolbar' }, h('div', {}, h('h2', {}, 'Is this a STOP?'), hint('Nobody was opted out, since the wording or the sender is unclear.'))),
      h('ul', { class: 'rows' }, undecided.replies.map((reply) => row(reply, decisions(reply))))),
    h('div', { id: 'replies', class: 'card flush' }, replies.length
      ? h('ul', { class: 'rows' }, replies.map((reply) => row(reply, answer(reply))))
      : empty(from ? 'That number has not replied.' : 'No reply has come. Replies appear here once a gateway passes them on.')),
    pager('replies', params, { shown: replies.length, total, next: offset + PAGE_SIZE < total ? offset + PAGE_SIZE : null }),
  ]);
  root.append(inlineForm('Filter', (values) => go('replies', values), field('From', h('input', { name: 'from', type: 'tel', value: from }))), list.node);
}

const row = (reply, buttons) => h('li', { class: 'row', 'data-key': reply.id },
  h('div', { class: 'who' }, h('a', { href: href('person', { number: reply.from }) }, literal(reply.from)), h('small', {}, time(reply.receivedAt))),
  h('div', { class: 'what' }, wordsOf(reply.text), stopMark(reply), ' ',
    reply.inReplyTo && h('small', {}, 'In reply to ', h('a', { href: href('message', { id: reply.inReplyTo.id }) }, literal(reply.inReplyTo.ref ?? 'this message')))),
  buttons && h('div', { class: 'buttons' }, buttons));
