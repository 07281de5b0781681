// The residuals, against whatever the reader chooses.

import { byId, setOptions, setText } from "./dom.js";
import { robustSpan, spanOf } from "./numbers.js";
import { Plot } from "./plot.js";
import { Column, Scatter } from "./scatter.js";
import { timeKind } from "./times.js";

const plot = new Plot(byId("residuals"));

/**
 * @param {Scene} scene
 * @param {string} against the name of what to draw them against; empty for the usual
 * @param {boolean} live whether the values of any input can be fetched
 */
export function showResiduals({ sample, step, stroke }, against, live) {
  const { actual, predicted, curve } = sample;
  const gaps = actual.map((value, i) => (value ?? NaN) - (predicted[i] ?? NaN));
  const fitted = gaps.some(Number.isFinite);
  byId("residuals-card").hidden = !fitted && byId("main").dataset.layout !== "descent";
  byId("residuals").classList.toggle("old", step < Infinity);
  setText(byId("residuals-title"), step < Infinity ? "Residuals at the last step" : "Residuals");
  const choices = choicesOf(sample).filter(({ values }) => values || live);
  const usual = choices[curve ? 0 : choices.findIndex(({ values }) => values === predicted)];
  const chosen = choices.find(({ name, values }) => name === against && values) ?? usual;
  const names = choices.map(({ name }) => name);
  setOptions(
    byId("against", HTMLSelectElement),
    names,
    names.includes(against) ? against : chosen.name,
  );
  if (!fitted)
    return plot.show(actual.length ? "This optimizer has no predictions" : "No rows yet");
  const logarithmic = chosen === usual && curve && byId("log-x", HTMLInputElement).checked;
  const rows = new Scatter(
    sample,
    new Column(chosen, logarithmic),
    new Column({ name: "residual", values: gaps }),
  );
  const x = rows.x.axis();
  const { low, high } = robustSpan(rows.heightsWithin(x), 0);
  plot.show({
    x,
    y: { name: "residual", ...spanOf([low, high, -low, -high], 0.08) },
    points: rows.points,
    paint(pen, place, shown) {
      pen.line(place([shown.x.low, shown.x.high], [0, 0]), stroke, { width: 1.25 });
      rows.paint(pen, place);
    },
  });
}

/**
 * The inputs, and then what every row has. Brackets set one apart from an input of its name.
 * @param {Sample} sample
 * @returns {Input[]}
 */
function choicesOf({ inputs, predicted, numbers, times }) {
  /** @type {Input[]} */
  const others = [{ name: "predicted", values: predicted }];
  if (numbers.some(Boolean)) others.push({ name: "row", kind: "count", values: numbers });
  if (times) others.push({ name: "time", kind: timeKind(spanOf(times, 0).high), values: times });
  const names = new Set(inputs.map(({ name }) => name));
  const apart = others.map((other) =>
    names.has(other.name) ? { ...other, name: `(${other.name})` } : other,
  );
  return [...inputs, ...apart];
}
