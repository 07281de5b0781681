// Needs PROMETHEUS_URL: a Prometheus that scrapes the demo, fits.yaml after the README's two
// commands, and two instances of the fit `shared`. DashboardsIT sets that up.
import assert from "node:assert/strict";
import { test } from "node:test";
import { load, planted } from "./files.js";
import { LOG_FLOOR } from "./log-axis.js";
import { eventually, marks, open } from "./view.js";

const view = (name, chosen) => eventually(() => open(load(name), chosen));

test("the home page opens on a descent", () =>
  eventually(async () => {
    const { panels } = await open(load("convergence"), { key: "" });
    const excess = panels["Loss above the minimum"]["above the minimum"];
    assert(
      excess.some((value, i) => value < 0.5 * Math.max(...excess.slice(0, i))),
      `${excess}`,
    );
  }));

test("Convergence shows the curve", () => view("convergence", { fit: "curve", key: "" }));

test("Optimizers shows a race", async () => {
  const { panels } = await view("optimizers", { key: "" });
  assert(panels.Standings.Optimizer.length >= 4);
  assert.deepEqual(
    Object.keys(panels["Loss above the best"]).sort(),
    panels.Standings.Optimizer.sort(),
  );
});

test("Fleet has a row for each sensor", async () => {
  const { panels } = await view("fleet");
  assert.deepEqual([panels.Sensors.Key.length], Object.values(panels.Keys)[0]);
  assert.deepEqual(Object.keys(panels.Sensors).slice(0, 7), [
    "Key",
    "Status",
    "Age",
    "Anomalies",
    "Changes",
    "RMSE",
    "Rows",
  ]);
  assert(Object.keys(panels.Sensors).some((column) => column.startsWith("± ")));
});

test("Fleet says when the demo's filters will clog", () =>
  eventually(async () => {
    const { panels } = await open(load("fleet"), { fit: "filters", parameter: "rate" });
    assert(panels.Sensors["Reach: best"].some(Number.isFinite));
  }));

test("two instances of a fit show as one, even while both have a key", () =>
  eventually(async () => {
    const { panels } = await open(load("fleet"), { fit: "shared", parameter: "a" });
    assert.deepEqual(panels.Sensors.Key.toSorted(), ["first", "moving", "second"]);
    assert.deepEqual(panels.Sensors.Rows, [20, 20, 20]);
    assert.deepEqual(Object.values(panels.Converged), [[3]]);
    const moving = await open(load("convergence"), { fit: "shared", key: "moving" });
    assert.deepEqual(Object.values(moving.panels["Rows in use"]), [[20]]);
  }));

test("Fleet says when each key reaches its value, as numbers to sort by", () =>
  eventually(async () => {
    const { Sensors } = (await open(load("fleet"), { fit: "shared", parameter: "a" })).panels;
    const row = (key) =>
      ["early", "best", "late"].map((end) => Sensors[`Reach: ${end}`][Sensors.Key.indexOf(key)]);
    assert.deepEqual(row("first").map(Math.round), [978, 978, 978]);
    const [early, best, late] = row("moving");
    assert(70 < early && early < best && best < late && late < 90, `${row("moving")}`);
    assert.deepEqual(row("second"), [Infinity, Infinity, Infinity]);
    assert.equal(Math.round(Sensors["1 / a"][Sensors.Key.indexOf("first")]), 10);
  }));

test("a key's limit and derived values are drawn with their intervals", () =>
  eventually(async () => {
    const { panels } = await open(load("convergence"), { fit: "shared", key: "moving" });
    const { early, best, late } = panels["Time to the limit"];
    assert(early.at(-1) < best.at(-1) && best.at(-1) < late.at(-1));
    assert.deepEqual(Object.keys(panels["Derived values"]), [
      "1 / a",
      "1 / a (low)",
      "1 / a (high)",
    ]);
    const fleet = await open(load("fleet"), { fit: "shared", parameter: "a" });
    assert.deepEqual(Object.keys(fleet.panels["Soonest time to the limit"]).sort(), [
      "first",
      "moving",
    ]);
  }));

