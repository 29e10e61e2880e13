/** Paints large clouds, pixel by pixel, on a canvas under bqplot's marks. */

const OPACITY = 0.55;
const FADED = 0.02;
/** With more colours than this, they are a scale. */
const MOST_CLASSES = 30;

/** @param {HTMLCanvasElement} canvas @param {string} color Any CSS colour. */
function channels(canvas, color) {
  canvas.style.color = color;
  return (getComputedStyle(canvas).color.match(/[\d.]+/g) ?? []).map(Number);
}

/** A distance whose circles have this shape. @param {string} shape @param {number} x @param {number} y */
function cornered(shape, x, y) {
  if (shape === "square") return 1.5 * Math.max(Math.abs(x), Math.abs(y));
  const down = shape === "triangle-up" ? y : -y;
  if (shape.startsWith("triangle")) return Math.max(1.7 * down, 1.5 * Math.abs(x) - 0.85 * down);
  return Math.abs(x) + Math.abs(y);
}

/** The offsets of the pixels that a marker covers. @param {number} area @param {string} shape */
function stamp(area, shape) {
  const round = shape === "circle" || shape === "ring";
  const reach = round ? Math.sqrt(area / Math.PI) : Math.sqrt(area / 2) + 1;
  const [inner, outer] = shape === "ring" ? [reach - 0.2, reach + 1] : [-1, reach];
  const offsets = [];
  for (let y = -Math.floor(outer); y <= outer; y++) {
    for (let x = -Math.floor(outer); x <= outer; x++) {
      const distance = round ? Math.hypot(x, y) : cornered(shape, x, y);
      if (distance > inner && distance <= outer) offsets.push(x, y);
    }
  }
  return offsets;
}

/**
 * @param {HTMLCanvasElement} canvas @param {import("./scene.js").Target[]} targets
 * @param {import("./viewport.js").Viewport} view
 */
export function paintClouds(canvas, targets, view) {
  const clouds = targets.filter((target) => target.codes);
  canvas.hidden = clouds.length === 0;
  if (canvas.hidden) return;
  const [width, height] = [Math.round(view.width), Math.round(view.height)];
  Object.assign(canvas, { width, height });
  // Premultiplied red, green, blue and alpha: faint points need more than a byte's precision.
  const ink = new Float32Array(4 * width * height);
  for (const {
    points,
    codes = [],
    sizes = [],
    faded = new Uint8Array(),
    palette = [],
    shape = "circle",
  } of clouds) {
    const colors = palette.map((color) => channels(canvas, color));
    // The more points share a colour, the fainter each is, so that a minority still shows.
    const counts = palette.map(() => 0);
    for (const code of codes) counts[code]++;
    const classes = palette.length < MOST_CLASSES ? counts : counts.map(() => codes.length);
    const opacities = classes.map((count) => Math.min(OPACITY, 20 / Math.sqrt(count)));
    /** @type {number[][]} */
    const stamps = [];
    for (const dim of faded.includes(1) ? [1, 0] : [0]) {
      for (let k = 0; k < codes.length; k++) {
        if (faded[k] !== dim) continue;
        const x = Math.floor(view.pixelX(points[2 * k]));
        const y = Math.floor(view.pixelY(points[2 * k + 1]));
        stamps[sizes[k]] ??= stamp(sizes[k], shape);
        const offsets = stamps[sizes[k]];
        const color = colors[codes[k]];
        const alpha = dim ? FADED : opacities[codes[k]];
        for (let j = 0; j < offsets.length; j += 2) {
          const u = x + offsets[j];
          const v = y + offsets[j + 1];
          if (u < 0 || v < 0 || u >= width || v >= height) continue;
          const at = 4 * (v * width + u);
          for (let c = 0; c < 3; c++) ink[at + c] += alpha * (color[c] - ink[at + c]);
          ink[at + 3] += alpha * (1 - ink[at + 3]);
        }
      }
    }
  }
  const image = new ImageData(width, height);
  for (let at = 0; at < ink.length; at += 4) {
    if (ink[at + 3] === 0) continue;
    for (let c = 0; c < 3; c++) image.data[at + c] = ink[at + c] / ink[at + 3];
    // The root keeps a lone point visible, where thousands must still leave shades.
    image.data[at + 3] = 255 * Math.sqrt(ink[at + 3]);
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}
