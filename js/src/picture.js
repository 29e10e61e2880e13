/** A PNG of the maps as they stand. It is painted in one go, so that a save need not wait for it. */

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

/** @param {SVGElement} element */
function outline(element) {
  if (element.matches("path")) return new Path2D(element.getAttribute("d") ?? "");
  const number = (/** @type {string} */ name) => Number(element.getAttribute(name));
  const path = new Path2D();
  if (element.matches("rect"))
    path.rect(number("x"), number("y"), number("width"), number("height"));
  else if (element.matches("line")) {
    path.moveTo(number("x1"), number("y1"));
    path.lineTo(number("x2"), number("y2"));
  }
  return path;
}

/**
 * @param {CanvasRenderingContext2D} pen @param {SVGGraphicsElement} element
 * @param {CSSStyleDeclaration} style
 */
function paintShape(pen, element, style) {
  const { a, b, c, d, e, f } = element.getScreenCTM() ?? new DOMMatrix();
  pen.transform(a, b, c, d, e, f);
  const text = element.matches("text, tspan") ? element.textContent : "";
  const path = outline(element);
  const opacity = pen.globalAlpha;
  const width = Number.parseFloat(style.strokeWidth);
  const box = text ? element.getBBox() : new DOMRect();
  const [x, y] = [box.x, box.y + box.height / 2];
  if (text) Object.assign(pen, { font: style.font, textBaseline: "middle", lineJoin: "round" });
  const fill = () => {
    if (style.fill === "none") return;
    Object.assign(pen, { fillStyle: style.fill, globalAlpha: opacity * Number(style.fillOpacity) });
    if (text) pen.fillText(text, x, y);
    else pen.fill(path);
  };
  const stroke = () => {
    if (style.stroke === "none" || !width) return;
    const globalAlpha = opacity * Number(style.strokeOpacity);
    Object.assign(pen, { strokeStyle: style.stroke, lineWidth: width, globalAlpha });
    pen.setLineDash((style.strokeDasharray.match(/[\d.]+/g) ?? []).map(Number));
    if (text) pen.strokeText(text, x, y);
    else pen.stroke(path);
  };
  for (const paint of text ? [stroke, fill] : [fill, stroke]) paint();
}

/**
 * @param {CanvasRenderingContext2D} pen @param {Element} element
 * @param {DOMRect} frame The plot area, to which marks are clipped.
 */
function paintSvg(pen, element, frame) {
  if (!(element instanceof SVGGraphicsElement) || element.matches("defs, .fw-sketch")) return;
  const style = getComputedStyle(element);
  if (style.display === "none") return;
  pen.save();
  pen.globalAlpha *= Number(style.opacity);
  if (style.clipPath !== "none") {
    pen.beginPath();
    pen.rect(frame.x, frame.y, frame.width, frame.height);
    pen.clip();
  }
  if (element.matches("svg, g, text:has(tspan)"))
    for (const child of element.children) paintSvg(pen, child, frame);
  else if (style.visibility === "visible") paintShape(pen, element, style);
  pen.restore();
}

/** @param {CanvasRenderingContext2D} pen @param {string} text @param {Element} like @param {DOMRect} box */
function write(pen, text, like, box) {
  const { font, color } = getComputedStyle(like);
  Object.assign(pen, { font, fillStyle: color, textBaseline: "middle" });
  pen.fillText(text, box.x, box.y + box.height / 2);
}

/**
 * Each word where the page has it, since a long caption takes several lines.
 * @param {CanvasRenderingContext2D} pen @param {Node} text @param {Element} like
 */
function writeWords(pen, text, like) {
  const range = new Range();
  for (const { 0: word, index } of (text.textContent ?? "").matchAll(/[^\s-]+-?|-/g)) {
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    write(pen, word, like, range.getBoundingClientRect());
  }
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
      if (!(node instanceof Element)) writeWords(pen, node, entry);
      else if (node.matches(".fw-ramp")) paintRamp(pen, node);
      else write(pen, SIGNS[node.classList[1]] ?? "■", node, box);
    }
  }
}

/** In base 64; nothing while the maps are hidden or not yet drawn. @param {Element} explorer */
export function pictureOf(explorer) {
  const maps = [...explorer.querySelectorAll(".fw-map")];
  const drawn = maps.every((map) => map.clientWidth && map.querySelector(".fw-labels"));
  if (!drawn || explorer.querySelector(".fw-asleep")) return undefined;
  const boxes = maps.map((map) => map.getBoundingClientRect());
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(...boxes.map((box) => box.right)) - boxes[0].x;
  canvas.height = Math.max(...boxes.map((box) => box.bottom)) - boxes[0].y;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = getComputedStyle(explorer).backgroundColor;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.translate(-boxes[0].x, -boxes[0].y);
  for (const map of maps) {
    const area = /** @type {SVGRectElement} */ (map.querySelector("rect.plotarea_events"));
    const frame = area.getBoundingClientRect();
    for (const layer of map.querySelectorAll(".bqplot > :is(svg, .fw-cloud:not([hidden]))")) {
      if (layer instanceof HTMLCanvasElement) pen.drawImage(layer, frame.x, frame.y);
      else paintSvg(pen, layer, frame);
    }
    writeCaptions(pen, map);
  }
  return canvas.toDataURL().split(",")[1];
}
