// What stands around every view: the search, the menu, the user, and word of a lost server.

import { h, patch } from '../lib/dom.js';
import { go, href } from '../lib/route.js';
import { isStale, server, watch } from '../lib/server.js';
import { sentence, time } from '../lib/words.js';

const byId = (id) => document.getElementById(id);

export function startFrame() {
  const query = byId('search').elements.q;
  byId('search').onsubmit = (event) => {
    event.preventDefault();
    go('search', { q: query.value.trim() });
  };
  byId('skip').onclick = () => document.querySelector('h1')?.focus();
  addEventListener('keydown', (event) => {
    if (event.key === '/' && !event.target.matches('input:not([type=checkbox]), textarea, select')) {
      event.preventDefault();
      query.focus();
      query.select();
    }
  });
  watch(() => {
    document.querySelector('main').classList.toggle('stale', isStale());
    patch(byId('connection'), trouble() && h('p', { class: 'notice bad' }, trouble()));
  });
}

export function drawFrame(views, current) {
  const { user, team, mayOperate } = server.session;
  patch(byId('user'), h('span', {}, 'Signed in as ', h('bdi', {}, user)),
    team && h('span', { class: 'badge' }, `team ${team}`),
    !mayOperate && h('span', { class: 'badge' }, 'read-only'));
  patch(byId('views'), views.map(({ path, title }) => (
    h('a', { href: href(path), 'aria-current': path === current && 'page' }, title))));
}

function trouble() {
  const old = server.statusAt ? ' What you see is old.' : '';
  if (server.unreachableSince) {
    return `The server cannot be reached, since ${time(server.unreachableSince)}.${old} The page keeps trying.`;
  }
  return server.refusal && `The server cannot tell how the queue is: ${sentence(server.refusal)}${old}`;
}
