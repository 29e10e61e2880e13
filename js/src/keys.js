/** Shares the keyboard with the host: the keys that we use stop here, and the others reach it. */

const TEXT = "input[type=text], input[type=search], textarea";
const EDITING = /^([acvxyz]|Arrow\w+|Backspace|Delete|Home|End)$/i;

/** The button that this key presses. @param {KeyboardEvent} event @returns {HTMLElement | null} */
function buttonOf(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const root = target.closest(".fw-explorer") ?? target.closest(".fw-panel");
  if (event.key === "Escape") return root?.querySelector("details[open] > summary") ?? null;
  if (event.ctrlKey || event.metaKey) {
    if (event.altKey || target.matches(TEXT) || !/^[yz]$/i.test(event.key)) return null;
    const key = event.shiftKey ? "y" : event.key.toLowerCase();
    return root?.querySelector(`[data-shortcut=${key}]`) ?? null;
  }
  const presses = ["Enter", " "].includes(event.key) && !event.shiftKey && !event.altKey;
  // A console cancels Enter before the browser can press a button with it.
  const isNative = event.key === "Enter" && target.matches("button, summary");
  return presses && (isNative || target.role === "button") ? target : null;
}

/** @param {KeyboardEvent} event @param {string[]} keys */
function isOurs(event, keys) {
  const { key, altKey, shiftKey } = event;
  const target = /** @type {Element} */ (event.target);
  if (buttonOf(event)) return true;
  // Ctrl and Alt together are AltGr, which types characters.
  if ((event.ctrlKey || event.metaKey) && !altKey) return target.matches(TEXT) && EDITING.test(key);
  if (/^(F\d+|Escape)$/.test(key) || (key === "Enter" && (shiftKey || altKey))) return false;
  if (target.matches("input, textarea, select, pre")) return true;
  return keys.includes(key) || (key === " " && target.matches("button, summary"));
}

/**
 * @param {HTMLElement | SVGElement} root @param {AbortSignal} signal
 * @param {string[]} keys Those that the caller handles itself.
 */
export function takeKeys(root, signal, keys = []) {
  // JupyterLab may look for this attribute before the key comes down to us.
  const claim = (/** @type {KeyboardEvent} */ event) => {
    if (event.target instanceof Node && root.contains(event.target))
      root.toggleAttribute("data-lm-suppress-shortcuts", isOurs(event, keys));
  };
  window.addEventListener("keydown", claim, { signal, capture: true });
  root.addEventListener("keydown", (event) => press(/** @type {any} */ (event), keys), { signal });
}

/** @param {KeyboardEvent} event @param {string[]} keys */
function press(event, keys) {
  if (!isOurs(event, keys)) return;
  event.stopPropagation();
  const target = /** @type {HTMLElement} */ (event.target);
  // JupyterLab cancels the input by which Enter would commit a field; leaving it commits it too.
  if (
    target.matches("input") &&
    target.matches(TEXT) &&
    event.key === "Enter" &&
    !event.isComposing
  ) {
    target.blur();
    target.focus();
  }
  const button = buttonOf(event);
  if (!button) return;
  event.preventDefault();
  button.click();
}
