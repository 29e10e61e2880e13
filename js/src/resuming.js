/** Tells the kernel what the browser kept for this explorer, then keeps what the kernel sends. */

import { keep, recall } from "./storage.js";

/**
 * A browser may refuse its storage to a page: the explorer then works with no offer.
 * @template T @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** @param {import("./channel.js").Channel} channel @param {AbortSignal} signal */
export function keepChoices(channel, signal) {
  const { context } = channel.model.widget_manager;
  /** @type {import("./storage.js").Address | undefined} */
  let filed;
  let latest = "";
  const here = () => filed && { ...filed, notebook: context?.path ?? "" };
  /** @param {string} cell The id of a cell, then the explorer's rank in it. */
  const hasLeft = (cell) =>
    Boolean(context?.model?.cells) &&
    ![...context.model.cells].some(({ id }) => cell.startsWith(`${id} `));
  const write = () => {
    const address = here();
    if (address) withStorage((storage) => keep(storage, address, latest));
  };

  channel.listen((message) => {
    filed = message.address ?? filed;
    const address = here();
    if (address && "address" in message) {
      latest = withStorage((storage) => recall(storage, address, hasLeft)) ?? "";
      channel.send({ recalled: latest });
    } else if ("keep" in message) {
      latest = message.keep;
      write();
    }
  });
  // The choices follow a notebook that is renamed.
  context?.pathChanged?.connect(write);
  signal.addEventListener("abort", () => context?.pathChanged?.disconnect(write));
  channel.send({ locate: true });
}
