import { Ballot } from '@asmgold/base';
import type { Local } from '@asmgold/languages';
import { operandPairs } from './correspondence.js';
import type { Graph, Sides } from './graph.js';
import type { Node, Value } from './nodes.js';

/** How many inserted statements in a row may pass a value on under one name. */
const MAX_CHAIN = 8;

/** For the new side's locals, the old ones that they stand for, one to one. */
export function oldLocalsOf(
  [before]: Sides<Graph>,
  labels: Map<Local, Local>,
  allowed?: (before: Local, after: Local) => boolean,
): Map<Local, Local> {
  const ballot = new Ballot<Local>();
  const vote = (left: Value, right: Value | undefined, weight: number) => {
    if (left.local && right?.local && left.writer?.kind !== 'label') ballot.vote(left.local, right.local, weight);
  };
  for (const node of before.nodes) {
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
      for (const [left, right] of operandPairs(node, partner)) vote(left, right, left.partner === right ? 1 : 0.25);
  }
  return new Map(Array.from(ballot.winners(allowed), ([left, right]) => [right, left]));
}

/**
 * An inserted statement that takes a value and hands its result to all of that value's users is shown
 * as updating it in place. This adds the names that make it so, which are no longer one to one.
 */
export function nameInsertionsInPlace([before, after]: Sides<Graph>, oldLocals: Map<Local, Local>): void {
  const readers = new Map<Value, Node | null>();
  for (const node of after.nodes.concat(after.merges)) {
    for (const value of node.reads) readers.set(value, readers.has(value) && readers.get(value) !== node ? null : node);
  }
  for (const node of before.nodes) {
    node.partner?.writes.forEach((start, slot) => {
      const original = node.writes[slot];
      if (!original || after.variables.has(start.local!)) return;
      const chain = [start];
      while (chain.length <= MAX_CHAIN) {
        const reader = readers.get(chain.at(-1)!);
        const result =
          reader?.statement && !reader.partner && reader.writes.length === 1 ? reader.writes[0]! : undefined;
        if (!result || result.local!.type !== start.local!.type || after.variables.has(result.local!)) return;
        chain.push(result);
        const replaces = (user: Node) =>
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

/** Names every local of the new side: as the old side does, or else in a way that the old side does not. */
export function namer(oldNames: Set<string>, oldLocals: Map<Local, Local>): (local: Local) => string {
  const names = new Map<Local, string>();
  const taken = new Set(oldNames);
  const counters = new Map<string, number>();
  return (local) => {
    let name = oldLocals.get(local)?.name ?? names.get(local);
    if (name !== undefined) return name;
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
