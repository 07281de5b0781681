// The columns and the rows of the fleet's table.

import { linkTo } from "./address.js";
import { element, setChildren } from "./dom.js";
import { count, format, formatTo, UNKNOWN } from "./numbers.js";
import { badge, sinceText, timeText } from "./troubles.js";

const SVG = "http://www.w3.org/2000/svg";
const MOST_TROUBLES = 3;
const LONG_TEXT = 80;

/** @type {[number, string][]} */
const UNITS = [
  [86_400, "d"],
  [3600, "h"],
  [60, "min"],
];

/**
 * @typedef {object} FleetColumn
 * @property {string} heading
 * @property {string} sort the order that it asks for first; empty if it has none
 * @property {string} kind its class in the style sheet
 * @property {(entry: FleetEntry) => HTMLElement[]} cell
 */

/**
 * Those that follow the key's own.
 * @param {Fleet} fleet
 * @returns {FleetColumn[]}
 */
export function columnsOf(fleet) {
  /** @type {FleetColumn[]} */
  const parameters = fleet.parameters.map((heading, place) => ({
    heading,
    sort: `p${place}`,
    kind: "parameter",
    cell: (entry) => parameterCell(entry, place),
  }));
  /** @type {FleetColumn} */
  const limit = {
    heading: `Reaches ${format(fleet.limit, 15)}`,
    sort: "limit",
    kind: "limit",
    cell: (entry) => lines(entry.limit === "-" ? null : entry.limit),
  };
  return [
    { heading: "Status", sort: "status", kind: "state", cell: statusCell },
    { heading: "What is wrong", sort: "", kind: "wrong", cell: troubleCell },
    ...(fleet.limit == null ? [] : [limit]),
    ...parameters,
    { heading: "RMSE", sort: "-error", kind: "figure", cell: errorCell },
    { heading: "Rows", sort: "-rows", kind: "figure", cell: ({ rows }) => lines(count(rows)) },
    {
      heading: "Last heard",
      sort: "heard",
      kind: "figure",
      cell: (entry) => heardCell(entry, fleet.now),
    },
  ];
}

/**
 * @param {string | null} first
 * @param {string} second in smaller type
 */
function lines(first, second = "") {
  const below = second ? [element("div", { className: "quiet" }, second)] : [];
  return [element("div", {}, first ?? UNKNOWN), ...below];
}

/**
 * The gravest trouble takes the place of the status, which may well be "converged".
 * @param {FleetEntry} entry
 */
function statusCell({ status, troubles }) {
  return [badge(troubles[0]?.concern ?? status)];
}

/**
 * A long text is cut to its first clause. The key's own view has the rest.
 * @param {FleetEntry} entry
 */
function troubleCell({ troubles }) {
  const listed = troubles.slice(0, MOST_TROUBLES).map((trouble) => {
    const { text } = trouble;
    const since = element("span", { className: "quiet" }, sinceText(trouble));
    const gist = text.length > LONG_TEXT ? text.split(/[:;] /)[0] : text;
    return element("p", { title: text }, `${gist} `, since);
  });
  const more = troubles.length - listed.length;
  return more ? [...listed, element("p", { className: "quiet" }, `and ${more} more`)] : listed;
}

/**
 * @param {FleetEntry} entry
 * @param {number} place
 */
function parameterCell({ values, margins, sparklines }, place) {
  const [value, margin] = [values[place], margins[place]];
  if (value == null) return lines(null);
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", "0 0 200 50");
  picture.setAttribute("preserveAspectRatio", "none");
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", sparklines[place]);
  const noisy = margin != null && margin > 1e-9 * Math.abs(value);
  const figures = noisy
    ? lines(formatTo(value, margin / 10), `± ${format(margin, 2)}`)
    : lines(format(value, 6));
  return [element("div", { className: "trend" }, element("div", {}, ...figures), picture)];
}

/** @param {FleetEntry} entry */
function errorCell({ rmse, errorRatio }) {
  return lines(format(rmse, 3), errorRatio == null ? "" : `${format(errorRatio, 2)} × fleet`);
}

/**
 * @param {FleetEntry} entry
 * @param {number} now
 */
function heardCell({ heard, latest }, now) {
  if (heard == null) return lines(latest == null ? null : timeText(latest));
  const seconds = Math.max(0, now - heard);
  const [size, unit] = UNITS.find(([length]) => seconds >= 2 * length) ?? [1, "s"];
  const backdated = latest != null && Math.abs(heard - latest) > 60;
  return lines(`${Math.floor(seconds / size)} ${unit} ago`, backdated ? timeText(latest) : "");
}

/**
 * A key keeps its row, so that its link keeps the focus while the table changes around it.
 * @param {HTMLTableSectionElement} body
 * @param {string} fit
 * @param {FleetEntry[]} entries
 * @param {FleetColumn[]} columns
 */
export function showRows(body, fit, entries, columns) {
  const focused = document.activeElement;
  const known = new Map(Array.from(body.rows, (row) => [row.cells[0].textContent, row]));
  const rows = entries.map((entry) => {
    const row = known.get(entry.key) ?? emptyRow(fit, entry.key, columns);
    columns.forEach(({ cell }, i) => setChildren(row.cells[i + 1], cell(entry)));
    return row;
  });
  if (rows.length === body.rows.length && rows.every((row, i) => row === body.rows[i])) return;
  body.replaceChildren(...rows);
  if (focused instanceof HTMLElement && body.contains(focused))
    focused.focus({ preventScroll: true });
}

/**
 * @param {string} fit
 * @param {string} key
 * @param {FleetColumn[]} columns
 */
function emptyRow(fit, key, columns) {
  const link = element("a", { href: linkTo({ fit, key }), title: key }, key);
  const cells = columns.map(({ kind, heading }) => {
    const cell = element("td", { className: kind });
    cell.dataset.heading = heading;
    return cell;
  });
  return element("tr", {}, element("th", { scope: "row" }, link), ...cells);
}
