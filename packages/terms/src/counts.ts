// Values whose low bits are tested one by one, which relates `n < 8` to `n & 7`. That costs a node for each bit in every
// test, so it is kept to the values whose remainders the code looks at.
import type { Graph } from './graph.js';
import { partsOf } from './ranges.js';
import { type Term, viewsOf } from './term.js';

/** A value this narrow is a remainder itself. */
const NARROW = 4;
const DEPTH = 4;

/** The atoms of a sum, and of the sums among those. */
function leavesOf(term: Term, depth = DEPTH, leaves: Term[] = []): Term[] {
  partsOf(term).forEach(({ atom }) => {
    if (atom.kind === 'sum' && depth > 0) leavesOf(atom, depth - 1, leaves);
    else leaves.push(atom);
  });
  return leaves;
}

/** Says that this many low bits of a value will matter. It has no bearing on what was tested before. */
export function markCount(graph: Graph, value: Term, bits: number): void {
  const leaves = leavesOf(value);
  graph.budget.spend(leaves.length >> 3);
  for (const leaf of leaves) viewsOf(leaf).countBits = Math.max(viewsOf(leaf).countBits, bits);
}

export function lowBitsOf(subject: Term): number {
  if (subject.width <= NARROW) return subject.width;
  return leavesOf(subject).reduce((least, leaf) => Math.min(least, leaf.views?.countBits ?? 0), subject.width);
}
