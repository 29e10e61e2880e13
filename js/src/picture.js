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

/** @param {CanvasRenderingContext2D} pen @param {Element} map */
function writeCaptions(pen, map) {
  const title = map.querySelector("select");
  const entries = [...map.querySelectorAll(".fw-legend > span")];
  for (const element of title ? [title, ...entries] : entries) {
    const style = getComputedStyle(element);
    const { x, y, height } = element.getBoundingClientRect();
    const swatch = element.querySelector(".fw-swatch");
    if (swatch) {
      pen.fillStyle = getComputedStyle(swatch).color;
      pen.fillRect(x + 2, y + height / 2 - 4, 8, 8);
    }
    Object.assign(pen, { font: style.font, fillStyle: style.color, textBaseline: "middle" });
    const text = element === title ? title.selectedOptions[0]?.text : element.textContent;
    pen.fillText(text ?? "", x + (swatch ? 16 : 0), y + height / 2);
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
