// Runs in the page, and reads only what is drawn there. Each check gives a list of faults.
(() => {
  const PIXELS = 1.5;
  /** How many times its area a marker's box covers. */
  const BOXES = { circle: 4 / Math.PI, ring: 4 / Math.PI, square: 1, arrow: null };
  const SHAPES = ["circle", "diamond", "square", "triangle-up", "triangle-down", "arrow", "ring"];
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const near = (a, b, tolerance = PIXELS) => Math.abs(a - b) <= tolerance;
  const together = (a, b) => near(a[0], b[0]) && near(a[1], b[1]);
  const told = (what, value) => `${what}: ${JSON.stringify(value).slice(0, 300)}`;

  function* markupFaults(node, tree) {
    if (typeof tree === "string") {
      if (node?.data !== tree) yield told("text", [node?.textContent, tree]);
      return;
    }
    const [name, attributes, children] = tree;
    if (node?.localName !== name || node.childNodes.length !== children.length)
      return yield told("element", [node?.outerHTML?.slice(0, 120), tree]);
    for (const key of new Set([...node.getAttributeNames(), ...Object.keys(attributes)])) {
      if (key !== "open" && node.getAttribute(key) !== String(attributes[key]))
        yield told(key, [node.getAttribute(key), attributes]);
    }
    if (name === "input" && node.checked !== "checked" in attributes) yield told("tick", attributes);
    if (node.matches("input, select") && "value" in attributes) {
      const same = node.type === "range" ? +node.value === +attributes.value : false;
      if (!same && node.value !== attributes.value) yield told("value", [node.value, attributes]);
    }
    for (const [k, child] of children.entries()) yield* markupFaults(node.childNodes[k], child);
  }

  /** The straight line that best fits these pairs. */
  function fitted(pairs) {
    const mean = (f) => pairs.reduce((sum, pair) => sum + f(pair), 0) / pairs.length;
    const [x, y] = [mean(([u]) => u), mean(([, v]) => v)];
    const slope = mean(([u, v]) => (u - x) * (v - y)) / mean(([u]) => (u - x) ** 2);
    return (value) => y + slope * (value - x);
  }

  /** A map as it is drawn, in pixels from the corner of its frame. */
  class Drawn {
    constructor(map) {
      this.map = map;
      this.area = map.querySelector("rect.plotarea_events");
      this.origin = this.area.getScreenCTM();
      this.colors = new Map();
    }

    place(element) {
      const { e, f } = element.getScreenCTM();
      return [e - this.origin.e, f - this.origin.f];
    }

    /** A colour as the browser writes it. */
    color(text) {
      if (!this.colors.has(text)) {
        const probe = this.map.appendChild(document.createElement("span"));
        probe.style.color = text;
        this.colors.set(text, getComputedStyle(probe).color);
        probe.remove();
      }
      return this.colors.get(text);
    }

    get lines() {
      return all(this.map, ".curve path.line[d]").map((path) => ({
        points: path.getAttribute("d").match(/[^MLZ]+/g).map((pair) => pair.split(",").map(Number)),
        style: getComputedStyle(path),
      }));
    }

    get markers() {
      const marks = all(this.map, "g[clip-path]").slice(-SHAPES.length);
      return SHAPES.flatMap((shape, k) =>
        all(marks[k], ".dot").map((dot) => {
          const { fill, stroke, opacity } = getComputedStyle(dot);
          const { width, height } = dot.getBBox();
          const { a, b } = dot.parentNode.getScreenCTM();
          const [at, color] = [this.place(dot.parentNode), shape === "ring" ? stroke : fill];
          return { shape, at, color, opacity: +opacity, box: width * height, up: [b, -a] };
        }),
      );
    }

    get labels() {
      return all(this.map, ".fw-label").map((label) => {
        const { color, fontWeight, fontStyle, opacity } = getComputedStyle(label);
        const look = [label.textContent, color, fontWeight > 400, fontStyle === "italic", opacity < 1];
        return { look, at: this.place(label), box: label.lastChild.getBoundingClientRect() };
      });
    }

    ticks(side) {
      return all(all(this.map, "g.axis")[side], ".tick")
        .filter((tick) => tick.checkVisibility({ visibilityProperty: true }))
        .map((tick) => [
          Number(tick.textContent.replaceAll("−", "-").replace(",", ".")),
          this.place(tick)[side],
        ]);
    }
  }

  function* lineFaults(drawn, lines, scene, pixel) {
    for (const [k, line] of scene.lines.entries()) {
      const { points, style } = lines[k];
      if (!line.points.every((point, j) => together(pixel(point), points[j])))
        yield told("line out of place", line);
      const color = line.stroke === "solid" ? style.fill : style.stroke;
      if (color !== drawn.color(line.color) || !near(style.opacity, line.opacity, 0.01))
        yield told(`line in ${color}, ${style.opacity}`, line);
    }
  }

  function* markerFaults(drawn, scene, pixel) {
    const left = new Set(drawn.markers);
    const [x0, y0] = pixel([0, 0]);
    for (const marker of scene.markers) {
      const { shape, area } = marker;
      const at = pixel(marker.at);
      const reach = Math.hypot(at[0] - x0, at[1] - y0);
      const sized = ({ box, up }) =>
        shape === "arrow"
          ? reach < 1 || (up[0] * (at[0] - x0) + up[1] * (at[1] - y0)) / reach > 0.99
          : near(box / area, BOXES[shape] ?? 2, 0.05);
      const there = [...left].filter((dot) => dot.shape === shape && together(dot.at, at));
      const found = there.find(
        (dot) =>
          dot.color === drawn.color(marker.color) &&
          (marker.faded ? near(dot.opacity, scene.faded, 0.01) : dot.opacity > 0.9) &&
          sized(dot),
      );
      if (!left.delete(found))
        yield told(there.length ? "marker in another style" : "no marker", [marker, there]);
    }
    if (left.size) yield told("markers that are not in the scene", left.size);
  }

  function* labelFaults(drawn, scene, pixel, zoomed) {
    const left = new Set(drawn.labels);
    const figure = drawn.area.ownerSVGElement.getBoundingClientRect();
    for (const label of scene.labels) {
      const { text, color, bold, italic, faded } = label;
      const look = String([text, drawn.color(color), bold, italic, faded]);
      const at = pixel([label.x, label.y]);
      const found = [...left].find((x) => String(x.look) === look && together(x.at, at));
      if (!left.delete(found) && label.anchor !== "free" && !zoomed) yield told("no name", label);
      if (found && (found.box.left < figure.left - 1 || found.box.right > figure.right + 1))
        yield told("label cut off", label);
    }
    for (const label of left) yield told("label that is not in the scene", label);
  }

  /** The origin and the unit are read off the axes, which all cross in the middle. */
  function* spaceFaults(map, drawn, scene) {
    const [x0, y0, x1, y1] = map.querySelector(".fw-arms")?.getAttribute("d").split(/[ML,]/).slice(1).map(Number) ?? [];
    const unit = Math.hypot(x1 - x0, y1 - y0) / 2 / Math.hypot(...scene.lines[0].points[0]);
    const pixel = ([x, y]) => [(x0 + x1) / 2 + x * unit, (y0 + y1) / 2 - y * unit];
    const dots = [...map.querySelectorAll(".fw-space circle")];
    for (const marker of scene.markers.filter(({ shape }) => shape !== "ring")) {
      const fits = (dot) =>
        together([dot.cx.baseVal.value, dot.cy.baseVal.value], pixel(marker.at)) &&
        getComputedStyle(dot).fill === drawn.color(marker.color);
      if (!dots.some(fits)) yield told("no point in space", marker);
    }
  }

  function* mapFaults(map, scene, zoomed) {
    if (!map.querySelector(".fw-scaled .fw-labels")) return yield "a map is not drawn";
    const drawn = new Drawn(map);
    if (scene.turnable) return yield* spaceFaults(map, drawn, scene);
    const { lines } = drawn;
    if (lines.length !== scene.lines.length) return yield told("lines", lines.length);
    if (scene.lines.some((line, k) => line.points.length > lines[k].points.length))
      return yield "a line lacks corners";
    // The scales are read off the lines. Ticks, markers and labels must then all agree with them.
    const scales = [0, 1].map((side) =>
      fitted(
        scene.lines.flatMap((line, k) =>
          line.points.map((point, j) => [point[side], lines[k].points[j][side]]),
        ),
      ),
    );
    for (const side of [0, 1]) {
      const ticks = drawn.ticks(side);
      // With one axis, the only line is upright, and gives no scale across.
      if (Number.isNaN(scales[side](0))) scales[side] = fitted(ticks);
      for (const [value, at] of ticks) if (!near(scales[side](value), at)) yield told("tick", value);
    }
    const pixel = (point) => point.map((value, side) => scales[side](value));
    const [across, up] = scales.map((scale) => scale(1) - scale(0));
    if (scene.equal && !near(across / up, -1, 0.01)) yield told("unequal units", [across, up]);
    const titles = all(map, ".axislabel").map((title) => title.textContent);
    if (String(titles) !== String(scene.titles)) yield told("titles", [titles, scene.titles]);
    const cut = map.querySelector(".fw-cut");
    const shown = getComputedStyle(cut).display !== "none";
    if (shown !== (scene.cut !== null) || (shown && !near(drawn.place(cut)[0], scales[0](scene.cut))))
      yield told("cut", scene.cut);
    yield* lineFaults(drawn, lines, scene, pixel);
    yield* markerFaults(drawn, scene, pixel);
    yield* labelFaults(drawn, scene, pixel, zoomed);
  }

  function* faults(root, { trees, scenes }, zoomed) {
    if (!root) return yield "nothing is shown";
    const [panels, maps] = [all(root, ".fw-panel"), all(root, ".fw-map")];
    if (panels.length !== trees.length) return yield told("panels", panels.length);
    for (const [k, tree] of trees.entries()) yield* markupFaults(panels[k].firstChild, tree);
    for (const [k, scene] of scenes.entries()) yield* mapFaults(maps[k], scene, zoomed);
  }

  /** All that can be seen, save what depends on the pointer, the focus and the scroll bars. */
  function look(root) {
    const seen = all(root, ".fw-panel *:not(.fw-popup *, .fw-popup), svg :is(path, line, text), canvas");
    return seen
      .filter((x) => x.checkVisibility({ visibilityProperty: true }) && !x.closest(".fw-sketch"))
      .flatMap((x) => {
        const text = x.children.length ? "" : x.textContent;
        if (x instanceof HTMLCanvasElement) return x.toDataURL();
        if (x instanceof HTMLElement) return [x.localName, x.className, text, x.offsetWidth, x.offsetHeight].join();
        const [box, { a, b, e, f }] = [x.getBBox(), x.getCTM()];
        if (!box.width && !box.height) return [];
        const { fill, stroke, opacity, font } = getComputedStyle(x);
        const sizes = [a, b, e, f, box.x, box.y, box.width, box.height].map((v) => Math.round(v + 0.013));
        return [x.localName, text, fill, stroke, opacity, font, ...sizes].join();
      });
  }

  function* differences(first, second) {
    const counts = new Map();
    for (const item of look(first)) counts.set(item, (counts.get(item) ?? 0) + 1);
    for (const item of look(second)) counts.set(item, (counts.get(item) ?? 0) - 1);
    for (const [item, count] of counts) if (count) yield told(count > 0 ? "used" : "new", item);
  }

  return { faults, differences };
})()
