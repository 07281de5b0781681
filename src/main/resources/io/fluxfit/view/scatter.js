// The drawn rows, as the dots of a chart.

import { count, format, robustSpan } from "./numbers.js";
import { colour } from "./theme.js";
import { formatDuration, formatTime, formatWhen } from "./times.js";

/** @import { Drawing, Placer } from "./plot.js" */
/** @import { Pen } from "./pen.js" */

const DIGITS = 7;

/** One value for each drawn row, along an axis. */
export class Column {
  /**
   * @param {Input} input
   * @param {boolean} logarithmic whether it is wanted on a log axis
   */
  constructor({ name, kind, values = [] }, logarithmic = false) {
    this.name = name;
    this.values = values;
    /** Whether it can have a log axis. */
    this.positive = kind !== "time" && new Set(values.filter((value) => (value ?? 0) > 0)).size > 1;
    /** @type {Axis["kind"]} */
    this.kind = logarithmic && this.positive ? "log" : kind;
    this.places = this.along(values);
  }

  /** @param {Numbers} values */
  along(values) {
    if (this.kind !== "log") return values;
    return values.map((value) => (value != null && value > 0 ? Math.log10(value) : null));
  }

  /** @returns {Axis} */
  axis() {
    return { name: this.name, kind: this.kind, ...robustSpan(this.places, 0.02) };
  }

  /** @param {number} row */
  describe(row) {
    const value = this.values[row] ?? NaN;
    if (this.kind === "time") return formatTime(value);
    return `${this.name} ${this.kind === "duration" ? formatDuration(value) : format(value, DIGITS)}`;
  }
}

export class Scatter {
  /**
   * @param {Sample} sample
   * @param {Column} x
   * @param {Column} y
   * @param {number} lastRow the rows after this one are faint
   */
  constructor(sample, x, y, lastRow = Infinity) {
    this.sample = sample;
    this.x = x;
    this.y = y;
    this.late = sample.numbers.map((number) => (number ?? 0) > lastRow);
  }

  /** @returns {Drawing["points"]} */
  get points() {
    return { x: this.x.places, y: this.y.places, label: (row) => this.#label(row) };
  }

  /**
   * The heights of the rows that lie within an axis.
   * @param {Span} span
   */
  heightsWithin({ low, high }) {
    return this.y.places.filter((_, row) => {
      const x = this.x.places[row];
      return x != null && x >= low && x <= high;
    });
  }

  /** @param {number} row */
  #label(row) {
    const { numbers, times, anomalies } = this.sample;
    const [number, time] = [numbers[row], times?.[row]];
    const parts = [
      number && `row ${count(number)}`,
      time != null && formatWhen(time),
      this.x.describe(row),
      this.y.describe(row),
      anomalies.includes(row) && "an anomaly when it came",
    ];
    return [...new Set(parts.filter(Boolean))].join(" · ");
  }

  /**
   * @param {Pen} pen
   * @param {Placer} place
   */
  paint(pen, place) {
    const spots = place(this.x.places, this.y.places);
    const [radius, alpha] = spots.length > 300 ? [1.7, 0.5] : [2.4, 0.65];
    for (const late of [true, false]) {
      const some = spots.filter((_, row) => this.late[row] === late);
      pen.dots(some, colour("dots"), radius, late ? 0.12 : alpha);
    }
    const marked = this.sample.anomalies.filter((row) => !this.late[row]);
    pen.rings(
      marked.map((row) => spots[row]),
      colour("bad"),
    );
  }

  /**
   * @param {number} rows all that the fit holds
   * @returns {LegendEntry[]}
   */
  legend(rows) {
    const { actual, anomalies } = this.sample;
    const drawn = actual.length;
    const text =
      drawn < rows
        ? `${count(drawn)} of ${count(rows)} rows`
        : `${count(drawn)} row${drawn === 1 ? "" : "s"}`;
    const unplaced = this.x.kind === "log" ? this.x.places.filter((x) => x == null).length : 0;
    const notes = [
      text,
      ...(unplaced ? [`${count(unplaced)} at or below zero left out`] : []),
      ...(this.late.includes(true) ? ["later ones faint"] : []),
    ];
    /** @type {LegendEntry[]} */
    const entries = [{ text: notes.join(", "), shape: "dot", colour: colour("dots") }];
    if (anomalies.length) entries.push({ text: "anomaly", shape: "ring", colour: colour("bad") });
    return entries;
  }
}
