// All text reaches the page through textContent, so a key or a column name is never markup.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/**
 * Leaves unchanged text alone, which keeps a selection and spares a screen reader.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * The same for children.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function setChildren(parent, children) {
  const same =
    parent.children.length === children.length &&
    children.every((child, i) => child.isEqualNode(parent.children[i]));
  if (!same) parent.replaceChildren(...children);
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} names
 * @param {string} chosen
 */
export function setOptions(select, names, chosen) {
  const same =
    select.length === names.length && names.every((name, i) => select.options[i].value === name);
  if (!same) select.replaceChildren(...names.map((name) => new Option(name, name)));
  if (select.value !== chosen) select.value = chosen;
}

/**
 * @param {string} id of a control, or of a group of them
 * @param {(value: string) => void} act
 */
export function onInput(id, act) {
  byId(id).addEventListener("input", ({ target }) =>
    act(/** @type {HTMLInputElement} */ (target).value),
  );
}

/** @param {string} id of a group of radio buttons */
export function checked(id) {
  return /** @type {HTMLInputElement} */ (byId(id).querySelector(":checked")).value;
}
