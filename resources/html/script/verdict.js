import { byId, fill, make } from "./dom.js";
/** @import { Gauge, Route } from "./types.js" */

/** @param {Gauge} gauge */
export function gaugeElement({ classes, style, text }) {
  return make("span", { class: classes, style, role: "img", "aria-label": text });
}

/** @param {Route} route */
export function showVerdict({ arch, module, kernel, map, overview }) {
  // Beside a page that is about no limit, the header goes back to the place's first bank.
  const place = kernel ?? module;
  const bank = place.maps.find(({ name }) => name === place.firstBank);
  const { verdict } = bank && (overview || map.name === "code") ? bank : map;
  const { fit } = verdict;
  const marks = fill(make("div.marks"), [
    ...verdict.marks.map((mark) => make("span.pill", {}, mark)),
    verdict.confirmed && make("span.pill.fits", {}, "confirmed by the driver"),
  ]);
  const scope = verdict.scope.join(`${kernel?.own.name} in ${module.own.name} (${arch.name})`);
  fill(byId("verdict"), [
    make("div.line", {}, make(`h2.${fit}`, {}, make(`span.sign.${fit}`), verdict.headline), marks),
    make("div.line.muted", {}, make("p", {}, scope), make("p", {}, verdict.limitSource)),
    gaugeElement(verdict.gauge),
    make("div.line", {}, make("p", {}, verdict.responsible), make("p.muted", {}, verdict.used)),
  ]);
}
