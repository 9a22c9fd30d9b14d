import { byId, factList, fill, flatButton, make } from "./dom.js";
import { linkTo } from "./route.js";
import { gaugeElement } from "./verdict.js";
/** @import { Child } from "./dom.js" */
/** @import { TreeNode } from "./tree.js" */
/** @import { Gauge, Route } from "./types.js" */

/**
 * @param {string} heading
 * @param {Child[]} children
 */
function detail(heading, children) {
  return children.some(Boolean) && fill(make("section"), [make("h2", {}, heading), ...children]);
}

/**
 * @param {string} name
 * @param {string} whole
 */
function naming(name, whole) {
  return [make("h3", {}, name), whole !== name && make("p.whole", {}, whole)];
}

/**
 * @param {Gauge} gauge
 * @param {Parameters<typeof linkTo>[0]} place
 */
function limitLink(gauge, place) {
  const text = make(gauge.fit === "over" ? "span.tinted.over" : "span.muted", {}, gauge.text);
  return make("a.limit", { href: linkTo(place, gauge.map) }, gauge.label, gaugeElement(gauge), text);
}

/**
 * @param {Route} route
 * @param {TreeNode} node
 * @param {(group: TreeNode) => void} zoomTo
 */
function selectionDetail({ arch, module, map }, node, zoomTo) {
  const symbol = map.name === "code" ? undefined : node.functionNode?.data.symbol;
  const kernel = module.own.kernels.find(({ own }) => own.symbol === symbol);
  const group = node.children.length > 0 ? node : node.parent;
  return detail("Selected", [
    ...naming(node.name, node.whole),
    factList(node.facts),
    node.data.fields && make("h2", {}, node.data.fieldsHeading ?? ""),
    node.data.fields && factList(node.data.fields),
    group?.parent &&
      make(
        "p",
        {},
        flatButton(`Zoom to ${group.data.label}`, () => zoomTo(group)),
      ),
    kernel && make("p", {}, make("a", { href: linkTo({ arch, module, kernel }, map.name) }, "Go to the kernel")),
  ]);
}

/**
 * @param {Route} route
 * @param {TreeNode | undefined} selected
 * @param {(group: TreeNode) => void} zoomTo
 */
export function showDetails(route, selected, zoomTo) {
  const { arch, module, kernel, map, overview } = route;
  // The code's map spans all modules, so the module in the list has nothing to say of its selection.
  if (selected && map.name === "code") {
    fill(byId("details"), [selectionDetail(route, selected, zoomTo)]);
    return;
  }
  const { refusals, cures, notes } = module.own;
  fill(byId("details"), [
    selected && !overview && selectionDetail(route, selected, zoomTo),
    detail(
      "Refused by the toolchain",
      refusals.map((text) => make("pre.refusal", {}, text)),
    ),
    detail(
      "What to do",
      cures.map((text) => make("p", {}, text)),
    ),
    kernel &&
      detail("Kernel", [
        ...naming(kernel.own.name, kernel.own.whole),
        factList(kernel.facts),
        ...kernel.gauges.map((gauge) => limitLink(gauge, route)),
      ]),
    detail("Module", [
      make("h3", {}, module.own.name),
      factList(module.facts),
      ...module.gauges.map((gauge) => limitLink(gauge, { arch, module })),
    ]),
    !overview && detail("What each object adds", [map.objects.length > 0 && factList(map.objects, "dl.facts.sizes")]),
    detail(
      "About these figures",
      notes.map((text) => make("p.muted", {}, text)),
    ),
    !overview && detail("About this map", [map.about && make("p.muted", {}, map.about)]),
  ]);
}