test("a drifting sensor shows its half-life and its error on new rows", () =>
  eventually(async () => {
    const { panels } = await open(load("fleet"));
    assert("drifts" in panels["Half-life"] && "drifts" in panels["Error on new rows"]);
    const one = await open(load("convergence"), { fit: "fleet", key: "drifts" });
    assert(one.panels["Half-life"].rows.length > 0);
    assert("new rows" in one.panels["Error on new rows"]);
  }));

test("an exact fit rests on the floor of the log axes", () =>
  eventually(async () => {
    const { panels } = await open(load("convergence"), { fit: "shared", key: "first" });
    assert.equal(Object.values(panels["Loss above the minimum"])[0].at(-1), LOG_FLOOR);
  }));

test("Pipeline shows every fit", () =>
  eventually(async () => {
    const { panels } = await open(load("pipeline"));
    assert.deepEqual(Object.keys(panels.Steps).sort(), [
      "curve",
      "filters",
      "fleet",
      "my-http",
      "my-mqtt",
      "race",
      "shared",
      "textbook",
    ]);
  }));

for (const [fit, key, slope] of [
  ["my-http", "", 0.49],
  ["my-mqtt", "probe-1", 2.02],
]) {
  test(`the README's rows for ${fit} reach Convergence`, () =>
    eventually(async () => {
      const { panels } = await open(load("convergence"), { fit, key });
      assert.deepEqual(Object.values(panels["Rows in use"]), [[4]]);
      assert(Math.abs(panels.a.value.at(-1) - slope) < 1e-9, `${panels.a.value}`);
    }));
}

for (const [name, right, wrong, complaint] of [
  ["convergence", "fluxfit_gradient_norm", "fluxfit_gradient", /Gradient norm: no data/],
  ["convergence", "max(fluxfit_rmse", "max((fluxfit_rmse", /RMSE: .*parse error/],
  ["convergence", "label_values(fluxfit_loss,", "label_values(fluxfit_los,", /variable fit/],
  ["convergence", '"value":"textbook"', '"value":"text"', /does not offer text/],
  ["convergence", '"unit":"sci"', '"unit":"science"', /no unit science/],
  ["convergence", "lastNotNull", "latest", /latest/],
  ["convergence", '"value":"low"', '"value":"lower"', /no field lower/],
  ["convergence", '"options":"recent peak"', '"options":"peak"', /no field peak/],
  ["convergence", '"id":"joinByField"', '"id":"noop"', /no field up to plot/],
  ["convergence", '"id":"byIndex"', '"id":"byRefId"', /only by index/],
  ["convergence", "clamp_min(max(fluxfit_loss{", "0 * clamp_min(max(fluxfit_loss{", /log axis/],
  ["convergence", "max(fluxfit_status_code", "9 + max(fluxfit_status_code", /no mapping/],
  ["convergence", "max(fluxfit_rmse", "(fluxfit_parameter", /several values/],
  ["optimizers", '"legendFormat":"{{optimizer}}"', '"legendFormat":"{{rule}}"', /one name/],
  ["optimizers", '"displayName":"Loss"', '"displayName":"Lost"', /no column Lost/],
]) {
  test(`the check catches ${wrong} for ${right}`, () =>
    eventually(() => assert.rejects(open(planted(name, right, wrong), { key: "" }), complaint)));
}

test("the fleet's changed sensor is marked on Fleet and on Convergence", async () => {
  const { variables } = await view("fleet");
  const [text] = await eventually(() => marks(load("fleet"), variables));
  const [fit, key] = text.split(" ");
  const one = await view("convergence", { fit, key });
  assert.deepEqual(await marks(load("convergence"), one.variables), [text]);
  await assert.rejects(
    marks(planted("fleet", "fluxfit_changes_total", "fluxfit_changes"), variables),
    /no mark/,
  );
});
