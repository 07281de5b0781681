import uPlot from "uplot";
import { axisTitle, reading, uPlotAxes } from "./axes.js";
import { element, setText } from "./dom.js";
import { showLegend } from "./legend.js";
import { count, spanOf } from "./numbers.js";
import { Pen } from "./pen.js";
import { saveButton } from "./save.js";
import { colour } from "./theme.js";
import { onBox, partOf } from "./zoom.js";

/**
 * @typedef {(xs: Numbers, ys: Numbers) => Spot[]} Placer
 * @typedef {object} Drawing
 * @property {Axis} x
 * @property {Axis} y
 * @property {(pen: Pen, place: Placer, shown: Frame) => void} paint
 * @property {(x: number, y: number) => string} [describe] more to say of the place under the pointer
 * @property {{x: Numbers, y: Numbers, label: (point: number) => string}} [points] those that the
 *     pointer can ask about. Any that lie off the scale get an arrow at its edge.
 * @property {LegendEntry[]} [legend] for the list of that class in the plot's card
 */

/** How near to a point the pointer must be, in pixels. */
const NEAR = 20;

/** A flat picture that fills its element: uPlot's axes and cursor around a drawing. */
export class Plot {
  /** @type {Drawing | undefined} */
  #drawing;

  /** @type {uPlot | undefined} */
  #chart;

  /** @type {{x: Span, y: Span} | undefined} */
  #zoom;

  /** What the zoom was chosen for. */
  #subject = "";

  /** @type {Spot[]} where the drawing's points were last painted */
  #spots = [];

  #readout = element("span", { className: "readout quiet" });
  #ring = element("span", { className: "pointed" });
  #empty = element("p", { className: "empty" });
  #scope = element("button", { type: "button", className: "scope" });
  #save;

