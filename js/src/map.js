/** The sibling of a bqplot figure: its heading and legend, and everything that needs pixels. */

import { Plot } from "./plot.js";
import { takePointer } from "./pointer.js";
import { keepPictures } from "./saved_picture.js";
import { readScene } from "./scene.js";
import { tooltips } from "./tooltip.js";

const ZOOM_REST_MS = 200;

/** bqplot builds its figure in its own time. @param {HTMLElement} el @param {AbortSignal} signal */
async function plotArea(el, signal) {
  while (!signal.aborted) {
    const area = el.closest(".fw-map")?.querySelector("rect.plotarea_events[width]");
    if (area instanceof SVGRectElement) return area;
    await new Promise((next) => setTimeout(next, 30));
  }
  return null;
}

/** @param {import("./mount.js").Panel} panel @param {any} figure @param {AbortSignal} signal */
export async function attachMap(panel, figure, signal) {
  const { el, channel } = panel;
  const area = await plotArea(el, signal);
  const root = el.closest(".fw-map");
  if (!area || !(root instanceof HTMLElement)) return;
  const plot = new Plot(area, figure, readScene(channel.read("scene")), signal);
  const hover = tooltips(channel, plot, root);
  takePointer(plot, root, (event) => panel.report(event), hover, signal);
  // The kernel keeps the zoom of a map, for its export, its code and the saved file.
  let timer = 0;
  plot.onZoom = () => {
    const { frame, equal, window: known } = plot.scene;
    const window = plot.zoom && plot.view.limits;
    const sent = timer;
    clearTimeout(timer);
    if (equal && (window || known || sent))
      timer = setTimeout(() => panel.report({ window, frame }), ZOOM_REST_MS);
  };
  plot.space.onRest = (turn, name) => panel.report({ turn, name });
  keepPictures(channel, root, signal);
  channel.watch("scene", () => {
    hover(null);
    plot.show(readScene(channel.read("scene")));
  });
  // A cut that was dragged to no effect goes back to its place.
  const restoreCut = () => plot.moveCut(plot.view.pixelX(plot.scene.cut ?? 0));
  el.addEventListener("fw-settled", restoreCut, { signal });
}
