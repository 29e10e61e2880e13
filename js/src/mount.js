/** Shows a panel's markup, and reports to the kernel what the user does with it. */

import { takeKeys } from "./keys.js";
import { editing, patchChildren, trees } from "./patch.js";
import { present } from "./presenting.js";

/** @typedef {(event: Record<string, unknown>) => void} Report */
/** @typedef {{element: Element, kind: string}} Source Where an event came from. */

const CHUNK_BYTES = 2 ** 22;
const FOLLOW_MS = 70;
const DRAGGED = "application/x-facto-widgets";
/** Buttons that are meant to be pressed several times in a row. */
const REPEATED = "[data-shortcut], .fw-turner *, input";

export class Panel {
  /** The version of the markup on the page. */
  #version = 0;
  #timer = 0;
  #notice = "";
  /** The controls whose value the kernel has yet to answer. @type {Set<Element>} */
  #edited = new Set();
  /** The field that holds text not yet sent. @type {Element | null} */
  #typing = null;

  /**
   * @param {HTMLElement} el @param {import("./channel.js").Channel} channel
   * @param {import("./connection.js").Connection} connection @param {AbortSignal} signal
   */
  constructor(el, channel, connection, signal) {
    this.el = el;
    this.channel = channel;
    this.connection = connection;
    el.tabIndex = -1;
    el.classList.add("tex2jax_ignore", "mathjax_ignore");
    channel.watch("tree", () => this.#follow());
    channel.listen(({ download, copied }, buffers) => {
      if (copied && connection.awaits(this)) copy(new TextDecoder().decode(buffers[0]), el);
      if (download && connection.awaits(this)) save(download, buffers[0]);
    });
    el.addEventListener("input", (event) => this.#type(event.target), { signal });
    el.addEventListener("focusout", () => this.#type(null), { signal });
    listen(this, signal);
    takeKeys(el, signal);
    this.draw();
    connection.join(this, signal);
  }

  draw() {
    clearTimeout(this.#timer);
    const { el } = this;
    const { version, root } = this.channel.read("tree");
    const focused = el.contains(document.activeElement) ? document.activeElement : null;
    const key = focused?.getAttribute("data-key");
    /** @type {import("./patch.js").Tree[]} */
    const children = [JSON.parse(root)];
    if (this.#notice)
      children.push(["p", { class: "fw-notice fw-refusal", role: "alert" }, [this.#notice], {}]);
    patchChildren(el, children);
    this.#version = version;
    el.classList.remove("fw-behind");
    // A control may have moved, gone or been disabled: the keyboard must still reach the explorer.
    const moved = key && el.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (moved instanceof HTMLElement) moved.focus({ preventScroll: true });
    else if (focused && (!focused.isConnected || focused.matches(":disabled")))
      el.focus({ preventScroll: true });
  }

  /** A panel that was not clicked lets the maps start moving first. */
  #follow() {
    this.el.classList.add("fw-behind");
    clearTimeout(this.#timer);
    if (this.connection.awaits(this)) this.draw();
    else this.#timer = setTimeout(() => this.draw(), FOLLOW_MS);
  }

  /** @param {string} notice */
  showNotice(notice) {
    if (notice === this.#notice) return;
    this.#notice = notice;
    this.draw();
  }

  /** @param {EventTarget | null} target */
  #type(target) {
    if (this.#typing && !this.#edited.has(this.#typing)) editing.delete(this.#typing);
    this.#typing =
      target instanceof Element && target.matches("input[type=text], textarea") ? target : null;
    if (this.#typing) editing.add(this.#typing);
  }

  /** @param {Record<string, unknown>} event @param {Source} [source] */
  report(event, source) {
    const element = source?.element;
    const typed = element === this.#typing;
    if (element?.matches("input, textarea, select")) {
      this.#edited.add(element);
      editing.add(element);
    }
    if (typed) this.#type(null);
    const [text, handler] = [element?.textContent, () => source && handlerAt(source)];
    const action = {
      panel: this,
      event: { ...event, handler: handler(), version: this.#version },
      typed,
      once: source?.kind === "click" && !source.element.matches(REPEATED),
      renew: () => {
        if (element?.isConnected && element.textContent === text && handler() !== undefined)
          Object.assign(action.event, { handler: handler(), version: this.#version });
      },
    };
    this.connection.report(action);
  }

  /** All is answered: controls show the kernel's values, which also takes back a refused change. */
  settle() {
    this.el.dispatchEvent(new Event("fw-settled"));
    if (!this.#edited.size) return;
    for (const element of this.#edited) if (element !== this.#typing) editing.delete(element);
    this.#edited.clear();
    this.draw();
  }
}

/** @param {Source} source */
function handlerAt({ element, kind }) {
  return trees.get(element)?.[3][kind];
}

/** The nearest element with a handler of this kind. @param {Event} event @param {string} kind */
function sourceOf(event, kind) {
  let element = event.target instanceof Element ? event.target : null;
  for (; element; element = element.parentElement) {
    if (handlerAt({ element, kind }) !== undefined) return { element, kind };
  }
  return null;
}

/** @param {Panel} panel @param {AbortSignal} signal */
function listen(panel, signal) {
  const { el, channel } = panel;
  /** @param {Event} event @param {string} kind @param {unknown} value */
  const send = (event, kind, value, extra = {}) => {
    const source = sourceOf(event, kind);
    if (source) panel.report({ value, ...extra }, source);
  };
  /** @type {<K extends keyof HTMLElementEventMap>(type: K, f: (event: HTMLElementEventMap[K]) => void) => void} */
  const on = (type, listener) => el.addEventListener(type, listener, { signal, capture: true });
  const field = (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target);

  on("click", (event) => {
    // The second half of a double click would land on whatever the first brought under the pointer.
    if (event.detail > 1 && !field(event).matches(REPEATED)) return;
    const copied = field(event).dataset?.copy;
    if (copied) navigator.clipboard?.writeText(el.querySelector(copied)?.textContent ?? "");
    const presenter = field(event).closest("[data-present]");
    if (presenter instanceof HTMLElement) present(presenter);
    send(event, "click", { add: event.shiftKey || event.ctrlKey || event.metaKey });
  });
  // The notebook would take a Shift-click for a selection of cells, and keep the focus.
  on("mousedown", (event) => event.shiftKey && event.stopPropagation());
  on("input", (event) => send(event, "input", field(event).value, { live: true }));
  on("toggle", (event) => {
    const open = field(event).hasAttribute("open");
    if (open) field(event).querySelector(".fw-popup")?.scrollIntoView({ block: "nearest" });
    send(event, "toggle", open);
  });
  /** @param {Event} event @param {Blob} file @param {Record<string, unknown>} details */
  const upload = async (event, file, details) => {
    const source = sourceOf(event, "upload");
    const size = file.size > Number(field(event).dataset.limit) ? 0 : file.size;
    // The server closes the connection on a large message, so a file goes in pieces.
    for (let start = 0; start < size; start += CHUNK_BYTES) {
      const piece = await file.slice(start, start + CHUNK_BYTES).arrayBuffer();
      channel.send({ chunk: start }, [piece]);
    }
    if (source) panel.report({ value: { ...details, size: file.size }, upload: true }, source);
  };
  on("change", async (event) => {
    const input = field(event);
    const file = input.files?.[0];
    if (!file)
      return send(event, "change", input.type === "checkbox" ? input.checked : input.value);
    await upload(event, file, { name: file.name });
    input.value = "";
  });
  on("paste", (event) => {
    const name = field(event).dataset?.pasted;
    if (!name) return;
    event.preventDefault();
    event.stopPropagation();
    upload(event, new Blob([event.clipboardData?.getData("text/plain") ?? ""]), {
      name,
      pasted: true,
    });
  });

  on("dragstart", (event) => {
    event.stopPropagation();
    event.dataTransfer?.setData(DRAGGED, field(event).dataset?.drag ?? "");
  });
  const unmark = () => el.querySelector("[data-over]")?.removeAttribute("data-over");
  on("dragover", (event) => {
    const zone = event.dataTransfer?.types.includes(DRAGGED) && sourceOf(event, "drop");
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

/** @param {string} name @param {DataView} bytes */
function save(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([/** @type {DataView<ArrayBuffer>} */ (bytes)]));
  link.download = name;
  // VS Code saves a file when the click reaches its listener on the body.
  document.body.append(link);
  link.click();
  link.remove();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Its button shows for a moment that it is done. @param {string} text @param {HTMLElement} el */
async function copy(text, el) {
  const button = el.querySelector(".fw-icon-copy");
  await navigator.clipboard.writeText(text);
  button?.animate([{ background: "#009e73" }, { background: "transparent" }], 900);
}