  /** @param {HTMLElement} host */
  constructor(host) {
    this.host = host;
    this.#save = saveButton(host, () => this.#drawing?.legend ?? []);
    this.#scope.addEventListener("click", () =>
      this.#zoomTo(this.#zoom ? undefined : this.#whole()),
    );
    host.append(this.#empty, this.#readout, this.#scope, this.#save);
    new ResizeObserver(() => this.#refresh()).observe(host);
  }

  /** @param {Drawing | string} drawing or the words that stand in its place */
  show(drawing) {
    this.#drawing = typeof drawing === "string" ? undefined : drawing;
    setText(this.#empty, typeof drawing === "string" ? drawing : "");
    this.#empty.hidden = this.#drawing !== undefined;
    const { x, y, legend } = this.#drawing ?? {};
    const subject = [location.hash, x?.name, x?.kind, y?.name].join("\n");
    if (subject !== this.#subject) this.#zoom = undefined;
    this.#subject = subject;
    const list = this.host.closest(".card")?.querySelector(".legend");
    if (list && (legend || !this.#drawing)) showLegend(list, legend ?? []);
    this.#refresh();
  }

  /** @param {{x: Span, y: Span} | undefined} zoom */
  #zoomTo(zoom) {
    this.#zoom = zoom;
    this.#refresh();
  }

  /** The spans that hold every point. */
  #whole() {
    const { x, y, points } = this.#drawing ?? {};
    if (!x || !y || !points) return undefined;
    return {
      x: spanOf([x.low, x.high, ...points.x], 0.02),
      y: spanOf([y.low, y.high, ...points.y]),
    };
  }

  /** @param {Drawing} drawing */
  #frame({ x, y }) {
    return { x: { ...x, ...this.#zoom?.x }, y: { ...y, ...this.#zoom?.y } };
  }

  #refresh() {
    const { clientWidth: width, clientHeight: height } = this.host;
    const drawing = width > 0 ? this.#drawing : undefined;
    this.#save.hidden = !drawing;
    if (!drawing) {
      this.#chart?.destroy();
      this.#chart = undefined;
      this.#scope.hidden = true;
      return setText(this.#readout, "");
    }
    const chart = (this.#chart ??= this.#create(drawing, width, height));
    const { x, y } = this.#frame(drawing);
    chart.axes[0].label = axisTitle(x, width - 150);
    chart.axes[1].label = axisTitle(y, height - 50);
    if (chart.width !== width || chart.height !== height) chart.setSize({ width, height });
    chart.redraw(false, true);
  }

  /**
   * @param {Drawing} first
   * @param {number} width
   * @param {number} height
   */
  #create(first, width, height) {
    const now = () => this.#drawing ?? first;
    /** @type {uPlot.Options} */
    const options = {
      width,
      height,
      padding: [8, 18, 0, 0],
      legend: { show: false },
      cursor: { points: { show: false }, drag: { x: false, y: false, setScale: false } },
      scales: { x: { time: false, range: [0, 1] }, y: { range: [0, 1] } },
      series: [{}, { paths: () => null, points: { show: false } }],
      axes: uPlotAxes(() => this.#frame(now())),
      hooks: {
        draw: [(chart) => this.#paint(chart, now()), (chart) => this.#point(chart, now())],
        setCursor: [(chart) => this.#point(chart, now())],
      },
    };
    const ends = [0, 1];
    const chart = new uPlot(options, [ends, ends], (made, ready) => {
      this.host.prepend(made.root);
      ready();
    });
    chart.over.append(this.#ring);
    chart.over.addEventListener("dblclick", () => this.#zoomTo(undefined));
    onBox(chart, (across, up) => {
      const { x, y } = this.#frame(now());
      this.#zoomTo({ x: partOf(x, across), y: partOf(y, up) });
    });
    return chart;
  }

  /**
   * @param {uPlot} chart
   * @param {Drawing} drawing
   */
  #paint({ ctx, bbox }, drawing) {
    const { x, y } = this.#frame(drawing);
    const [width, height] = [bbox.width / uPlot.pxRatio, bbox.height / uPlot.pxRatio];
    /** @type {Placer} */
    const place = (xs, ys) =>
      xs.map((value, i) => ({
        x: (((value ?? NaN) - x.low) / (x.high - x.low)) * width,
        y: ((y.high - (ys[i] ?? NaN)) / (y.high - y.low)) * height,
      }));
    const pen = new Pen(ctx);
    ctx.save();
    ctx.translate(bbox.left, bbox.top);
    ctx.scale(uPlot.pxRatio, uPlot.pxRatio);
    ctx.beginPath();
    ctx.rect(0, 0, width, height);
    ctx.clip();
    drawing.paint(pen, place, { x, y });
    this.#spots = drawing.points ? place(drawing.points.x, drawing.points.y) : [];
    const beyond = this.#zoom ? [] : this.#spots.filter((spot) => isBeyond(spot, width, height));
    for (const spot of beyond) {
      const far = { ...spot };
      spot.x = Math.max(5, Math.min(width - 5, spot.x));
      spot.y = Math.max(5, Math.min(height - 5, spot.y));
      pen.arrow(spot, far, colour("bad"));
    }
    ctx.restore();
    this.#scope.hidden = !this.#zoom && beyond.length === 0;
    setText(this.#scope, this.#zoom ? "Reset zoom" : `Show all (+${count(beyond.length)})`);
  }

  /**
   * Says what is under the pointer.
   * @param {uPlot} chart
   * @param {Drawing} drawing
   */
  #point({ cursor: { left = -1, top = -1 }, over }, drawing) {
    const distances = left < 0 ? [] : this.#spots.map(({ x, y }) => Math.hypot(x - left, y - top));
    const nearest = distances.indexOf(Math.min(...distances.filter((distance) => distance < NEAR)));
    this.#ring.hidden = nearest < 0;
    if (left < 0) return setText(this.#readout, "");
    if (nearest >= 0 && drawing.points) {
      this.#ring.style.translate = `${this.#spots[nearest].x}px ${this.#spots[nearest].y}px`;
      return setText(this.#readout, drawing.points.label(nearest));
    }
    const frame = this.#frame(drawing);
    const x = frame.x.low + ((frame.x.high - frame.x.low) * left) / over.clientWidth;
    const y = frame.y.high - ((frame.y.high - frame.y.low) * top) / over.clientHeight;
    const more = drawing.describe ? [drawing.describe(x, y)] : [];
    setText(this.#readout, [reading(frame.x, x), reading(frame.y, y), ...more].join(" · "));
  }
}

/** @type {(spot: Spot, width: number, height: number) => boolean} */
function isBeyond({ x, y }, width, height) {
  return !Number.isNaN(x + y) && (x < -1 || x > width + 1 || y < -1 || y > height + 1);
}
