// Where the optimizers stood at a step of a replay.

import { taken } from "./numbers.js";

/**
 * An optimizer as it was at its latest recorded step up to this one. What was not recorded then is
 * unknown, and never filled in from the present.
 * @param {Optimizer} optimizer
 * @param {number} step Infinity for the present
 * @returns {Optimizer}
 */
export function atStep(optimizer, step) {
  if (step === Infinity) return optimizer;
  const { path, convergedAt } = optimizer;
  const point = taken(path.steps, step) - 1;
  return {
    ...optimizer,
    steps: path.steps[point] ?? step,
    status: path.statuses[point] ?? "not recorded",
    loss: path.losses[point] ?? null,
    values: optimizer.values.map((_, place) => path.values[place]?.[point] ?? null),
    convergedAt: convergedAt <= step ? convergedAt : 0,
    reason: "",
    answers: [],
    warnings: [],
    errors: [],
    lows: [],
    highs: [],
    rmse: null,
    predictionRmse: null,
    r2: null,
  };
}

/**
 * What each optimizer has won, if anything: the first to converge, or until then the lowest loss.
 * @param {Optimizer[]} optimizers
 */
export function laurels(optimizers) {
  const finished = optimizers.some(({ convergedAt }) => convergedAt > 0);
  const scores = optimizers.map(({ convergedAt, loss, status }) =>
    finished ? convergedAt || Infinity : status === "diverged" ? Infinity : (loss ?? Infinity),
  );
  const best = Math.min(...scores);
  const level = !finished && scores.every((score) => score === best);
  const laurel = finished ? "first to converge" : "lowest loss";
  return scores.map((score) => (score === best && best < Infinity && !level ? laurel : ""));
}

/**
 * Whether rows came between the steps of a path, so that its losses are over different rows.
 * @param {Path} path
 */
export function gainsRows({ counts, rows }) {
  return new Set(counts).size > 1 || new Set(rows.filter(Boolean)).size > 1;
}
