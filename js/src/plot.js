/** The overlay's side of a bqplot figure. It alone sets the scales' limits and the axes. */

import { paintClouds } from "./cloud.js";
import { Labels } from "./labels.js";
import { Space } from "./space.js";
import { set, svg } from "./svg.js";
import { steadied, ticks, tickText, Viewport, withRoom } from "./viewport.js";

const GLIDE_MS = 350;
const MOST_GLIDING = 400;

export class Plot {
  /** @type {import("./viewport.js").Zoom | null} */
  zoom = null;
  /** Until the user zooms here, the kernel's window holds, as it does in a saved exploration. */
  #isOwnZoom = false;
  onZoom = () => {};
  labels = new Labels();
  space = new Space(this);
  canvas = Object.assign(document.createElement("canvas"), { className: "fw-cloud" });
  cut = svg("g", { class: "fw-cut" });
  /** For the lasso and the star that follow the pointer. */
  sketch = svg("g", { class: "fw-sketch" });
  /** The labels that stand beside bars and branches. @type {import("./viewport.js").Beside[]} */
  #beside = [];
  /** Where each point was last drawn. @type {Map<string, string>} */
  #places = new Map();
  /** The point that each of bqplot's elements stands for. @type {WeakMap<Element, string>} */
  #names = new WeakMap();

