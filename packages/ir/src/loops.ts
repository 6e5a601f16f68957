import type { Budget } from '@asmgold/base';
import type { Block } from './blocks.js';
import type { Vertex } from './order.js';

/** A natural loop: a header, and every block that can come back to it without passing through it. */
export interface Loop<Node = Block> {
  header: Node;
  /** The blocks that lead straight back to the header. */
  latches: Node[];
  /** In reverse post-order, with the blocks of inner loops. */
  blocks: Node[];
  /** The blocks outside it that it leads straight to. */
  exits: Node[];
  /** 1 for an outermost loop. */
  depth: number;
  parent: Loop<Node> | undefined;
  children: Loop<Node>[];
}

export interface LoopTree<Node = Block> {
  /** By their headers, in reverse post-order, so each comes before those inside it. */
  loops: Loop<Node>[];
  /** For each block, by index, the innermost loop that holds it. */
  innermost: (Loop<Node> | undefined)[];
  /** The first blocks of cycles that have more than one entry. Those are no loops, and are left out. */
  irreducible: Node[];
}

export const latchesOf = <Node extends Vertex<Node>>(header: Node): Node[] => [
  ...new Set(header.predecessors.filter(({ index }) => index >= header.index)),
];

/** Absent where a way into the cycle avoids the header. */
function membersOf<Node extends Vertex<Node>>(header: Node, latches: Node[], budget: Budget): Node[] | undefined {
  const members = new Set([header, ...latches]);
  for (const block of members) {
    budget.spend();
    if (block.index < header.index) return undefined;
    if (block !== header) for (const predecessor of block.predecessors) members.add(predecessor);
  }
  return [...members].sort((a, b) => a.index - b.index);
}

/** `nodes` are in reverse post-order. */
export function findLoops<Node extends Vertex<Node>>(nodes: readonly Node[], budget: Budget): LoopTree<Node> {
  const tree: LoopTree<Node> = { loops: [], innermost: nodes.map(() => undefined), irreducible: [] };
  for (const header of nodes) {
    const latches = latchesOf(header);
    if (latches.length === 0) continue;
    const blocks = membersOf(header, latches, budget);
    if (blocks === undefined) {
      tree.irreducible.push(header);
      continue;
    }
    const parent = tree.innermost[header.index];
    const loop: Loop<Node> = {
      header,
      latches,
      blocks,
      exits: [],
      depth: (parent?.depth ?? 0) + 1,
      parent,
      children: [],
    };
    parent?.children.push(loop);
    tree.loops.push(loop);
    // Outer headers come first, so inner loops overwrite outer ones.
    for (const block of blocks) tree.innermost[block.index] = loop;
  }
  for (const node of tree.loops.length > 0 ? nodes : []) {
    for (const { index } of node.predecessors) {
      for (const loop of loopsLeft(tree.innermost[index], tree.innermost[node.index])) {
        budget.spend();
        if (loop.exits.at(-1) !== node) loop.exits.push(node);
      }
    }
  }
  return tree;
}

/** The loops that are left by an edge, given the innermost at each of its ends. */
export function* loopsLeft<Node>(from: Loop<Node> | undefined, to: Loop<Node> | undefined): Generator<Loop<Node>> {
  for (let [left, entered] = [from, to]; left && left !== entered; ) {
    if (entered && entered.depth > left.depth) entered = entered.parent;
    else {
      yield left;
      left = left.parent;
    }
  }
}
