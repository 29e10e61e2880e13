/** The window on the plane: equal units, zoom, ticks. No DOM here. */

/** Left, right, bottom, top. @typedef {[number, number, number, number]} Extent */
/** A zoom about a centre, in the data's units. @typedef {{k: number, x: number, y: number}} Zoom */

/** A label at x, and the pixels it takes: negative on the left. @typedef {{x: number, reach: number}} Beside */

const LEAST_ZOOM = 0.2;
const MOST_ZOOM = 500;
// Shares of the frame. An extent has a margin wider than the first, so no point is lost.
const MOST_OVERFLOW = 0.035;
const MOST_SLACK = 0.1;
const MOST_ROOM = 0.6;

export class Viewport {
  /**
   * @param {Extent} extent What must be in sight when there is no zoom.
   * @param {boolean} equal Whether one unit on x is one on y.
   * @param {number} width @param {number} height @param {Zoom | null} zoom
   */
  constructor([left, right, bottom, top], equal, width, height, zoom = null) {
    this.width = width;
    this.height = height;
    this.zoom = zoom ?? { k: 1, x: (left + right) / 2, y: (bottom + top) / 2 };
    const units = [(right - left) / width, (top - bottom) / height];
    const [x, y] = equal ? [Math.max(...units), Math.max(...units)] : units;
    this.unitX = x / this.zoom.k;
    this.unitY = y / this.zoom.k;
  }

  /** @returns {Extent} */
  get limits() {
    const [left, top] = this.toData(0, 0);
    const [right, bottom] = this.toData(this.width, this.height);
    return [left, right, bottom, top];
  }

  /** @param {number} x */
  pixelX(x) {
    return this.width / 2 + (x - this.zoom.x) / this.unitX;
  }

  /** @param {number} y */
  pixelY(y) {
    return this.height / 2 - (y - this.zoom.y) / this.unitY;
  }

  /** @param {number} x @param {number} y @returns {[number, number]} */
  toData(x, y) {
    return [
      this.zoom.x + (x - this.width / 2) * this.unitX,
      this.zoom.y - (y - this.height / 2) * this.unitY,
    ];
  }

  /** The zoom that keeps this pixel in place. @param {number} factor @returns {Zoom} */
  zoomed(factor, pixelX = this.width / 2, pixelY = this.height / 2) {
    const k = Math.min(Math.max(this.zoom.k * factor, LEAST_ZOOM), MOST_ZOOM);
    const [x, y] = this.toData(pixelX, pixelY);
    const shrink = this.zoom.k / k;
    return { k, x: x + (this.zoom.x - x) * shrink, y: y + (this.zoom.y - y) * shrink };
  }

  /** The zoom that just shows all of this. @param {Extent} window @returns {Zoom} */
  framing([left, right, bottom, top]) {
    const shares = [
      (right - left) / this.unitX / this.width,
      (top - bottom) / this.unitY / this.height,
    ];
    return { k: this.zoom.k / Math.max(...shares), x: (left + right) / 2, y: (bottom + top) / 2 };
  }

  /** @param {number} dx @param {number} dy @returns {Zoom} */
  panned(dx, dy) {
    return { k: this.zoom.k, x: this.zoom.x - dx * this.unitX, y: this.zoom.y + dy * this.unitY };
  }
}

/**
 * The old extent if the new one hardly differs: only the points then move, and not the frame.
 * @param {Extent} old @param {Extent} wanted @returns {Extent}
 */
export function steadied(old, wanted) {
  const size = Math.max(old[1] - old[0], old[3] - old[2]);
  const overflows = wanted.map((side, k) => ((side - old[k]) * (k % 2 ? 1 : -1)) / size);
  return overflows.every((share) => share < MOST_OVERFLOW && share > -MOST_SLACK) ? old : wanted;
}

/**
 * The extent, widened until the labels beside bars and branches fit in the figure's pixels.
 * @param {Extent} extent @param {Beside[]} labels @param {number} width
 * @param {number} margin The pixels that labels may take left of the frame. @returns {Extent}
 */
export function withRoom([left, right, bottom, top], labels, width, margin) {
  let [before, after] = [0, 0];
  for (const { x, reach } of labels) {
    // The least room is left when the bars are at their shortest.
    const scale = ((1 - MOST_ROOM) * width) / (right - left);
    before = Math.max(before, -reach - margin - (x - left) * scale);
    after = Math.max(after, reach - (right - x) * scale);
  }
  const unit = (right - left) / Math.max(width - before - after, (1 - MOST_ROOM) * width);
  if (before + after === 0) return [left, right, bottom, top];
  return [right + (after - width) * unit, right + after * unit, bottom, top];
}

/**
 * Round values between two limits, at least 45 pixels apart.
 * @param {number} low @param {number} high @param {number} unit What one pixel measures.
 */
export function ticks(low, high, unit) {
  const power = 10 ** Math.floor(Math.log10(45 * unit));
  const step = power * ([1, 2, 5].find((size) => size * power >= 45 * unit) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, k) => Number(((first + k) * step).toPrecision(12)) + 0);
}

/** @param {number} value @param {string} language */
export function tickText(value, language) {
  const size = Math.abs(value);
  const extreme = size !== 0 && (size >= 1e5 || size < 1e-3);
  const text = extreme ? value.toExponential().replace("+", "") : String(value);
  return text.replaceAll("-", "−").replace(".", language === "fr" ? "," : ".");
}
