// Names reach the page only as text nodes and attribute values, never as markup.

/** @typedef {Node | string | false | undefined} Child */

/**
 * An attribute that is false or undefined is left out.
 * @param {string} tag With its classes: "span.sign.over".
 * @param {Record<string, string | false | undefined>} attributes
 * @param {Child[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length > 0) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "string") element.setAttribute(key, value);
  }
  return fill(element, children);
}

/**
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) if (child) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} text
 * @param {() => void} act
 */
export function flatButton(text, act) {
  const button = /** @type {HTMLButtonElement} */ (make("button.flat", { type: "button" }, text));
  button.addEventListener("click", act);
  return button;
}

/**
 * @param {Element} element
 * @param {boolean} current
 */
export function markCurrent(element, current) {
  if (current) element.setAttribute("aria-current", "true");
  else element.removeAttribute("aria-current");
}

/**
 * Scrolls `pane` alone, and not the page, until `element` is in sight.
 * @param {HTMLElement} pane
 * @param {Element | null | undefined} element
 */
export function scrollWithin(pane, element) {
  if (!element) return;
  const [outer, inner] = [pane.getBoundingClientRect(), element.getBoundingClientRect()];
  const heading = pane.querySelector("thead")?.offsetHeight ?? 0;
  pane.scrollTop += Math.min(inner.top - outer.top - heading, Math.max(inner.bottom - outer.bottom, 0));
}

const numberFormat = new Intl.NumberFormat("en-US");

/** @param {number} number */
export function grouped(number) {
  return numberFormat.format(number);
}

/**
 * @param {number} count
 * @param {string} singular
 */
export function counted(count, singular) {
  return `${grouped(count)} ${singular}${count === 1 ? "" : "s"}`;
}

/** @param {string[]} facts Labels and values in turn. */
export function factList(facts, tag = "dl.facts") {
  return fill(
    make(tag),
    facts.map((text, index) => make(index % 2 === 0 ? "dt" : "dd", {}, text)),
  );
}

/**
 * Gives `area` a tooltip that follows the mouse.
 * @param {HTMLElement} area
 * @param {(target: Element) => {title: string, facts: string[]} | undefined} describe
 */
export function addTooltip(area, describe) {
  const longestTitle = 600;
  const tip = byId("tip");
  const hide = () => (tip.hidden = true);
  area.addEventListener("pointerleave", hide);
  area.addEventListener("dblclick", hide);
  area.addEventListener("pointermove", (event) => {
    const about = event.pointerType === "touch" ? undefined : describe(/** @type {Element} */ (event.target));
    tip.hidden = !about;
    if (!about) return;
    const title = about.title.length > longestTitle ? `${about.title.slice(0, longestTitle)}…` : about.title;
    fill(tip, [make("b", {}, title), factList(about.facts)]);
    const x = Math.max(Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 18), 0);
    const below = event.clientY + 18;
    const y = below + tip.offsetHeight < innerHeight ? below : Math.max(event.clientY - tip.offsetHeight - 10, 0);
    tip.style.translate = `${x}px ${y}px`;
  });
}
