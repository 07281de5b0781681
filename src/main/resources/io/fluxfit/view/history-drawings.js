// A key's parameters and residuals, by time or by row.

import { count, format, formatTo, robustSpan, spanOf } from "./numbers.js";
import { colour, pathColour } from "./theme.js";
import { timeAxis } from "./times.js";
import { timeText } from "./troubles.js";

/** @typedef {import("./plot.js").Drawing} Drawing */
/** @typedef {import("./plot.js").Placer} Placer */
/** @typedef {import("./pen.js").Pen} Pen */

/** The marks that are drawn as upright lines: their words and their colours. */
const RULES = {
  change: { text: "change", shade: "bad" },
  run: { text: "run", shade: "quiet" },
  reset: { text: "reset", shade: "busy" },
  clock: { text: "clock jump", shade: "odd" },
  gap: { text: "not recorded", shade: "odd" },
};

/** One history on one axis. */
export class HistoryDrawings {
  /**
   * @param {Chronicle} history
   * @param {boolean} byTime
   */
  constructor(history, byTime) {
    this.history = history;
    /** @param {RowPlace} place */
    this.at = ({ row, time }) => (byTime ? time : row);
    const places = [...history.moments, ...history.marks].map(this.at);
    /** @type {Axis} */
    this.x = byTime
      ? timeAxis("time", places)
      : { name: "row", kind: "count", ...spanOf(places, 0.02) };
    this.rules = history.marks.flatMap((mark) =>
      mark.cause === "anomaly" ? [] : [{ ...mark, ...RULES[mark.cause] }],
    );
  }

  /**
   * @param {number} place
   * @returns {Drawing | string}
   */
  parameter(place) {
    const { moments, parameters, frames } = this.history;
    if (frames[place][0] == null) return "No estimate yet";
    const y = { name: parameters[place], ...spanOf(frames[place], 0.02) };
    const stroke = pathColour(0);
    /** @type {(moment: Moment) => [number | null, number | null]} */
    const estimate = ({ values, margins }) => [values[place], margins[place]];
    return {
      x: this.x,
      y,
      paint: (pen, placer, shown) => {
        this.#paintRules(pen, placer, shown.y);
        this.#paintBand(pen, placer, estimate, stroke);
      },
      points: {
        x: moments.map(this.at),
        y: moments.map(({ values }) => within(y, values[place])),
        label: (i) => `${where(moments[i])}: ${estimateText(...estimate(moments[i]))}`,
      },
      legend: [{ text: "95% interval", shape: "band", colour: stroke }, ...this.#ruleLegend()],
    };
  }

  /** @returns {Drawing} */
  residuals() {
    const { moments, marks } = this.history;
    const spikes = marks.filter(({ cause }) => cause === "anomaly");
    const spiked = moments.filter(({ anomalies }) => anomalies > 0);
    const y = { name: "actual − predicted", ...this.#residualSpan(spikes) };
    const heights = spikes.map(({ value }) => value);
    const [dots, bad] = [colour("dots"), colour("bad")];
    return {
      x: this.x,
      y,
      paint: (pen, placer, shown) => {
        const floor = [shown.y.low, shown.y.low];
        pen.line(placer([this.x.low, this.x.high], [0, 0]), colour("quiet"), { width: 1 });
        this.#paintRules(pen, placer, shown.y);
        this.#paintBand(pen, placer, scatter, dots);
        for (const moment of spiked) {
          const before = moments[Math.max(0, moments.indexOf(moment) - 1)];
          pen.line(placer([before, moment].map(this.at), floor), bad, { width: 4 });
        }
        pen.beads(placer(spikes.map(this.at), heights), bad, 3);
      },
      points: {
        x: [...moments, ...spikes].map(this.at),
        y: [...moments.map(({ mean }) => within(y, mean)), ...heights],
        label: (i) =>
          i < moments.length ? stretchText(moments[i]) : spikeText(spikes[i - moments.length]),
      },
      legend: [
        { text: "mean ± 2 SD", shape: "band", colour: dots },
        ...(spiked.length
          ? [{ text: "anomaly", shape: /** @type {const} */ ("dot"), colour: bad }]
          : []),
        ...this.#ruleLegend(),
      ],
    };
  }

  /**
   * Wide enough for the usual stretch and the usual spike, but not for a young fit's wild misses.
   * @param {Mark[]} spikes
   */
  #residualSpan(spikes) {
    const ends = this.history.moments
      .map(scatter)
      .flatMap(([mean, reach]) => (mean == null ? [] : [mean - (reach ?? 0), mean + (reach ?? 0)]));
    const { low, high } = robustSpan(ends);
    const near = spikes.flatMap(({ value }) =>
      value != null && Math.abs(value) < 6 * (high - low) ? [value] : [],
    );
    return spanOf([low, high, 0, ...near]);
  }

  /**
   * A line in a band, broken where the fit started afresh. A moment alone is a dot on a bar.
   * @param {Pen} pen
   * @param {Placer} placer
   * @param {(moment: Moment) => [number | null, number | null]} read its middle and its half-width
   * @param {string} stroke
   */
  #paintBand(pen, placer, read, stroke) {
    const known = this.history.moments.filter((moment) => read(moment)[0] != null);
    for (const restarts of new Set(known.map((moment) => moment.restarts))) {
      const part = known.filter((moment) => moment.restarts === restarts);
      /** @param {number} side */
      const edge = (side) =>
        placer(
          part.map(this.at),
          part.map(read).map(([middle, reach]) => Number(middle) + (side && side * (reach ?? NaN))),
        );
      const outline = [...edge(1), ...edge(-1).reverse()];
      if (part.length > 1) pen.area(outline, stroke, 0.18);
      else pen.line(outline, stroke, { alpha: 0.4 });
      pen.line(edge(0), stroke);
      pen.dots(edge(0).slice(-1), stroke, 2.5);
    }
  }

