// The headline: the formula, where the fit stands, and its figures.

import { byId, element, setChildren, setText } from "./dom.js";
import { count, format, formatShare, taken } from "./numbers.js";
import { showStatus } from "./tables.js";
import { formatDuration, formatWhen, timeKind, zoneName } from "./times.js";

let presentHeight = 0;

/** @param {Scene} scene */
export function showSummary(scene) {
  const { summary, optimizer, step } = scene;
  const past = step < Infinity;
  const last = summary.optimizers.find(({ name }) => name === optimizer.name)?.steps ?? 0;
  setText(byId("formula"), summary.formula);
  showStatus(byId("status"), optimizer);
  const whose = summary.optimizers.length > 1 ? `${optimizer.name}: ` : "";
  setText(byId("reason"), whose + optimizer.reason);
  setText(
    byId("replay-note"),
    past ? `replay at step ${count(optimizer.steps)} of ${count(last)}` : "",
  );
  byId("troubles").hidden = past;
  setChildren(
    byId("answers"),
    optimizer.answers.map((text) => element("p", {}, text)),
  );
  const skips = Object.entries(summary.skipped).map(([why, rows]) => `${count(rows)} ${why}`);
  const remarks = skips.length && !past ? [`rows skipped: ${skips.join(", ")}`] : [];
  setChildren(
    byId("warnings"),
    [...optimizer.warnings, ...remarks].map((text) => element("li", {}, text)),
  );
  const figures = Object.entries(past ? figuresThen(scene) : figuresNow(scene));
  setChildren(
    byId("figures"),
    figures.flatMap(([name, value]) =>
      value ? element("div", {}, element("dt", {}, name), element("dd", {}, value)) : [],
    ),
  );
  // A headline that shrank would move the slider from under the pointer.
  byId("summary").style.minHeight = past ? `${presentHeight}px` : "";
  if (!past) presentHeight = byId("summary").offsetHeight;
}

/** @param {Scene} scene */
function figuresThen({ summary, optimizer, step }) {
  const rows = optimizer.path.counts[taken(optimizer.path.steps, step) - 1];
  return {
    Rows: rows != null && count(rows),
    Steps: count(optimizer.steps),
    [`Loss (${summary.lossName})`]: format(optimizer.loss),
  };
}

/**
 * Those that are unknown, or do not apply, are left out.
 * @param {Scene} scene
 */
function figuresNow({ summary, optimizer }) {
  const { run, time, halfLifeRows, halfLifeSeconds, anomalies, changes } = summary;
  const { steps, stepsBefore, convergedAt, loss, rmse, predictionRmse, r2, errors } = optimizer;
  const dated = time != null && timeKind(time) === "time";
  return {
    Run: run > 0 && count(run),
    Rows: count(summary.rows),
    [stepsBefore ? "Steps since restart" : "Steps"]: count(steps),
    "Converged at step": summary.descends && convergedAt > 0 && count(convergedAt),
    [`Loss (${summary.lossName})`]: loss != null && format(loss),
    RMSE: rmse != null && format(rmse, 4),
    "Next-row RMSE": predictionRmse != null && format(predictionRmse, 4),
    "R²": r2 != null && formatShare(r2),
    Errors: errors.some((error) => error != null) && optimizer.errorKind,
    "Half-life": halfLifeSeconds
      ? formatDuration(halfLifeSeconds)
      : halfLifeRows != null && `${count(Math.round(halfLifeRows))} rows`,
    Anomalies: anomalies > 0 && count(anomalies),
    Changes: changes > 0 && count(changes),
    [dated ? `Latest row (${zoneName()})` : "Latest row"]:
      time != null && formatWhen(dated ? Math.floor(time) : time),
  };
}
