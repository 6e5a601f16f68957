import type { Both } from '@asmgold/base';
import { Ballot, groupBy } from '@asmgold/base';
import type { Local, Statement } from '@asmgold/languages';
import type { FlowGraph } from '../graph/graph.js';
import type { FlowNode, Value } from '../graph/nodes.js';
import { correspond, operandPairs, operandsPass, pair, sameOperation } from './correspondence.js';

/** How many inserted statements in a row may pass a value on under one name. */
const MAX_CHAIN = 8;

/** For the new side's locals, the old ones that they stand for, one to one. */
export function oldLocalsOf(
  { old: oldGraph }: Both<FlowGraph>,
  labels: Map<Local, Local>,
  allowed?: (oldLocal: Local, newLocal: Local) => boolean,
): Map<Local, Local> {
  const ballot = new Ballot<Local>();
  const vote = (oldValue: Value, newValue: Value | undefined, weight: number) => {
    if (oldValue.local && newValue?.local && oldValue.writer?.kind !== 'label')
      ballot.vote(oldValue.local, newValue.local, weight);
  };
  for (const node of oldGraph.nodes) {
    const { partner, writes } = node;
    if (node.kind === 'label') {
      const other = labels.get(writes[0]!.local!);
      if (other) ballot.vote(writes[0]!.local!, other);
      continue;
    }
    writes.forEach((value, slot) => {
      vote(value, value.partner, 1);
      vote(value, partner?.writes[slot], 0.5);
    });
    if (partner)
      for (const [oldValue, newValue] of operandPairs(node, partner))
        vote(oldValue, newValue, oldValue.partner === newValue ? 1 : 0.25);
  }
  return new Map(Array.from(ballot.winners(allowed), ([oldLocal, newLocal]) => [newLocal, oldLocal]));
}

/** Copies of one value, like the zeros that start a row of sums, tell apart only by the names that they write. */
export function pairCopiesByName(graphs: Both<FlowGraph>, oldLocals: Map<Local, Local>): void {
  const nameOf = ({ step }: FlowNode) => oldLocals.get(step.writes[0]!);
  const isMispaired = (oldNode: FlowNode | undefined, newNode: FlowNode | undefined) =>
    !oldNode || !newNode || nameOf(newNode) !== oldNode.step.writes[0];
  const { variables } = graphs.old;
  const olds = graphs.old.nodes.filter(
    (node) => node.kind === 'copy' && variables.has(node.step.writes[0]!) && isMispaired(node, node.partner),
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

/**
 * An inserted statement that takes a value and hands its result to all of that value's users is shown
 * as updating it in place. This adds the names that make it so, which are no longer one to one.
 */
export function nameInsertionsInPlace(
  { old: oldGraph, new: newGraph }: Both<FlowGraph>,
  oldLocals: Map<Local, Local>,
): void {
  const readers = new Map<Value, FlowNode | null>();
  for (const node of newGraph.nodes.concat(newGraph.merges)) {
    for (const value of node.reads) readers.set(value, readers.has(value) && readers.get(value) !== node ? null : node);
  }
  for (const node of oldGraph.nodes) {
    node.partner?.writes.forEach((start, slot) => {
      const original = node.writes[slot];
      if (!original || newGraph.variables.has(start.local!)) return;
      const chain = [start];
      while (chain.length <= MAX_CHAIN) {
        const reader = readers.get(chain.at(-1)!);
        const result =
          reader?.statement && !reader.partner && reader.writes.length === 1 ? reader.writes[0]! : undefined;
        if (!result || result.local!.type !== start.local!.type || newGraph.variables.has(result.local!)) return;
        chain.push(result);
        const replaces = (user: FlowNode) =>
          user.partner &&
          operandPairs(user.partner, user).some(([a, b]) => a.root === original.root && b.root === result.root);
        if (!result.root.users.some(replaces)) continue;
        if (result.partner && result.partner !== original) return;
        for (const value of chain) oldLocals.set(value.local!, original.local!);
        return;
      }
    });
  }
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

function localNames(statements: Statement[]): Set<string> {
  const names = new Set<string>();
  for (const { tokens } of statements) for (const { local } of tokens) if (local) names.add(local.name);
  return names;
}

/** Names every local of the new side: as the old side does, or else in a way that the old side does not. */
export function namer(oldLocals: Map<Local, Local>, oldStatements: () => Statement[]): (local: Local) => string {
  const names = new Map<Local, string>();
  const counters = new Map<string, number>();
  let taken: Set<string> | undefined;
  return (local) => {
    let name = oldLocals.get(local)?.name ?? names.get(local);
    if (name !== undefined) return name;
    taken ??= localNames(oldStatements());
    name = local.name;
    const prefix = name.replace(/\d{1,9}$/, '');
    let number = counters.get(prefix) ?? 1;
    while (taken.has(name)) name = `${prefix}${number++}`;
    counters.set(prefix, number);
    taken.add(name);
    names.set(local, name);
    return name;
  };
}
