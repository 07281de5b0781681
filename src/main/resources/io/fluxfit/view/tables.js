// The page's words and numbers.

import { byId, element, setChildren, setText } from "./dom.js";
import { count, format, formatTo, taken, UNKNOWN } from "./numbers.js";
import { pathColour } from "./theme.js";

const SHORT_TABLE = 12;
const MOST_ROWS = 100;

/**
 * @param {Summary} summary
 * @param {Optimizer} optimizer
 */
export function showSummary(summary, optimizer) {
  const { rows, skipped, anomalies, changes, lossName, optimizers } = summary;
  setText(byId("formula"), summary.formula);
  showStatus(byId("status"), optimizer);
  const whose = optimizers.length > 1 ? `${optimizer.name}: ` : "";
  setText(byId("reason"), whose + optimizer.reason);
  setChildren(
    byId("answers"),
    optimizer.answers.map((text) => element("p", {}, text)),
  );
  const skips = Object.entries(skipped).map(([reason, rows]) => `${count(rows)} ${reason}`);
  const remarks = skips.length ? [`rows skipped: ${skips.join(", ")}`] : [];
  setChildren(
    byId("warnings"),
    [...optimizer.warnings, ...remarks].map((text) => element("li", {}, text)),
  );
  const figures = [
    ["Rows", count(rows)],
    ["Steps", count(optimizer.stepsBefore + optimizer.steps)],
    ...(optimizer.stepsBefore ? [["Since restart", count(optimizer.steps)]] : []),
    [`Loss (${lossName})`, format(optimizer.loss)],
    ["RMSE", format(optimizer.rmse, 4)],
    ["R²", format(optimizer.r2, 4)],
    ...(optimizer.errors.some((error) => error != null) ? [["Errors", optimizer.errorKind]] : []),
    ...(anomalies ? [["Anomalies", count(anomalies)]] : []),
    ...(changes ? [["Changes", count(changes)]] : []),
  ];
  setChildren(
    byId("figures"),
    figures.map(([name, value]) =>
      element("div", {}, element("dt", {}, name), element("dd", {}, value)),
    ),
  );
}

/**
 * @param {HTMLElement} badge
 * @param {Optimizer} optimizer
 */
function showStatus(badge, { status }) {
  badge.dataset.status = status;
  setText(badge, status.replace("_", " "));
}

/**
 * @param {Summary} summary
 * @param {Optimizer} optimizer
 * @param {number} step the step to show the values of; Infinity for the latest
 */
export function showParameters({ parameters, parameterCount, truth }, optimizer, step) {
  const search = byId("parameter-search", HTMLInputElement);
  search.hidden = parameters.length <= SHORT_TABLE;
  const sought = search.hidden ? "" : search.value.toLowerCase();
  const places = [...parameters.keys()]
    .filter((place) => parameters[place].toLowerCase().includes(sought))
    .slice(0, MOST_ROWS);
  const past = step < Infinity;
  const point = taken(optimizer.path.steps, step) - 1;
  const rows = places.map((place) => {
    const value = past ? optimizer.path.values[place]?.[point] : optimizer.values[place];
    const error = optimizer.errors[place];
    const precise = value != null && error && Math.abs(value) > 100 * error;
    const ends = [optimizer.lows[place], optimizer.highs[place]].map((end) =>
      end != null && error ? formatTo(end, error / 10) : format(end),
    );
    const cells = [
      precise ? formatTo(value, error / 100) : format(value),
      past ? UNKNOWN : format(error, 3),
      past || error == null ? UNKNOWN : ends.join(" to "),
      ...(truth ? [format(truth[place], 6)] : []),
    ];
    const name = element("th", { scope: "row", title: parameters[place] }, parameters[place]);
    return element("tr", {}, name, ...cells.map((text) => element("td", {}, text)));
  });
  byId("truth-heading").hidden = !truth;
  setChildren(byId("parameters", HTMLTableElement).tBodies[0], rows);
  const part = rows.length < parameterCount ? `${rows.length} of ${count(parameterCount)}` : "";
  setText(byId("parameters-note"), past ? `at step ${count(step)}` : part);
}

/**
 * Rows are changed in place, so that one which has the focus keeps it.
 * @param {Optimizer[]} optimizers
 * @param {Optimizer} chosen
 */
export function showOptimizers(optimizers, chosen) {
  byId("optimizers-card").hidden = optimizers.length < 2;
  const body = byId("optimizers", HTMLTableElement).tBodies[0];
  const shown = Array.from(body.querySelectorAll("input"), (input) => input.value);
  if (shown.join() !== optimizers.map(({ name }) => name).join())
    body.replaceChildren(...optimizers.map(optimizerRow));
  optimizers.forEach((optimizer, place) => {
    const row = body.rows[place];
    const [badge, reason] = row.cells[1].querySelectorAll("span");
    const untroubled = ["converged", "converging", "warming_up"].includes(optimizer.status);
    row.style.setProperty("--swatch", pathColour(place));
    row.querySelectorAll("input")[0].checked = optimizer === chosen;
    showStatus(badge, optimizer);
    badge.title = optimizer.reason;
    setText(reason, untroubled ? "" : optimizer.reason);
    reason.hidden = untroubled;
    setText(row.cells[2], format(optimizer.loss));
    setText(row.cells[3], optimizer.convergedAt ? count(optimizer.convergedAt) : UNKNOWN);
  });
}

/** @param {Optimizer} optimizer */
function optimizerRow({ name }) {
  const radio = element("input", { type: "radio", name: "optimizer", value: name });
  const status = ["status", "quiet"].map((className) => element("span", { className }));
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, element("label", {}, radio, name)),
    element("td", {}, ...status),
    element("td"),
    element("td"),
  );
}
