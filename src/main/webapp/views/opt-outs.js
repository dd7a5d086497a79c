// The numbers that get no messages.

import { get, post, remove } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { go } from '../lib/route.js';
import { server } from '../lib/server.js';
import { count, time } from '../lib/words.js';
import { button, card, empty, field, hint, inlineForm, offsetOf, PAGE_SIZE, pager, table } from '../parts/controls.js';
import { confirmed, tell } from '../parts/feedback.js';
import { live } from '../parts/live.js';
import { excerpt, literal } from '../parts/text.js';

export function optOutsView(root, params, signal) {
  const { q } = params;
  const offset = offsetOf(params);
  const { mayOperate } = server.session;

  async function add(values, form) {
    await post('opt-outs', { number: values.number, reason: values.reason || undefined });
    tell(`${values.number} gets no more messages.`);
    form.reset();
    await list.refresh();
  }

  async function optIn(number) {
    if (!await confirmed(`Let ${number} get messages again?`, 'Do this only if the person has asked for it.', 'Remove')) return;
    await remove(`opt-outs/${encodeURIComponent(number)}`);
    tell(`${number} is off the list.`);
    await list.refresh();
  }

  const row = ({ number, since, source, reason, by }) => ({
    key: `${number} ${source}`,
    cells: [literal(number), since && time(since), source === 'stop' ? 'The person' : by || source, reason && excerpt(reason),
      ...(mayOperate ? [button('Remove', () => optIn(number), { name: `Remove ${number}` })] : [])],
  });
  const list = live(signal, () => get('opt-outs', { q, limit: PAGE_SIZE, offset }, signal), ({ optOuts, total }) => [
    h('div', { class: 'card' }, optOuts.length
      ? [hint(count(total, 'number')), table(['Number', 'Since', 'Added by', 'Reason', ...(mayOperate ? ['Action'] : [])], optOuts.map(row))]
      : empty(q ? 'That number has not opted out.' : 'Nobody has opted out.')),
    pager('opt-outs', params, { shown: optOuts.length, total, next: offset + PAGE_SIZE < total ? offset + PAGE_SIZE : null }),
  ]);
  if (mayOperate) {
    root.append(card('Stop messages to a number', inlineForm('Add', add,
      field('Number', h('input', { name: 'number', type: 'tel', required: true })),
      field('Reason (optional)', h('input', { name: 'reason' })))));
  }
  root.append(
    inlineForm('Look up', (values) => go('opt-outs', values), field('Number on the list', h('input', { name: 'q', type: 'tel', value: q }))),
    list.node);
}