  /**
   * @param {SVGRectElement} area bqplot's plot area. @param {any} figure Its Backbone model.
   * @param {import("./scene.js").Scene} scene @param {AbortSignal} signal
   */
  constructor(area, figure, scene, signal) {
    this.area = area;
    this.figure = figure;
    this.scene = scene;
    /** The scene's own, or an earlier one that is much the same. */
    this.extent = scene.extent;
    /** @type {any[]} */
    this.scales = figure.get("axes").map((/** @type {any} */ axis) => axis.get("scale"));
    this.svg = /** @type {SVGSVGElement} */ (area.ownerSVGElement);
    this.cut.append(svg("line"), svg("rect", { x: -7, y: -4, width: 14, height: 12, rx: 3 }));
    area.parentNode?.append(this.space.group, this.labels.group, this.cut, this.sketch);
    const { left, top } = figure.get("fig_margin");
    this.canvas.style.cssText = `left:${left}px;top:${top}px`;
    this.svg.before(this.canvas);
    const resized = new MutationObserver(() => this.draw());
    resized.observe(area, { attributeFilter: ["width", "height"] });
    const marks = figure.get("marks").filter((/** @type {any} */ mark) => mark.has("names_unique"));
    // Once bqplot has bound the new points, and before it starts to move them.
    for (const mark of marks)
      mark.on("data_updated", () => queueMicrotask(() => this.#seat()), this);
    // A figure shown twice has one pair of scales, which goes to the copy that is being looked at.
    const seen = new IntersectionObserver(
      (entries) => entries.at(-1)?.isIntersecting && this.#wake(),
      { threshold: 0.5 },
    );
    seen.observe(this.svg);
    this.svg.addEventListener("pointerenter", () => this.#wake(), { signal });
    this.svg.addEventListener("focus", () => this.#wake(), { signal });
    for (const scale of this.scales) scale.on("change:min change:max", this.#doze, this);
    signal.addEventListener("abort", () => {
      for (const model of [...this.scales, ...marks]) model.off(null, null, this);
      seen.disconnect();
      resized.disconnect();
    });
    this.draw();
  }

  get view() {
    const [width, height] = [this.area.width.baseVal.value, this.area.height.baseVal.value];
    const extent = withRoom(this.extent, this.#beside, width, this.#margin);
    const whole = new Viewport(extent, this.scene.equal, width, height);
    const { window } = this.scene;
    const zoom = this.#isOwnZoom || !window ? this.zoom : whole.framing(window);
    return new Viewport(extent, this.scene.equal, width, height, zoom);
  }

  /** With no axis there, the left margin is the names' to use. */
  get #margin() {
    return this.scene.axes[1].ticks?.length === 0 ? this.figure.get("fig_margin").left : 0;
  }

  /** Fade while the scales suit another copy, since the marks then lie in the wrong places. */
  #doze() {
    const limits = this.scales.flatMap((scale) => [scale.get("min"), scale.get("max")]);
    this.svg.classList.toggle("fw-asleep", String(limits) !== String(this.view.limits));
  }

  #wake() {
    if (this.svg.classList.contains("fw-asleep")) this.draw();
  }

  /** @param {import("./scene.js").Scene} scene */
  show(scene) {
    const count = scene.targets.reduce((sum, { points }) => sum + points.length / 2, 0);
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const isMap = scene.equal && !scene.space;
    const glide = scene.view === this.scene.view && isMap && count <= MOST_GLIDING && !calm;
    if (scene.frame !== this.scene.frame) [this.zoom, this.#isOwnZoom] = [null, false];
    this.#places.clear();
    for (const point of this.svg.querySelectorAll(".object_grp")) {
      this.#names.set(point, datum(point).name);
      if (glide) this.#places.set(datum(point).name, point.getAttribute("transform") ?? "");
    }
    const same = scene.frame === this.scene.frame && scene.equal;
    this.extent = same ? steadied(this.extent, scene.extent) : scene.extent;
    this.scene = scene;
    this.draw(glide);
  }

  /** Back to the frame that a new explorer would have. */
  reset() {
    this.extent = this.scene.extent;
    this.setZoom(null);
  }

  /** @param {import("./viewport.js").Zoom | null} zoom */
  setZoom(zoom) {
    [this.zoom, this.#isOwnZoom] = [zoom, true];
    this.draw();
    this.onZoom();
  }

  /** Put its centre at this pixel, within the frame. @param {number} index @param {number} x @param {number} y */
  moveLabel(index, x, y) {
    const { view, scene } = this;
    const label = scene.labels[index];
    if (!label) return;
    const [u, v] = [Math.min(Math.max(x, 0), view.width), Math.min(Math.max(y, 0), view.height)];
    label.offset = [u - view.pixelX(label.x), view.pixelY(label.y) - v];
    this.redrawOverlay();
  }

  /** What bqplot has no part in. */
  redrawOverlay() {
    const { view, scene } = this;
    this.labels.group.classList.remove("fw-gliding");
    this.space.draw(scene, view);
    this.labels.draw(scene, view, this.#margin);
  }

  draw(glide = false) {
    this.#beside = this.labels.beside(this.scene);
    const { view, scene } = this;
    if (!(view.width > 0 && view.height > 0)) return;
    this.figure.set("animation_duration", glide ? GLIDE_MS : 0);
    this.labels.group.classList.toggle("fw-gliding", glide);
    this.figure.get("axes").forEach((/** @type {any} */ axis, /** @type {number} */ side) => {
      const [min, max] = view.limits.slice(2 * side);
      const { title, ticks: fixed } = scene.axes[side];
      const wanted = fixed ?? ticks(min, max, side ? view.unitY : view.unitX);
      const values = wanted.filter((value) => value >= min && value <= max);
      const texts = Object.fromEntries(
        values.map((value) => [value, tickText(value, scene.language)]),
      );
      axis.set({ label: title, visible: fixed?.length !== 0 });
      // In this order, since each redraw of the axis keeps the labels that it started with.
      axis.set({ tick_labels: texts });
      axis.set({ tick_values: values });
      this.scales[side].set({ min, max });
    });
    this.svg.classList.add("fw-scaled");
    this.#doze();
    this.svg.classList.toggle("fw-turnable", Boolean(scene.space));
    this.space.draw(scene, view);
    this.labels.draw(scene, view, this.#margin);
    paintClouds(this.canvas, scene.targets, view);
    this.cut.style.display = scene.cut === null ? "none" : "";
    set(this.cut.children[0], { y2: view.height });
    this.moveCut(view.pixelX(scene.cut ?? 0));
    this.svg.dispatchEvent(new Event("fw-drawn", { bubbles: true }));
  }

  /** @param {number} x */
  moveCut(x) {
    set(this.cut, { transform: `translate(${x},0)` });
  }

  /** bqplot hands its elements out by rank: start each point where it was, or where it belongs. */
  #seat() {
    const { view } = this;
    if (!(view.width > 0 && view.height > 0)) return;
    for (const node of this.svg.querySelectorAll(".object_grp")) {
      const { x, y, name } = datum(node);
      if (this.#names.get(node) === name) continue;
      this.#names.set(node, name);
      const home = `translate(${view.pixelX(x)},${view.pixelY(y)})`;
      set(node, { transform: this.#places.get(name) || home });
    }
  }
}

/** What d3 bound to a point. @param {any} node @returns {{x: number, y: number, name: string}} */
function datum(node) {
  return node.__data__;
}
