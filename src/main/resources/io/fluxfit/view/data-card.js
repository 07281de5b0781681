// The rows with their fit.

import { byId, setText } from "./dom.js";
import { count, robustSpan, spanOf, taken } from "./numbers.js";
import { Plot } from "./plot.js";
import { Column, Scatter } from "./scatter.js";
import { colour } from "./theme.js";

/** @import { Drawing } from "./plot.js" */

/** A curve is kept in view within so many heights of the data, and its interval within fewer. */
const CURVE_REACH = 3;
const BAND_REACH = 0.6;

const plot = new Plot(byId("data"));

/** @param {Scene} scene */
export function showData(scene) {
  const { actual, curve, predicted, inputs, target } = scene.sample;
  const unfitted = !predicted.some((value) => value != null);
  const bare = unfitted && inputs.length > 0;
  const compared = actual.length > 0 && !curve && !bare;
  const old = compared && scene.step < Infinity;
  const title = compared ? "Predicted against actual" : bare ? "Data" : "Data and fit";
  setText(byId("data-title"), old ? `${title} at the last step` : title);
  byId("data").classList.toggle("old", old);
  const x = new Column(inputs[0] ?? { name: "" }, byId("log-x", HTMLInputElement).checked);
  byId("log-x-label").hidden = !(curve || bare) || !x.positive;
  const skipped = Object.keys(scene.summary.skipped).length > 0;
  if (actual.length === 0)
    return plot.show(skipped ? "No row that the fit can use" : "No rows yet");
  if (compared) return plot.show(againstActual(scene));
  const { path } = scene.optimizer;
  const lastRow = scene.step < Infinity && path.rows[taken(path.steps, scene.step) - 1];
  const rows = new Scatter(
    scene.sample,
    x,
    new Column({ name: target, values: actual }),
    lastRow || Infinity,
  );
  plot.show(withCurve(scene, rows, scene.step < Infinity ? earlierCurve(scene) : curve));
}

/**
 * @param {Scene} scene
 * @returns {Curve | undefined}
 */
function earlierCurve({ replay, step }) {
  const fitted = replay?.curves[taken(replay.steps, step) - 1];
  return fitted && { x: replay.x, fitted, low: [], high: [] };
}

/**
 * @param {Scene} scene
 * @param {Scatter} rows
 * @param {Curve | undefined} curve the one to draw. The present one sets the axes, which so stay
 *     still during a replay.
 * @returns {Drawing}
 */
function withCurve({ sample, summary, optimizer, step, stroke }, rows, curve) {
  const { x, y } = frameOf(rows, sample.curve);
  const along = rows.x.along(curve?.x ?? []);
  const truth = sample.curve?.truth;
  const banded = curve?.low.some((low, i) => i > 0 && low != null);
  const known = curve?.fitted.flatMap((value) => value ?? []) ?? [];
  const above = known.every((value) => value > y.high) || known.every((value) => value < y.low);
  const when = step < Infinity ? ` at step ${count(optimizer.steps)}` : "";
  const name = step === Infinity && !optimizer.usable ? "unusable fit" : "fit";
  const reach = curve?.reach;
  const legend = rows.legend(summary.rows);
  if (known.length > 1)
    legend.push({
      text: `${name}${when}${above ? ", off the scale" : ""}`,
      shape: "line",
      colour: stroke,
    });
  if (banded) legend.push({ text: "95% interval", shape: "band", colour: stroke });
  if (truth) legend.push({ text: "true", shape: "dashes", colour: colour("ink") });
  if (reach != null) legend.push({ text: "limit", shape: "dashes", colour: colour("odd") });
  return {
    x,
    y,
    legend,
    points: rows.points,
    paint(pen, place, shown) {
      if (curve && banded)
        pen.area([...place(along, curve.low), ...place(along, curve.high).reverse()], stroke, 0.14);
      rows.paint(pen, place);
      if (curve) pen.line(place(along, curve.fitted), stroke);
      const dashed = { width: 1.25, dashes: [4, 5] };
      if (truth) pen.line(place(rows.x.along(sample.curve?.x ?? []), truth), colour("ink"), dashed);
      if (!curve || reach == null) return;
      const limit = curve.fitted[reach];
      pen.line(place([shown.x.low, shown.x.high], [limit, limit]), colour("odd"), dashed);
      pen.beads(place([along[reach]], [limit]), colour("odd"), 3.5);
    },
  };
}

/**
 * Holds the rows but for wild ones, and the curve and its interval unless those have run away.
 * @param {Scatter} rows
 * @param {Curve | undefined} curve
 * @returns {Frame}
 */
function frameOf(rows, curve) {
  let x = rows.x.axis();
  const heights = robustSpan(rows.heightsWithin(x), 0);
  const along = rows.x.along(curve?.x ?? []);
  const limit = curve?.reach == null ? [] : [curve.fitted[curve.reach]];
  if (curve?.reach != null) x = { ...x, ...spanOf([x.low, x.high, along[curve.reach]], 0.02) };
  /** @type {(values: Numbers | undefined, reach: number) => Numbers} */
  const near = (values = [], reach) => {
    const { low, high } = spanOf([heights.low, heights.high, ...limit], reach);
    const within = (/** @type {number} */ i) =>
      (along[i] ?? NaN) >= x.low && (along[i] ?? NaN) <= x.high;
    return values.filter((value, i) => value != null && value > low && value < high && within(i));
  };
  const shown = [
    near(curve?.fitted, CURVE_REACH),
    near(curve?.low, BAND_REACH),
    near(curve?.high, BAND_REACH),
  ];
  return {
    x,
    y: { name: rows.y.name, ...spanOf([heights.low, heights.high, ...limit, ...shown.flat()]) },
  };
}

/**
 * @param {Scene} scene
 * @returns {Drawing}
 */
function againstActual({ sample, summary, stroke }) {
  const x = new Column({ name: `actual ${sample.target}`, values: sample.actual });
  const name = "predicted";
  const rows = new Scatter(sample, x, new Column({ name, values: sample.predicted }));
  const ends = [x, rows.y].map((column) => robustSpan(column.places, 0));
  const span = spanOf(ends.flatMap(({ low, high }) => [low, high]));
  return {
    x: { name: x.name, ...span },
    y: { name, ...span },
    legend: rows.legend(summary.rows),
    points: rows.points,
    paint(pen, place, { x: { low, high } }) {
      rows.paint(pen, place);
      pen.line(place([low, high], [low, high]), stroke, { width: 1.5 });
    },
  };
}
