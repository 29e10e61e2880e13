import assert from "node:assert/strict";
import { test } from "node:test";
import { between, inertia, turned } from "../src/turning.js";

const START = turned(
  [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ],
  [0.3, -1, 0.5],
);

test("the way between two turns leads from one to the other, half turns included", () => {
  for (const axis of [
    [0, 0, 0],
    [0.1, 2, -1],
    [Math.PI, 0, 0],
    [0, 0, -3.1],
  ]) {
    const goal = turned(START, axis);
    const reached = turned(START, between(START, goal)).flat();
    assert.ok(goal.flat().every((x, k) => Math.abs(x - reached[k]) < 1e-6));
  }
});

test("no turn changes the whole inertia", () => {
  assert.ok(
    Math.abs(
      inertia(
        START,
        [
          [5, 1, 0],
          [1, 3, 1],
          [0, 1, 2],
        ],
        3,
      ) - 10,
    ) < 1e-9,
  );
});
