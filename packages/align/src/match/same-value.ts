// Whether an old value is still to be had on the new side. Unlike a link, which is a guess, this must be true.
import { type Edge, isMerge, type Run, type Value } from '../graph/nodes.js';
import { provedEqual } from './correspondence.js';

/** How many merges are compared to tell whether an old one has kept its value, and how many operands of each. */
const MOST_MERGES = 16;

/** Where the prover says nothing of either, they are the same result of partners. */
export function hasSameValue(oldValue: Value, newValue: Value): boolean {
  const { writer } = oldValue;
  if (oldValue === newValue || provedEqual(oldValue, newValue)) return true;
  if (!writer || !newValue.writer) return !writer && !newValue.writer && !oldValue.constant && !newValue.constant;
  return oldValue.number === 0 && newValue.number === 0 && writer.partner?.writes[oldValue.slot] === newValue;
}

/** The edge of a branch, or the join, from which control comes to an edge. */
function originOf(edge: Edge): Edge | Run {
  const { from } = edge;
  return from.last ? edge : from.incoming.length === 1 ? from.incoming[0]! : from;
}

/** Whether an old merge and its partner get the same value by each way. */
export function mergesSameValues(first: Value): boolean {
  const merges = new Set([first]);
  for (const { writer, partner } of merges) {
    const other = partner?.writer;
    if (merges.size > MOST_MERGES || other?.kind !== 'merge' || writer!.run!.partner !== other.run) return false;
    const ways = other.run!.incoming;
    if (ways.length !== writer!.reads.length || ways.length > MOST_MERGES) return false;
    for (const [slot, edge] of writer!.run!.incoming.entries()) {
      const value = writer!.reads[slot]!.root;
      const brought = other.reads[ways.findIndex((way) => originOf(way) === originOf(edge).partner)];
      if (!brought || !hasSameValue(value, brought.root)) return false;
      if (isMerge(value)) merges.add(value);
    }
  }
  return true;
}
