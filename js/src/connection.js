/** What the panels of one explorer share: one queue to the kernel, and the notices. */

/** @typedef {import("./mount.js").Panel} MountedPanel */
/**
 * @typedef {object} Action
 * @property {MountedPanel} panel
 * @property {Record<string, unknown>} event
 * @property {boolean} typed Whether it commits a text.
 * @property {boolean} once Whether it means nothing more if it is repeated before its answer.
 * @property {() => void} renew Aims it at the markup now on the page, if its control is still there.
 */

const WATCH_MS = 1000;
const LATE_MS = 500;

export class Connection {
  /** @type {WeakMap<object, Connection>} */
  static #all = new WeakMap();
  /** @type {Set<MountedPanel>} */
  #panels = new Set();
  /** @type {Action[]} */
  #queue = [];
  /** @type {Action[]} */
  #sent = [];
  /** @type {MountedPanel | undefined} */
  #lastUsed;
  #pressing = false;
  /** Whether the answer has been long in coming. A delay in CSS would slow every quick one. */
  #late = false;
  #lateTimer = 0;
  #life = new AbortController();

  /** @param {any} shared The Backbone model that the panels have in common. */
  constructor(shared) {
    this.shared = shared;
    const { signal } = this.#life;
    // Hosts have no common signal for a kernel that stops.
    const timer = setInterval(() => this.#tell(), WATCH_MS);
    shared.on("change:notices", () => this.#tell(), this);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      shared.off(null, null, this);
      Connection.#all.delete(shared);
    });
    /** @param {Event} event A menu's list swallows the release. */
    const press = ({ target }) => {
      this.#pressing = !(target instanceof HTMLSelectElement);
    };
    const release = () =>
      setTimeout(() => {
        this.#pressing = false;
        this.#flush();
      });
    document.addEventListener("pointerdown", press, { signal, capture: true });
    for (const type of ["pointerup", "pointercancel", "contextmenu"])
      document.addEventListener(type, release, { signal, capture: true });
  }

  /** @param {any} shared */
  static of(shared) {
    const connection = Connection.#all.get(shared) ?? new Connection(shared);
    Connection.#all.set(shared, connection);
    return connection;
  }

  /** @param {MountedPanel} panel @param {AbortSignal} signal */
  join(panel, signal) {
    this.#panels.add(panel);
    signal.addEventListener("abort", () => {
      this.#panels.delete(panel);
      this.#queue = this.#queue.filter((action) => action.panel !== panel);
      if (!this.#panels.size) this.#life.abort();
    });
  }

  /** Whether the kernel is working on this panel's events. @param {MountedPanel} panel */
  awaits(panel) {
    return this.#sent[0]?.panel === panel;
  }

  /** @param {Action} action */
  report(action) {
    const { panel, event } = action;
    const same = (/** @type {Action} */ old) =>
      old.panel === panel && old.event.handler === event.handler;
    const repeats = (/** @type {Action} */ old) => same(old) && old.event.version === event.version;
    const last = this.#queue.at(-1) ?? this.#sent.at(-1);
    if (action.once && last && repeats(last)) return;
    if (event.live) this.#queue = this.#queue.filter((old) => !same(old));
    this.#queue.push(action);
    this.#lastUsed = panel;
    this.#flush();
  }

  /** One message at a time, in the user's order: what piles up goes together, for one redraw. */
  #flush() {
    const [first] = this.#queue;
    // A press that ends some typing is about to click: nothing may move under it meanwhile.
    if (first && !this.#sent.length && !(first.typed && this.#pressing)) {
      const queue = this.#queue;
      const end = queue.findIndex(({ panel }, k) => panel !== first.panel || queue[k - 1]?.typed);
      this.#sent = queue.splice(0, end < 0 ? queue.length : end);
      const events = this.#sent.map(({ event }) => event);
      first.panel.channel.ask(events, () => this.#answered());
      this.#lateTimer = setTimeout(() => {
        this.#late = true;
        this.#tell();
      }, LATE_MS);
    }
    if (first) this.#tell();
  }

  #answered() {
    // A text may have renamed the very thing that the next click is about.
    if (this.#sent.at(-1)?.typed) for (const action of this.#queue) action.renew();
    this.#sent = [];
    clearTimeout(this.#lateTimer);
    if (this.#queue.length) return this.#flush();
    this.#late = false;
    for (const panel of this.#panels) panel.settle();
    this.#tell();
  }

  /** Show whether the kernel is at work, has stopped, or has refused something. */
  #tell() {
    const panels = [...this.#panels];
    const stopped = !panels.some((panel) => panel.channel.alive);
    const [waiting] = [...this.#sent, ...this.#queue];
    if (stopped && waiting) {
      this.#queue = [];
      return this.#answered();
    }
    const notices = JSON.parse(this.shared.get("notices"));
    for (const panel of panels) {
      const { classList } = panel.el;
      classList.toggle("fw-busy", waiting?.panel === panel);
      classList.toggle("fw-waiting", Boolean(waiting) && this.#late);
      classList.toggle("fw-stopped", stopped);
      const notice = stopped ? notices.stopped : notices.refusal;
      panel.showNotice(notice && this.#speaker(panel, stopped) === panel ? notice : "");
    }
  }

  /**
   * Of the panels in one output, the one that shows a notice, unless the kernel already does.
   * @param {MountedPanel} panel @param {boolean} stopped
   */
  #speaker(panel, stopped) {
    const output = (/** @type {MountedPanel} */ { el }) => el.closest(".jp-OutputArea-output");
    const peers = [...this.#panels].filter((other) => output(other) === output(panel));
    if (!stopped && peers.some(({ el }) => el.matches(".fw-status, .fw-launcher"))) return null;
    const order = [...document.querySelectorAll(".fw-panel")];
    peers.sort((a, b) => order.indexOf(a.el) - order.indexOf(b.el));
    return peers.find((other) => other === this.#lastUsed) ?? peers[0];
  }
}
