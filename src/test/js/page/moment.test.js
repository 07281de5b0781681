import assert from "node:assert/strict";
import { test } from "node:test";
import { atStep, laurels } from "../../../main/resources/io/fluxfit/view/moment.js";

const path = {
  steps: [1, 2, 10],
  statuses: ["converging", "converging", "converged"],
  losses: [9, 4, 1],
  values: { 0: [5, 6, 7] },
};
const optimizer = { status: "converged", loss: 1, values: [7, 8], convergedAt: 10, r2: 0.9, path };

test("a past step has only what was recorded by then", () => {
  const { steps, status, loss, values, convergedAt, r2 } = atStep(optimizer, 5);
  assert.deepEqual(
    [steps, status, loss, values, convergedAt, r2],
    [2, "converging", 4, [6, null], 0, null],
  );
  assert.equal(atStep(optimizer, 0).loss, null);
});

test("the first to converge wins, and until then the lowest loss that has not diverged", () => {
  const racer = (loss, convergedAt = 0, status = "converging") => ({ loss, convergedAt, status });
  assert.deepEqual(laurels([racer(1), racer(3, 70), racer(2, 90)]), ["", "first to converge", ""]);
  assert.deepEqual(laurels([racer(1, 0, "diverged"), racer(3), racer(null)]), [
    "",
    "lowest loss",
    "",
  ]);
  assert.deepEqual(laurels([racer(4), racer(4)]), ["", ""]);
});
