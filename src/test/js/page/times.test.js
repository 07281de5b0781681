import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import {
  durationTicks,
  formatDuration,
  formatTime,
  formatWhen,
  setZone,
  timeTicks,
} from "../../../main/resources/io/fluxfit/view/times.js";
import { seeded } from "./seeded.js";

const at = (text) => Date.parse(text) / 1000;
const labels = (found) => found.map(({ label }) => label).join(", ");
const between = (from, to, most = 6) => labels(timeTicks({ low: at(from), high: at(to) }, most));

afterEach(() => setZone("UTC"));

test("a time is written on the zone's clock", () => {
  const time = at("2026-07-01T10:00:00.25Z");
  assert.equal(formatTime(time), "2026-07-01 10:00:00.250");
  setZone("Europe/Berlin");
  assert.equal(formatTime(time - 0.25), "2026-07-01 12:00:00");
  setZone("-03:30");
  assert.equal(formatTime(time - 0.25), "2026-07-01 06:30:00");
  assert.equal(formatTime(1e18), "1e18");
});

test("a duration is written in its units", () => {
  const shown = [0, 0.25, 59.9999, 90, -9000, 90_061.5].map((seconds) => formatDuration(seconds));
  assert.deepEqual(shown, [
    "0 s",
    "0.25 s",
    "1 min",
    "1 min 30 s",
    "−2 h 30 min",
    "1 d 1 h 1 min 1.5 s",
  ]);
  assert.equal(formatDuration(90_061, 2), "1 d 1 h");
  assert.equal(formatWhen(3600), "1 h");
});

test("ticks follow the clock and the calendar", () => {
  assert.equal(
    between("2026-03-01T20:00Z", "2026-03-02T07:00Z"),
    "20:00, 22:00, 2 Mar, 02:00, 04:00, 06:00",
  );
  assert.equal(between("2026-02-26T12:00Z", "2026-03-02T07:00Z"), "27 Feb, 28 Feb, 1 Mar, 2 Mar");
  assert.equal(between("2025-10-20", "2026-02-10"), "Nov, Dec, 2026, Feb");
  assert.equal(between("2001-06-01", "2026-01-01"), "2005, 2010, 2015, 2020, 2025");
  assert.equal(
    between("2026-03-01T10:00:59.4Z", "2026-03-01T10:01:00.6Z", 3),
    "10:00:59.5, 10:01:00, 10:01:00.5",
  );
});

test("the hour that a zone skips has no tick", () => {
  setZone("Europe/Berlin");
  assert.equal(between("2026-03-28T23:00Z", "2026-03-29T02:00Z", 4), "29 Mar, 01:00, 03:00, 04:00");
});

test("durations have ticks from fractions of a second to years", () => {
  assert.equal(
    labels(durationTicks({ low: -30, high: 3700 }, 5)),
    "0 s, 15 min, 30 min, 45 min, 1 h",
  );
  assert.equal(labels(durationTicks({ low: 0, high: 0.5 }, 3)), "0 s, 0.2 s, 0.4 s");
  assert.equal(labels(durationTicks({ low: 0, high: 3e7 }, 4)), "0 d, 100 d, 200 d, 300 d");
});

test("any stretch of time has some ticks, in order, and not too many", () => {
  const random = seeded(2);
  setZone("America/New_York");
  for (let trial = 0; trial < 400; trial++) {
    const low = 2e9 * random();
    const span = { low, high: low + 10 ** (12 * random() - 2) };
    const most = 4 + 8 * random();
    for (const found of [timeTicks(span, most), durationTicks(span, most)]) {
      const about = `${JSON.stringify(span)}: ${labels(found)}`;
      assert.ok(found.length >= 1 && found.length <= 2 * most, about);
      found.slice(1).forEach(({ value, label }, i) => {
        assert.ok(value > found[i].value && label !== found[i].label, about);
      });
    }
  }
});
