/** Finds room for labels, the most telling first. No DOM here. */

/** @typedef {{x: number, y: number, w: number, h: number}} Box */
/** A point in pixels, and the size of its label. @typedef {Box & {anchor: string}} Wish */

const DIRECTIONS = [
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
  [0.75, -0.75],
  [-0.75, -0.75],
  [0.75, 0.75],
  [-0.75, 0.75],
];
/** @type {Record<string, number[][]>} */
const ANCHORS = { right: [[1, 0]], left: [[-1, 0]], above: [[0, -1]] };
export const NEAR = 7;
const REACHES = [NEAR, 17, 30];
const MARKER = 4;

/** @param {Box} a @param {Box} b */
export function overlap(a, b) {
  return a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
}

/**
 * A box for each wish, or null where there is no room. Boxes never overlap, nor cover a marker.
 * @param {Wish[]} wishes @param {number[][]} markers @param {number} width @param {number} height
 * @param {number[]} origin Labels prefer the side away from it, which keeps them off arrows.
 * @returns {((Box & {reach: number}) | null)[]}
 */
export function place(wishes, markers, width, height, origin) {
  const dots = markers.map(([x, y]) => ({
    x: x - MARKER,
    y: y - MARKER,
    w: 2 * MARKER,
    h: 2 * MARKER,
  }));
  /** @type {Box[]} */
  const taken = [];
  /** @param {Box} box */
  const fits = (box) =>
    box.x >= 0 &&
    box.y >= 0 &&
    box.x + box.w <= width &&
    box.y + box.h <= height &&
    !taken.some((other) => overlap(box, other));

  return wishes.map(({ x, y, w, h, anchor }) => {
    if (x < 0 || y < 0 || x > width || y > height) return null;
    const fixed = ANCHORS[anchor];
    const outwards = (/** @type {number[]} */ [u, v]) =>
      (u * (x - origin[0]) + v * (y - origin[1])) /
        (Math.hypot(x - origin[0], y - origin[1]) || 1) +
      (v === 0 ? 0.6 : 0);
    const directions = fixed ?? DIRECTIONS.toSorted((a, b) => outwards(b) - outwards(a));
    for (const reach of fixed ? [4] : REACHES) {
      for (const [u, v] of directions) {
        const left = x + u * reach + ((Math.sign(u) - 1) * w) / 2;
        const top = y + v * (reach - 2) + ((Math.sign(v) - 1) * h) / 2;
        const box = { x: left, y: top, w, h, reach };
        if (!fits(box) || (!fixed && dots.some((dot) => overlap(box, dot)))) continue;
        taken.push(box);
        return box;
      }
    }
    return null;
  });
}
