/** Brings the DOM in line with a tree of markup from the kernel. Strings are only ever text. */

/** @typedef {[string, Record<string, string | number>, (Tree | string)[], Record<string, number>]} Tree */

/** The tree that each element was last given. @type {WeakMap<Element, Tree>} */
export const trees = new WeakMap();

/** @param {Element} parent @param {(Tree | string)[]} children */
export function patchChildren(parent, children) {
  children.forEach((child, position) => {
    const old = parent.childNodes[position];
    const node = patch(old, child);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/** @param {ChildNode | undefined} old @param {Tree | string} tree @returns {ChildNode} */
function patch(old, tree) {
  if (typeof tree === "string") {
    if (!(old instanceof Text)) return new Text(tree);
    if (old.data !== tree) old.data = tree;
    return old;
  }
  const [name, attributes, children] = tree;
  const before = old instanceof Element ? trees.get(old) : undefined;
  const reusable = before?.[0] === name && before[1].type === attributes.type;
  const element = reusable && old instanceof Element ? old : document.createElement(name);
  const previous = reusable ? before[1] : {};
  for (const key in previous) if (!(key in attributes)) element.removeAttribute(key);
  for (const key in attributes) {
    if (attributes[key] !== previous[key]) element.setAttribute(key, String(attributes[key]));
  }
  trees.set(element, tree);
  patchChildren(element, children);
  showValue(element, attributes, previous);
  return element;
}

/**
 * A control shows what the kernel holds, which also takes back a refused change.
 * @param {Element} element @param {Tree[1]} attributes @param {Tree[1]} previous
 */
function showValue(element, attributes, previous) {
  if (element instanceof HTMLSelectElement) element.value = String(attributes.value);
  if (!(element instanceof HTMLInputElement) || element.type === "file") return;
  element.checked = "checked" in attributes;
  const live = element.type !== "text" || attributes.value === previous.value;
  const typing = element === document.activeElement && live;
  if ("value" in attributes && !typing) element.value = String(attributes.value);
}
