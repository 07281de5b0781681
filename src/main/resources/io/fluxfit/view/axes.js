// How uPlot draws an Axis. Its own scales run from 0 to 1, since it drops an axis that needs over
// 17 digits.

import { format, formatTo, ticks } from "./numbers.js";
import { colour, font } from "./theme.js";
import { durationTicks, formatDuration, formatTime, timeTicks, zoneName } from "./times.js";

/** @import uPlot from "uplot" */

const DIGIT_WIDTH = 7;
const LETTER_WIDTH = 6.5;

/**
 * @param {() => Frame} frame
 * @returns {uPlot.Axis[]}
 */
export function uPlotAxes(frame) {
  /** @param {uPlot} chart */
  const across = (chart) => {
    const longest = Math.max(...ticksOf(frame().x, 8).map((tick) => tick.label.length), 1);
    return (chart.width - 70) / Math.max(56, longest * DIGIT_WIDTH + 20);
  };
  /** @param {uPlot} chart */
  const up = (chart) => Math.max(4, (chart.height - 50) / 28);
  return [
    { ...marked(() => frame().x, across), size: 22, labelSize: 24 },
    {
      ...marked(() => frame().y, up),
      labelSize: 18,
      size: (_, labels) =>
        Math.max(...(labels ?? []).map((label) => label.length), 3) * DIGIT_WIDTH + 10,
    },
  ];
}

/**
 * An axis's name, shortened to fit. That of dates also gives what their ticks leave out.
 * @param {Axis} axis
 * @param {number} room in pixels
 */
export function axisTitle({ name, kind, low }, room) {
  const more = kind === "time" ? `, from ${formatTime(low).slice(0, 10)} (${zoneName()})` : "";
  const letters = Math.max(8, Math.floor(room / LETTER_WIDTH) - more.length);
  return (name.length > letters ? `${name.slice(0, letters - 1)}…` : name) + more;
}

/**
 * A place along an axis, with as many digits as a pointer can tell.
 * @param {Axis} axis
 * @param {number} value
 */
export function reading({ name, kind, low, high }, value) {
  const whole = high - low > 200 ? Math.round(value) : value;
  if (kind === "time") return formatTime(whole);
  if (kind === "duration") return `${name} ${formatDuration(whole)}`;
  if (kind === "log") return `${name} ${format(10 ** value, 4)}`;
  return `${name} ${kind === "count" ? Math.round(value) : formatTo(value, (high - low) / 200)}`;
}

/** @type {(axis: Axis, most: number) => Tick[]} */
function ticksOf(axis, most) {
  if (axis.kind === "time") return timeTicks(axis, most);
  return axis.kind === "duration" ? durationTicks(axis, most) : ticks(axis, most);
}

/**
 * @param {() => Axis} axis
 * @param {(chart: uPlot) => number} room how many ticks fit
 * @returns {uPlot.Axis}
 */
function marked(axis, room) {
  return {
    label: "",
    labelFont: font(12),
    font: font(11),
    gap: 6,
    stroke: () => colour("quiet"),
    grid: { stroke: () => colour("grid"), width: 1 },
    ticks: { show: false },
    space: 1,
    splits(chart) {
      const { low, high } = axis();
      return ticksOf(axis(), room(chart)).map((tick) => (tick.value - low) / (high - low));
    },
    values: (chart) => ticksOf(axis(), room(chart)).map((tick) => tick.label),
  };
}
