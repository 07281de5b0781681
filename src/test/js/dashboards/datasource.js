// Asks the Prometheus at PROMETHEUS_URL, and shapes its answers as Grafana's datasource does.
import { grafana } from "./grafana.js";

const RANGE_SECONDS = 120;

async function ask(path, parameters) {
  const url = `${process.env.PROMETHEUS_URL}/api/v1/${path}?${new URLSearchParams(parameters)}`;
  const answer = await (await fetch(url)).json();
  if (answer.status !== "success") throw new Error(answer.error);
  return answer.data;
}

/** Puts in the variables, which hold what goes between the quotes of a label matcher. */
export function interpolate(text, variables) {
  const known = { ...variables, __rate_interval: "4s", __range: `${RANGE_SECONDS}s` };
  return text.replace(/\$(\w+)/g, (whole, name) => known[name] ?? whole);
}

export async function labelValues(query, variables) {
  const parts = /^label_values\((.+), (\w+)\)$/.exec(interpolate(query, variables));
  if (!parts) throw new Error(`cannot read the variable query ${query}`);
  return ask(`label/${parts[2]}/values`, { "match[]": parts[1] });
}

export async function frames(target, variables) {
  const query = interpolate(target.expr, variables);
  const end = Math.floor(Date.now() / 1000);
  const { result } = target.instant
    ? await ask("query", { query })
    : await ask("query_range", { query, start: end - RANGE_SECONDS, end, step: 1 });
  if (target.format === "table") return result.length ? [table(target, result)] : [];
  return result.map((series) => timeSeries(target, series));
}

const sample = (text) => Number(text.replace("Inf", "Infinity"));

function timeSeries({ refId, legendFormat }, { metric, value, values = [value] }) {
  const displayNameFromDS = legendFormat && grafana.renderLegendFormat(legendFormat, metric);
  return grafana.toDataFrame({
    refId,
    fields: [
      { name: "Time", type: "time", values: values.map(([time]) => time * 1000) },
      {
        name: "Value",
        type: "number",
        labels: metric,
        values: values.map(([, text]) => sample(text)),
        config: { displayNameFromDS },
      },
    ],
  });
}

function table({ refId }, result) {
  const labels = [...new Set(result.flatMap(({ metric }) => Object.keys(metric)))];
  return grafana.toDataFrame({
    refId,
    fields: [
      { name: "Time", type: "time", values: result.map(({ value }) => value[0] * 1000) },
      ...labels.map((name) => ({
        name,
        type: "string",
        values: result.map(({ metric }) => metric[name] ?? ""),
      })),
      { name: "Value", type: "number", values: result.map(({ value }) => sample(value[1])) },
    ],
  });
}
