/** Brings the DOM in line with a tree of markup from the kernel. Strings are only ever text. */

/** @typedef {[string, Record<string, string | number>, (Tree | string)[], Record<string, number>]} Tree */

/** The tree that each element was last given. @type {WeakMap<Element, Tree>} */
export const trees = new WeakMap();
/** Controls that hold a value which the kernel has not answered yet. @type {WeakSet<Element>} */
export const editing = new WeakSet();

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
  // What was typed in one field must not turn up in another, nor one menu open for another.
  const identity = name === "input" ? ["type", "aria-label"] : ["data-menu"];
  const reusable = before?.[0] === name && identity.every((x) => before[1][x] === attributes[x]);
  const element = reusable && old instanceof Element ? old : document.createElement(name);
  const previous = reusable ? before[1] : {};
  for (const key in previous) if (!(key in attributes)) element.removeAttribute(key);
  for (const key in attributes) {
    if (attributes[key] !== previous[key]) element.setAttribute(key, String(attributes[key]));
  }
  trees.set(element, tree);
  patchChildren(element, children);
  if (!editing.has(element)) showValue(element, attributes);
  return element;
}

/** @param {Element} element @param {Tree[1]} attributes */
function showValue(element, attributes) {
  const value = String(attributes.value);
  if (element instanceof HTMLSelectElement || element instanceof HTMLTextAreaElement) {
    element.value = value;
  }
  if (!(element instanceof HTMLInputElement) || element.type === "file") return;
  element.checked = "checked" in attributes;
  if ("value" in attributes && element.value !== value) element.value = value;
}
