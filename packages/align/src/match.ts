// Guesses which statements stand for each other. Nothing here can hide a change: the audits check every guess.
import { groupBy, numbering, pairsByKey } from '@asmgold/base';
import { correspond, operandPairs, operandsPass, pair, respelled, sameOperation, unpair } from './correspondence.js';
import type { Graph, Sides } from './graph.js';
import { backboneOf, gapsOf, inOldOrder } from './layout.js';
import type { Node, Value } from './nodes.js';
import { relink } from './relink.js';
import { commonSubsequence } from './sequence.js';
import { hashOfOperands, mix, signaturesOf } from './signatures.js';

type Test = (before: Node, after: Node) => boolean;
type Key = (node: Node, side: 0 | 1) => unknown;

const isOpen = (node: Node) => !node.partner && node.kind !== 'copy';
const mayCorrespond = (a: Value, b: Value) => correspond(a, b) || (!a.root.partner && !b.root.partner);
/** Nothing that is already paired speaks against it. */
const fits: Test = (a, b) => sameOperation(a, b) && (a.kind === 'merge' || operandsPass(a, b, mayCorrespond));
/** It may be the same statement with another modifier, opcode or operand. */
const mayHaveBecome: Test = (a, b) => (a.step.targets || b.step.targets ? a.kind === b.kind : true);
const opcodeOf = (node: Node) =>
  node.statement!.tokens.find((token) => token.role === 'opcode')?.text ?? node.operation;

/** Calls `take` for the nodes whose key each side has just once. */
function forUnique(before: Node[], after: Node[], keyOf: Key, take: (before: Node, after: Node) => void): void {
  const rights = groupBy(after, (node) => (isOpen(node) ? keyOf(node, 1) : undefined));
  if (rights.size === 0) return;
  for (const [key, lefts] of groupBy(before, (node) => (isOpen(node) ? keyOf(node, 0) : undefined))) {
    const rivals = rights.get(key);
    if (lefts.length === 1 && rivals?.length === 1) take(lefts[0]!, rivals[0]!);
  }
}

class Matcher {
  private readonly signatures: Sides<Int32Array[]>;
  /** Numbers the linked values, so that a value and its partner hash alike. */
  private readonly tagOf = numbering<Value>();
  private readonly toUsers: Value[] = [];
  private readonly toWriters: Node[] = [];

  constructor(private readonly graphs: Sides<Graph>) {
    this.signatures = [signaturesOf(graphs[0]), signaturesOf(graphs[1])];
  }

  /** Parameters go by position, unless some came or went. */
  byPosition(): void {
    const [before, after] = this.graphs.map(({ nodes, headerLength }) =>
      nodes.slice(0, headerLength).filter((node) => node.writes.length > 0),
    ) as [Node[], Node[]];
    if (before.length === after.length)
      before.forEach((node, index) => void this.take(node, after[index]!, () => true));
  }

  bySignature(): void {
    let [before, after] = this.graphs.map(({ nodes }) => nodes.filter((node) => node.run)) as [Node[], Node[]];
    const keys = this.signatures[0].map(
      (_, level): Key =>
        (node, side) =>
          this.signatures[side][level]![node.index],
    );
    keys.splice(1, 0, (node) => (node.writes[0]?.number ? mix(node.operation, node.writes[0].number) : undefined));
    for (const keyOf of keys) {
      forUnique(before, after, keyOf, (a, b) => this.take(a, b, fits));
      this.spread();
      [before, after] = [before.filter(isOpen), after.filter(isOpen)];
    }
  }

  /** Pairs what stands at the same place among the statements that are paired already. */
  byPlace(keyOf: Key, test: Test, among = isOpen): void {
    if (!this.graphs.every(({ nodes }) => nodes.some((node) => node.run && among(node)))) return;
    for (const gap of gapsOf(this.graphs[0].nodes, inOldOrder(this.graphs[1]))) {
      const [before, after] = [gap[0].filter(among), gap[1].filter(among)];
      const matches = commonSubsequence(
        before.map((node) => keyOf(node, 0)),
        after.map((node) => keyOf(node, 1)),
      );
      for (const [left, right] of matches) {
        this.take(before[left]!, after[right]!, test);
        this.spread();
      }
    }
  }

