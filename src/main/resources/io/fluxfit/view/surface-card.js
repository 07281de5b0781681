import { contours, profile } from "./contours.js";
import { byId, checked, element, setText } from "./dom.js";
import { gainsRows } from "./moment.js";
import { count, taken } from "./numbers.js";
import { Plot } from "./plot.js";
import { Terrain } from "./terrain.js";
import { pathColour } from "./theme.js";

/** @import { Relief } from "./relief.js" */

/** A path that begins after this step was not recorded from its start. */
const LATE_STEP = 100;

/** The loss surface in whichever form suits the fit and the browser. */
export class SurfaceCard {
  #flat = new Plot(byId("contours"));

  /** @type {Relief | undefined} */
  #relief;

  #hasWebGl = false;

  /** @type {Terrain | undefined} */
  #terrain;

  /** @param {() => void} redraw */
  constructor(redraw) {
    const canvas = element("canvas");
    // The buffer is kept so that the view can be saved.
    const context = canvas.getContext("webgl2", { preserveDrawingBuffer: true });
    if (!context) return;
    this.#hasWebGl = true;
    // The 3D library is most of the page's code, so nothing else waits for it.
    import("./relief.js").then(({ Relief }) => {
      this.#relief = new Relief(byId("relief"), context);
      redraw();
    });
    canvas.addEventListener("webglcontextlost", () => {
      this.#hasWebGl = false;
      redraw();
    });
  }

  /**
   * @param {Picture} picture
   * @param {Surface | null | undefined} surface undefined while it is on its way
   * @param {number} chosen the place of the optimizer that is drawn on top
   * @param {number} step how far the paths are shown
   */
  show(picture, surface, chosen, step) {
    const { summary } = picture;
    const single = summary.parameterCount === 1;
    const solid = this.#hasWebGl && !single && checked("mode") === "relief";
    setText(byId("surface-title"), single ? "Loss curve" : "Loss surface");
    byId("axes").hidden = single;
    byId("mode").hidden = single || !this.#hasWebGl;
    byId("relief").hidden = !surface || !solid;
    byId("contours").hidden = !surface || solid;
    byId("no-surface").hidden = surface !== null;
    if (surface !== undefined)
      setText(byId("surface-note"), surface ? this.#note(picture, surface, solid, step) : "");
    if (!surface) return;
    if (this.#terrain?.surface !== surface) this.#terrain = new Terrain(surface);
    const tracks = summary.optimizers.map(({ name, path }, place) => {
      const [x, y = x] = surface.axes.map(
        (axis) => path.values[axis.place]?.slice(0, taken(path.steps, step)) ?? [],
      );
      return { name, colour: pathColour(place), x, y };
    });
    tracks.push(...tracks.splice(chosen, 1));
    if (solid) this.#relief?.show(this.#terrain, tracks);
    else this.#flat.show((single ? profile : contours)(this.#terrain, tracks));
  }

  /**
   * @param {Picture} picture
   * @param {Surface} surface
   * @param {boolean} solid
   * @param {number} step
   */
  #note({ summary, axes = Infinity }, surface, solid, step) {
    const { rows, lossName, parameterCount, optimizers } = summary;
    const others = parameterCount - 2;
    const over = surface.sampledRows
      ? `estimated from a sample of ${count(surface.sampledRows)} of the ${count(rows)} rows`
      : `over ${rows === 1 ? "the one row" : `all ${count(rows)} rows`} in memory`;
    const theirs = others === 1 ? "its" : "their";
    const whose = optimizers.length > 1 ? `${surface.heldBy}’s` : theirs;
    const held = `${whose} ${surface.heldAtLowest ? "best" : "current"}`;
    const first = optimizers[0].path.steps[0];
    return [
      `The loss (${lossName}) ${over}.`,
      step < Infinity &&
        (others > 0 || gainsRows(optimizers[0].path)) &&
        "This is the surface of the last step.",
      others === 1 && `The other parameter is held at ${held} value.`,
      others > 1 && `The other ${count(others)} parameters are held at ${held} values.`,
      others > 0 && "Paths are laid on this slice.",
      first > LATE_STEP + parameterCount && `The path is recorded from step ${count(first)}.`,
      axes < parameterCount && `This report has surfaces for the first ${axes} parameters.`,
      solid && "Heights are compressed. Drag or use the arrow keys to turn.",
      !this.#hasWebGl &&
        others >= 0 &&
        "The 3D view needs WebGL, which this browser does not offer.",
    ]
      .filter(Boolean)
      .join(" ");
  }
}
