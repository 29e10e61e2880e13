/** Draws and turns the space view, with no trip to the kernel. */

import { set, svg } from "./svg.js";
import { between, dot, inertia, turned } from "./turning.js";

/**
 * @typedef {import("./turning.js").Turn} Turn
 * @typedef {{name: string, flat: boolean, turn: Turn, best: Turn, shares: number[][],
 *   arms: number[][], label_points: number[][],
 *   clouds: {points: number[][], colors: string[], radii: number[], faded: boolean[]}[]}} SentSpace
 */

const TURN_MS = 1200;
const TURN_REST_MS = 250;
const PIXELS_PER_RADIAN = 130;
const MOST_RESIDUALS = 200;
const FACING = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export class Space {
  group = svg("g", { class: "fw-space" });
  #lines = ["fw-arms", "fw-residuals", "fw-shadow"].map((name) => svg("path", { class: name }));
  /** @type {SVGElement[][]} */
  #dots = [];
  /** @type {SentSpace | null} */
  #sent = null;
  #turn = FACING;
  /** Until the kernel has heard of it, the turn made here holds. */
  #isAhead = false;
  #frame = 0;
  #timer = 0;
  /** @type {(turn: number[], name: string) => void} */
  onRest = () => {};

  /** @param {import("./plot.js").Plot} plot */
  constructor(plot) {
    this.plot = plot;
  }

  /** @param {SentSpace | null} sent */
  #take(sent) {
    if (sent?.name !== this.#sent?.name) {
      cancelAnimationFrame(this.#frame);
      clearTimeout(this.#timer);
      this.#isAhead = false;
    }
    if (sent && !this.#isAhead) this.#turn = sent.turn;
    this.#sent = sent;
    this.#dots = (sent?.clouds ?? []).map(({ colors, faded }) =>
      colors.map((color, k) =>
        svg("circle", { style: `fill:${color};fill-opacity:${faded[k] ? 0.28 : 0.9}` }),
      ),
    );
    this.group.replaceChildren(...(sent ? this.#lines : []), ...this.#dots.flat());
  }

  /**
   * It also moves the scene's labels, and what the pointer can pick.
   * @param {import("./scene.js").Scene} scene @param {import("./viewport.js").Viewport} view
   */
  draw(scene, view) {
    const sent = scene.space;
    if (sent !== this.#sent) this.#take(sent);
    if (!sent) return;
    const [right, up, depth] = sent.flat ? FACING : this.#turn;
    const pixel = (/** @type {number[]} */ p) => [
      view.pixelX(dot(p, right)),
      view.pixelY(dot(p, up)),
    ];
    sent.clouds.forEach(({ points, radii }, layer) => {
      points.forEach((point, k) => {
        const [cx, cy] = pixel(point);
        scene.targets[layer].points.set([dot(point, right), dot(point, up)], 2 * k);
        const r = radii[k] * (1.1 + (0.35 * dot(point, depth)) / scene.extent[1]);
        set(this.#dots[layer][k], { cx, cy, r });
      });
    });
    sent.label_points.forEach((point, k) => {
      Object.assign(scene.labels[k], { x: dot(point, right), y: dot(point, up) });
    });
    const line = this.#turn[0];
    const times = (/** @type {number[]} */ p, /** @type {number} */ k) => p.map((x) => x * k);
    const points = sent.flat ? sent.clouds.flatMap((x) => x.points).slice(0, MOST_RESIDUALS) : [];
    const segments = [
      sent.arms.map((arm) => [times(arm, -1), arm]),
      points.map((point) => [point, times(line, dot(point, line))]),
      sent.flat ? [[times(line, -scene.extent[1]), times(line, scene.extent[1])]] : [],
    ];
    segments.forEach((own, k) => {
      set(this.#lines[k], { d: own.map(([a, b]) => `M${pixel(a)}L${pixel(b)}`).join("") });
    });
    this.#gauge(sent, scene.language);
  }

  /** Properties on the overlay outlast the kernel's redraws, and restyle no point. @param {SentSpace} sent @param {string} language */
  #gauge(sent, language) {
    const root = /** @type {HTMLElement | null} */ (
      this.group.closest(".fw-map")?.querySelector(".fw-overlay")
    );
    const [now, best] = [this.#turn, sent.best].map((x) =>
      inertia(x, sent.shares, sent.flat ? 1 : 2),
    );
    const format = new Intl.NumberFormat(language, { style: "percent", minimumFractionDigits: 1 });
    root?.style.setProperty("--fw-share", `${now}%`);
    root?.style.setProperty("--fw-best", `${best}%`);
    root?.style.setProperty("--fw-share-text", `"${format.format(now / 100)}"`);
  }

  /** @param {Turn} turn */
  #turnTo(turn) {
    [this.#turn, this.#isAhead] = [turn, true];
    this.plot.redrawOverlay();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#isAhead = false;
      this.onRest(turn.flat(), this.#sent?.name ?? "");
    }, TURN_REST_MS);
  }

  /** A line follows the pointer, if there is one. @param {number} dx @param {number} dy @param {number[]} [place] */
  drag(dx, dy, place) {
    cancelAnimationFrame(this.#frame);
    const [across, down] = [dx / PIXELS_PER_RADIAN, dy / PIXELS_PER_RADIAN];
    if (!this.#sent?.flat) this.#turnTo(turned(this.#turn, [down, across, 0]));
    else if (place) this.#turnTo(turned(FACING, [0, 0, -Math.atan2(place[1], place[0])]));
    else this.#turnTo(turned(this.#turn, [0, 0, across + down]));
  }

  glideToBest() {
    const [from, to, start] = [this.#turn, this.#sent?.best ?? FACING, performance.now()];
    const axis = between(from, to);
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const step = () => {
      const time = calm ? 1 : Math.min((performance.now() - start) / TURN_MS, 1);
      const eased = (1 - Math.cos(Math.PI * time)) / 2;
      this.#turnTo(
        time < 1
          ? turned(
              from,
              axis.map((x) => x * eased),
            )
          : to,
      );
      if (time < 1) this.#frame = requestAnimationFrame(step);
    };
    cancelAnimationFrame(this.#frame);
    step();
  }
}