  bareSignature: Key = (node, side) => this.signatures[side].at(-1)![node.index];

  /** Pairs statements whose operands all correspond, in place of any pair whose operands do not. */
  byOperands(): void {
    const isLoose = (node: Node, side: 0 | 1) => {
      if (!node.partner) return true;
      const a = side === 0 ? node : node.partner;
      const b = side === 0 ? node.partner : node;
      return !respelled(a, b) && !(sameOperation(a, b) && operandsPass(a, b, correspond));
    };
    const loose = (side: 0 | 1) => this.graphs[side].code.filter((node) => node.kind !== 'copy' && isLoose(node, side));
    const hashOf = (node: Node, side: 0 | 1) =>
      hashOfOperands(node, (root) =>
        root.constant ? -root.constant : this.tagOf(side === 0 ? root : (root.partner ?? root)),
      );
    const waiting = groupBy(loose(0).reverse(), (node) => hashOf(node, 0));
    for (const after of loose(1)) {
      const before = isLoose(after, 1) ? waiting.get(hashOf(after, 1))?.pop() : undefined;
      if (!before || !sameOperation(before, after) || !operandsPass(before, after, correspond)) continue;
      pair(before, after);
      before.writes.forEach((value, slot) => void (after.writes[slot] && pair(value, after.writes[slot])));
    }
    const [before, after] = [loose(0), loose(1)];
    for (const [a, b] of pairsByKey(before, after, (node) => node.writes[0]?.number || undefined)) {
      if (!respelled(a, b)) continue;
      pair(a, b);
      pair(a.writes[0]!, b.writes[0]!);
    }
  }

  /** Pairs the writers of values that their users have linked, whatever they were paired with. */
  byResult(): void {
    for (const node of this.graphs[0].nodes) {
      const other = node.writes[0]?.partner?.writer;
      if (!other?.run || !other.statement || node.writes[0]!.writer !== node || node.partner === other) continue;
      const isOutvoted = (it: Node) => !it.partner || it.writes.every((value) => value.partner?.writer !== it.partner);
      const isSame = node.partner || other.partner ? sameOperation : mayHaveBecome;
      if (isOutvoted(node) && isOutvoted(other) && isSame(node, other)) pair(node, other);
    }
  }

  /** Copies are seen through, so they pair apart from the rest, by what they copy. */
  copies(anywhere: boolean): void {
    const isLoose = (node: Node) => node.kind === 'copy' && !node.partner;
    const [before, after] = [this.graphs[0].nodes.filter(isLoose), this.graphs[1].nodes.filter(isLoose)];
    const olds = new Set(before);
    const sourceOf = (node: Node) => (olds.has(node) ? node.reads[0]!.root : node.reads[0]!.root.partner);
    for (const node of before) {
      const other = node.writes[0]!.partner?.writer;
      if (other && isLoose(other) && sourceOf(node) === sourceOf(other)) pair(node, other);
    }
    this.byPlace(sourceOf, () => true, isLoose);
    if (!anywhere) return;
    for (const [a, b] of pairsByKey(before, after, (node) => (node.partner ? undefined : sourceOf(node)))) pair(a, b);
  }

  private take(before: Node, after: Node, test: Test): void {
    if (before.partner || after.partner || !test(before, after)) return;
    pair(before, after);
    if (before.kind === 'copy' || after.kind === 'copy') return;
    this.toWriters.push(before);
    before.writes.forEach((value, slot) => void this.join(value, after.writes[slot]));
  }

  private join(before: Value, after: Value | undefined): void {
    if (!after || before.partner || after.partner) return;
    pair(before, after);
    this.toUsers.push(before);
  }

