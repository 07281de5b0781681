// Opens a dashboard without drawing it: every query, then Grafana's own transformations and matchers.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { lastValueFrom } from "rxjs";
import { frames, interpolate, labelValues } from "./datasource.js";
import { grafana } from "./grafana.js";
import { LOG_FLOOR } from "./log-axis.js";

// One for all tests, so that a broken dashboard does not make each of them wait in turn.
const deadline = Date.now() + 1000 * Number(process.env.PATIENCE_SECONDS ?? 180);

// Only some fits have these. Each has a test that opens it on one that does.
const OPTIONAL = {
  Convergence: ["Time to the limit", "Derived values", "Half-life"],
  Fleet: ["Soonest time to the limit", "Error on new rows", "Half-life"],
};

const theme = grafana.createTheme();

/**
 * Opens it with these variables chosen, and the others as Grafana would choose them. Fails unless
 * every variable has values and every panel but the optional ones has something to draw.
 * Choose "" for no key.
 */
export async function open(dashboard, chosen = {}) {
  const variables = {};
  const options = {};
  for (const { name, query, current, allValue } of dashboard.templating.list) {
    options[name] = await labelValues(query, variables);
    const value = chosen[name] ?? current?.value ?? options[name][0];
    const offered = value === "$__all" ? options[name].length > 0 : options[name].includes(value);
    assert(
      offered || (value === "" && !options[name].length),
      `variable ${name} does not offer ${value ?? "anything"}`,
    );
    variables[name] = value === "$__all" ? allValue : value;
  }
  const panels = {};
  for (const panel of dashboard.panels) {
    const scopes = panel.repeat
      ? options[panel.repeat].map((value) => ({ ...variables, [panel.repeat]: value }))
      : [variables];
    for (const scope of scopes) {
      const title = interpolate(panel.title, scope);
      panels[title] = await show(panel, scope, OPTIONAL[dashboard.title]?.includes(title)).catch(
        (error) => assert.fail(`${title}: ${error.message}`),
      );
    }
  }
  return { variables, panels };
}

/** The text of each mark that the dashboard's annotations make. Fails if one makes none. */
export async function marks(dashboard, variables) {
  const texts = [];
  for (const { name, target, textFormat } of dashboard.annotations.list) {
    const found = await frames(target, variables);
    assert(found.length, `annotation ${name} makes no mark`);
    texts.push(
      ...found.map(({ fields }) => grafana.renderLegendFormat(textFormat, fields[1].labels)),
    );
  }
  return texts;
}

/** Tries again while Prometheus gathers its first samples. */
export async function eventually(attempt) {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(1000);
    }
  }
}

/** The values of each of the panel's fields, by the name that it shows. */
async function show(panel, variables, optional) {
  const raw = [];
  for (const target of panel.targets) {
    const found = await frames(target, variables);
    if (optional && !found.length) return {};
    assert(
      found.some(({ fields }) => fields.at(-1).values.some(Number.isFinite)),
      `no data for ${target.refId}`,
    );
    raw.push(...found);
  }
  const data = await lastValueFrom(grafana.transformDataFrame(panel.transformations ?? [], raw));
  const fields = data.flatMap((frame) =>
    frame.fields
      .filter((field) => field.type !== "time")
      .map((field) => [grafana.getFieldDisplayName(field, frame, data), field.values]),
  );
  const shown = Object.fromEntries(fields);
  assert.equal(Object.keys(shown).length, fields.length, "two series have one name");
  checkNames(panel, data, shown);
  checkValues(panel, Object.values(shown).flat());
  return shown;
}

/** Grafana silently ignores a name that it does not know. */
function checkNames({ fieldConfig, options }, data, shown) {
  const matches = (matcher, frame) =>
    frame.fields.some((field) => grafana.getFieldMatcher(matcher)(field, frame, data));
  checkUnit(fieldConfig.defaults.unit);
  for (const reducer of options.reduceOptions?.calcs ?? []) grafana.fieldReducers.get(reducer);
  for (const { displayName } of options.sortBy ?? [])
    assert(displayName in shown, `no column ${displayName} to sort by`);
  for (const { matcher, properties } of fieldConfig.overrides) {
    assert(
      data.some((frame) => matches(matcher, frame)),
      `no field ${matcher.options} to override`,
    );
    for (const { id, value } of properties) {
      if (id === "unit") checkUnit(value);
      if (id === "custom.fillBelowTo") assert(value in shown, `no field ${value} to fill to`);
    }
  }
  for (const { frame, x, y } of options.series ?? []) {
    assert.equal(frame.matcher.id, "byIndex", "an XY chart finds frames only by index");
    for (const { matcher } of [x, y])
      assert(matches(matcher, data[frame.matcher.options]), `no field ${matcher.options} to plot`);
  }
}

function checkUnit(unit = "none") {
  assert(unit.startsWith("suffix:") || unit in grafana.getValueFormatterIndex(), `no unit ${unit}`);
}

function checkValues({ type, fieldConfig: { defaults } }, values) {
  if (defaults.custom?.scaleDistribution?.type === "log")
    assert(
      values.every((value) => value >= LOG_FLOOR),
      "a log axis gets a value below its floor",
    );
  if (type === "stat") assert.equal(values.length, 1, "a stat gets several values");
  if (!defaults.mappings) return;
  const display = grafana.getDisplayProcessor({
    field: { type: "number", config: defaults },
    theme,
  });
  for (const value of values)
    assert(Number.isNaN(Number(display(value).text)), `no mapping for ${value}`);
}
