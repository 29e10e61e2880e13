/** A PNG of the maps as they stand. The browser makes it, so the kernel is never kept from a click. */

const STYLES = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-opacity",
  "opacity",
  "font",
  "text-anchor",
  "paint-order",
  "display",
  "transform",
];

/** What stands for each of the legend's swatches. @type {Record<string, string>} */
const SIGNS = {
  "fw-circle": "●",
  "fw-ring": "○",
  "fw-area": "□",
  "fw-diamond": "◆",
  "fw-triangle-up": "▲",
  "fw-triangle-down": "▼",
  "fw-thin": "—",
  "fw-bold": "—",
  "fw-dashed": "- -",
};

/** @param {SVGSVGElement} source */
async function imageOf(source) {
  const copy = /** @type {SVGSVGElement} */ (source.cloneNode(true));
  const copies = /** @type {NodeListOf<SVGElement>} */ (copy.querySelectorAll("*"));
  source.querySelectorAll("*").forEach((element, k) => {
    const style = getComputedStyle(element);
    for (const name of STYLES) {
      const value = style.getPropertyValue(name);
      if (name !== "transform" || value !== "none") copies[k].style.setProperty(name, value);
    }
  });
  const { width, height } = source.getBoundingClientRect();
  copy.setAttribute("width", String(width));
  copy.setAttribute("height", String(height));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await image.decode();
  return image;
}

/** @param {CanvasRenderingContext2D} pen @param {string} text @param {Element} like @param {DOMRect} box */
function write(pen, text, like, box) {
  const { font, color } = getComputedStyle(like);
  Object.assign(pen, { font, fillStyle: color, textBaseline: "middle" });
  pen.fillText(text, box.x, box.y + box.height / 2);
}

/** @param {CanvasRenderingContext2D} pen @param {Element} ramp */
function paintRamp(pen, ramp) {
  const { x, y, width, height } = ramp.getBoundingClientRect();
  const colors = getComputedStyle(ramp).backgroundImage.match(/rgb\(.*?\)/g) ?? [];
  colors.forEach((color, k) => {
    pen.fillStyle = color;
    pen.fillRect(x + (k * width) / colors.length, y, width / colors.length, height);
  });
}

/** @param {CanvasRenderingContext2D} pen @param {Element} map */
function writeCaptions(pen, map) {
  const title = map.querySelector("select");
  if (title) write(pen, title.selectedOptions[0]?.text, title, title.getBoundingClientRect());
  const range = new Range();
  for (const entry of map.querySelectorAll(".fw-legend > span")) {
    for (const node of entry.childNodes) {
      range.selectNode(node);
      const box = range.getBoundingClientRect();
      if (!(node instanceof Element)) write(pen, node.textContent ?? "", entry, box);
      else if (node.matches(".fw-ramp")) paintRamp(pen, node);
      else write(pen, SIGNS[node.classList[1]] ?? "■", node, box);
    }
  }
}

/** @param {Element} explorer @returns {Promise<ArrayBuffer | undefined>} */
export async function pictureOf(explorer) {
  const maps = [...explorer.querySelectorAll(".fw-map")];
  const layers = [
    ...explorer.querySelectorAll(".fw-map .bqplot > :is(svg, .fw-cloud:not([hidden]))"),
  ];
  if (!maps[0]?.clientWidth) return undefined;
  const images = await Promise.all(
    layers.map((layer) => (layer instanceof SVGSVGElement ? imageOf(layer) : layer)),
  );
  const boxes = maps.map((map) => map.getBoundingClientRect());
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(...boxes.map((box) => box.right)) - boxes[0].x;
  canvas.height = Math.max(...boxes.map((box) => box.bottom)) - boxes[0].y;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = getComputedStyle(explorer).backgroundColor;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.translate(-boxes[0].x, -boxes[0].y);
  layers.forEach((layer, k) => {
    const { x, y } = layer.getBoundingClientRect();
    pen.drawImage(/** @type {CanvasImageSource} */ (images[k]), x, y);
  });
  for (const map of maps) writeCaptions(pen, map);
  /** @type {Blob | null} */
  const blob = await new Promise((done) => canvas.toBlob(done));
  return blob?.arrayBuffer();
}
