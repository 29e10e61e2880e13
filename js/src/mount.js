/** Shows a panel's markup, and reports to the kernel what the user does with it. */

import { patchChildren, trees } from "./patch.js";

/** @typedef {import("@anywidget/types").AnyModel<any>} Model */
/** @typedef {(event: Record<string, unknown>) => void} Report */

const CHUNK_BYTES = 2 ** 22;
const FOLLOW_MS = 70;
const DRAGGED = "application/x-facto-widgets";

/** @param {Model} model @param {HTMLElement} el @param {AbortSignal} signal @returns {Report} */
export function mount(model, el, signal) {
  // Without this, a key typed in a field would also run a notebook shortcut.
  el.dataset.lmSuppressShortcuts = "true";
  el.classList.add("tex2jax_ignore", "mathjax_ignore");
  /** @type {Record<string, unknown>[]} */
  let queue = [];
  let waiting = false;
  // A control that the user edited must show the kernel's value again, even if that is unchanged.
  let edited = false;

  let shown = 0;
  let behind = 0;

  const draw = () => {
    clearTimeout(behind);
    el.classList.remove("fw-behind");
    shown = model.get("tree").version;
    const focused = document.activeElement?.getAttribute("data-key");
    patchChildren(el, [JSON.parse(model.get("tree").root)]);
    const moved = focused && el.querySelector(`[data-key="${CSS.escape(focused)}"]`);
    if (moved instanceof HTMLElement) moved.focus({ preventScroll: true });
  };

  // A panel that was not clicked lets the maps start moving first.
  const follow = () => {
    if (waiting) return draw();
    clearTimeout(behind);
    el.classList.add("fw-behind");
    behind = setTimeout(draw, FOLLOW_MS);
  };

  // One message at a time: what piles up meanwhile goes together, and costs one redraw.
  const flush = () => {
    waiting = queue.length > 0;
    el.classList.toggle("fw-busy", waiting);
    if (waiting) model.send({ events: queue });
    queue = [];
  };

  /** @type {Report} */
  const report = (event) => {
    if (event.live) queue = queue.filter((old) => old.handler !== event.handler);
    edited ||= typeof event.value !== "object";
    queue.push({ ...event, version: shown });
    if (!waiting) flush();
  };

  /** @param {any} message @param {DataView[]} buffers */
  const receive = (message, buffers) => {
    if (message.download && waiting) save(message.download, buffers[0]);
    if (!message.done) return;
    flush();
    if (!waiting && edited) draw();
    edited &&= waiting;
  };

  model.on("change:tree", follow);
  model.on("msg:custom", receive);
  signal.addEventListener("abort", () => {
    model.off("change:tree", follow);
    model.off("msg:custom", receive);
  });
  listen(model, el, report, signal);
  draw();
  return report;
}

/** The nearest element with a handler of this kind. @param {Event} event @param {string} kind */
function handlerOf(event, kind) {
  let element = event.target instanceof Element ? event.target : null;
  for (; element; element = element.parentElement) {
    const handler = trees.get(element)?.[3][kind];
    if (handler !== undefined) return { element, handler };
  }
  return null;
}

/** @param {Model} model @param {HTMLElement} el @param {Report} report @param {AbortSignal} signal */
function listen(model, el, report, signal) {
  /** @param {Event} event @param {string} kind @param {unknown} value */
  const send = (event, kind, value, extra = {}) => {
    const found = handlerOf(event, kind);
    if (found) report({ handler: found.handler, value, ...extra });
  };
  /** @type {<K extends keyof HTMLElementEventMap>(type: K, f: (event: HTMLElementEventMap[K]) => void) => void} */
  const on = (type, listener) => el.addEventListener(type, listener, { signal, capture: true });
  const field = (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target);

  on("click", (event) => {
    const copied = field(event).dataset?.copy;
    if (copied) navigator.clipboard?.writeText(el.querySelector(copied)?.textContent ?? "");
    send(event, "click", { add: event.shiftKey || event.ctrlKey || event.metaKey });
  });
  on("input", (event) => send(event, "input", field(event).value, { live: true }));
  on("toggle", (event) => send(event, "toggle", field(event).hasAttribute("open")));
  on("change", async (event) => {
    const input = field(event);
    const file = input.files?.[0];
    if (!file)
      return send(event, "change", input.type === "checkbox" ? input.checked : input.value);
    // The server closes the connection on a large message, so a file goes in pieces.
    const size = file.size > Number(input.dataset.limit) ? 0 : file.size;
    for (let start = 0; start < size; start += CHUNK_BYTES) {
      const piece = await file.slice(start, start + CHUNK_BYTES).arrayBuffer();
      model.send({ chunk: start }, undefined, [piece]);
    }
    send(event, "upload", { name: file.name, size: file.size }, { upload: true });
    input.value = "";
  });
  on("keydown", (event) => pressKey(event, el));

  on("dragstart", (event) => {
    event.stopPropagation();
    event.dataTransfer?.setData(DRAGGED, field(event).dataset?.drag ?? "");
  });
  const unmark = () => el.querySelector("[data-over]")?.removeAttribute("data-over");
  on("dragover", (event) => {
    const zone = event.dataTransfer?.types.includes(DRAGGED) && handlerOf(event, "drop");
    unmark();
    if (!zone) return;
    event.preventDefault();
    event.stopPropagation();
    zone.element.setAttribute("data-over", "");
  });
  on("dragend", unmark);
  on("drop", (event) => {
    const token = event.dataTransfer?.getData(DRAGGED);
    if (!token) return;
    event.preventDefault();
    event.stopPropagation();
    unmark();
    send(event, "drop", token);
  });

  const closeMenus = (/** @type {Event} */ event) => {
    for (const menu of el.querySelectorAll("details[open]")) {
      if (!event.composedPath().includes(menu)) menu.removeAttribute("open");
    }
  };
  document.addEventListener("pointerdown", closeMenus, { signal, capture: true });
}

/** @param {KeyboardEvent} event @param {HTMLElement} el */
export function pressKey(event, el) {
  const target = /** @type {HTMLElement} */ (event.target);
  const typing = target.matches("input[type=text], input[type=search]");
  // JupyterLab cancels the input by which Enter would commit a field; leaving it commits it too.
  if (typing && event.key === "Enter" && !event.isComposing) {
    target.blur();
    target.focus();
  }
  /** @type {HTMLElement | null | undefined} */
  let pressed = null;
  if (event.key === "Escape") pressed = el.querySelector("details[open] > summary");
  else if (["Enter", " "].includes(event.key) && target.role === "button") pressed = target;
  else if ((event.ctrlKey || event.metaKey) && !typing && /^[yz]$/i.test(event.key)) {
    const key = event.shiftKey ? "y" : event.key.toLowerCase();
    pressed = el.closest(".fw-explorer")?.querySelector(`[data-shortcut=${key}]`);
  }
  if (!pressed) return;
  event.preventDefault();
  pressed.click();
}

/** @param {string} name @param {DataView} bytes */
function save(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([/** @type {DataView<ArrayBuffer>} */ (bytes)]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
