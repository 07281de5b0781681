// Saves a chart as a picture that can stand alone: with its title, its formula and its legend.

import { element } from "./dom.js";
import { paintLegend } from "./legend.js";
import { Pen } from "./pen.js";
import { colour, font } from "./theme.js";

const MARGIN = 16;
const HEADING = 44;

/**
 * @param {HTMLElement} host of the chart's canvases, each of which fills it
 * @param {() => LegendEntry[]} legend
 */
export function saveButton(host, legend = () => []) {
  const button = element(
    "button",
    { type: "button", className: "save", title: "Save as a picture" },
    "PNG",
  );
  button.ariaLabel = button.title;
  // Or the 3D view would take the click for the start of a turn.
  button.addEventListener("pointerdown", (event) => event.stopPropagation());
  button.addEventListener("click", () => {
    const title = host.closest(".card")?.querySelector("h2, h3")?.textContent ?? "Chart";
    const name = `${document.title} ${title}`.replace(/[^\p{L}\p{N}]+/gu, "-").slice(-100);
    const href = picture(host, title, legend()).toDataURL();
    element("a", { href, download: `${name.replace(/^-|-$/g, "")}.png` }).click();
  });
  return button;
}

/**
 * @param {HTMLElement} host
 * @param {string} title
 * @param {LegendEntry[]} legend
 */
function picture(host, title, legend) {
  const { clientWidth: width, clientHeight: height } = host;
  const canvas = element("canvas");
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const legendHeight = paintLegend(new Pen(context), legend, width);
  canvas.width = (width + 2 * MARGIN) * devicePixelRatio;
  canvas.height = (HEADING + legendHeight + height + 2 * MARGIN) * devicePixelRatio;
  context.fillStyle = colour("card");
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.translate(MARGIN, MARGIN);
  Object.assign(context, { fillStyle: colour("ink"), font: `600 ${font(14)}` });
  context.fillText(title, 0, 14, width);
  const subject = [...document.querySelectorAll("#key-name, #formula, #replay-note")];
  const words = subject.flatMap((part) => part.textContent?.slice(0, 120) || []);
  Object.assign(context, { fillStyle: colour("quiet"), font: font(12) });
  context.fillText(words.join(" · "), 0, 33, width);
  context.translate(0, HEADING);
  for (const layer of host.querySelectorAll("canvas"))
    context.drawImage(layer, 0, legendHeight, width, height);
  paintLegend(new Pen(context), legend, width);
  return canvas;
}
