// The tables of parameters and of optimizers.

import { byId, element, setChildren, setText } from "./dom.js";
import { laurels } from "./moment.js";
import { count, format, formatTo, UNKNOWN } from "./numbers.js";
import { pathColour } from "./theme.js";

const SHORT_TABLE = 12;
const MOST_ROWS = 100;

/**
 * @param {HTMLElement} badge
 * @param {Optimizer} optimizer
 */
export function showStatus(badge, { status }) {
  badge.dataset.status = status;
  setText(badge, status.replace("_", " "));
}

/** @param {Scene} scene */
export function showParameters({ summary, optimizer, step }) {
  const { parameters, parameterCount, truth } = summary;
  const search = byId("parameter-search", HTMLInputElement);
  search.hidden = parameters.length <= SHORT_TABLE;
  const sought = search.hidden ? "" : search.value.toLowerCase();
  const matches = (/** @type {string} */ name) => name.toLowerCase().includes(sought);
  const places = [...parameters.keys()]
    .filter((place) => matches(parameters[place]))
    .slice(0, MOST_ROWS);
  const fitted = places.map((place) => [
    parameters[place],
    ...estimate(optimizer, place),
    ...(truth ? [format(truth[place], 6)] : []),
  ]);
  const fixed = Object.entries(summary.fixed)
    .filter(([name]) => matches(name))
    .map(([name, value]) => [
      name,
      format(value, 15),
      "fixed",
      UNKNOWN,
      ...(truth ? [UNKNOWN] : []),
    ]);
  const rows = [...fitted, ...fixed].map(([name, ...cells]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row", title: name }, name),
      ...cells.map((text) => element("td", {}, text)),
    ),
  );
  byId("truth-heading").hidden = !truth;
  setChildren(byId("parameters", HTMLTableElement).tBodies[0], rows);
  const part = places.length < parameterCount ? `${places.length} of ${count(parameterCount)}` : "";
  setText(byId("parameters-note"), step < Infinity ? `at step ${count(optimizer.steps)}` : part);
}

/**
 * A parameter's value, standard error and interval.
 * @param {Optimizer} optimizer
 * @param {number} place
 */
function estimate({ values, errors, lows, highs }, place) {
  const [value, error] = [values[place], errors[place]];
  const precise = value != null && error && Math.abs(value) > 100 * error;
  const ends = [lows[place], highs[place]].map((end) =>
    end != null && error ? formatTo(end, error / 10) : format(end),
  );
  return [
    precise ? formatTo(value, error / 100) : format(value),
    format(error, 3),
    error == null ? UNKNOWN : ends.join(" to "),
  ];
}

/**
 * Rows are changed in place, so that one which has the focus keeps it.
 * @param {Optimizer[]} optimizers
 * @param {Optimizer} chosen
 * @param {number} step
 */
export function showOptimizers(optimizers, chosen, step) {
  const past = step < Infinity;
  setText(byId("optimizers-note"), past ? `at step ${count(step)}` : "Choose one to see its fit");
  const won = laurels(optimizers);
  byId("optimizers-card").hidden = optimizers.length < 2;
  const body = byId("optimizers", HTMLTableElement).tBodies[0];
  const shown = Array.from(body.querySelectorAll("input"), (input) => input.value);
  if (shown.join() !== optimizers.map(({ name }) => name).join())
    body.replaceChildren(...optimizers.map(optimizerRow));
  optimizers.forEach((optimizer, place) => {
    const row = body.rows[place];
    const [badge, laurel, reason] = row.cells[1].querySelectorAll("span");
    const untroubled = ["converged", "converging", "warming_up"].includes(optimizer.status);
    row.style.setProperty("--swatch", pathColour(place));
    row.querySelectorAll("input")[0].checked = optimizer === chosen;
    showStatus(badge, optimizer);
    badge.title = optimizer.reason;
    setText(laurel, won[place]);
    const earlier = past && optimizer.steps !== step ? `at step ${count(optimizer.steps)}` : "";
    setText(reason, earlier || (untroubled ? "" : optimizer.reason));
    setText(row.cells[2], format(optimizer.loss));
    setText(row.cells[3], optimizer.convergedAt ? count(optimizer.convergedAt) : UNKNOWN);
  });
}

/** @param {Optimizer} optimizer */
function optimizerRow({ name }) {
  const radio = element("input", { type: "radio", name: "optimizer", value: name });
  const status = ["status", "laurel", "quiet"].map((className) => element("span", { className }));
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, element("label", {}, radio, name)),
    element("td", {}, ...status),
    element("td"),
    element("td"),
  );
}
