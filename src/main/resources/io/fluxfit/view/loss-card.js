// Each optimizer's loss, step by step.

import { byId, checked, setText } from "./dom.js";
import { raceLegend } from "./legend.js";
import { gainsRows } from "./moment.js";
import { spanOf, taken } from "./numbers.js";
import { Plot } from "./plot.js";
import { pathColour } from "./theme.js";

/** Past this many steps, the early ones need a logarithmic axis to be seen. */
const LINEAR_STEPS = 300;

/** A loss below this share of the target's square is the rounding of an exact fit. */
const ROUNDING = 1e-22;

/** A share of the loss that is too small to mean anything. */
const NEGLIGIBLE = 1e-12;

const plot = new Plot(byId("loss"));

/** @param {Scene} scene */
export function showLoss({ summary, sample, step }) {
  const { optimizers, lossName } = summary;
  const rounding = ROUNDING * median(sample.actual.map((each) => (each ?? 0) ** 2));
  const excess = summary.descends && checked("measure") === "excesses";
  const growing = optimizers.some(({ path }) => gainsRows(path));
  byId("measure").hidden = !summary.descends;
  setText(byId("loss-title"), growing ? "Loss as rows arrive" : "Loss by step");
  setText(byId("loss-note"), growing ? "Steps take in new rows, so the loss can rise." : "");
  const last = Math.max(...optimizers.map((optimizer) => optimizer.steps));
  const first = Math.min(...optimizers.map(({ path }) => path.steps[0] ?? 0));
  const long = last > LINEAR_STEPS && last > 30 * first;
  const lines = optimizers.map(({ path, loss }) => ({
    steps: path.steps,
    x: path.steps.map((each) => (long ? logarithm(each, 0) : each)),
    y: (excess ? path.excesses : path.losses).map((each) =>
      logarithm(each, floorOf(loss, path.losses, rounding)),
    ),
  }));
  const heights = lines.flatMap((line) => line.y);
  const drawn = heights.filter((height) => height != null).length;
  // The card stays where it holds the way back to the other measure, or a descent is to come.
  byId("loss-card").hidden = drawn < 2 && !excess && byId("main").dataset.layout !== "descent";
  if (drawn === 0) return plot.show(whyEmpty(optimizers, excess));
  const name = optimizers[0].stepsBefore ? "step since restart" : "step";
  const along = lines.flatMap((line) => line.x);
  plot.show({
    x: { name, kind: long ? "log" : "count", ...spanOf(along, 0.015) },
    y: { name: excess ? "above minimum" : lossName, kind: "log", ...spanOf(heights, 0.08) },
    legend: raceLegend(optimizers.map(({ name }, i) => ({ name, colour: pathColour(i) }))),
    paint(pen, place) {
      lines.forEach((line, i) => {
        const spots = place(line.x, line.y);
        const shown = spots.slice(0, taken(line.steps, step));
        if (shown.length < spots.length) pen.line(spots, pathColour(i), { alpha: 0.2 });
        pen.line(shown, pathColour(i), { width: 1.75 });
        pen.beads(shown.slice(-1), pathColour(i), 3);
      });
    },
  });
}

/**
 * @param {Optimizer[]} optimizers
 * @param {boolean} excess
 */
function whyEmpty(optimizers, excess) {
  if (optimizers.every(({ steps }) => steps === 0)) return "No steps yet";
  if (optimizers.some(({ status }) => status !== "converged"))
    return excess ? "The minimum is not known" : "No step has a loss to draw";
  return excess ? "Every step is at the minimum" : "The fit is exact";
}

/**
 * The floor of the log axis, under which an exact fit's rounding would stretch it for nothing. It
 * has no fixed value, since the target may be in any units.
 * @param {number | null} latest
 * @param {Numbers} losses
 * @param {number} rounding
 */
function floorOf(latest, losses, rounding) {
  if (latest == null) return rounding;
  const usual = losses[losses.length >> 1] ?? 0;
  return Math.min(NEGLIGIBLE * latest, Math.max(NEGLIGIBLE * usual, rounding));
}

/** @param {number[]} values */
const median = (values) => Float64Array.from(values).sort()[values.length >> 1] ?? 0;

/** @type {(value: number | null, floor: number) => number | null} */
const logarithm = (value, floor) => (value != null && value > floor ? Math.log10(value) : null);
