// The axes and paths of the 3D view. Its floor runs from -1 to 1 in x and z, and y is up.

import { format, ticks } from "./numbers.js";
import { isInside } from "./terrain.js";
import { colour, font } from "./theme.js";

/**
 * @import { Pen } from "./pen.js"
 * @import { Terrain } from "./terrain.js"
 * @typedef {object} Stage
 * @property {Pen} behind draws what the ground covers
 * @property {Pen} before draws over the ground
 * @property {(x: number, y: number, z: number) => Spot} project
 * @property {{x: number, y: number, z: number}} eye
 */

/** The height of the highest loss. */
export const RISE = 0.95;

/** The x and z of each corner of the floor. */
export const CORNERS = [-1, 1].flatMap((x) => [-1, 1].map((z) => [x, z]));

const FLOOR = -0.04;
const NOWHERE = { x: NaN, y: NaN };

/**
 * @param {Stage} stage
 * @param {Terrain} terrain
 * @param {Track[]} tracks
 */
export function annotate(stage, terrain, tracks) {
  drawFloorAxis(stage, terrain, 0);
  drawFloorAxis(stage, terrain, 1);
  drawLossAxis(stage, terrain);
  for (const track of tracks) drawTrack(stage, terrain, track);
}

/**
 * @param {Stage} stage
 * @param {Terrain} terrain
 * @param {number} axis
 */
function drawFloorAxis({ behind, project, eye }, terrain, axis) {
  const near = Math.sign(axis === 0 ? eye.z : eye.x) || 1;
  /** @type {(share: number, out: number) => Spot} */
  const at = (share, out) =>
    axis === 0
      ? project(2 * share - 1, FLOOR, near * out)
      : project(near * out, FLOOR, 1 - 2 * share);
  const [from, to, middle, outside] = [at(0, 1), at(1, 1), at(0.5, 1), at(0.5, 1.2)];
  const away = Math.hypot(outside.x - middle.x, outside.y - middle.y);
  const outward = { x: (outside.x - middle.x) / away, y: (outside.y - middle.y) / away };
  const range = terrain.surface.axes[axis];
  const marks = ticks(range, Math.min(7, Math.hypot(to.x - from.x, to.y - from.y) / 48));
  const widest = 6.5 * Math.max(0, ...marks.map((mark) => mark.label.length));
  /** @type {(spot: Spot, gap: number, width: number) => Spot} */
  const beside = (spot, gap, width) => ({
    x: spot.x + outward.x * (gap + width),
    y: spot.y + outward.y * (gap + 4),
  });
  behind.line([at(0, -1), at(1, -1)], colour("line"), { width: 1 });
  behind.line([from, to], colour("quiet"), { width: 1, alpha: 0.6 });
  for (const { value, label } of marks) {
    const share = terrain.share(axis, value);
    behind.line([at(share, -1), at(share, 1.03)], colour("line"), { width: 1 });
    write(behind, label, beside(at(share, 1), 12, widest / 2), "center", false);
  }
  const name = range.name.slice(0, 24);
  write(behind, name, beside(middle, 34, widest + 3 * name.length), "center", true);
}

/**
 * It stands at the corner that is furthest to the left.
 * @param {Stage} stage
 * @param {Terrain} terrain
 */
function drawLossAxis({ behind, project }, terrain) {
  const left = (/** @type {number[]} */ [x, z]) => project(x, 0, z).x;
  const [x, z] = CORNERS.toSorted((a, b) => left(a) - left(b))[0];
  const [foot, top] = [project(x, FLOOR, z), project(x, RISE, z)];
  if (foot.y - top.y < 60) return;
  behind.line([foot, top], colour("quiet"), { width: 1, alpha: 0.6 });
  const heights = foot.y - top.y < 110 ? [0.5, 1] : [0.25, 0.5, 0.75, 1];
  const closeness = terrain.lossAt(0.5) / (terrain.lossAt(0.5) - terrain.lossAt(0.25));
  const digits = 2 + Math.max(0, Math.floor(Math.log10(Math.abs(closeness))));
  for (const height of heights) {
    const spot = project(x, RISE * height, z);
    behind.line([spot, { ...spot, x: spot.x - 4 }], colour("quiet"), { width: 1, alpha: 0.6 });
    write(
      behind,
      format(terrain.lossAt(height), digits),
      { ...spot, x: spot.x - 8 },
      "right",
      false,
    );
  }
  write(behind, "loss", { x: top.x - 8, y: top.y - 20 }, "right", true);
}

/**
 * @param {Pen} pen
 * @param {string} text
 * @param {Spot} spot
 * @param {CanvasTextAlign} textAlign
 * @param {boolean} title
 */
function write({ context }, text, spot, textAlign, title) {
  Object.assign(context, {
    font: title ? `600 ${font(13)}` : font(11),
    fillStyle: colour(title ? "ink" : "quiet"),
    globalAlpha: 1,
    textAlign,
    textBaseline: "middle",
  });
  // On a narrow screen a name moves in, and is not cut off.
  const { width } = context.measureText(text);
  const [before, after] = textAlign === "right" ? [width, 0] : [width / 2, width / 2];
  const { clientWidth, clientHeight } = context.canvas;
  const x = Math.max(before, Math.min(clientWidth - after, spot.x));
  const y = Math.max(8, Math.min(clientHeight - 8, spot.y));
  if (title || Math.hypot(x - spot.x, y - spot.y) < 12) context.fillText(text, x, y);
}

/**
 * @param {Stage} stage
 * @param {Terrain} terrain
 * @param {Track} track
 */
function drawTrack(stage, terrain, track) {
  const us = track.x.map((value) => terrain.share(0, value));
  const vs = track.y.map((value) => terrain.share(1, value));
  const steps = us.map((u, i) => onGround(stage, terrain, u, vs[i]));
  const spots = steps.slice(0, 1);
  for (let i = 1; i < steps.length; i++) {
    // A long step is cut up so that it lies on the ground.
    const [du, dv] = [us[i] - us[i - 1], vs[i] - vs[i - 1]];
    const cuts = Math.min(120, Math.ceil(60 * Math.hypot(du, dv)));
    for (let cut = 1; cut < cuts; cut++) {
      const part = cut / cuts;
      spots.push(onGround(stage, terrain, us[i - 1] + du * part, vs[i - 1] + dv * part));
    }
    spots.push(steps[i]);
  }
  stage.before.path(spots, steps, track.colour);
}

/**
 * @param {Stage} stage
 * @param {Terrain} terrain
 * @param {number} u
 * @param {number} v
 * @returns {Spot}
 */
function onGround({ project, eye }, terrain, u, v) {
  if (!isInside(u, v)) return NOWHERE;
  const [x, y, z] = [2 * u - 1, RISE * terrain.height(u, v), 1 - 2 * v];
  const hidden = terrain.hides(u, v, [(eye.x - x) / 2, (z - eye.z) / 2, (eye.y - y) / RISE]);
  return { ...project(x, y, z), hidden };
}
