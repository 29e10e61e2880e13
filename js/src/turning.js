/** Rotations in three dimensions, as matrices whose rows are the screen's axes. No DOM here. */

/** @typedef {number[][]} Turn */

/** @param {number[]} a @param {number[]} b */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @param {Turn} turn */
const transposed = (turn) => turn.map((_, k) => turn.map((row) => row[k]));
/** @param {Turn} a @param {Turn} b */
const product = (a, b) => a.map((row) => transposed(b).map((column) => dot(row, column)));

/** Turned about this vector of the screen's, by its length. @param {Turn} turn @param {number[]} axis */
export function turned(turn, axis) {
  const angle = Math.hypot(...axis);
  if (angle === 0) return turn;
  const [x, y, z] = axis.map((value) => value / angle);
  const [c, s, t] = [Math.cos(angle), Math.sin(angle), 1 - Math.cos(angle)];
  const step = [
    [c + t * x * x, t * x * y - s * z, t * x * z + s * y],
    [t * x * y + s * z, c + t * y * y, t * y * z - s * x],
    [t * x * z - s * y, t * y * z + s * x, c + t * z * z],
  ];
  return product(step, turn);
}

/** The vector that turns one into the other. @param {Turn} from @param {Turn} to */
export function between(from, to) {
  const m = product(to, transposed(from));
  const cosine = Math.max(-1, Math.min(1, (m[0][0] + m[1][1] + m[2][2] - 1) / 2));
  const sines = [m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1]];
  // Near half a turn the sines vanish, but every column of the symmetric part lies along the axis.
  const columns = m.map((row, j) => row.map((x, k) => x + m[k][j] - (j === k ? 2 * cosine : 0)));
  const axis = columns.reduce((a, b) => (dot(a, a) > dot(b, b) ? a : b));
  const length = Math.hypot(...axis) * (dot(axis, sines) < 0 ? -1 : 1);
  return axis.map((value) => (length ? (value / length) * Math.acos(cosine) : 0));
}

/** Along so many of its first rows. @param {Turn} turn @param {number[][]} covariances @param {number} count */
export function inertia(turn, covariances, count) {
  const along = (/** @type {number[]} */ row) =>
    dot(
      row,
      covariances.map((line) => dot(line, row)),
    );
  return turn.slice(0, count).reduce((sum, row) => sum + along(row), 0);
}
