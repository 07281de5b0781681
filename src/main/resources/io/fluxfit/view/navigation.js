// Finds what the address names, and shows where the reader is.

import { linkTo } from "./address.js";
import { byId, setOptions, setText } from "./dom.js";
import { count } from "./numbers.js";

/**
 * @param {Source} source
 * @param {Address} address
 * @returns {Promise<Place>}
 */
export async function locate(source, address) {
  const fits = await source.fits();
  const names = fits.map(({ name }) => name);
  const fit = address.fit || names[0];
  // At once, so that there is a way to leave a fit which refuses to answer.
  byId("fit-picker").hidden = names.length < 2;
  setOptions(byId("fit", HTMLSelectElement), names, fit);
  const { trouble } = fits.find(({ name }) => name === fit) ?? {};
  if (trouble === undefined) {
    const notice = `There is no fit named “${fit}”.`;
    return {
      fit,
      key: "",
      shows: "nothing",
      notice,
      exit: { text: `Open ${names[0]}`, fit: names[0] },
    };
  }
  const keys = await source.keys(fit, address.key);
  const place = { fit, key: address.key, keys, trouble };
  if (!address.key && keys.listed?.length) return { ...place, key: keys.listed[0], shows: "fit" };
  if (!address.key) return { ...place, shows: keys.keyed ? "fleet" : "fit" };
  if (keys.found) return { ...place, shows: "fit" };
  if (!keys.keyed && keys.total > 0) {
    const notice = `This fit has no keys, so “${address.key}” in the address is ignored.`;
    return { ...place, key: "", shows: "fit", notice };
  }
  const lacks = source.live ? "fit has no" : "report has no pictures of the";
  const notice = `This ${lacks} key “${address.key}”.`;
  return { ...place, shows: "nothing", notice, exit: { text: `Open ${fit}`, fit } };
}

/** @param {Place} place */
export function showPlace({ fit, key, keys, trouble }) {
  document.title = [fit, key, "fluxfit"].filter(Boolean).join(" · ");
  setText(byId("key-name"), key);
  setText(byId("trouble"), trouble ?? "");
  const { listed = [], total = 0 } = keys ?? {};
  const back = byId("all-keys", HTMLAnchorElement);
  back.hidden = !key || listed.length > 0;
  back.href = linkTo({ fit });
  setText(back, keys?.keyed && total > 1 ? `All ${count(total)} keys` : "All keys");
  byId("key-name").hidden = !key || listed.length > 0;
  byId("key-picker").hidden = listed.length === 0;
  setOptions(byId("key", HTMLSelectElement), listed, key);
}

/**
 * @param {string} text empty for none
 * @param {Place["exit"]} [exit]
 */
export function showNotice(text, exit) {
  byId("notice").hidden = !text;
  setText(byId("notice-text"), text);
  const link = byId("notice-exit", HTMLAnchorElement);
  setText(link, exit?.text ?? "");
  link.hidden = !exit;
  link.href = linkTo({ fit: exit?.fit });
}
