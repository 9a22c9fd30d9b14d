import { addTooltip, counted, fill, flatButton, grouped, make, markCurrent } from "./dom.js";
import { figureKey } from "./table.js";
/** @import { TreeNode } from "./tree.js" */

/**
 * @typedef {object} Tile
 * @property {"solid" | "frame" | "fold"} shape
 * @property {TreeNode} node For a fold, the largest of what it holds.
 * @property {string} label
 * @property {string} kind
 * @property {string} figure Its size, or in a diff its growth.
 * @property {number} size
 * @property {number} past
 * @property {DOMRect} rect In percent.
 */

const shapes = /** @type {const} */ (["solid", "frame", "fold"]);
/** The same width as in media.css. */
const phone = matchMedia("screen and (width <= 560px)");
/** @type {Record<string, [number, number] | undefined>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {TreeNode} group */
function layoutsOf(group) {
  return (phone.matches ? group.data.narrow : group.data.wide) ?? [];
}

/**
 * The rectangles are cuatlas's own. This only finds the node of each.
 * @param {TreeNode} group
 * @param {number[]} layout
 */
function tilesOf(group, layout) {
  /** @type {Tile[]} */
  const tiles = [];
  for (let at = 0; at < layout.length; at += 7) {
    const [shape, frame, rank, ...sides] = layout.slice(at, at + 7);
    const siblings = (frame === 0 ? group : tiles[frame - 1].node).children;
    const fold = shapes[shape] === "fold";
    const held = fold ? siblings.slice(rank).filter(({ data }) => data.kind !== "free") : [siblings[rank]];
    const folded = rank === 0 ? counted(held.length, "small item") : `${grouped(held.length)} more`;
    const size = held.reduce((sum, { data }) => sum + data.size, 0);
    const growth = held.reduce((sum, { data }) => sum + figureKey(data.growth ?? "0"), 0);
    const { kind, growth: inDiff } = held[0].data;
    tiles.push({
      kind: inDiff && held.some(({ data }) => data.kind !== kind) ? "changed" : kind,
      figure: `${inDiff ? (growth > 0 ? "+" : growth < 0 ? "−" : "") + grouped(Math.abs(growth)) : grouped(size)} B`,
      shape: shapes[shape],
      node: held[0],
      label: fold ? folded : held[0].data.label,
      size,
      past: held.reduce((sum, { data }) => sum + (data.past ?? 0), 0),
      rect: new DOMRect(...sides.map((side) => side / 100)),
    });
  }
  return tiles;
}

/** @param {Tile} tile */
function tileElement({ shape, node, label, kind, figure, size, past, rect }) {
  const nested = shape === "frame" && node.path.length % 2 === 1;
  const style = `left:${rect.x}%;top:${rect.y}%;width:${rect.width}%;height:${rect.height}%`;
  const face = fill(make("div"), [
    shape !== "frame" && past > 0 && make("span.past", { style: `--share:${past / size}` }),
    make("span.name", {}, label),
    make("span.size", {}, make("span", {}, figure)),
  ]);
  return make(`div.tile.${shape}${nested ? ".nested" : ""}`, { "data-kind": kind, style }, face);
}

/**
 * @param {string} kind
 * @param {boolean} past
 */
export function swatch(kind, past = false) {
  return make(past ? "span.swatch.past" : "span.swatch", { "data-kind": kind });
}

/** Tiles with hover, selection and zoom, by mouse, touch or keyboard. It says "select" and "zoom". */
export class Treemap extends EventTarget {
  /**
   * What fills the picture.
   * @type {TreeNode | undefined}
   */
  group;
  /** @type {TreeNode | undefined} */
  selected;
  /** How many folds of the group have been opened. */
  #depth = 0;
  /** @type {Map<Element, Tile>} */
  #tiles = new Map();
  /** @type {((node: TreeNode) => boolean) | undefined} */
  #matches;
  #area;

