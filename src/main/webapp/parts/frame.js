// What stands around every view: the search, the menu, the user, and word of a lost server.

import { signOut } from '../lib/api.js';
import { h, patch } from '../lib/dom.js';
import { explained } from '../lib/plain.js';
import { go, href } from '../lib/route.js';
import { isStale, server, watch } from '../lib/server.js';
import { time, ZONE } from '../lib/words.js';
import { button } from './controls.js';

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
  const { user, team, mayOperate, signsOut } = server.session;
  patch(byId('user'), h('span', {}, 'Signed in as ', h('bdi', {}, user)),
    team && h('span', { class: 'badge busy' }, `team ${team}`),
    !mayOperate && h('span', { class: 'badge' }, 'read-only'),
    signsOut && button('Sign out', () => signOut().then(() => location.reload())));
  patch(byId('zone'), `Times are in ${ZONE}.`);
  patch(byId('views'), views.map(({ path, title }) => (
    h('a', { href: href(path), 'aria-current': path === current && 'page' }, title))));
}

function trouble() {
  if (server.signedOut) return [h('span', {}, 'You are signed out, so what you see is old.'), button('Sign in', () => location.reload())];
  const old = server.statusAt ? ' What you see is old.' : '';
  if (server.unreachableSince) {
    return `The server cannot be reached, since ${time(server.unreachableSince)}.${old} The page keeps trying.`;
  }
  if (server.unanswered) return `A request got no answer.${old} The page keeps trying.`;
  return server.refusal && `The server cannot tell how the queue is: ${explained(server.refusal)}${old}`;
}
