import { Ballot } from '@asmgold/base';
import { correspond, operandPairs, pair, respelled, sameOperation, unpair } from './correspondence.js';
import type { Graph, Sides } from './graph.js';
import type { Node, Value } from './nodes.js';

// A vote is about the number of statements that it would keep unmarked.
const USE = 1;
const UNCHANGED_WRITE = 1.5;
/** For a statement that is marked whichever way the vote goes. */
const SLIGHT = 0.3;
/** Reading what nothing wrote is no compiler's doing: the write went to another register. */
const UNWRITTEN_USE = 2;

function voteForOperand(ballot: Ballot<Value>, before: Value, after: Value, weight: number): void {
  const [left, right] = [before.root, after.root];
  if (left.partner === right || (!left.partner && !right.partner)) {
    if (!left.constant) ballot.vote(left, right, weight);
    if (left !== before && right !== after) ballot.vote(before, after, SLIGHT);
  } else if (!before.constant && !after.constant) ballot.vote(before, after, weight);
}

function voteForPair(ballot: Ballot<Value>, a: Node, b: Node): void {
  const operands = operandPairs(a, b);
  const isAlike = sameOperation(a, b) && !respelled(a, b);
  const faults = operands.filter(([left, right]) => !correspond(left, right)).length;
  const isUnchanged = respelled(a, b) || (isAlike && faults === 0);
  a.writes.forEach((value, slot) => {
    if (b.writes[slot]) ballot.vote(value, b.writes[slot], isUnchanged ? UNCHANGED_WRITE : SLIGHT);
  });
  if (a.kind === 'copy' || b.kind === 'copy') return;
  for (const [left, right] of operands) {
    if (left.writer?.kind === 'label') continue;
    // One link does not save a statement that needs several.
    const share = isAlike ? USE / Math.max(1, faults) : SLIGHT;
    voteForOperand(ballot, left, right, !left.writer === !right.writer ? share : share * UNWRITTEN_USE);
  }
}

/**
 * Links each value with the one that most of its users read in its place. So the users of a changed
 * result stay unmarked, and the statement that computes it is marked instead.
 */
export function relink([before, after]: Sides<Graph>): void {
  const ballot = new Ballot<Value>();
  const nodes = before.nodes.concat(before.merges);
  for (const node of nodes) if (node.partner) voteForPair(ballot, node, node.partner);
  for (const node of nodes) {
    for (const value of node.writes) unpair(value);
    for (const value of node.reads) if (!value.constant) unpair(value);
  }
  ballot.bestOverall().forEach((right, left) => void pair(left, right));
  for (const merge of before.merges.concat(after.merges)) {
    const other = merge.writes[0]!.partner?.writer;
    merge.partner = other?.kind === 'merge' ? other : undefined;
  }
}
