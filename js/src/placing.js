/** Finds room for labels, the most telling first. No DOM here. */

/** @typedef {{x: number, y: number, w: number, h: number}} Box */
/**
 * A point in pixels, and the size of its label. An offset, to the right and upwards, fixes its centre.
 * @typedef {Box & {anchor: string, outward?: boolean, offset?: number[] | null}} Wish
 */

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
export const GAP = 4;
/**
 * Directions and reaches. A label above a narrow bar steps over its neighbours', or else under them.
 * @type {Record<string, number[][]>}
 */
const ANCHORS = {
  right: [[1, 0, GAP]],
  left: [[-1, 0, GAP]],
  centre: [[0, 0, 0]],
  above: [0, 15, 30, 45, 60, -18, -33, -48].map((lift) => [0, -1, GAP + lift]),
};
export const NEAR = 7;
const REACHES = [NEAR, 17, 30, 44];
const MARKER = 4;
/** So many of the most telling labels cover a marker, rather than be left out. */
const INSISTENT = 8;

/** On two lines: after a category's variable, or else near the middle. @param {string} text */
export function folded(text) {
  const cuts = [...text.matchAll(text.includes(" · ") ? / · /g : / /g)].map(
    (x) => x.index + x[0].length,
  );
  const [at] = cuts.sort((a, b) => Math.abs(2 * a - text.length) - Math.abs(2 * b - text.length));
  return at ? [text.slice(0, at), text.slice(at)] : [text];
}

/** @param {Box} a @param {Box} b */
export function overlap(a, b) {
  return a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
}

/**
 * A box for each wish, or null where there is no room. Boxes never overlap.
 * @param {Wish[]} wishes @param {number[][]} markers @param {number} width @param {number} height
 * @param {number[]} origin Labels prefer the side away from it, which keeps them off arrows.
 * @param {number} margin The pixels that names may take left of the frame.
 * @returns {((Box & {reach: number}) | null)[]}
 */
export function place(wishes, markers, width, height, origin, margin = 0) {
  const dots = markers.map(([x, y]) => ({
    x: x - MARKER,
    y: y - MARKER,
    w: 2 * MARKER,
    h: 2 * MARKER,
  }));
  const pinned = wishes.map(({ x, y, w, h, offset }) => {
    if (!offset) return null;
    const reach = Math.max(Math.abs(offset[0]) - w / 2, Math.abs(offset[1]) - h / 2);
    return { x: x + offset[0] - w / 2, y: y - offset[1] - h / 2, w, h, reach };
  });
  /** @type {Box[]} */
  const taken = pinned.filter((box) => box !== null);
  /** @param {Box} box */
  const fits = (box) =>
    box.x >= -margin &&
    box.y >= 0 &&
    box.x <= width - box.w &&
    box.y + box.h <= height &&
    !taken.some((other) => overlap(box, other));

  return wishes.map((wish, k) => {
    const { x, y, w, h } = wish;
    // A bar or a branch keeps its name while its foot is panned out of sight.
    if ((x < 0 && wish.anchor !== "left") || y < 0 || x > width || y > height) return null;
    if (pinned[k]) return pinned[k];
    const fixed = ANCHORS[wish.anchor];
    const boxes = (fixed ?? spots(wish, origin)).map(([u, v, reach]) => {
      const wanted = x + u * reach + ((Math.sign(u) - 1) * w) / 2;
      // Above or below its point, a label can slide along an edge.
      const left = fixed || !u ? Math.max(-margin, Math.min(wanted, width - w)) : wanted;
      return { x: left, y: y + v * (reach - 2) + ((Math.sign(v) - 1) * h) / 2, w, h, reach };
    });
    const box =
      boxes.find((box) => fits(box) && (fixed || !dots.some((dot) => overlap(box, dot)))) ??
      (k < INSISTENT ? boxes.find(fits) : undefined);
    // The names of a table's lines may stand closer, since none strays from its own.
    if (box) taken.push(wish.anchor === "left" ? { ...box, y: box.y + 3, h: h - 6 } : box);
    return box ?? null;
  });
}

/** Directions and reaches to try, the best first. @param {Wish} wish @param {number[]} origin */
function spots({ x, y, outward }, origin) {
  const angle = Math.atan2(y - origin[1], x - origin[0]);
  return REACHES.flatMap((reach) =>
    DIRECTIONS.map(([u, v]) => {
      const away = u * Math.cos(angle) + v * Math.sin(angle);
      const onShaft = outward && away < -0.1;
      return [u, v, reach, reach - 2 * away - (v === 0 ? 1.2 : 0) + (onShaft ? 60 : 0)];
    }),
  ).sort((a, b) => a[3] - b[3]);
}
