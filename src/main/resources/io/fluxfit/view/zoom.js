/** @import uPlot from "uplot" */

/** A drag that is shorter than this along an axis leaves that axis whole. */
const SHORTEST_DRAG = 16;

/**
 * Lets a mouse or a finger drag a box over a chart, which uPlot's own selection does only for a
 * mouse. An upward swipe is left to scroll the page.
 * @param {uPlot} chart
 * @param {(across: Span, up: Span) => void} chosen takes the box, in shares of the chart's sides
 */
export function onBox(chart, chosen) {
  const { over } = chart;
  /** @type {PointerEvent | undefined} */
  let start;

  /** @type {(from: PointerEvent, to: PointerEvent) => Span[]} */
  function box(from, to) {
    const { left, top, width, height } = over.getBoundingClientRect();
    return [
      side(from.x - left, to.x - left, width),
      side(top + height - from.y, top + height - to.y, height),
    ];
  }

  over.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    over.setPointerCapture(event.pointerId);
    start = event;
  });
  over.addEventListener("pointermove", (event) => {
    if (!start || !event.isPrimary) return;
    const [across, up] = box(start, event);
    const [width, height] = isWhole(across, up) ? [0, 0] : [over.clientWidth, over.clientHeight];
    chart.setSelect({
      left: across.low * width,
      width: (across.high - across.low) * width,
      top: (1 - up.high) * height,
      height: (up.high - up.low) * height,
    });
  });
  over.addEventListener("pointerup", (event) => {
    if (!start) return;
    const [across, up] = box(start, event);
    if (!isWhole(across, up)) chosen(across, up);
  });
  over.addEventListener("lostpointercapture", () => {
    start = undefined;
    chart.setSelect({ left: 0, top: 0, width: 0, height: 0 });
  });
}

/** @type {(from: number, to: number, length: number) => Span} */
function side(from, to, length) {
  const [low, high] = [Math.max(0, Math.min(from, to)), Math.min(length, Math.max(from, to))];
  return high - low < SHORTEST_DRAG
    ? { low: 0, high: 1 }
    : { low: low / length, high: high / length };
}

/** @param {Span[]} sides */
const isWhole = (...sides) => sides.every(({ low, high }) => high - low === 1);

/**
 * Part of a span, or all of it if the part's ends could not be told apart.
 * @param {Span} span
 * @param {Span} shares
 * @returns {Span}
 */
export function partOf({ low, high }, shares) {
  const [from, to] = [shares.low, shares.high].map((share) => low + (high - low) * share);
  return to - from > 1e-12 * Math.max(-from, to) ? { low: from, high: to } : { low, high };
}
