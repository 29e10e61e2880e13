/** The browser's end of a panel's channel. All that crosses is JSON text, whatever the host. */

/** @typedef {(message: any, buffers: DataView[]) => void} Listener */

export class Channel {
  /** @param {any} model A Backbone model. @param {AbortSignal} signal */
  constructor(model, signal) {
    this.model = model;
    /** Not every host lets its kernel be seen. @type {string | undefined} */
    this.kernelId = model.widget_manager.kernel?.id;
    signal.addEventListener("abort", () => model.off(null, null, this));
  }

  /** Whether a kernel will answer, however late: a busy one is alive. */
  get alive() {
    const { comm, comm_live, widget_manager } = this.model;
    const { kernel } = widget_manager;
    if (!comm || comm_live === false || kernel === null) return false;
    const lost = kernel?.status === "dead" || kernel?.connectionStatus === "disconnected";
    return !lost && kernel?.id === this.kernelId;
  }

  /** @param {"tree" | "scene" | "picture" | "resumes"} name */
  read(name) {
    return JSON.parse(this.model.get(name));
  }

  /** @param {"tree" | "scene" | "picture"} name @param {() => void} listener */
  watch(name, listener) {
    this.model.on(`change:${name}`, listener, this);
  }

  /** @param {Listener} listener @param {object} owner Its listeners can be removed together. */
  listen(listener, owner = this) {
    /** @type {Listener} */
    const decoded = (text, buffers) => listener(JSON.parse(text), buffers);
    this.model.on("msg:custom", decoded, owner);
  }

  /** @param {object} message @param {ArrayBuffer[]} buffers */
  send(message, buffers = []) {
    if (this.alive) this.model.send(JSON.stringify(message), undefined, buffers);
  }

  /**
   * Send events, and call back once they are answered or the panel is closed, even out of sight.
   * @param {object[]} events @param {() => void} answered
   */
  ask(events, answered) {
    // Answers go to every page that shows the notebook.
    const ticket = Math.random();
    const links = this.model.widget_manager.kernel?.connectionStatusChanged;
    /** A connection that broke may have lost the events, or the answer. @type {(_: unknown, status: string) => void} */
    const remind = (_, status) => status === "connected" && this.send({ events: [], ticket });
    const finish = () => {
      this.model.off(null, null, events);
      links?.disconnect(remind);
      answered();
    };
    this.listen(({ done }) => done === ticket && finish(), events);
    this.model.on("destroy", finish, events);
    links?.connect(remind);
    this.send({ events, ticket });
  }
}
