// Dates and durations, as text and along an axis. All are in seconds.

import { format, formatTo, spanOf, ticks } from "./numbers.js";

const [MINUTE, HOUR, DAY, MONTH] = [60, 3600, 86_400, 2_629_746];
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/** Times before 1973 count from the start of a device, or from midnight. */
const EARLIEST_DATE = 1e8;

/** The end of the year 9999. */
const LATEST_DATE = 253_402_300_799;

const CLOCK_STEPS = [
  ...[1, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12, 24, 48, 168, 336].map((count) => count * HOUR),
];

const MONTH_STEPS = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 24_000];

let zone = "UTC";

/** @type {Intl.DateTimeFormat | undefined} */
let offsets;

/** @param {string} name of the zone that dates are shown in, or its offset such as +02:00 */
export function setZone(name) {
  if (name === zone) return;
  zone = name;
  offsets = /^(UTC$|[+-])/.test(name)
    ? undefined
    : new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset" });
}

export const zoneName = () => zone;

/** @param {number} seconds */
function offsetAt(seconds) {
  const text = offsets?.format(seconds * 1000) ?? zone;
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):(\d\d)/.exec(text) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}

/** What the zone's clock shows at a time, and the reverse. */
const toClock = (/** @type {number} */ time) => time + offsetAt(time);
const fromClock = (/** @type {number} */ clock) => clock - offsetAt(clock - offsetAt(clock));
const dateOf = (/** @type {number} */ clock) => new Date(Math.round(clock * 1000));

/**
 * Such as 2026-03-14 09:26:53, with milliseconds where it has any.
 * @param {number} seconds since 1970
 */
export function formatTime(seconds) {
  if (!(Math.abs(seconds) < LATEST_DATE)) return format(seconds);
  return dateOf(toClock(seconds))
    .toISOString()
    .replace("T", " ")
    .replace(/(\.000)?Z/, "");
}

/**
 * Such as 2 h 30 min.
 * @param {number} seconds
 * @param {number} most how many units it may use
 */
export function formatDuration(seconds, most = 4) {
  if (Math.abs(seconds) < 1) return `${format(seconds, 3)} s`;
  const size = Math.round(Math.abs(seconds) * 1000) / 1000;
  const counts = [size / DAY, (size % DAY) / HOUR, (size % HOUR) / MINUTE].map(Math.floor);
  counts.push(size % MINUTE);
  const first = counts.findIndex((count) => count > 0);
  const parts = ["d", "h", "min", "s"].flatMap((unit, i) =>
    counts[i] > 0 && i < first + most ? `${format(counts[i])} ${unit}` : [],
  );
  return (seconds < 0 ? "−" : "") + parts.join(" ");
}

/** @param {number} seconds the time of a row */
export function timeKind(seconds) {
  return seconds > EARLIEST_DATE ? "time" : "duration";
}

/** @param {number} seconds the time of a row, which may be a date or a duration */
export function formatWhen(seconds) {
  return timeKind(seconds) === "time" ? formatTime(seconds) : formatDuration(seconds);
}

/**
 * @param {string} name
 * @param {Numbers} values the times of rows
 * @returns {Axis}
 */
export function timeAxis(name, values) {
  const span = spanOf(values, 0.02);
  return { name, ...span, kind: timeKind(span.high) };
}

/**
 * @param {Span} span
 * @param {number} most
 * @returns {Tick[]}
 */
export function durationTicks({ low, high }, most) {
  const least = (high - low) / Math.max(2, most);
  const step = CLOCK_STEPS.find((each) => each >= least);
  if (least > 0.5 && step && step <= 2 * DAY)
    return multiples(low, high, step).map((value) => ({ value, label: formatDuration(value) }));
  const [unit, name] = least > DAY ? [DAY, "d"] : [1, "s"];
  return ticks({ name, low: low / unit, high: high / unit }, most).map(({ value, label }) => ({
    value: value * unit,
    label: `${label} ${name}`,
  }));
}

/**
 * Round times on the zone's clock and calendar.
 * @param {Span} span
 * @param {number} most
 * @returns {Tick[]}
 */
export function timeTicks({ low, high }, most) {
  if (!(Math.max(-low, high) < LATEST_DATE)) return ticks({ name: "", low, high }, most);
  const least = (high - low) / Math.max(2, most);
  const [from, to] = [toClock(low), toClock(high)];
  const step = least <= 0.5 ? 0 : CLOCK_STEPS.find((each) => each >= least);
  const marks =
    step === undefined
      ? monthTicks(from, to, least)
      : step === 0
        ? fractionTicks(from, to, most)
        : multiples(from, to, step).map((value) => ({ value, label: clockLabel(value, step) }));
  // A time that the zone skips has no place.
  return marks
    .filter(({ value }) => Math.abs(toClock(fromClock(value)) - value) < 1)
    .map(({ value, label }) => ({ value: fromClock(value), label }))
    .filter(({ value }) => value >= low && value <= high);
}

/** @type {(clock: number, step: number) => string} */
function clockLabel(clock, step) {
  const date = dateOf(clock);
  if (clock % DAY === 0) return `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]}`;
  return date.toISOString().slice(11, step < MINUTE ? 19 : 16);
}

/** @type {(from: number, to: number, most: number) => Tick[]} */
function fractionTicks(from, to, most) {
  const minute = Math.floor(from / MINUTE) * MINUTE;
  return ticks({ name: "", low: from - minute, high: to - minute }, most).map(({ value }) => {
    const seconds = formatTo(value % MINUTE, (to - from) / 100).replace(/^\d\b/, "0$&");
    return {
      value: minute + value,
      label: `${dateOf(minute + value)
        .toISOString()
        .slice(11, 17)}${seconds}`,
    };
  });
}

/** @type {(from: number, to: number, least: number) => Tick[]} */
function monthTicks(from, to, least) {
  const step = MONTH_STEPS.find((months) => months * MONTH >= least) ?? Infinity;
  const [first, last] = [from, to]
    .map(dateOf)
    .map((date) => 12 * date.getUTCFullYear() + date.getUTCMonth());
  return multiples(first, last, step).map((count) => {
    const [year, month] = [Math.floor(count / 12), count % 12];
    return { value: Date.UTC(year, month) / 1000, label: month ? MONTHS[month] : String(year) };
  });
}

/** @type {(low: number, high: number, step: number) => number[]} */
function multiples(low, high, step) {
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}