  /**
   * @param {Pen} pen
   * @param {Placer} placer
   * @param {Span} y
   */
  #paintRules(pen, placer, { low, high }) {
    for (const rule of this.rules) {
      const ends = placer([this.at(rule), this.at(rule)], [low, high]);
      pen.line(ends, colour(rule.shade), { width: 1.25, dashes: [4, 4], alpha: 0.8 });
    }
  }

  #ruleLegend() {
    const shades = new Map(this.rules.map(({ text, shade }) => [text, shade]));
    return Array.from(shades, ([text, shade]) => ({
      text,
      shape: /** @type {const} */ ("dashes"),
      colour: colour(shade),
    }));
  }
}

/**
 * @param {Moment} moment
 * @returns {[number | null, number | null]}
 */
function scatter({ mean, deviation }) {
  return [mean, deviation == null ? null : 2 * deviation];
}

/**
 * Null off the scale, where a plot would point to a young fit's wild guess as if to a fault.
 * @param {Span} span
 * @param {number | null} value
 */
function within({ low, high }, value) {
  return value != null && value >= low && value <= high ? value : null;
}

/** @param {RowPlace} place */
function where({ row, time }) {
  return `row ${count(row)}${time == null ? "" : `, ${timeText(time)}`}`;
}

/**
 * @param {number | null} value
 * @param {number | null} margin
 */
function estimateText(value, margin) {
  if (value == null || !margin) return format(value, 6);
  return `${formatTo(value, margin / 10)} ± ${format(margin, 2)}`;
}

/** @param {Moment} moment */
function stretchText(moment) {
  const { judged, mean, deviation, anomalies } = moment;
  const spikes = anomalies ? `, anomalies ${count(anomalies)}` : "";
  const figures = `mean ${format(mean, 3)}, SD ${format(deviation, 3)}${spikes}`;
  return `${count(judged)} rows up to ${where(moment)}: ${figures}`;
}

/** @param {Mark} mark */
function spikeText(mark) {
  return `${where(mark)}: anomaly of ${format(mark.value, 3)}`;
}
