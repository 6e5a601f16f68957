import { type Both, groupBy } from '@asmgold/base';
import type { Local } from '@asmgold/languages';
import type { FlowGraph } from '../graph/graph.js';
import type { FlowNode, Value } from '../graph/nodes.js';
import { correspond, forOperands, operandsPass, pair, sameOperation } from './correspondence.js';
import { DECLARED, Votes } from './votes.js';

/** How many inserted statements in a row may pass a value on under one name. */
const MAX_CHAIN = 8;

/** For the new side's locals, the old ones that they stand for, one to one. */
export function oldLocalsOf(
  { old: oldGraph }: Both<FlowGraph>,
  labels: Map<Local, Local>,
  allowed: (oldLocal: Local, newLocal: Local) => boolean,
): Map<Local, Local> {
  const votes = new Votes(oldGraph.values, ({ local }) => local!);
  const vote = (oldValue: Value, newValue: Value | undefined, weight: number) => {
    if (!oldValue.local || !newValue?.local || oldValue.writer?.kind === 'label') return;
    if (oldValue.isVariable || newValue.isVariable) votes.contest(oldValue, newValue, weight);
    else votes.vote(oldValue, newValue, weight);
  };
  const voteForOperand = (oldValue: Value, newValue: Value) =>
    vote(oldValue, newValue, oldValue.partner === newValue ? 1 : 0.25);
  oldGraph.nodes.forEach((node) => {
    const { partner, writes } = node;
    const isHeader = node.index < oldGraph.headerLength;
    const label = node.kind === 'label' && labels.get(writes[0]!.local!);
    if (label) votes.ballot.vote(writes[0]!.local!, label);
    for (let slot = 0; slot < writes.length; slot++) {
      vote(writes[slot]!, writes[slot]!.partner, 1);
      vote(writes[slot]!, partner?.writes[slot], isHeader ? DECLARED : 0.5);
    }
    if (partner) forOperands(node, partner, isHeader ? (a, b) => vote(a, b, DECLARED) : voteForOperand);
  });
  const oldLocals = new Map<Local, Local>();
  votes.close(({ local, partner }, stands) => {
    if (stands && allowed(local!, partner!.local!)) oldLocals.set(partner!.local!, local!);
  });
  votes.ballot.winners(allowed).forEach((newLocal, oldLocal) => void oldLocals.set(newLocal, oldLocal));
  return oldLocals;
}

/** Copies of one value, like the zeros that start a row of sums, tell apart only by the names that they write. */
export function pairCopiesByName(graphs: Both<FlowGraph>, oldLocals: Map<Local, Local>): void {
  const nameOf = ({ step }: FlowNode) => oldLocals.get(step.writes[0]!);
  const isMispaired = (oldNode: FlowNode | undefined, newNode: FlowNode | undefined) =>
    !oldNode || !newNode || nameOf(newNode) !== oldNode.step.writes[0];
  const olds = graphs.old.nodes.filter(
    (node) => node.kind === 'copy' && node.writes[0]!.isVariable && isMispaired(node, node.partner),
  );
  if (olds.length === 0) return;
  const news = groupBy(graphs.new.nodes, (node) =>
    node.kind === 'copy' && isMispaired(node.partner, node) ? nameOf(node) : undefined,
  );
  for (const node of olds) {
    const rivals = news.get(node.step.writes[0]!) ?? [];
    const at = rivals
      .slice(0, MAX_CHAIN)
      .findIndex((rival) => sameOperation(node, rival) && correspond(node.reads[0]!, rival.reads[0]!));
    if (at === -1) continue;
    const other = rivals.splice(at, 1)[0]!;
    pair(node, other);
    pair(node.writes[0]!, other.writes[0]!);
  }
}

/** The results by which insertions pass `start` on to a reader of `original`, each being the one reader of the last. */
function chainFrom(start: Value, original: Value): Value[] | undefined {
  const chain = [start];
  for (let { reader } = start; reader?.statement && !reader.partner && chain.length <= MAX_CHAIN; ) {
    const result: Value = reader.writes[0]!;
    if (reader.writes.length !== 1 || result.local!.type !== start.local!.type || result.isVariable) return undefined;
    chain.push(result);
    let replaces = false;
    for (const user of result.root.users) {
      if (!user.partner) continue;
      forOperands(user.partner, user, (oldValue, newValue) => {
        replaces ||= oldValue.root === original.root && newValue.root === result.root;
      });
    }
    if (replaces) return result.partner && result.partner !== original ? undefined : chain;
    reader = result.reader;
  }
  return undefined;
}

/**
 * An inserted statement that takes a value and hands its result to all of that value's users is shown
 * as updating it in place. This adds the names that make it so, which are no longer one to one.
 */
export function nameInsertionsInPlace({ nodes }: FlowGraph, oldLocals: Map<Local, Local>): void {
  nodes.forEach(({ partner, writes }) => {
    for (let slot = 0; partner && slot < writes.length && slot < partner.writes.length; slot++) {
      const start = partner.writes[slot]!;
      if (start.isVariable || !start.reader || start.reader.partner) continue;
      for (const { local } of chainFrom(start, writes[slot]!) ?? []) oldLocals.set(local!, writes[slot]!.local!);
    }
  });
}

export function hasSameTargets(
  oldNode: FlowNode,
  newNode: FlowNode,
  oldLocals: Map<Local, Local>,
  isTurned = false,
): boolean {
  const olds = isTurned ? oldNode.step.targets?.toReversed() : oldNode.step.targets;
  const news = newNode.step.targets;
  if (!olds || !news) return olds === news;
  return (
    olds.length === news.length &&
    news.every((label, at) => (label ? (oldLocals.get(label) ?? label) : label) === olds[at])
  );
}

/** Whether either statement may be printed for the other: the same operation on the same names. */
export function readsAlike(oldNode: FlowNode, newNode: FlowNode, oldLocals: Map<Local, Local>): boolean {
  const isAlike = (oldValue: Value, newValue: Value) =>
    oldValue.local ? oldLocals.get(newValue.local!) === oldValue.local : oldValue === newValue;
  const allAlike = (olds: Value[], news: Value[]) =>
    olds.length === news.length && olds.every((value, slot) => isAlike(value, news[slot]!));
  return (
    sameOperation(oldNode, newNode) &&
    !oldNode.step.negated === !newNode.step.negated &&
    hasSameTargets(oldNode, newNode, oldLocals) &&
    allAlike(oldNode.writes, newNode.writes) &&
    (oldNode.step.selects ? allAlike(oldNode.reads, newNode.reads) : operandsPass(oldNode, newNode, isAlike))
  );
}
