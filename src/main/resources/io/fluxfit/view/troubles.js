// What is wrong with a key, in badges and words.

import { element } from "./dom.js";
import { count } from "./numbers.js";
import { formatWhen } from "./times.js";

/**
 * @param {string} name of a status or a concern
 * @param {string} [before] words to put in front
 */
export function badge(name, before = "") {
  const made = element("span", { className: "status" }, before + name.replace("_", " "));
  made.dataset.status = name;
  return made;
}

/** @param {number} seconds the time of a row */
export function timeText(seconds) {
  return formatWhen(Math.abs(seconds) > 100 ? Math.floor(seconds) : seconds);
}

/**
 * Empty if its beginning is not known.
 * @param {Trouble} trouble
 */
export function sinceText({ concern, since, sinceRow }) {
  const when = sinceRow ? `row ${count(sinceRow)}` : since == null ? "" : timeText(since);
  return when && `since ${concern === "stale" ? "" : "about "}${when}`;
}
