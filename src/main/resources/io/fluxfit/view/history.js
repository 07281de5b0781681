// A key's history: a chart for each parameter, one for the residuals, and what they say is wrong.

import { byId, element, setChildren, setText } from "./dom.js";
import { HistoryDrawings } from "./history-drawings.js";
import { count } from "./numbers.js";
import { Pace } from "./pace.js";
import { Plot } from "./plot.js";
import { badge, sinceText } from "./troubles.js";

const FEWEST_MOMENTS = 3;

/** The page says the others already, as the status, the answers and the warnings. */
const UNSAID = ["drifted", "changed", "spiking"];

export class HistoryCharts {
  /** @type {Chronicle | undefined} */
  #history;

  /** @type {{card: HTMLElement, title: HTMLElement, plot: Plot}[]} */
  #charts = [];

  #version = "";
  #pace = new Pace();
  #grid = element("div", { className: "charts" });
  #note = element("p", { className: "note" });
  #byRow = element("input", { type: "radio", name: "history-axis" });
  #byTime = element("input", { type: "radio", name: "history-axis" });
  #axis = element(
    "fieldset",
    { ariaLabel: "Axis of the history" },
    element("label", {}, this.#byTime, "Time"),
    element("label", {}, this.#byRow, "Row"),
  );

  /**
   * @param {HTMLElement} host
   * @param {Source} source
   */
  constructor(host, source) {
    this.source = source;
    this.host = host;
    const head = element("div", { className: "head" }, element("h2", {}, "History"), this.#axis);
    host.append(head, this.#grid, this.#note);
    this.#byTime.checked = true;
    this.#axis.addEventListener("change", () => this.draw());
  }

  /** Drops what is shown, which must never stand under another name. */
  clear() {
    this.#history = undefined;
    this.#version = "";
    this.#pace.hurry();
    this.draw();
  }

  /**
   * @param {Address} address
   * @param {string} version of the fit's picture, which changes when the fit does
   */
  async update(address, version) {
    if (version === this.#version) return;
    const history = await this.#pace.fetch(async () => this.source.history?.(address));
    if (!history) return;
    this.#history = history;
    this.#version = version;
    this.draw();
  }

  draw() {
    const history = this.#history;
    showTroubles(history?.troubles ?? []);
    this.host.hidden = !history || !isWorthDrawing(history);
    if (!history || this.host.hidden) return;
    this.#axis.hidden = !history.byTime;
    const drawings = new HistoryDrawings(history, history.byTime && this.#byTime.checked);
    const titles = [...history.parameters, "Residuals"];
    while (this.#charts.length < titles.length) this.#charts.push(this.#addChart());
    this.#charts.forEach(({ card, title, plot }, place) => {
      card.hidden = place >= titles.length;
      if (card.hidden) return;
      setText(title, titles[place]);
      plot.show(place < titles.length - 1 ? drawings.parameter(place) : drawings.residuals());
    });
    setText(this.#note, note(history));
  }

  #addChart() {
    const title = element("h3", { id: `history-title-${this.#charts.length}` });
    const head = element(
      "div",
      { className: "head" },
      title,
      element("ul", { className: "legend" }),
    );
    const picture = element("div", { className: "plot", role: "figure" });
    picture.setAttribute("aria-labelledby", title.id);
    const card = element("section", { className: "card" }, head, picture);
    this.#grid.append(card);
    return { card, title, plot: new Plot(picture) };
  }
}

/**
 * It is not while no row has met a fit, as when a descent takes all its rows before it steps.
 * @param {Chronicle} history
 */
function isWorthDrawing({ moments }) {
  return moments.length >= FEWEST_MOMENTS && moments.some(({ judged }) => judged > 0);
}

/** @param {Trouble[]} troubles */
function showTroubles(troubles) {
  const lines = troubles
    .filter(({ concern }) => UNSAID.includes(concern))
    .map((trouble) => {
      // One with no beginning is the fit's own warning or half-life, which stand nearby.
      const words = sinceText(trouble) && ` ${trouble.text}, ${sinceText(trouble)}`;
      return element("p", {}, badge(trouble.concern), words);
    });
  setChildren(byId("troubles"), lines);
}

/** @param {Chronicle} history */
function note({ parameters, parameterCount, optimizer, marksLetGo }) {
  return [
    `Each point is the fit${optimizer && ` of ${optimizer}`} as it stood then.`,
    "Residuals are against the fit before it learned the row; a bar below marks anomalies.",
    parameters.length < parameterCount &&
      `The first ${parameters.length} of ${count(parameterCount)} parameters are followed.`,
    marksLetGo && `Older marks that are no longer kept: ${count(marksLetGo)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
