import type { Budget } from '@asmgold/base';
import type { Vertex } from './order.js';

/** A node dominates another when every way from the entry to that one passes through it. */
export class Dominators<Node extends Vertex<Node>> {
  /** By index: the nearest other dominator, or -1. */
  private readonly parents: Int32Array;
  /** A node dominates those whose `entered` lies between its own and that plus its `dominated`. */
  private readonly entered: Int32Array;
  private readonly dominated: Int32Array;

  /** `nodes` are in reverse post-order, and the first reaches them all. */
  constructor(private readonly nodes: readonly Node[]) {
    const parents = findParents(nodes);
    this.parents = parents;
    this.entered = new Int32Array(nodes.length);
    this.dominated = new Int32Array(nodes.length);
    for (let index = nodes.length - 1; index > 0; index--)
      this.dominated[parents[index]!]! += this.dominated[index]! + 1;
    const placed = new Int32Array(nodes.length);
    for (let index = 1; index < nodes.length; index++) {
      const parent = parents[index]!;
      this.entered[index] = this.entered[parent]! + 1 + placed[parent]!;
      placed[parent]! += this.dominated[index]! + 1;
    }
  }

  /** The nearest dominator other than the node itself. The entry has none. */
  parentOf(node: Node): Node | undefined {
    return this.nodes[this.parents[node.index]!];
  }

  /** A node dominates itself. */
  dominates(above: Node, below: Node): boolean {
    const distance = this.entered[below.index]! - this.entered[above.index]!;
    return distance >= 0 && distance <= this.dominated[above.index]!;
  }

  /** For each node, by index, the joins at which its dominance ends. */
  frontiers(budget: Budget): Node[][] {
    const frontiers = this.nodes.map((): Node[] => []);
    for (const join of this.nodes) {
      const parent = this.parents[join.index];
      for (let { index } of join.predecessors) {
        for (; index !== parent && frontiers[index]!.at(-1) !== join; index = this.parents[index]!) {
          budget.spend();
          frontiers[index]!.push(join);
        }
      }
    }
    return frontiers;
  }
}

/** After Cooper, Harvey and Kennedy. Taking the deepest predecessor first keeps a wide join linear. */
function findParents(nodes: readonly Vertex<{ index: number }>[]): Int32Array {
  const sources = nodes.map(({ predecessors }) => predecessors.map(({ index }) => index).sort((a, b) => b - a));
  const parents = new Int32Array(nodes.length).fill(-1);
  for (let isSettled = false; !isSettled; ) {
    isSettled = true;
    for (let index = 1; index < nodes.length; index++) {
      let common = -1;
      for (let source of sources[index]!) {
        if (source > 0 && parents[source] === -1) continue;
        if (common === -1) common = source;
        while (common !== source) {
          if (common > source) common = parents[common]!;
          else source = parents[source]!;
        }
      }
      if (parents[index] !== common) isSettled = false;
      parents[index] = common;
    }
  }
  return parents;
}
