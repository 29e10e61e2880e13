/** @param {Element} element @param {Record<string, string | number>} attributes */
export function set(element, attributes) {
  for (const name in attributes) element.setAttribute(name, String(attributes[name]));
}

/** @param {string} name @param {Record<string, string | number>} attributes */
export function svg(name, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  set(element, attributes);
  return element;
}
