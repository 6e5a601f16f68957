import type { Both } from '@asmgold/base';
import type { FlowGraph } from '../graph/graph.js';
import type { FlowNode, Value } from '../graph/nodes.js';
import { correspond, forOperands, pair, respelled, sameOperation, unpair } from './correspondence.js';
import { DECLARED, Votes } from './votes.js';

// A vote is about the number of statements that it would keep unmarked.
const USE = 1;
const UNCHANGED_WRITE = 1.5;
/** For a statement that is marked whichever way the vote goes. */
const SLIGHT = 0.3;
/** Reading what nothing wrote is no compiler's doing: the write went to another register. */
const UNWRITTEN_USE = 2;

function voteForOperand(votes: Votes<Value>, oldValue: Value, newValue: Value, weight: number): void {
  const oldRoot = oldValue.root;
  const newRoot = newValue.root;
  if (oldRoot.partner === newRoot || (!oldRoot.partner && !newRoot.partner)) {
    if (!oldRoot.constant) votes.vote(oldRoot, newRoot, weight);
    if (oldRoot !== oldValue && newRoot !== newValue) votes.vote(oldValue, newValue, SLIGHT);
  } else if (!oldValue.constant && !newValue.constant) votes.vote(oldValue, newValue, weight);
}

/** Casts the votes of an old statement and its partner. */
function voter(votes: Votes<Value>, headerLength: number): (node: FlowNode) => void {
  let faults = 0;
  let share = 0;
  const countFault = (oldValue: Value, newValue: Value) => {
    if (!correspond(oldValue, newValue)) faults++;
  };
  const voteFor = (oldValue: Value, newValue: Value) => {
    if (oldValue.writer?.kind === 'label') return;
    voteForOperand(votes, oldValue, newValue, !oldValue.writer === !newValue.writer ? share : share * UNWRITTEN_USE);
  };
  return (a) => {
    const b = a.partner;
    if (!b) return;
    const isRespelled = respelled(a, b);
    const isAlike = !isRespelled && sameOperation(a, b);
    faults = 0;
    if (isAlike) forOperands(a, b, countFault);
    const isHeader = a.statement !== undefined && a.index < headerLength;
    const weight = isHeader ? DECLARED : isRespelled || (isAlike && faults === 0) ? UNCHANGED_WRITE : SLIGHT;
    for (let slot = 0; slot < a.writes.length && slot < b.writes.length; slot++)
      votes.vote(a.writes[slot]!, b.writes[slot]!, weight);
    // One link does not save a statement that needs several.
    share = isHeader ? DECLARED : isAlike ? USE / Math.max(1, faults) : SLIGHT;
    if (a.kind !== 'copy' && b.kind !== 'copy') forOperands(a, b, voteFor);
  };
}

/**
 * Links each value with the one that most of its users read in its place. So the users of a changed
 * result stay unmarked, and the statement that computes it is marked instead.
 */
export function relink({ old: oldGraph, new: newGraph }: Both<FlowGraph>): void {
  const votes = new Votes(oldGraph.values, (value) => value);
  const castVotes = voter(votes, oldGraph.headerLength);
  oldGraph.nodes.forEach(castVotes);
  oldGraph.merges.forEach(castVotes);
  votes.close((value, stands) => stands || unpair(value));
  votes.ballot.bestOverall().forEach((newValue, oldValue) => void pair(oldValue, newValue));
  for (const merge of oldGraph.merges.concat(newGraph.merges)) {
    const other = merge.writes[0]!.partner?.writer;
    merge.partner = other?.kind === 'merge' ? other : undefined;
  }
}
