import { addTooltip, fill, grouped, make, markCurrent } from "./dom.js";
/** @import { TreeNode } from "./tree.js" */
/** @import { Region } from "./types.js" */

/** Thinner than this share of the strip, an allocation covers those after it too. */
const thinnest = 1 / 600;

/** One region in order of address, with its limit and what lies past it. */
export class Strip {
  /** @type {Map<Element, TreeNode>} */
  #nodes = new Map();
  /** @type {TreeNode | undefined} */
  #shown;
  #area;

  /**
   * @param {HTMLElement} area
   * @param {(node: TreeNode | undefined) => void} pick
   */
  constructor(area, pick) {
    this.#area = area;
    const nodeAt = (/** @type {Element} */ target) => this.#nodes.get(target.closest(".stretch") ?? area);
    area.addEventListener("click", (event) => pick(nodeAt(/** @type {Element} */ (event.target))));
    addTooltip(area, (target) => {
      const node = nodeAt(target);
      return node && { title: node.whole, facts: node.facts };
    });
  }

  /**
   * @param {TreeNode | undefined} near
   * @param {TreeNode | undefined} selected
   */
  show(near, selected) {
    const top = near?.nearestRegionNode;
    if (top !== this.#shown) {
      this.#shown = top;
      this.#nodes.clear();
      fill(this.#area, top?.region && top.data.size > 0 ? this.#draw(top, top.region) : []);
    }
    for (const [element, node] of this.#nodes) markCurrent(element, node === selected);
  }

  /**
   * @param {TreeNode} top
   * @param {Region} region
   */
  #draw(top, { used, limit = Infinity, ordered, cache }) {
    const extent = top.data.size;
    const percent = (/** @type {number} */ bytes) => `${(100 * bytes) / extent}%`;
    let covered = 0;
    for (const node of top.items().sort((a, b) => (a.data.offset ?? 0) - (b.data.offset ?? 0))) {
      const end = (node.data.offset ?? 0) + node.data.size;
      if (end < covered + thinnest * extent && end < used) continue;
      const style = `left:${percent(covered)};width:${percent(end - covered)}`;
      const tag = node.data.size > 3 * thinnest * extent ? "span.stretch.parted" : "span.stretch";
      this.#nodes.set(make(tag, { "data-kind": node.data.kind, style }, make("span.name", {}, node.data.label)), node);
      covered = end;
    }
    const over = used > limit;
    const bar = fill(make("div.addresses"), [
      ...this.#nodes.keys(),
      over && make("span.past", { style: `width:${percent(used - limit)}` }),
      cache !== undefined && make("span.cache", { style: `width:${percent(Math.min(cache, extent))}` }),
    ]);

    const caption = fill(make(ordered ? "p" : "p.tinted.nearly-full"), [
      cache !== undefined &&
        `▲ constant cache, ${grouped(cache)} B${cache > extent ? ": all of this fits" : ", to scale"}. `,
      ordered ? "In order of address" : "Order not known: only the sizes are real",
      top.parent && ` (${(top.functionNode ?? top).name})`,
    ]);
    const scale = fill(make("p"), [
      (over || extent === limit) && `limit ${grouped(limit)} `,
      extent !== limit &&
        make(over ? "span.tinted.over" : "span", {}, over ? `· ${grouped(extent)} used` : grouped(extent)),
    ]);
    return [bar, make("div.line.muted", {}, caption, scale)];
  }
}
