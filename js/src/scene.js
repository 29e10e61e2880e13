/** What the kernel sends of a scene, and what lies under the pointer. No DOM here. */

/**
 * @typedef {{x: number, y: number, text: string, color: string, key: string, anchor: string,
 *   outward: boolean, bold: boolean, italic: boolean, faded: boolean, name: boolean,
 *   offset: number[] | null}} Label
 * @typedef {{points: Float32Array, boxes: number[][], codes?: Uint16Array, sizes?: Uint8Array,
 *   faded?: Uint8Array, palette?: string[], shape?: string, on_top?: boolean}} Target
 * @typedef {{number: number, frame: string, view: string, language: string, equal: boolean,
 *   extent: import("./viewport.js").Extent, cut: number | null,
 *   window: import("./viewport.js").Extent | null,
 *   space: import("./space.js").SentSpace | null,
 *   axes: {title: string, ticks: number[] | null}[],
 *   labels: Label[], targets: Target[]}} Scene
 * @typedef {import("./viewport.js").Viewport} Viewport
 */

const REACH = 12;
/** Within this many pixels, a mean point hides the rows under it. */
const COVERED = 6;

/** @param {string} text In base 64. */
function bytes(text) {
  const { fromBase64 } = /** @type {any} */ (Uint8Array);
  if (fromBase64) return fromBase64(text).buffer;
  const characters = atob(text);
  const values = new Uint8Array(characters.length);
  for (let k = 0; k < values.length; k++) values[k] = characters.charCodeAt(k);
  return values.buffer;
}

/**
 * The kernel sends one value where all points have the same.
 * @template {Uint8Array | Uint16Array} Values
 * @param {{new (source: any): Values}} Type @param {string | undefined} text @param {number} count
 */
function unpacked(Type, text, count) {
  if (!text) return undefined;
  const values = new Type(bytes(text));
  return values.length === count ? values : new Type(count).fill(values[0]);
}

/** @param {any} sent @returns {Scene} */
export function readScene(sent) {
  const targets = sent.targets.map((/** @type {any} */ target) => {
    const points = new Float32Array(bytes(target.points ?? ""));
    const count = points.length / 2;
    const codes = unpacked(Uint16Array, target.codes, count);
    const [sizes, faded] = [target.sizes, target.faded].map((x) => unpacked(Uint8Array, x, count));
    return { boxes: [], ...target, points, codes, sizes, faded };
  });
  return { ...sent, targets };
}

/**
 * The nearest point or box within reach of a pixel, as [target, item].
 * @param {Target[]} targets @param {Viewport} view @param {number} x @param {number} y
 * @returns {[number, number] | null}
 */
export function nearest(targets, view, x, y, reach = REACH) {
  /** @type {[number, number] | null} */
  let found = null;
  let best = reach ** 2;
  /** @param {number} dx @param {number} dy @param {number} target @param {number} item */
  const consider = (dx, dy, target, item) => {
    const isCovered = targets[target].on_top && Math.hypot(dx, dy) < COVERED;
    const distance = isCovered ? 0 : dx * dx + dy * dy;
    if (distance >= best) return;
    best = distance;
    found = [target, item];
  };
  targets.forEach(({ points, boxes }, target) => {
    for (let k = 0; k < points.length; k += 2) {
      consider(view.pixelX(points[k]) - x, view.pixelY(points[k + 1]) - y, target, k / 2);
    }
    boxes.forEach(([left, bottom, right, top], item) => {
      const dx = Math.max(view.pixelX(left) - x, x - view.pixelX(right), 0);
      const dy = Math.max(view.pixelY(top) - y, y - view.pixelY(bottom), 0);
      consider(dx, dy, target, item);
    });
  });
  return found;
}
