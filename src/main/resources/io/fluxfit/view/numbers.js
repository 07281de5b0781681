export const UNKNOWN = "–";

/** Wild values are at most this share on each side, or three, and lie beyond a gap of so many spans. */
const WILD_SHARE = 0.03;
const WILD_GAP = 10;

/**
 * @param {number | null | undefined} value
 * @param {number} digits significant ones, at most
 */
export function format(value, digits = 5) {
  if (value == null || !Number.isFinite(value)) return UNKNOWN;
  const rounded = Number(value.toPrecision(Math.max(1, Math.min(17, digits))));
  const size = Math.abs(rounded);
  const plain = size === 0 || (size >= 1e-4 && size < Math.max(1e7, 10 ** digits));
  const text = plain ? String(rounded) : rounded.toExponential().replace("+", "");
  return text.replaceAll("-", "−");
}

/**
 * With digits enough to show a difference of this size.
 * @param {number} value
 * @param {number} difference
 */
export function formatTo(value, difference) {
  const decade = (/** @type {number} */ size) => Math.floor(Math.log10(Math.abs(size)));
  return format(value, value === 0 ? 1 : Math.min(15, decade(value) - decade(difference) + 1));
}

/**
 * A share such as R², with digits enough to show what it lacks of one.
 * @param {number} share
 */
export function formatShare(share) {
  const lack = 1 - share;
  if (lack > 0 && lack < 1e-10) return "> 0.9999999999";
  return lack > 0 && lack < 0.01 ? formatTo(share, lack / 10) : format(share, 4);
}

/** @param {number} value */
export function count(value) {
  return value.toLocaleString("en-US");
}

/**
 * Round values within an axis, with their labels.
 * @param {Axis} axis
 * @param {number} most
 */
export function ticks(axis, most) {
  if (axis.kind === "log" && axis.high - axis.low < 1.5) return narrowLogTicks(axis, most);
  const found = multiples(axis, most);
  return found.length < 2 ? multiples(axis, 2 * Math.max(2, most)) : found;
}

/**
 * @param {Axis} axis
 * @param {number} most
 */
function multiples(axis, most) {
  const least = (axis.high - axis.low) / Math.max(1, most);
  const decade = 10 ** Math.floor(Math.log10(least));
  const round = decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
  const step = axis.kind ? Math.max(1, round) : round;
  const first = Math.ceil(axis.low / step - 1e-9);
  const found = [];
  for (let i = 0; i <= most + 1 && (first + i) * step <= axis.high + 1e-9 * step; i++) {
    const value = (first + i) * step;
    const label = axis.kind === "log" ? format(10 ** value, 1) : formatTo(value, step * 0.999);
    found.push({ value, label });
  }
  return found;
}

/**
 * @param {Axis} axis
 * @param {number} most
 * @returns {Tick[]}
 */
function narrowLogTicks({ low, high }, most) {
  const decades = [0, 1, 2].map((i) => 10 ** (Math.floor(low) + i));
  const marks =
    high - low < 0.8
      ? ticks({ name: "", low: 10 ** low, high: 10 ** high }, most)
      : decades
          .flatMap((decade) => [decade, 2 * decade, 5 * decade])
          .map((value) => ({ value, label: format(value, 1) }));
  return marks
    .map(({ value, label }) => ({ value: Math.log10(value), label }))
    .filter(({ value }) => value >= low && value <= high);
}

/**
 * The span of the known values, with a margin; never empty.
 * @param {Numbers} values
 * @param {number} margin a share of the span
 * @returns {Span}
 */
export function spanOf(values, margin = 0.05) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value == null || !(Math.abs(value) < 1e300)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  if (low > high) return { low: 0, high: 1 };
  const size = Math.max(-low, high);
  const pad = high - low > 1e-13 * size ? (high - low) * margin : size / 20 || 1;
  return { low: low - pad, high: high + pad };
}

/**
 * The same, but for a few values so far from the rest that they would flatten those.
 * @param {Numbers} values
 * @param {number} margin
 */
export function robustSpan(values, margin = 0.05) {
  const sorted = Float64Array.from(values.filter(Number.isFinite), Number).sort();
  const few = Math.floor(Math.max(WILD_SHARE * sorted.length, Math.min(3, sorted.length / 5)));
  let [first, last] = [few, sorted.length - 1 - few];
  if (!(sorted[last] > sorted[first])) return spanOf(values, margin);
  const isNear = (/** @type {number} */ gap) => gap <= WILD_GAP * (sorted[last] - sorted[first]);
  for (;;) {
    if (first > 0 && isNear(sorted[first] - sorted[first - 1])) first--;
    else if (last + 1 < sorted.length && isNear(sorted[last + 1] - sorted[last])) last++;
    else return spanOf([sorted[first], sorted[last]], margin);
  }
}

/**
 * How many of these steps have been taken by that one.
 * @param {number[]} steps
 * @param {number} step
 */
export function taken(steps, step) {
  return steps.findLastIndex((each) => each <= step) + 1;
}
