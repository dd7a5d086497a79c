// Builds and updates elements. Strings only ever become text nodes, so nothing is read as markup.

const HANDLERS = ['onclick', 'onchange'];

const nodesOf = (children) => children.flat(Infinity)
  .filter((child) => child || child === 0)
  .map((child) => (child instanceof Node ? child : document.createTextNode(child)));

/** An element. Attributes that are false or missing are left out, and so are such children. */
export function h(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) node[name] = value;
    else if (value !== false && value != null) node.setAttribute(name, value === true ? '' : value);
  }
  node.append(...nodesOf(children));
  return node;
}

const kindOf = (node) => `${node.nodeName} ${node.dataset?.key ?? ''}`;

/**
 * Gives the parent these children, and keeps each node that is still wanted, so that focus and
 * selected text outlast a refresh. Siblings that come and go are told apart by `data-key`.
 */
export function patch(parent, ...children) {
  const spare = [...parent.childNodes];
  const wanted = nodesOf(children).map((child) => {
    const at = spare.findIndex((old) => kindOf(old) === kindOf(child));
    return at < 0 ? child : update(spare.splice(at, 1)[0], child);
  });
  const focused = document.activeElement;
  spare.forEach((old) => old.remove());
  wanted.forEach((node, i) => {
    if (parent.childNodes[i] !== node) parent.insertBefore(node, parent.childNodes[i] ?? null);
  });
  // What had the focus has moved or gone, and the keyboard must not start again from the top.
  if (document.activeElement !== focused) {
    if (!focused.isConnected) parent.tabIndex = -1;
    (focused.isConnected ? focused : parent).focus({ preventScroll: true });
  }
}

function update(old, next) {
  if (old instanceof Text) {
    if (old.data !== next.data) old.data = next.data;
    return old;
  }
  if (old === document.activeElement && old.tabIndex < 0) next.tabIndex = -1;
  old.getAttributeNames().filter((name) => !next.hasAttribute(name)).forEach((name) => old.removeAttribute(name));
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  HANDLERS.forEach((name) => { old[name] = next[name]; });
  if (old.type === 'checkbox') old.checked = next.checked;
  patch(old, ...next.childNodes);
  return old;
}

/** Whether someone points at one of the element's controls, or has selected some of its text. */
export function isInUse(node) {
  const selection = getSelection();
  return Boolean(node.querySelector(':is(a, button, input):hover')) || (!selection.isCollapsed && selection.containsNode(node, true));
}
