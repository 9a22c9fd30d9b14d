/** @import { NodeData, Region } from "./types.js" */

/** A node in its place. Its data can be shared with other places, and so knows no parent. */
export class TreeNode {
  /**
   * @param {NodeData} data
   * @param {TreeNode} [parent]
   */
  constructor(data, parent, rank = 0) {
    this.data = data;
    this.parent = parent;
    this.rank = rank;
    this.name = data.name ?? data.label;
    this.whole = data.whole ?? this.name;
    /** @type {TreeNode[]} */
    this.children = data.children?.map((child, index) => new TreeNode(child, this, index)) ?? [];
  }

  /**
   * From the root down to this node.
   * @returns {TreeNode[]}
   */
  get path() {
    return [...(this.parent?.path ?? []), this];
  }

  /** Its size without free space. */
  get used() {
    const last = this.children.at(-1)?.data;
    return this.data.size - (last?.kind === "free" ? last.size : 0);
  }

  /**
   * The outermost node of the region that it lies in.
   * @returns {TreeNode | undefined}
   */
  get regionNode() {
    return this.data.region ? this : this.parent?.regionNode;
  }

  /** @returns {Region | undefined} */
  get region() {
    return this.regionNode?.data.region;
  }

  /**
   * Its own region's node, or else that of its largest member.
   * @returns {TreeNode | undefined}
   */
  get nearestRegionNode() {
    return this.regionNode ?? this.children[0]?.nearestRegionNode;
  }

  /** @returns {TreeNode | undefined} */
  get functionNode() {
    return this.data.symbol ? this : this.parent?.functionNode;
  }

  get facts() {
    const owner = this.functionNode;
    const ofOwner = owner === this ? (this.data.functionFacts ?? []) : owner ? ["Function", owner.name] : [];
    return [...this.data.facts, ...ofOwner];
  }

  /**
   * What lies inside it and has a row in the table: variables, or the fields of one.
   * @param {TreeNode[]} found
   */
  items(found = []) {
    for (const child of this.children) {
      if (child.children.length > 0 && !child.data.fields) child.items(found);
      else if (child.data.kind !== "free") found.push(child);
    }
    return found;
  }
}
