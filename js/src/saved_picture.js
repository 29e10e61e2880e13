/** Keeps the picture in the notebook's next output the same as the maps on screen. */

import { pictureOf } from "./picture.js";

const REST_MS = 1500;

/**
 * Hide the picture in the next output, which only an explorer displayed on its own has.
 * @param {Element} explorer @param {AbortSignal} signal
 */
function hideStill(explorer, signal) {
  const own = ":is(.jp-OutputArea-output, .jp-OutputArea-output > .fw-start) > .fw-pictured";
  const output = explorer.closest(own)?.closest(".jp-OutputArea-child");
  output?.setAttribute("data-fw-live", "");
  signal.addEventListener("abort", () => output?.removeAttribute("data-fw-live"));
}

/**
 * The outputs that hold this picture, in JupyterLab's model of the notebook.
 * @param {any} notebook @param {string} id @returns {{outputs: any, index: number}[]}
 */
function holders(notebook, id) {
  return [...notebook.cells].flatMap(({ outputs }) =>
    Array.from({ length: outputs?.length ?? 0 }, (_, index) => ({ outputs, index })).filter(
      ({ index }) => outputs.get(index).metadata.facto_widgets?.picture === id,
    ),
  );
}

/** @param {import("./channel.js").Channel} channel @param {Element} map @param {AbortSignal} signal */
export function keepPictures(channel, map, signal) {
  const explorer = map.closest(".fw-explorer");
  if (!explorer || !channel.read("picture")) return;
  hideStill(explorer, signal);
  // After a reload the kernel can no longer reach the output, and it is too slow for a save.
  const { context } = channel.model.widget_manager;
  let timer = 0;
  // What the kernel writes bears the picture's id, whatever the host puts around it.
  const hiding = document.head.appendChild(document.createElement("style"));

  const keep = () => {
    const { id, text } = channel.read("picture");
    const found = context?.model?.cells ? holders(context.model, id) : null;
    const picture = found?.length !== 0 && pictureOf(explorer);
    if (!picture) return;
    if (!found) {
      hiding.textContent = `.fw-still-${id} { display: none !important }`;
      return channel.send({ picture, text });
    }
    const data = { "text/plain": text, "image/png": picture };
    for (const { outputs, index } of found) {
      const old = outputs.get(index).toJSON();
      if (old.data["image/png"] !== picture) outputs.set(index, { ...old, data });
    }
  };
  const rest = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = 0;
      keep();
    }, REST_MS);
  };
  /** @param {unknown} _ @param {string} state */
  const saving = (_, state) => state === "started" && keep();

  rest();
  explorer.addEventListener("fw-drawn", rest, { signal });
  // A hand on the mouse may be about to click: the picture waits for it.
  explorer.addEventListener("pointermove", () => timer && rest(), { signal });
  context?.saveState?.connect(saving);
  signal.addEventListener("abort", () => {
    clearTimeout(timer);
    hiding.remove();
    context?.saveState?.disconnect(saving);
  });
}