  /** Follows the dataflow from what was just paired. Users come first, as their other operands bear them out. */
  private spread(): void {
    for (let [users, writers] = [0, 0]; ; ) {
      if (users < this.toUsers.length) this.pairUsers(this.toUsers[users++]!);
      else if (writers < this.toWriters.length) this.pairWriters(this.toWriters[writers++]!);
      else break;
    }
    this.toUsers.length = 0;
    this.toWriters.length = 0;
  }

  private pairUsers(value: Value): void {
    const [before, after] = [value.users, value.partner!.users];
    const take = (a: Node, b: Node) => this.take(a, b, (a, b) => a.kind !== 'merge' && fits(a, b));
    if (before.length === 1 && after.length === 1) {
      if (isOpen(before[0]!)) take(before[0]!, after[0]!);
      return;
    }
    const keyOf: Key = (node, side) =>
      node.kind === 'merge'
        ? undefined
        : hashOfOperands(node, (root) =>
            root.constant ? -root.constant : root.partner ? this.tagOf(side === 0 ? root : root.partner) : 0,
          );
    forUnique(before, after, keyOf, take);
  }

  private pairWriters(node: Node): void {
    if (!node.partner || !sameOperation(node, node.partner)) return;
    for (const [{ root: before }, { root: after }] of operandPairs(node, node.partner)) {
      if (before.partner || after.partner) continue;
      if (before.writer && after.writer) {
        if (before.writer.writes.indexOf(before) === after.writer.writes.indexOf(after)) {
          if (before.writer.run && after.writer.run) this.take(before.writer, after.writer, fits);
        }
      } else if (!before.writer && !after.writer) this.join(before, after);
    }
  }
}

/** Where nothing may move, a pair that is out of order is more likely wrong than moved. */
function keepToBackbone({ nodes }: Graph): void {
  const backbone = new Set(backboneOf(nodes));
  for (const node of nodes) if (!backbone.has(node)) unpair(node);
}

/** Pairs by position where the sides differ only in the locals that they name, and so in which labels are left. */
function pairInStep(graphs: Sides<Graph>): boolean {
  const isLabel = ({ statement }: Node) => statement!.tokens[0]?.role === 'label';
  const [before, after] = graphs.map(({ nodes }) => nodes.filter((node) => !isLabel(node))) as [Node[], Node[]];
  const isAlike = (a: Node, b: Node) =>
    sameOperation(a, b) && a.reads.every((value, slot) => value.constant === b.reads[slot]!.constant);
  if (before.length !== after.length || !before.every((node, index) => isAlike(node, after[index]!))) return false;
  before.forEach((node, index) => {
    pair(node, after[index]!);
    for (let back = 1; ; back++) {
      const [left, right] = [graphs[0].nodes[node.index - back], graphs[1].nodes[after[index]!.index - back]];
      if (!left || !right || !isLabel(left) || !isLabel(right)) break;
      pair(left, right);
    }
  });
  relink(graphs);
  relink(graphs);
  return true;
}

/** Gives statements and values their partners: first where the evidence is strongest. */
export function match(graphs: Sides<Graph>): void {
  if (graphs[0].ordered && pairInStep(graphs)) return;
  const matcher = new Matcher(graphs);
  matcher.byPosition();
  matcher.bySignature();
  matcher.byPlace(matcher.bareSignature, fits);
  if (graphs[0].ordered) keepToBackbone(graphs[1]);
  matcher.byOperands();
  matcher.byPlace((node) => node.operation, sameOperation);
  relink(graphs);
  matcher.byOperands();
  matcher.copies(false);
  matcher.byPlace(opcodeOf, mayHaveBecome);
  relink(graphs);
  matcher.byOperands();
  matcher.byResult();
  matcher.byPlace((node) => (node.kind === 'pure' ? opcodeOf(node) : node.kind), mayHaveBecome);
  relink(graphs);
  matcher.byResult();
  matcher.copies(true);
}
