// The table of a fit's keys. The server searches, sorts and pages it.

import { element, setChildren, setText } from "./dom.js";
import { columnsOf, showRows } from "./fleet-rows.js";
import { count, format } from "./numbers.js";
import { Pace } from "./pace.js";
import { setZone } from "./times.js";
import { badge } from "./troubles.js";

/** @type {Listing} */
const USUAL = { text: "", sort: "status", page: 0 };

/** A table that is behind by less than so many seconds is as good as live. */
const NOTABLE_LAG = 3;

export class FleetTable {
  #fit = "";
  #listing = USUAL;
  #layout = "";
  #pace = new Pace();
  #wake;

  #formula = element("h1");
  #tally = element("p", { className: "tally" });
  #skips = element("p", { className: "skips", role: "status" });
  #search = element("input", {
    type: "search",
    placeholder: "Find a key",
    ariaLabel: "Find a key in the table",
    autocomplete: "off",
  });
  #range = element("span", { className: "range quiet", role: "status" });
  #previous = element("button", { type: "button" }, "Previous");
  #next = element("button", { type: "button" }, "Next");
  #headings = element("tr");
  #body = element("tbody");
  #note = element("p", { className: "note" });

  /**
   * @param {HTMLElement} host
   * @param {Source} source
   * @param {() => void} wake asks for an update at once
   */
  constructor(host, source, wake) {
    this.source = source;
    this.#wake = wake;
    const controls = [this.#search, this.#range, this.#previous, this.#next];
    const head = element("thead", {}, this.#headings);
    host.append(
      element("div", { className: "overview" }, this.#formula, this.#tally, this.#skips),
      element(
        "div",
        { className: "card" },
        element("div", { className: "head" }, ...controls),
        element(
          "div",
          { className: "wide" },
          element("table", { ariaLabel: "Keys" }, head, this.#body),
        ),
        this.#note,
      ),
    );
    this.#search.addEventListener("input", () => this.#ask({ text: this.#search.value, page: 0 }));
    this.#search.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") this.#body.querySelector("a")?.focus();
    });
    this.#turnOnClick(this.#previous, -1);
    this.#turnOnClick(this.#next, 1);
  }

  /**
   * A button at the end of its range is not disabled, which would take the focus from it.
   * @param {HTMLElement} button
   * @param {number} pages
   */
  #turnOnClick(button, pages) {
    button.addEventListener("click", () => {
      if (button.ariaDisabled !== "true") this.#ask({ page: this.#listing.page + pages });
    });
  }

  /** @param {Partial<Listing>} change */
  #ask(change) {
    this.#listing = { ...this.#listing, ...change };
    this.#pace.hurry();
    this.#wake();
  }

  /** @param {string} fit */
  async update(fit) {
    if (fit !== this.#fit) this.#clear(fit);
    const fleet = await this.#pace.fetch(async () => this.source.fleet?.(fit, this.#listing));
    if (fleet) this.#show(fleet);
  }

  /** @param {string} fit */
  #clear(fit) {
    this.#fit = fit;
    this.#listing = USUAL;
    this.#layout = this.#search.value = "";
    this.#pace.hurry();
    const parts = [this.#formula, this.#tally, this.#skips, this.#range, this.#note];
    for (const part of [...parts, this.#headings, this.#body]) part.replaceChildren();
  }

  /** @param {Fleet} fleet */
  #show(fleet) {
    setZone(fleet.zone);
    const columns = columnsOf(fleet);
    const last = fleet.before + fleet.entries.length;
    this.#listing = { ...this.#listing, page: fleet.page };
    this.#showHeadings([{ heading: "Key", sort: "key", kind: "" }, ...columns]);
    showRows(this.#body, this.#fit, fleet.entries, columns);
    setText(this.#formula, fleet.formula);
    setChildren(this.#tally, tally(fleet));
    setText(this.#skips, skips(fleet));
    setText(this.#range, range(fleet, last));
    setText(this.#note, note(fleet));
    this.#previous.hidden = this.#next.hidden = fleet.entries.length === fleet.found;
    this.#previous.ariaDisabled = String(fleet.page === 0);
    this.#next.ariaDisabled = String(last === fleet.found);
  }

  /** @param {{heading: string, sort: string, kind: string}[]} columns */
  #showHeadings(columns) {
    const layout = JSON.stringify(columns);
    if (layout !== this.#layout) {
      this.#layout = layout;
      this.#headings.replaceChildren(...columns.map((column) => this.#heading(column)));
      this.#body.replaceChildren();
    }
    const chosen = this.#listing.sort;
    columns.forEach(({ sort }, i) => {
      const direction = chosen.startsWith("-") ? "descending" : "ascending";
      this.#headings.cells[i].ariaSort = [sort, reversed(sort)].includes(chosen) ? direction : null;
    });
  }

  /** @param {{heading: string, sort: string, kind: string}} column */
  #heading({ heading, sort, kind }) {
    const button = element("button", { type: "button", title: heading }, heading);
    button.addEventListener("click", () =>
      this.#ask({ sort: this.#listing.sort === sort ? reversed(sort) : sort, page: 0 }),
    );
    return element(
      "th",
      { scope: "col", className: kind },
      sort ? button : element("span", {}, heading),
    );
  }
}

/** @param {string} sort */
function reversed(sort) {
  return sort.startsWith("-") ? sort.slice(1) : `-${sort}`;
}

/**
 * @param {number} number
 * @param {string} noun
 */
function counted(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {Fleet} fleet */
function tally({ keys, read, concerns }) {
  const troubled = Object.entries(concerns);
  const verdict = read < keys ? `, ${count(read)} read so far` : "";
  const calm = troubled.length === 0 && keys > 0 && read >= keys ? ", none in trouble" : "";
  return [
    element("span", {}, counted(keys, "key") + verdict + calm),
    ...troubled.map(([concern, number]) => badge(concern, `${count(number)} `)),
  ];
}

/** @param {Fleet} fleet */
function skips({ rowsWithoutKey, refused }) {
  return [
    rowsWithoutKey && `${counted(rowsWithoutKey, "row")} skipped for having no key.`,
    refused && `${counted(refused, "row")} skipped at the limit on keys or memory.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {Fleet} fleet
 * @param {number} last
 */
function range({ keys, found, before, entries }, last) {
  if (found === 0) return keys === 0 ? "Waiting for the first key" : "No key matches";
  return entries.length < found
    ? `${count(before + 1)} to ${count(last)} of ${count(found)}`
    : counted(found, "key");
}

/** @param {Fleet} fleet */
function note({ lag, zone, medianError, parameters, parameterCount, optimizer }) {
  return [
    lag >= NOTABLE_LAG && `The table is up to ${count(lag)} s behind the fit.`,
    optimizer && `The figures are those of ${optimizer}.`,
    parameters.length < parameterCount &&
      `The first ${parameters.length} of ${count(parameterCount)} parameters are listed.`,
    `± is the 95% interval. Dates are in ${zone}; one under “Last heard” is of the latest row.`,
    medianError != null && `The fleet's median RMSE is ${format(medianError, 3)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
