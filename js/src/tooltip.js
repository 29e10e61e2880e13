/** Asks the kernel about the point under the pointer, and shows its answer. */

import { patchChildren } from "./patch.js";
import { svg } from "./svg.js";

const DWELL_MS = 50;

/**
 * @param {import("./channel.js").Channel} channel @param {import("./plot.js").Plot} plot
 * @param {HTMLElement} root
 * @returns {(target: number[] | null, event?: PointerEvent) => void}
 */
export function tooltips(channel, plot, root) {
  const box = Object.assign(document.createElement("div"), {
    className: "fw-tooltip",
    hidden: true,
  });
  const star = svg("g", { class: "fw-star" });
  root.append(box);
  plot.sketch.append(star);
  let asked = "";
  let timer = 0;
  let pointer = [0, 0];

  /** @param {{hover?: number[], tooltip: import("./patch.js").Tree, rays: [number, number, number, number, string][]}} answer */
  const show = ({ hover, tooltip, rays }) => {
    if (!hover || String(hover) !== asked) return;
    patchChildren(box, [tooltip]);
    box.hidden = false;
    const frame = root.getBoundingClientRect();
    const [x, y] = [pointer[0] - frame.x, pointer[1] - frame.y];
    // A star needs the room round its point, so its tooltip goes to the far corner.
    const left = x > frame.width / 2;
    const beside = left ? x - box.offsetWidth - 14 : x + 14;
    const corner = left ? 58 : frame.width - box.offsetWidth - 8;
    box.style.left = `${Math.max(0, rays.length ? corner : beside)}px`;
    box.style.top = `${rays.length ? 34 : Math.max(0, Math.min(y + 10, frame.height - box.offsetHeight))}px`;
    const { view } = plot;
    star.replaceChildren(
      ...rays.flatMap(([a, b, c, d, color]) => {
        const [x1, y1, x2, y2] = [view.pixelX(a), view.pixelY(b), view.pixelX(c), view.pixelY(d)];
        const end = { x: x2 - 3, y: y2 - 3, width: 6, height: 6, fill: color };
        return [svg("line", { x1, y1, x2, y2, stroke: color }), svg("rect", end)];
      }),
    );
  };
  channel.listen(show);

  return (target, event) => {
    if (event) pointer = [event.clientX, event.clientY];
    if (String(target ?? "") === asked) return;
    asked = String(target ?? "");
    box.hidden = true;
    star.replaceChildren();
    clearTimeout(timer);
    if (target)
      timer = setTimeout(() => channel.send({ hover: target, scene: plot.scene.number }), DWELL_MS);
  };
}
