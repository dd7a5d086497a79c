// The sign-in page, which stands at the address that was asked for, and so goes on by loading that again.

const form = document.querySelector('form');
const call = (path, options) => fetch(new URL(path, location.origin + location.pathname), {
  headers: { 'X-Requested-With': 'textspool' }, signal: AbortSignal.timeout(10_000), ...options,
});

form.onsubmit = async (event) => {
  event.preventDefault();
  const problem = form.querySelector('[role=alert]');
  problem.textContent = '';
  try {
    const reply = await call('sign-in', { method: 'POST', body: JSON.stringify(Object.fromEntries(new FormData(form))) });
    if (!reply.ok) problem.textContent = (await reply.json()).detail;
    else if ((await call('api/session')).ok) location.reload();
    else problem.textContent = 'Allow cookies for this site, and try again.';
  } catch {
    problem.textContent = 'The server does not answer.';
  }
};

// A link from another site comes without the cookie.
if (performance.getEntriesByType('navigation')[0]?.type !== 'reload' && (await call('api/session')).ok) location.reload();
