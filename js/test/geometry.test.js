import assert from "node:assert/strict";
import { test } from "node:test";
import { folded, overlap, place } from "../src/placing.js";
import { nearest } from "../src/scene.js";
import { steadied, ticks, tickText, Viewport, withRoom } from "../src/viewport.js";

const close = (a, b) => assert.ok(Math.abs(a - b) < 1e-9, `${a} is not ${b}`);

test("units are equal whatever the figure's shape, and the extent stays in sight", () => {
  for (const [width, height] of [
    [900, 400],
    [300, 700],
  ]) {
    const view = new Viewport([-1, 3, -2, 1], true, width, height);
    close(view.pixelX(1) - view.pixelX(0), view.pixelY(0) - view.pixelY(1));
    const [left, right, bottom, top] = view.limits;
    assert.ok(left <= -1 + 1e-9 && right >= 3 - 1e-9 && bottom <= -2 + 1e-9 && top >= 1 - 1e-9);
  }
});

test("a zoom keeps the point under the pointer, and a pan follows it", () => {
  const after = (zoom) => new Viewport([-1, 1, -1, 1], true, 500, 400, zoom);
  const [x, y] = after(null).toData(120, 90);
  const zoomed = after(after(null).zoomed(3, 120, 90));
  close(zoomed.pixelX(x), 120);
  close(zoomed.pixelY(y), 90);
  const panned = after(zoomed.panned(15, -20));
  close(panned.pixelX(x), 135);
  close(panned.pixelY(y), 70);
});

test("the frame stays for a small change, and follows a large one", () => {
  const old = [-5, 5, -3, 3];
  assert.equal(steadied(old, [-5.2, 4.5, -3, 3.1]), old);
  assert.notEqual(steadied(old, [-5, 6, -3, 3]), old);
  assert.notEqual(steadied(old, [-2, 2, -1, 1]), old);
});

test("ticks are round, and written in the reader's language", () => {
  assert.deepEqual(ticks(-0.35, 0.35, 0.002), [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]);
  assert.equal(tickText(-0.5, "fr"), "−0,5");
  assert.equal(tickText(2e-7, "en"), "2e−7");
});

test("crowded labels never overlap or leave the figure, and the first keeps its place", () => {
  const wishes = Array.from({ length: 300 }, (_, k) => ({
    x: 200 + 0.6 * k * Math.cos(k),
    y: 150 + 0.45 * k * Math.sin(k),
    w: 30 + (k % 7) * 9,
    h: 15,
    anchor: "free",
  }));
  const boxes = place(wishes, [], 400, 300, [200, 150]);
  const shown = boxes.filter(Boolean);
  assert.ok(boxes[0] && shown.length > 30 && shown.length < wishes.length);
  shown.forEach((box, k) => {
    assert.ok(box.x >= 0 && box.y >= 0 && box.x + box.w <= 400 && box.y + box.h <= 300);
    assert.ok(!shown.slice(0, k).some((other) => overlap(box, other)));
  });
});

test("the pointer finds the nearest point or box within reach", () => {
  const view = new Viewport([0, 100, 0, 100], true, 100, 100);
  const targets = [
    { points: Float32Array.of(10, 90, 16, 90), boxes: [] },
    { points: new Float32Array(), boxes: [[50, 0, 70, 30]] },
  ];
  assert.deepEqual(nearest(targets, view, 14, 10), [0, 1]);
  assert.deepEqual(nearest(targets, view, 60, 85), [1, 0]);
  assert.equal(nearest(targets, view, 90, 10), null);
});

test("the frame widens until the names beside bars fit, whatever its width", () => {
  const names = [
    { x: 0, reach: -120 },
    { x: 10, reach: 30 },
  ];
  for (const width of [200, 300, 900]) {
    const view = new Viewport(withRoom([0, 10, 0, 1], names, width, 50), false, width, 100);
    assert.ok(view.pixelX(0) - 120 >= -50 - 1e-9 && view.pixelX(10) + 30 <= width + 1e-9);
  }
});

test("a long label folds after its variable, or else near its middle", () => {
  assert.deepEqual(folded("Some long question · Yes"), ["Some long question · ", "Yes"]);
  assert.deepEqual(folded("one two three four"), ["one two ", "three four"]);
  assert.deepEqual(folded("unbroken"), ["unbroken"]);
});