  /** @param {HTMLElement} area */
  constructor(area) {
    super();
    this.#area = area;
    area.addEventListener("click", (event) => this.select(this.#tileAt(event.target)?.node));
    area.addEventListener("dblclick", (event) => this.#zoomInto(this.#tileAt(event.target)));
    area.addEventListener("keydown", (event) => this.#onKey(event));
    phone.addEventListener("change", () => this.group?.children.length && this.zoomTo(this.group));
    addTooltip(area, (target) => {
      const tile = this.#tileAt(target);
      if (tile?.shape === "fold") return { title: tile.label, facts: ["Together", tile.figure] };
      return tile && { title: tile.node.whole, facts: tile.node.facts };
    });
  }

  /**
   * @param {TreeNode} root
   * @param {string} [whyEmpty]
   */
  show(root, whyEmpty) {
    this.selected = undefined;
    this.zoomTo(root);
    if (whyEmpty) fill(this.#area, [make("p", {}, whyEmpty)]);
  }

  /** @param {TreeNode} group */
  zoomTo(group, depth = 0) {
    this.group = group;
    this.#depth = depth;
    this.#tiles = new Map(tilesOf(group, layoutsOf(group)[depth] ?? []).map((tile) => [tileElement(tile), tile]));
    fill(this.#area, [...this.#tiles.keys()]);
    this.#mark();
    this.dispatchEvent(new Event("zoom"));
  }

  /**
   * Zooms out where the node lies outside the picture.
   * @param {TreeNode | undefined} node
   */
  select(node) {
    this.selected = node;
    if (node && this.group && !node.path.includes(this.group)) this.zoomTo(node.path[0]);
    this.#mark();
    this.dispatchEvent(new Event("select"));
  }

  /**
   * Dims the other tiles, unless that would be all of them.
   * @param {((node: TreeNode) => boolean) | undefined} matches
   */
  highlight(matches) {
    this.#matches = matches;
    this.#mark();
  }

  get isZoomed() {
    return Boolean(this.group?.parent) || this.#depth > 0;
  }

  /** The way back from a zoom. */
  crumbs() {
    const buttons = (this.group?.path ?? []).map((node) => flatButton(node.data.label, () => this.zoomTo(node)));
    if (this.#depth > 0) buttons.push(flatButton("smaller items", () => {}));
    buttons[buttons.length - 1].disabled = true;
    return buttons.flatMap((button, index) => (index === 0 ? [button] : [make("span.muted", {}, "›"), button]));
  }

  /** @param {EventTarget | null} target */
  #tileAt(target) {
    const element = /** @type {Element} */ (target).closest(".tile");
    return element ? this.#tiles.get(element) : undefined;
  }

  /** The selection's own tile, or the fold or closed group that stands for it. */
  #selectedTile() {
    const path = this.selected?.path ?? [];
    const holds = (/** @type {Tile} */ { shape, node }) =>
      shape === "fold"
        ? path.some((step) => step.parent === node.parent && step.rank >= node.rank && step.data.kind !== "free")
        : path.includes(node);
    return [...this.#tiles.values()].findLast(holds);
  }

  #mark() {
    const selected = this.#selectedTile();
    const solid = [...this.#tiles.values()].filter(({ shape }) => shape === "solid");
    const found = new Set(
      this.#matches ? solid.filter(({ node }) => [node, ...node.items()].some((each) => this.#matches?.(each))) : [],
    );
    for (const [element, tile] of this.#tiles) {
      markCurrent(element, tile === selected);
      element.classList.toggle("dimmed", found.size > 0 && tile.shape === "solid" && !found.has(tile));
    }
  }

  /** @param {Tile | undefined} tile */
  #zoomInto(tile) {
    const parent = tile?.node.parent;
    if (!tile || !parent) return;
    if (tile.shape !== "fold" && tile.node.children.length > 0) this.zoomTo(tile.node);
    else if (parent !== this.group) this.zoomTo(parent);
    else if (tile.shape === "fold" && layoutsOf(parent)[this.#depth + 1]) this.zoomTo(parent, this.#depth + 1);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const arrow = arrows[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || !this.group) return;
    if (arrow) this.#move(...arrow);
    else if (event.key === "Enter") this.#zoomInto(this.#selectedTile());
    else if (event.key === "Escape") this.select(undefined);
    else if (event.key !== "Backspace") return;
    else if (this.#depth > 0) this.zoomTo(this.group, this.#depth - 1);
    else if (this.group.parent) this.zoomTo(this.group.parent);
    event.preventDefault();
  }

  /**
   * To the nearest tile in that direction.
   * @param {number} dx
   * @param {number} dy
   */
  #move(dx, dy) {
    const from = this.#selectedTile()?.rect;
    const distance = (/** @type {DOMRect} */ to) => {
      if (!from) return 0;
      const across = to.x + to.width / 2 - from.x - from.width / 2;
      const down = to.y + to.height / 2 - from.y - from.height / 2;
      const gap = across * dx + down * dy - (dx === 0 ? to.height + from.height : to.width + from.width) / 2;
      return gap > -0.1 && to !== from ? 2 * gap + Math.abs(dx === 0 ? across : down) : Infinity;
    };
    const [nearest] = [...this.#tiles.values()]
      .filter(({ shape, rect }) => shape !== "frame" && distance(rect) < Infinity)
      .sort((a, b) => distance(a.rect) - distance(b.rect));
    if (nearest) this.select(nearest.node);
  }
}
