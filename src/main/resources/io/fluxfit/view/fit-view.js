// Keeps the cards of one fit, or of one of its keys, up to date with what the reader has chosen.

import { showData } from "./data-card.js";
import { byId, checked, onInput, setOptions } from "./dom.js";
import { HistoryCharts } from "./history.js";
import { showLoss } from "./loss-card.js";
import { atStep } from "./moment.js";
import { Player } from "./player.js";
import { showResiduals } from "./residuals-card.js";
import { showSummary } from "./summary.js";
import { SurfaceCard } from "./surface-card.js";
import { showOptimizers, showParameters } from "./tables.js";
import { pathColour } from "./theme.js";
import { setZone } from "./times.js";

export class FitView {
  /** @type {Choice} */
  choice = {
    fit: "",
    key: "",
    optimizer: "",
    x: "",
    y: "",
    extent: checked("extent"),
    against: "",
    held: "",
  };

  /** @type {Picture | undefined} */
  picture;

  /** The optimizer that the picture was fetched for. */
  #pictured = "";

  /** @type {Surface | null | undefined} */
  #surface;

  /** @type {Replay | undefined} */
  #replay;

  /** The versions of what is shown; empty where it has to be fetched again. */
  #known = { picture: "", surface: "" };

  #surfaceDue = 0;
  #surfaceCard = new SurfaceCard(() => this.draw());
  #player = new Player(() => this.#follow());

  /**
   * @param {Source} source
   * @param {() => void} wake asks for an update
   */
  constructor(source, wake) {
    this.source = source;
    this.wake = wake;
    this.history = new HistoryCharts(byId("history"), source);
    const other = (/** @type {string} */ name, /** @type {"x" | "y"} */ axis) =>
      name === this.choice[axis] ? this.choice[axis === "x" ? "y" : "x"] : this.choice[axis];
    onInput("x", (x) => this.#choose({ x, y: other(x, "y") }));
    onInput("y", (y) => this.#choose({ y, x: other(y, "x") }));
    onInput("extent", (extent) => this.#choose({ extent }));
    onInput("against", (against) => this.#choose({ against }));
    onInput("optimizers", (optimizer) => this.#choose({ optimizer }));
    for (const id of ["mode", "measure", "log-x", "parameter-search"])
      onInput(id, () => this.draw());
  }

  /** Drops what is shown, which must never stand under another name. */
  clear() {
    byId("main").hidden = true;
    this.picture = this.#surface = this.#replay = undefined;
    this.history.clear();
    this.#player.stop();
    this.#choose({ fit: "", key: "" });
  }

  /** Has everything fetched again, since the server may be another by then. */
  doubt() {
    this.#known = { picture: "", surface: "" };
    this.#surfaceDue = 0;
  }

  /** @param {Partial<Choice>} change */
  #choose(change) {
    this.choice = { ...this.choice, ...change };
    this.doubt();
    this.wake();
  }

  /** A replay holds on to the picture that it began with. */
  #follow() {
    const held = (this.#player.step < Infinity && this.picture?.version) || "";
    if (held !== this.choice.held) {
      this.choice = { ...this.choice, held };
      this.#surfaceDue = 0;
      this.wake();
    }
    this.draw();
  }

  /**
   * Fetches what is out of date. An answer to a choice that has changed meanwhile is dropped.
   * @param {Address} address
   */
  async update({ fit, key }) {
    if (fit !== this.choice.fit || key !== this.choice.key) {
      this.clear();
      Object.assign(this.choice, { fit, key });
    }
    const asked = this.choice;
    const fresh = await this.source.picture(asked, this.#known.picture);
    if (asked !== this.choice) return;
    if (fresh) this.#take(fresh);
    if (asked !== this.choice) return;
    const began = performance.now();
    const reshaped = this.#known.surface !== this.#known.picture && began >= this.#surfaceDue;
    if (reshaped) {
      const shape = await this.source.surface(asked);
      if (asked !== this.choice) return this.draw();
      if (JSON.stringify(shape) !== JSON.stringify(this.#surface)) this.#surface = shape;
      this.#known.surface = this.#known.picture;
      this.#surfaceDue = began + Math.min(10_000, 5 * (performance.now() - began));
    }
    if (fresh || reshaped) this.draw();
    if (!asked.held) return this.history.update(asked, this.#known.picture);
    if (this.#replay) return;
    const replay = await this.source.replay(asked);
    if (asked !== this.choice) return;
    this.#replay = replay;
    this.draw();
  }

  /** @param {Picture} fresh */
  #take(fresh) {
    const { choice } = this;
    this.picture = fresh;
    this.#pictured = choice.optimizer;
    this.#known.picture = fresh.version;
    this.#replay = undefined;
    const names = fresh.summary.parameters.slice(0, fresh.axes);
    if (!names.includes(choice.x)) choice.x = names[0];
    if (!names.includes(choice.y) || choice.y === choice.x)
      choice.y = names.find((name) => name !== choice.x) ?? choice.x;
    setOptions(byId("x", HTMLSelectElement), names, choice.x);
    setOptions(byId("y", HTMLSelectElement), names, choice.y);
    // The server no longer has what the replay held.
    if (choice.held && choice.held !== fresh.version) this.#player.stop();
  }

  draw() {
    if (!this.picture) return;
    const { summary, sample } = this.picture;
    setZone(summary.zone);
    this.#player.load(summary.optimizers);
    const { step } = this.#player;
    const optimizers = summary.optimizers.map((each) => atStep(each, step));
    const place = Math.max(
      0,
      optimizers.findIndex(({ name }) => name === this.#pictured),
    );
    const optimizer = optimizers[place];
    const scene = {
      summary,
      sample,
      optimizer,
      step,
      stroke: pathColour(place),
      replay: this.#replay,
    };
    // Between two descents the page keeps its shape.
    const awaited = summary.descends && summary.rows === 0 && this.source.live;
    const drawable = this.#surface !== null || awaited;
    byId("main").dataset.layout = summary.descends && drawable ? "descent" : "data";
    byId("main").hidden = false;
    byId("surface-card").hidden = !drawable;
    showSummary(scene);
    showParameters(scene);
    showOptimizers(optimizers, optimizer, step);
    showData(scene);
    showResiduals(scene, this.choice.against, this.source.live);
    showLoss(scene);
    this.history.draw();
    this.#surfaceCard.show(this.picture, this.#surface, place, step);
  }
}
