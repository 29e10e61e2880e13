/** Draws a scene's labels, measured in the page's own font. */

import { folded, GAP, NEAR, overlap, place } from "./placing.js";
import { set, svg } from "./svg.js";

/** In units of the size of the type. */
const HEIGHT = 1.25;
const BASELINE = 0.96;
const MOST_OBSTACLES = 150;
/** A label that would take more of the frame's width than this goes on two lines. */
const LONGEST_SHARE = 0.45;

export class Labels {
  group = svg("g", { class: "fw-labels" });
  /** @type {Map<string, SVGElement>} */
  #shown = new Map();
  #ruler = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d")
  );
  /** @type {Map<string, number>} */
  #widths = new Map();

  /** @type {(import("./placing.js").Box | null)[]} */
  #placed = [];
  #font = { family: "", size: 12 };

  /** @param {import("./scene.js").Label} label */
  #width({ text, bold, italic }) {
    const { family, size } = this.#font;
    const font = `${italic ? "italic " : ""}${bold ? "600 " : ""}${size}px ${family}`;
    const key = font + text;
    if (!this.#widths.has(key)) {
      this.#ruler.font = font;
      this.#widths.set(key, this.#ruler.measureText(text).width + 3);
    }
    return this.#widths.get(key) ?? 0;
  }

  /** @param {import("./scene.js").Scene} scene @returns {import("./viewport.js").Beside[]} */
  beside(scene) {
    const { fontFamily, fontSize } = getComputedStyle(this.group);
    this.#font = { family: fontFamily, size: Number.parseFloat(fontSize) || 12 };
    return scene.labels
      .filter(({ anchor }) => anchor === "left" || anchor === "right")
      .map((label) => ({
        x: label.x,
        reach: (this.#width(label) + GAP) * (label.anchor === "left" ? -1 : 1),
      }));
  }

  /**
   * @param {import("./scene.js").Scene} scene @param {import("./viewport.js").Viewport} view
   * @param {number} margin The pixels that names may take left of the frame.
   */
  draw(scene, view, margin) {
    const lines = scene.labels.map((label) =>
      label.anchor === "free" && this.#width(label) > LONGEST_SHARE * view.width
        ? folded(label.text)
        : [label.text],
    );
    const wishes = scene.labels.map((label, k) => ({
      x: view.pixelX(label.x),
      y: view.pixelY(label.y),
      w: Math.max(...lines[k].map((text) => this.#width({ ...label, text }))),
      h: HEIGHT * this.#font.size * lines[k].length,
      anchor: label.anchor,
      outward: label.outward,
      offset: label.offset,
    }));
    // In a crowd every spot covers some marker, so only small clouds are kept clear.
    const markers = scene.targets
      .filter(({ points }) => points.length <= 2 * MOST_OBSTACLES)
      .flatMap(({ points }) =>
        Array.from({ length: points.length / 2 }, (_, k) => [
          view.pixelX(points[2 * k]),
          view.pixelY(points[2 * k + 1]),
        ]),
      );
    const origin = [view.pixelX(0), view.pixelY(0)];
    const boxes = place(wishes, markers, view.width, view.height, origin, margin);
    const shown = new Map();
    boxes.forEach((box, k) => {
      if (!box) return;
      const key = scene.labels[k].key || `#${k}`;
      const element = this.#shown.get(key) ?? this.#create();
      update(element, scene.labels[k], lines[k], wishes[k], box);
      shown.set(key, element);
    });
    for (const [key, element] of this.#shown) if (!shown.has(key)) element.remove();
    this.#shown = shown;
    this.#placed = boxes.map((box, k) => (scene.labels[k].name ? box : null));
  }

  /**
   * The label under a pixel, if it can be moved, and where its centre lies.
   * @param {number} x @param {number} y
   */
  at(x, y) {
    const index = this.#placed.findIndex((box) => box && overlap(box, { x, y, w: 0, h: 0 }));
    const box = this.#placed[index];
    return box ? { index, centre: [box.x + box.w / 2, box.y + box.h / 2] } : null;
  }

  #create() {
    const element = svg("g", { class: "fw-label" });
    element.append(svg("line"), svg("text"));
    return this.group.appendChild(element);
  }
}

/**
 * @param {SVGElement} element @param {import("./scene.js").Label} label @param {string[]} lines
 * @param {import("./placing.js").Box} point @param {import("./placing.js").Box & {reach: number}} box
 */
function update(element, label, lines, point, box) {
  const [leader, text] = element.children;
  const [left, top] = [box.x - point.x, box.y - point.y];
  const weight = label.bold ? "font-weight:600;" : "";
  const slant = label.italic ? "font-style:italic;" : "";
  const look = `color:${label.color};opacity:${label.faded ? 0.62 : 1};${weight}${slant}`;
  set(element, { style: `transform:translate(${point.x}px,${point.y}px);${look}` });
  const starts = lines.map((_, k) => ({
    x: left + 1.5,
    y: top + ((k + BASELINE / HEIGHT) * box.h) / lines.length,
  }));
  set(text, starts[0]);
  const parts = lines.map((textContent, k) =>
    Object.assign(svg("tspan", starts[k]), { textContent }),
  );
  text.replaceChildren(...(lines.length > 1 ? parts : lines));
  text.classList.toggle("fw-in-cell", label.anchor === "centre");
  const far = box.reach > NEAR;
  const x2 = Math.min(Math.max(0, left), left + box.w);
  const y2 = Math.min(Math.max(0, top + 2), top + box.h - 2);
  set(leader, { x2: far ? x2 : 0, y2: far ? y2 : 0 });
}
