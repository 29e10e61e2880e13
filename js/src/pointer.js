/** Hover, click, lasso, pan and zoom, all at once on one figure. */

import { takeKeys } from "./keys.js";
import { nearest } from "./scene.js";
import { set, svg } from "./svg.js";

const DRAG_PIXELS = 5;
const MARKER_PIXELS = 5;
const ZOOM_STEP = 1.4;
const PAN_PIXELS = 40;
const TURN_PIXELS = 9;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Record<string, string>} */
const KEYS = { "+": "zoom_in", "=": "zoom_in", "-": "zoom_out", 0: "reset" };

/**
 * @param {import("./plot.js").Plot} plot @param {HTMLElement} root The whole view.
 * @param {import("./mount.js").Report} report
 * @param {(target: number[] | null, event?: PointerEvent) => void} hover @param {AbortSignal} signal
 */
export function takePointer(plot, root, report, hover, signal) {
  const surface = plot.svg;
  surface.tabIndex = 0;
  takeKeys(surface, signal, [...Object.keys(ARROWS), ...Object.keys(KEYS)]);
  /** @type {<K extends keyof SVGElementEventMap>(type: K, f: (event: SVGElementEventMap[K]) => void) => void} */
  const on = (type, listener) =>
    surface.addEventListener(type, listener, { signal, passive: false });
  /** @param {MouseEvent} event @returns {[number, number]} */
  const at = (event) => {
    const box = plot.area.getBoundingClientRect();
    return [event.clientX - box.x, event.clientY - box.y];
  };
  const panning = () => root.classList.contains("fw-panning");
  /** @param {number} x */
  const onCut = (x) =>
    plot.scene.cut !== null && Math.abs(plot.view.pixelX(plot.scene.cut) - x) < 9;
  /** A marker comes first, unless the pointer is clear of it. @param {number} x @param {number} y */
  const labelAt = (x, y) =>
    nearest(plot.scene.targets, plot.view, x, y, MARKER_PIXELS) ? null : plot.labels.at(x, y);
  /** @param {string | undefined} tool */
  const use = (tool) => {
    if (tool === "pan") root.classList.toggle("fw-panning");
    if (tool === "best") plot.space.glideToBest();
    if (tool === "reset") plot.reset();
    if (tool?.startsWith("zoom"))
      plot.setZoom(plot.view.zoomed(ZOOM_STEP ** (tool === "zoom_in" ? 1 : -1)));
  };

  /** @type {{kind: string, trace: [number, number][], moved: boolean, label: ReturnType<typeof labelAt>} | null} */
  let drag = null;
  const lasso = svg("path", { class: "fw-lasso" });

  on("pointerdown", (event) => {
    if (event.button > 1) return;
    const pan = panning() || event.altKey || event.button === 1;
    const label = pan ? null : labelAt(...at(event));
    drag = {
      kind: onCut(at(event)[0]) ? "cut" : pan ? "pan" : label ? "label" : "lasso",
      label,
      trace: [at(event)],
      moved: false,
    };
    surface.setPointerCapture(event.pointerId);
    if (event.button === 1) event.preventDefault();
  });
  // The notebook would take a Shift-click for a selection of cells.
  on("mousedown", (event) => {
    event.stopPropagation();
    event.preventDefault();
    surface.focus({ preventScroll: true });
  });

  on("pointermove", (event) => {
    const [x, y] = at(event);
    if (!drag) {
      const target = onCut(x) ? null : nearest(plot.scene.targets, plot.view, x, y);
      surface.style.cursor = onCut(x) ? "ew-resize" : target ? "pointer" : "";
      if (labelAt(x, y) && !panning()) surface.style.cursor = "move";
      return hover(target, event);
    }
    const [lastX, lastY] = drag.trace[drag.trace.length - 1];
    if (!drag.moved && Math.hypot(x - lastX, y - lastY) < DRAG_PIXELS) return;
    if (!drag.moved) hover(null);
    drag.moved = true;
    drag.trace.push([x, y]);
    if (drag.kind === "cut") plot.moveCut(x);
    else if (drag.kind === "pan") plot.setZoom(plot.view.panned(x - lastX, y - lastY));
    else if (plot.scene.space) plot.space.drag(x - lastX, y - lastY, plot.view.toData(x, y));
    else if (drag.label) {
      const [startX, startY] = drag.trace[0];
      const [u, v] = drag.label.centre;
      plot.moveLabel(drag.label.index, u + x - startX, v + y - startY);
    } else set(plot.sketch.appendChild(lasso), { d: `M${drag.trace.join("L")}Z` });
  });

  const finish = () => {
    const ended = drag;
    drag = null;
    lasso.remove();
    return ended;
  };
  on("pointercancel", finish);
  on("pointerleave", () => hover(null));
  on("pointerup", (event) => {
    const ended = finish();
    const { view, scene } = plot;
    const add = event.shiftKey || event.ctrlKey || event.metaKey;
    if (!ended) return;
    if (ended.label) {
      const { index } = ended.label;
      const offset = ended.moved ? scene.labels[index]?.offset : null;
      report({ label: index, offset, scene: scene.number, add });
    } else if (!ended.moved)
      report({ pick: nearest(scene.targets, view, ...at(event)), scene: scene.number, add });
    else if (ended.kind === "cut") report({ cut: view.toData(...at(event))[0] });
    else if (ended.kind === "lasso" && !scene.space)
      report({
        lasso: ended.trace.map((point) => view.toData(...point)),
        scene: scene.number,
        add,
      });
  });

  // A plain wheel scrolls the notebook. A pinch arrives as a wheel with Ctrl.
  on("wheel", (event) => {
    if (!(event.ctrlKey || event.metaKey || panning())) return;
    event.preventDefault();
    hover(null);
    const notches = Math.max(-1, Math.min(1, event.deltaY / 60));
    plot.setZoom(plot.view.zoomed(1.2 ** -notches, ...at(event)));
  });
  on("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey || !(arrow || KEYS[event.key])) return;
    event.preventDefault();
    if (arrow && plot.scene.space)
      plot.space.drag(-arrow[0] * TURN_PIXELS, -arrow[1] * TURN_PIXELS);
    else if (arrow) plot.setZoom(plot.view.panned(arrow[0] * PAN_PIXELS, arrow[1] * PAN_PIXELS));
    else use(KEYS[event.key]);
  });
  root.addEventListener(
    "click",
    (event) => use(/** @type {HTMLElement} */ (event.target).dataset?.tool),
    { signal },
  );
}
