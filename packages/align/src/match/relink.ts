import type { Both } from '@asmgold/base';
import { Ballot } from '@asmgold/base';
import type { FlowGraph } from '../graph/graph.js';
import type { FlowNode, Value } from '../graph/nodes.js';
import { correspond, operandPairs, pair, respelled, sameOperation, unpair } from './correspondence.js';

// A vote is about the number of statements that it would keep unmarked.
const USE = 1;
const UNCHANGED_WRITE = 1.5;
/** For a statement that is marked whichever way the vote goes. */
const SLIGHT = 0.3;
/** Reading what nothing wrote is no compiler's doing: the write went to another register. */
const UNWRITTEN_USE = 2;

function voteForOperand(ballot: Ballot<Value>, oldValue: Value, newValue: Value, weight: number): void {
  const [oldRoot, newRoot] = [oldValue.root, newValue.root];
  if (oldRoot.partner === newRoot || (!oldRoot.partner && !newRoot.partner)) {
    if (!oldRoot.constant) ballot.vote(oldRoot, newRoot, weight);
    if (oldRoot !== oldValue && newRoot !== newValue) ballot.vote(oldValue, newValue, SLIGHT);
  } else if (!oldValue.constant && !newValue.constant) ballot.vote(oldValue, newValue, weight);
}

function voteForPair(ballot: Ballot<Value>, a: FlowNode, b: FlowNode): void {
  const operands = operandPairs(a, b);
  const isAlike = sameOperation(a, b) && !respelled(a, b);
  const faults = operands.filter(([oldValue, newValue]) => !correspond(oldValue, newValue)).length;
  const isUnchanged = respelled(a, b) || (isAlike && faults === 0);
  a.writes.forEach((value, slot) => {
    if (b.writes[slot]) ballot.vote(value, b.writes[slot], isUnchanged ? UNCHANGED_WRITE : SLIGHT);
  });
  if (a.kind === 'copy' || b.kind === 'copy') return;
  for (const [oldValue, newValue] of operands) {
    if (oldValue.writer?.kind === 'label') continue;
    // One link does not save a statement that needs several.
    const share = isAlike ? USE / Math.max(1, faults) : SLIGHT;
    voteForOperand(ballot, oldValue, newValue, !oldValue.writer === !newValue.writer ? share : share * UNWRITTEN_USE);
  }
}

/**
 * Links each value with the one that most of its users read in its place. So the users of a changed
 * result stay unmarked, and the statement that computes it is marked instead.
 */
export function relink({ old: oldGraph, new: newGraph }: Both<FlowGraph>): void {
  const ballot = new Ballot<Value>();
  const nodes = oldGraph.nodes.concat(oldGraph.merges);
  for (const node of nodes) if (node.partner) voteForPair(ballot, node, node.partner);
  for (const node of nodes) {
    for (const value of node.writes) unpair(value);
    for (const value of node.reads) if (!value.constant) unpair(value);
  }
  ballot.bestOverall().forEach((newValue, oldValue) => void pair(oldValue, newValue));
  for (const merge of oldGraph.merges.concat(newGraph.merges)) {
    const other = merge.writes[0]!.partner?.writer;
    merge.partner = other?.kind === 'merge' ? other : undefined;
  }
}
