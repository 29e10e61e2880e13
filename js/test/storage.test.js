import assert from "node:assert/strict";
import { test } from "node:test";
import { keep, MOST_ENTRIES, MOST_STORED, recall } from "../src/storage.js";

/** A browser's storage, with room for so many characters. */
function storageOf(room = Infinity) {
  const items = new Map();
  const used = (but) => [...items].reduce((sum, [k, x]) => sum + (k === but ? 0 : x.length), 0);
  return {
    used,
    get length() {
      return items.size;
    },
    key: (k) => [...items.keys()][k],
    getItem: (key) => items.get(key) ?? null,
    removeItem: (key) => items.delete(key),
    setItem(key, text) {
      if (used(key) + text.length > room) throw new Error("full");
      items.set(key, text);
    },
  };
}

const at = (cell, more) => ({ table: "t", notebook: "a.ipynb", opening: "o", cell, ...more });
const [never, always] = [() => false, () => true];

test("choices belong to a table, a notebook and a cell", () => {
  const storage = storageOf();
  keep(storage, at("1"), '{"2":1.0,\n"1":2}');
  assert.equal(recall(storage, at("1", { opening: "edited" }), never), '{"2":1.0,\n"1":2}');
  assert.equal(recall(storage, at("2"), never), "");
  assert.equal(recall(storage, at("1", { table: "u" }), always), "");
  assert.equal(recall(storage, at("1", { notebook: "b.ipynb" }), always), "");
  keep(storage, at("1"), "");
  assert.equal(storage.length, 0);
});

test("a cell with a new id inherits from one that opened alike and has left", () => {
  const storage = storageOf();
  keep(storage, at("1"), "kept");
  assert.equal(recall(storage, at("2"), always), "kept");
  assert.equal(recall(storage, at("2", { opening: "other" }), always), "");
});

test("the oldest entries go first, and never the host's", () => {
  for (const text of ["x", "x".repeat(300_000)]) {
    const storage = storageOf();
    storage.setItem("host", "");
    for (let k = 1; k <= 60; k++) keep(storage, at(`${k}`), text, k);
    assert.ok(storage.length <= MOST_ENTRIES + 1 && storage.used() <= MOST_STORED);
    assert.equal(storage.getItem("host"), "");
    const held = [1, 59, 60].map((k) => recall(storage, at(`${k}`), never) === text);
    assert.deepEqual(held, [false, true, true]);
  }
});

test("a full storage gives up old entries only if that helps", () => {
  const storage = storageOf(2500);
  for (const k of [1, 2, 3]) keep(storage, at(`${k}`), "x".repeat(1000), k);
  keep(storage, at("4"), "x".repeat(9000), 4);
  const sizes = [1, 2, 3, 4].map((k) => recall(storage, at(`${k}`), never).length);
  assert.deepEqual(sizes, [0, 1000, 1000, 0]);
});

test("a damaged entry is nobody's", () => {
  const storage = storageOf();
  keep(storage, at("1"), "kept");
  storage.setItem(storage.key(0), "{");
  assert.equal(recall(storage, at("1"), always), "");
});
