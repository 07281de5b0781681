// Follows the address, polls the source, and says so when there is no answer.

import { linked, linkTo } from "./address.js";
import { byId, onInput, setText } from "./dom.js";
import { FitView } from "./fit-view.js";
import { FleetTable } from "./fleet.js";
import { locate, showNotice, showPlace } from "./navigation.js";
import { setUpReport } from "./report.js";
import { HttpError, report, server } from "./source.js";
import { followTheme } from "./theme.js";

const POLL_MILLIS = 250;
const RETRY_MILLIS = 1000;
const LOCATE_MILLIS = 1000;

/** @type {Stored | null} */
const stored = JSON.parse(byId("stored").textContent ?? "null");
const source = stored ? report(stored) : server;

let address = linked();

/** @type {Place | undefined} what the address was last found to name */
let place;

let locateDue = 0;

/** @type {Date | undefined} when the source last answered for this address */
let heard;

let woken = false;
let interrupt = () => {};

// First, so that the page is laid out for paper by the time that the 3D view hears of printing.
if (stored) setUpReport(() => fitView.draw());
const fitView = new FitView(source, wake);
const fleet = new FleetTable(byId("fleet"), source, wake);

function wake() {
  woken = true;
  interrupt();
}

function navigate() {
  address = linked();
  place = heard = undefined;
  fitView.clear();
  byId("fleet").hidden = true;
  showPlace({ ...address, shows: "nothing" });
  if (address.fit) byId("fit", HTMLSelectElement).value = address.fit;
}

async function update() {
  const asked = address;
  if (!place || performance.now() >= locateDue) {
    const found = await locate(source, asked);
    if (asked !== address) return;
    if (place?.shows === "fit" && found.shows !== "fit") fitView.clear();
    place = found;
    locateDue = performance.now() + LOCATE_MILLIS;
    showPlace(place);
  }
  const { shows } = place;
  if (shows === "fit") await fitView.update(place);
  if (shows === "fleet") await fleet.update(place.fit);
  if (asked !== address) return;
  byId("fleet").hidden = shows !== "fleet";
  heard = new Date();
}

/**
 * @param {string} state
 * @param {string} text
 */
function showConnection(state, text) {
  document.body.dataset.connection = state;
  setText(byId("connection"), text);
}

/** @param {unknown} error */
function showFailure(error) {
  const refused = error instanceof HttpError;
  showConnection(refused ? "waiting" : "lost", refused ? "Waiting" : "Reconnecting");
  const cause = refused ? error.message.replace(/\.?$/, ".") : "The server does not answer.";
  const name = address.key || address.fit;
  const effect = heard
    ? `What is shown is from ${heard.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "medium" })}.`
    : `There is nothing to show${name && ` for “${name}”`} until it does.`;
  showNotice(refused && !heard ? cause : `${cause} ${effect}`);
}

/** Returns how long to wait before the next attempt. */
async function attempt() {
  try {
    await update();
    showConnection(source.live ? "live" : "stored", source.live ? "Live" : "Report");
    showNotice(place?.notice ?? "", place?.exit);
    return POLL_MILLIS;
  } catch (error) {
    console.warn(error);
    showFailure(error);
    fitView.doubt();
    fitView.draw();
    locateDue = 0;
    return RETRY_MILLIS;
  }
}

onInput("fit", (fit) => location.assign(linkTo({ fit })));
onInput("key", (key) => location.assign(linkTo({ fit: place?.fit, key })));
addEventListener("hashchange", navigate);
document.addEventListener("visibilitychange", wake);
followTheme(byId("theme"), () => fitView.draw());
if (stored) setText(byId("resume"), "End");

async function run() {
  for (;;) {
    woken = false;
    const pause = document.hidden && heard ? RETRY_MILLIS : await attempt();
    if (woken) continue;
    await new Promise((resolve) => {
      interrupt = () => resolve(undefined);
      setTimeout(resolve, pause);
    });
  }
}

run();
