import { element, setChildren } from "./dom.js";
import { colour, font } from "./theme.js";

/** @import { Pen } from "./pen.js" */

/**
 * @param {Element} list
 * @param {LegendEntry[]} entries
 */
export function showLegend(list, entries) {
  const items = entries.map((entry) => {
    const swatch = element("span", { className: `swatch ${entry.shape}` });
    swatch.style.setProperty("--swatch", entry.colour);
    return element("li", {}, swatch, entry.text);
  });
  setChildren(list, items);
}

/**
 * Tells optimizers' lines apart, where there are several.
 * @param {{name: string, colour: string}[]} lines
 * @returns {LegendEntry[]}
 */
export function raceLegend(lines) {
  return lines.length < 2
    ? []
    : lines.map(({ name, colour }) => ({ text: name, shape: "line", colour }));
}

/**
 * A legend on a canvas, one entry to a line if need be. Returns the height that it takes.
 * @param {Pen} pen
 * @param {LegendEntry[]} entries
 * @param {number} width
 */
export function paintLegend(pen, entries, width) {
  const { context } = pen;
  context.font = font(12);
  let [x, y] = [0, 9];
  for (const { text, shape, colour: tint } of entries) {
    const length = 32 + context.measureText(text).width;
    if (x > 0 && x + length > width) [x, y] = [0, y + 18];
    const stroke = [0, 14].map((along) => ({ x: x + along, y }));
    if (shape === "dot") pen.dots([{ x: x + 7, y }], tint, 3.5);
    else if (shape === "ring") pen.rings([{ x: x + 7, y }], tint);
    else if (shape === "band") pen.line(stroke, tint, { width: 7, alpha: 0.25 });
    else pen.line(stroke, tint, { dashes: shape === "dashes" ? [3, 4] : [] });
    Object.assign(context, { fillStyle: colour("quiet"), globalAlpha: 1 });
    context.fillText(text, x + 20, y + 4);
    x += length;
  }
  return entries.length ? y + 9 : 0;
}
