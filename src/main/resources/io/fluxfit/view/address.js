// The address names the fit and the key, so that links, reloading and Back all work.

/** @returns {Address} */
export function linked() {
  const link = new URLSearchParams(location.hash.slice(1));
  return { fit: link.get("fit") ?? "", key: link.get("key") ?? "" };
}

/** @param {Partial<Address>} address */
export function linkTo({ fit = "", key = "" }) {
  return `#${new URLSearchParams(Object.entries({ fit, key }).filter(([, name]) => name))}`;
}
