import assert from "node:assert/strict";
import { test } from "node:test";
import {
  format,
  formatShare,
  formatTo,
  robustSpan,
  spanOf,
  taken,
  ticks,
} from "../../../main/resources/io/fluxfit/view/numbers.js";
import { partOf } from "../../../main/resources/io/fluxfit/view/zoom.js";
import { seeded } from "./seeded.js";

const valueOf = (label) => Number(label.replaceAll("−", "-"));
const upTo = (length) => Array.from({ length }, (_, i) => i);

test("numbers are rounded, and plain unless very large or small", () => {
  const shown = [0, 1234.5678, -0.00012345, 1.5e-7, 2.5e12, NaN, Infinity, null].map((x) =>
    format(x),
  );
  assert.deepEqual(shown, ["0", "1234.6", "−0.00012345", "1.5e−7", "2.5e12", "–", "–", "–"]);
  assert.equal(formatTo(1772400000.25, 0.1), "1772400000.3");
});

test("a share shows as 1 only if it is", () => {
  const shown = [0.999986, 0.99996123, 0.87654, 1, 1 - 1e-14, -3.21].map(formatShare);
  assert.deepEqual(shown, ["0.999986", "0.999961", "0.8765", "1", "> 0.9999999999", "−3.21"]);
});

test("ticks of any axis lie within it, differ, and say where they are", () => {
  const random = seeded(1);
  for (let trial = 0; trial < 2000; trial++) {
    const width = 10 ** (40 * random() - 20);
    const low = (random() - 0.5) * width * 10 ** (10 * random());
    const most = 2 + 10 * random();
    const found = ticks({ name: "", low, high: low + width }, most);
    const about = `${low} + ${width}`;
    assert.ok(found.length >= 1 && found.length <= 2 * most + 2, about);
    assert.equal(new Set(found.map(({ label }) => label)).size, found.length, about);
    for (const { value, label } of found) {
      assert.ok(value >= low - width / 1000 && value <= low + width * 1.001, about);
      assert.ok(Math.abs(valueOf(label) - value) < width / 1000, about);
    }
  }
});

test("a log axis is labelled with the values themselves, and a count with whole ones", () => {
  const labels = (axis) => ticks(axis, 6).map(({ label }) => label);
  assert.deepEqual(labels({ kind: "log", low: -2.2, high: 1.1 }), ["0.01", "0.1", "1", "10"]);
  assert.deepEqual(labels({ kind: "log", low: 0.1, high: 1.1 }), ["2", "5", "10"]);
  assert.deepEqual(labels({ kind: "count", low: 0.9, high: 3.1 }), ["1", "2", "3"]);
});

test("a span is never empty", () => {
  assert.deepEqual(spanOf([null, NaN, Infinity]), { low: 0, high: 1 });
  assert.deepEqual(spanOf([20, 20]), { low: 19, high: 21 });
  assert.deepEqual(spanOf([0]), { low: -1, high: 1 });
  assert.deepEqual(robustSpan([]), { low: 0, high: 1 });
  assert.deepEqual(partOf({ low: 1, high: 1 + 1e-13 }, { low: 0, high: 0.1 }).high, 1 + 1e-13);
});

test("a robust span leaves out wild values", () => {
  assert.deepEqual(robustSpan([...upTo(100), 9999, -9999, null], 0), { low: 0, high: 99 });
  assert.deepEqual(robustSpan([1, 2, 3, 4, 5, 1e9], 0), { low: 1, high: 5 });
  assert.deepEqual(robustSpan([1, 2, 3, 4, 5, 6, 7, 8, -999, -999], 0), { low: 1, high: 8 });
});

test("it keeps a peak, a long tail, a second level and the one step off a constant", () => {
  const baseline = upTo(1000).map((i) => Math.sin(i));
  for (const values of [
    [...baseline, 4, 20, 70, 100, 60, 9],
    upTo(7).map((i) => 10 ** i),
    [...baseline, ...baseline.slice(0, 100).map((value) => value + 1e6)],
    [...Array(50).fill(3), 4],
  ])
    assert.deepEqual(robustSpan(values), spanOf(values));
});

test("steps are taken up to and including the one given", () => {
  assert.deepEqual(
    [0, 1, 4, Infinity].map((step) => taken([1, 2, 5], step)),
    [0, 1, 2, 3],
  );
});
