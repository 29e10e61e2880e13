/** The sibling of a bqplot figure: its heading and legend, and everything that needs pixels. */

import { mount, pressKey } from "./mount.js";
import { pictureOf } from "./picture.js";
import { Plot } from "./plot.js";
import { takePointer } from "./pointer.js";
import { readScene } from "./scene.js";
import { tooltips } from "./tooltip.js";

const REST_MS = 1500;

/** bqplot builds its figure in its own time. @param {HTMLElement} el @param {AbortSignal} signal */
async function plotArea(el, signal) {
  while (!signal.aborted) {
    const area = el.closest(".fw-map")?.querySelector("rect.plotarea_events[width]");
    if (area instanceof SVGRectElement) return area;
    await new Promise((next) => setTimeout(next, 30));
  }
  return null;
}

/**
 * Hide the picture in the next output, which only an explorer displayed on its own has.
 * @param {HTMLElement} root @param {AbortSignal} signal
 */
function hideStill(root, signal) {
  const own = ":is(.jp-OutputArea-output, .jp-OutputArea-output > .fw-start) > .fw-pictured";
  const output = root.closest(own)?.closest(".jp-OutputArea-child");
  output?.setAttribute("data-fw-live", "");
  signal.addEventListener("abort", () => output?.removeAttribute("data-fw-live"));
}

/**
 * @param {import("./mount.js").Model} model @param {HTMLElement} el
 * @param {import("./mount.js").Report} report @param {AbortSignal} signal
 */
async function attach(model, el, report, signal) {
  const figure = await model.widget_manager.get_model(
    model.get("figure").slice("IPY_MODEL_".length),
  );
  const area = await plotArea(el, signal);
  const root = el.closest(".fw-map");
  if (!area || !(root instanceof HTMLElement)) return;
  const plot = new Plot(area, figure, readScene(model.get("scene")), signal);
  const hover = tooltips(model, plot, root, signal);
  takePointer(plot, root, report, hover, signal);
  plot.svg.addEventListener("keydown", (event) => pressKey(event, el), { signal });

  let resting = 0;
  const keepPicture = async () => {
    const explorer = root.closest(".fw-explorer");
    resting = 0;
    if (explorer?.querySelector(".fw-map:not(:has(.fw-labels))")) return rest();
    if (!explorer || explorer.querySelector(".fw-asleep")) return;
    const picture = await pictureOf(explorer);
    if (picture && !signal.aborted) model.send({ picture: true }, undefined, [picture]);
  };
  const rest = () => {
    clearTimeout(resting);
    if (plot.scene.picture) resting = setTimeout(keepPicture, REST_MS);
  };
  rest();
  // A hand on the mouse may be about to click: the picture waits for it.
  const postpone = () => resting && rest();
  root.closest(".fw-explorer")?.addEventListener("pointermove", postpone, { signal });
  hideStill(root, signal);
  const show = () => {
    hover(null);
    plot.show(readScene(model.get("scene")));
    rest();
  };
  // A cut that was dragged to no effect goes back to its place.
  const settle = (/** @type {{done?: boolean}} */ { done }) =>
    done && plot.moveCut(plot.view.pixelX(plot.scene.cut ?? 0));
  model.on("change:scene", show);
  model.on("msg:custom", settle);
  signal.addEventListener("abort", () => {
    model.off("change:scene", show);
    model.off("msg:custom", settle);
    clearTimeout(resting);
  });
}

/** @type {import("@anywidget/types").Render<any>} */
function render({ model, el, signal }) {
  // Not awaited: the box only lays out the figure once this view has rendered.
  attach(model, el, mount(model, el, signal), signal);
}

export default { render };
