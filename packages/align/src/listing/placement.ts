import type { Both } from '@asmgold/base';
import type { Aligned } from '../alignment.js';
import type { Marks } from '../audit/marks.js';
import { type FlowGraph, isNew } from '../graph/graph.js';
import type { FlowNode } from '../graph/nodes.js';

/** By the index of a marked statement of the new side, the index of the old statement that it follows. */
export type Places = Int32Array;

/** A listing to be. */
export interface Placement {
  marks: Marks;
  places: Places;
  /** The old side in its own order, with the marked statements of the new side among it. */
  sequence: FlowNode[];
}

/** Additions at one place stand as they do in `order`. */
export function placementOf({ nodes }: FlowGraph, order: FlowNode[], marks: Marks, places: Places): Placement {
  const additions = order.filter((node) => marks.has(node)).sort((a, b) => places[a.index]! - places[b.index]!);
  const sequence: FlowNode[] = [];
  let next = 0;
  for (const addition of additions) {
    for (const place = places[addition.index]!; next <= place; next++) sequence.push(nodes[next]!);
    sequence.push(addition);
  }
  for (; next < nodes.length; next++) sequence.push(nodes[next]!);
  return { marks, places, sequence };
}

export function listingOf(graphs: Both<FlowGraph>, { marks, places, sequence }: Placement): Aligned[] {
  const isMarked = (node: FlowNode) => marks.has(node);
  return sequence.map((node): Aligned => {
    const { statement, partner, step } = node;
    if (!marks.has(node)) return { mark: ' ', statement: statement!, partner: partner?.statement };
    const isAdded = isNew(node, graphs);
    const isBeside =
      !partner || (isAdded ? places[node.index] === partner.index : places[partner.index] === node.index);
    return {
      mark: isAdded ? '+' : '-',
      statement: statement!,
      partner: partner?.statement,
      moved: marks.isMoved(node) || !isBeside,
      reason: marks.reasons.get(node) ?? (partner && marks.reasons.get(partner)),
      steers: step.targets !== undefined,
      inHeader: node.index < graphs[isAdded ? 'new' : 'old'].headerLength,
      hasMarkedUser: node.writes.some(({ users }) => users.some(isMarked)),
    };
  });
}
