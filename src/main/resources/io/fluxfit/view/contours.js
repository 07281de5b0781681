import { element } from "./dom.js";
import { raceLegend } from "./legend.js";
import { format, spanOf } from "./numbers.js";
import { BANDS } from "./terrain.js";
import { colour, heightColour } from "./theme.js";

/**
 * @import { Drawing } from "./plot.js"
 * @import { Terrain } from "./terrain.js"
 */

const MOST_PIXELS = 900;

/** @type {{terrain: Terrain, look: string, map: HTMLCanvasElement} | undefined} */
let latest;

/**
 * The loss over two parameters, seen from above.
 * @param {Terrain} terrain
 * @param {Track[]} tracks
 * @returns {Drawing}
 */
export function contours(terrain, tracks) {
  const [x, y] = terrain.surface.axes;
  return {
    x,
    y,
    legend: raceLegend(tracks),
    describe: (a, b) =>
      `loss ${format(terrain.lossAt(terrain.height(terrain.share(0, a), terrain.share(1, b))))}`,
    paint(pen, place, shown) {
      const [corner] = place([shown.x.high], [shown.y.low]);
      const scale = Math.min(devicePixelRatio, MOST_PIXELS / corner.x);
      const [width, height] = [corner.x, corner.y].map((size) => Math.ceil(size * scale));
      const look = JSON.stringify([width, height, shown, colour("heights")]);
      if (latest?.terrain !== terrain || latest.look !== look)
        latest = { terrain, look, map: contourMap(terrain, shown, width, height) };
      pen.context.drawImage(latest.map, 0, 0, corner.x, corner.y);
      for (const track of tracks) {
        const spots = place(track.x, track.y);
        pen.path(spots, spots, track.colour);
      }
    },
  };
}

/**
 * The loss along the only parameter.
 * @param {Terrain} terrain
 * @param {Track[]} tracks
 * @returns {Drawing}
 */
export function profile(terrain, tracks) {
  const [x] = terrain.surface.axes;
  /** @param {number} value */
  const loss = (value) =>
    value < x.low || value > x.high
      ? null
      : terrain.lossAt(terrain.height(terrain.share(0, value), 0));
  const along = Array.from({ length: 301 }, (_, i) => x.low + ((x.high - x.low) * i) / 300);
  const losses = along.map(loss);
  return {
    x,
    y: { name: "loss", ...spanOf(losses) },
    legend: raceLegend(tracks),
    paint(pen, place) {
      pen.line(place(along, losses), colour("dots"));
      for (const track of tracks) {
        const spots = place(track.x, track.x.map(loss));
        pen.path(spots, spots, track.colour);
      }
    },
  };
}

/**
 * Bands of colour, with a line where one meets the next.
 * @param {Terrain} terrain
 * @param {Frame} frame
 * @param {number} width
 * @param {number} height
 */
function contourMap(terrain, { x, y }, width, height) {
  const stride = width + 1;
  const levels = new Float32Array(stride * (height + 1));
  for (let i = 0; i < levels.length; i++) {
    const u = terrain.share(0, x.low + ((x.high - x.low) * (i % stride)) / width);
    const v = terrain.share(1, y.high - ((y.high - y.low) * Math.floor(i / stride)) / height);
    levels[i] = BANDS * terrain.height(u, v);
  }
  const bands = Array.from({ length: BANDS + 1 }, (_, band) => heightColour(band / BANDS));
  const ink = heightColour(1);
  const image = new ImageData(width, height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const i = pixel + Math.floor(pixel / width);
    const level = levels[i];
    if (Number.isNaN(level)) continue;
    const slope = Math.abs(levels[i + 1] - level) + Math.abs(levels[i + stride] - level);
    const nearest = Math.max(1, Math.min(BANDS - 1, Math.round(level)));
    const line = 0.4 * (Math.max(0, 1 - Math.abs(level - nearest) / slope / 1.2) || 0);
    const band = bands[Math.floor(level)];
    for (let part = 0; part < 3; part++)
      image.data[4 * pixel + part] = band[part] + (ink[part] - band[part]) * line;
    image.data[4 * pixel + 3] = 255;
  }
  const map = element("canvas", { width, height });
  map.getContext("2d")?.putImageData(image, 0, 0);
  return map;
}
