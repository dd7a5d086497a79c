// Shows the view that the address names. A view fills an element until its signal is aborted.

import { h } from './lib/dom.js';
import { currentRoute } from './lib/route.js';
import { connect, server } from './lib/server.js';
import { empty } from './parts/controls.js';
import { drawFrame, startFrame } from './parts/frame.js';
import { importView } from './views/import.js';
import { messageView } from './views/message.js';
import { messagesView } from './views/messages.js';
import { optOutsView } from './views/opt-outs.js';
import { overview } from './views/overview.js';
import { personView } from './views/person.js';
import { repliesView } from './views/replies.js';
import { reportView } from './views/report.js';
import { runsView } from './views/runs.js';
import { searchView } from './views/search.js';
import { writeView } from './views/write.js';

const VIEWS = [
  { path: '', title: 'Overview', show: overview },
  { path: 'messages', title: 'Messages', show: messagesView },
  { path: 'write', title: 'Write', show: writeView, operates: true },
  { path: 'import', title: 'Import', show: importView, operates: true },
  { path: 'replies', title: 'Replies', show: repliesView },
  { path: 'opt-outs', title: 'Opt-outs', show: optOutsView, wholeQueue: true },
  { path: 'report', title: 'Report', show: reportView },
  { path: 'runs', title: 'Runs', show: runsView, wholeQueue: true },
  { path: 'search', title: 'Search', show: searchView, under: 'messages' },
  { path: 'message', title: 'Message', show: messageView, under: 'messages' },
  { path: 'person', title: 'Person', show: personView, under: 'replies' },
];

const isAllowed = (view) => (!view.operates || server.session.mayOperate) && !(view.wholeQueue && server.session.team);
let shown = new AbortController();

function show() {
  const { path, params } = currentRoute();
  const view = VIEWS.find((each) => each.path === path);
  const title = view?.title ?? 'Not found';
  const body = h('div', { class: 'stack' });
  shown.abort();
  shown = new AbortController();
  document.title = `${title} · textspool`;
  document.querySelector('main').replaceChildren(h('h1', { tabindex: -1 }, title), body);
  drawFrame(VIEWS.filter((each) => !each.under && isAllowed(each)), view?.under ?? path);
  if (!view) body.append(empty('There is no such view.'));
  else if (!isAllowed(view)) body.append(empty(view.wholeQueue ? 'This is about the whole queue, and not for a team’s user.' : 'This needs the role operator.'));
  else view.show(body, params, shown.signal);
}

startFrame();
await connect();
show();
addEventListener('hashchange', () => {
  show();
  scrollTo(0, 0);
  if (!document.activeElement.matches('main *')) document.querySelector('h1').focus({ preventScroll: true });
});
