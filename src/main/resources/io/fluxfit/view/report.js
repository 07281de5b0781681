// What a report needs beyond the page: the choice of a key beside its pictures, and printing.

import { byId } from "./dom.js";

const root = document.documentElement;

/** @param {() => void} redraw */
export function setUpReport(redraw) {
  byId("pictures").append(byId("key-picker"));
  addEventListener("hashchange", () =>
    requestAnimationFrame(() => byId("pictures").scrollIntoView()),
  );

  // A canvas is not drawn again while a browser lays out its sheets, so the charts take their
  // printed size and colours beforehand.
  let dark = false;
  /** @param {boolean} paper */
  const layOut = (paper) => {
    if (paper === root.classList.contains("paper")) return;
    root.classList.toggle("paper", paper);
    if (paper) dark = root.dataset.theme === "dark";
    if (dark && paper === (root.dataset.theme === "dark")) byId("theme").click();
    redraw();
  };
  addEventListener("beforeprint", () => layOut(true));
  addEventListener("afterprint", () => layOut(false));
}
