import { colour } from "./theme.js";

/** Canvases misdraw coordinates much larger than this. */
const FAR = 1e6;

/** Draws the marks of every picture, in CSS pixels. A spot that is NaN leaves a gap. */
export class Pen {
  /** @param {CanvasRenderingContext2D} context */
  constructor(context) {
    this.context = context;
  }

  /**
   * @param {Spot[]} spots
   * @param {string} stroke
   * @param {{width?: number, dashes?: number[], alpha?: number}} style
   */
  line(spots, stroke, { width = 2, dashes = [], alpha = 1 } = {}) {
    Object.assign(this.context, {
      strokeStyle: stroke,
      lineWidth: width,
      globalAlpha: alpha,
      lineJoin: "round",
      lineCap: "round",
    });
    this.context.setLineDash(dashes);
    this.context.stroke(outline(spots));
  }

  /**
   * @param {Spot[]} spots
   * @param {string} fill
   * @param {number} alpha
   */
  area(spots, fill, alpha) {
    Object.assign(this.context, { fillStyle: fill, globalAlpha: alpha });
    this.context.fill(outline(spots.filter(isKnown)));
  }

  /**
   * @param {Spot[]} spots
   * @param {string} fill
   * @param {number} radius
   */
  dots(spots, fill, radius, alpha = 1) {
    Object.assign(this.context, { fillStyle: fill, globalAlpha: alpha });
    for (const { x, y } of spots) {
      this.context.beginPath();
      this.context.arc(x, y, radius, 0, 2 * Math.PI);
      this.context.fill();
    }
  }

  /**
   * @param {Spot[]} spots
   * @param {string} stroke
   */
  rings(spots, stroke) {
    Object.assign(this.context, { strokeStyle: stroke, lineWidth: 1.5, globalAlpha: 1 });
    this.context.setLineDash([]);
    for (const { x, y } of spots) {
      this.context.beginPath();
      this.context.arc(x, y, 4, 0, 2 * Math.PI);
      this.context.stroke();
    }
  }

  /**
   * A small triangle that points to something out of sight.
   * @param {Spot} spot
   * @param {Spot} towards
   * @param {string} fill
   */
  arrow({ x, y }, towards, fill) {
    const angle = Math.atan2(towards.y - y, towards.x - x);
    const corners = [0, 2.2, -2.2].map((turn) => ({
      x: x + 5.5 * Math.cos(angle + turn),
      y: y + 5.5 * Math.sin(angle + turn),
    }));
    this.area(corners, fill, 1);
  }

  /**
   * A dot with a rim, for where something stands now.
   * @param {Spot[]} spots
   * @param {string} fill
   */
  beads(spots, fill, radius = 4.5) {
    this.dots(spots, colour("card"), radius + 1.75);
    this.dots(spots, fill, radius);
  }

  /**
   * A path of descent: faint where a hill hides it, with a ring at its start and a bead at its end.
   * @param {Spot[]} spots all along it
   * @param {Spot[]} steps where each step ended
   * @param {string} stroke
   */
  path(spots, steps, stroke) {
    const seen = spots.map((spot) => (spot.hidden ? { x: NaN, y: NaN } : spot));
    this.line(spots, stroke, { width: 1.5, alpha: 0.35, dashes: [2, 4] });
    this.line(seen, colour("card"), { width: 4.5, alpha: 0.5 });
    this.line(seen, stroke, { width: 2.25 });
    const early = steps.slice(0, 12).filter((spot) => !spot.hidden);
    this.dots(early, stroke, 2.75);
    this.dots(steps.slice(0, 1), stroke, 4.75);
    this.dots(steps.slice(0, 1), colour("card"), 2.75);
    this.beads(steps.slice(-1), stroke);
  }
}

/** @param {Spot} spot */
function isKnown(spot) {
  return !Number.isNaN(spot.x + spot.y);
}

/** @param {Spot[]} spots */
function outline(spots) {
  const path = new Path2D();
  const near = (/** @type {number} */ value) => Math.max(-FAR, Math.min(FAR, value));
  spots.forEach((spot, i) => {
    if (!isKnown(spot)) return;
    if (i > 0 && isKnown(spots[i - 1])) path.lineTo(near(spot.x), near(spot.y));
    else path.moveTo(near(spot.x), near(spot.y));
  });
  return path;
}
