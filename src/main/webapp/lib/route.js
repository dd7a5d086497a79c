// The addresses of views, such as #/messages?state=failed.

/** Leaves out empty values. A blank becomes %20, since the API reads a plus as a plus. */
export function queryOf(params) {
  const pairs = Object.entries(params)
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  return pairs.length ? `?${pairs.join('&')}` : '';
}

export const href = (path, params = {}) => `#/${path}${queryOf(params)}`;

/** Shows a view, anew if it is the present one. */
export function go(path, params) {
  if (location.hash === href(path, params)) dispatchEvent(new Event('hashchange'));
  else location.hash = href(path, params);
}

export function currentRoute() {
  const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { path, params: Object.fromEntries(new URLSearchParams(query.replaceAll('+', '%2B'))) };
}
