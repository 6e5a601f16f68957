// The ways of pairing statements. Each new pair spreads along the dataflow: its results' users are paired where that
// leaves no doubt, and then its operands' writers.
import { type Both, both, groupBy, numbering, pairsByKey, SIDES, type Side } from '@asmgold/base';
import type { FlowGraph } from '../graph/graph.js';
import type { FlowNode, Value } from '../graph/nodes.js';
import { commonSubsequence } from '../sequence.js';
import { correspond, operandPairs, operandsPass, pair, respelled, sameOperation } from './correspondence.js';
import { gapsOf, inOldOrder } from './layout.js';
import { hashOfOperands, mix, signaturesOf } from './signatures.js';

type Test = (oldNode: FlowNode, newNode: FlowNode) => boolean;
type Key = (node: FlowNode, side: Side) => unknown;

const isOpen = (node: FlowNode) => !node.partner && node.kind !== 'copy';
const mayCorrespond = (a: Value, b: Value) => correspond(a, b) || (!a.root.partner && !b.root.partner);
/** Nothing that is already paired speaks against it. */
export const fits: Test = (a, b) => sameOperation(a, b) && (a.kind === 'merge' || operandsPass(a, b, mayCorrespond));
/** It may be the same statement with another modifier, opcode or operand. */
export const mayHaveBecome: Test = (a, b) => (a.step.targets || b.step.targets ? a.kind === b.kind : true);

/** Calls `take` for the open nodes whose key each side has just once. */
function forUnique(nodes: Both<FlowNode[]>, keyOf: Key, take: (oldNode: FlowNode, newNode: FlowNode) => void): void {
  const byKey = (side: Side) => {
    const unique = new Map<unknown, FlowNode | null>();
    for (const node of nodes[side]) {
      const key = isOpen(node) ? keyOf(node, side) : undefined;
      if (key !== undefined) unique.set(key, unique.has(key) ? null : node);
    }
    return unique;
  };
  const news = byKey('new');
  if (news.size === 0) return;
  for (const [key, oldNode] of byKey('old')) {
    const newNode = oldNode && news.get(key);
    if (newNode) take(oldNode, newNode);
  }
}

export class Matcher {
  private readonly signatures: Both<Int32Array[]>;
  /** Numbers the linked values, so that a value and its partner hash alike. */
  private readonly tagOf = numbering<Value>();
  private readonly toUsers: Value[] = [];
  private readonly toWriters: FlowNode[] = [];

  constructor(private readonly graphs: Both<FlowGraph>) {
    this.signatures = both((side) => signaturesOf(graphs[side]));
  }

  /** Parameters go by position, unless some came or went. */
  byPosition(): void {
    const parameters = both((side) => {
      const { nodes, headerLength } = this.graphs[side];
      return nodes.slice(0, headerLength).filter((node) => node.writes.length > 0);
    });
    if (parameters.old.length !== parameters.new.length) return;
    parameters.old.forEach((node, index) => void this.take(node, parameters.new[index]!, () => true));
  }

  bySignature(): void {
    let open = both((side) => this.graphs[side].nodes.filter((node) => node.run));
    const keys = this.signatures.old.map(
      (_, level): Key =>
        (node, side) =>
          this.signatures[side][level]![node.index],
    );
    // What the prover found equal ranks just below the whole of a statement's surroundings.
    keys.splice(1, 0, (node) => (node.writes[0]?.number ? mix(node.operation, node.writes[0].number) : undefined));
    for (const keyOf of keys) {
      forUnique(open, keyOf, (a, b) => this.take(a, b, fits));
      this.spread();
      open = both((side) => open[side].filter(isOpen));
    }
  }

  /** Pairs what stands at the same place among the statements that are paired already. */
  byPlace(keyOf: Key, test: Test, among = isOpen): void {
    if (!SIDES.every((side) => this.graphs[side].nodes.some((node) => node.run && among(node)))) return;
    for (const gap of gapsOf({ old: this.graphs.old.nodes, new: inOldOrder(this.graphs.new) })) {
      const nodes = both((side) => gap[side].filter(among));
      const keys = both((side) => nodes[side].map((node) => keyOf(node, side)));
      for (const match of commonSubsequence(keys.old, keys.new)) {
        this.take(nodes.old[match.old]!, nodes.new[match.new]!, test);
        this.spread();
      }
    }
  }

  /** A statement's operation and constants. */
  bareSignature: Key = (node, side) => this.signatures[side].at(-1)![node.index];

  /** Pairs statements whose operands all correspond, in place of any pair whose operands do not. */
  byOperands(): void {
    const isLoose = (node: FlowNode, side: Side) => {
      if (!node.partner) return true;
      const a = side === 'old' ? node : node.partner;
      const b = side === 'old' ? node.partner : node;
      return !respelled(a, b) && !(sameOperation(a, b) && operandsPass(a, b, correspond));
    };
    const loose = (side: Side) => this.graphs[side].code.filter((node) => node.kind !== 'copy' && isLoose(node, side));
    const hashOf = (node: FlowNode, side: Side) =>
      hashOfOperands(node, (root) =>
        root.constant ? -root.constant : this.tagOf(side === 'old' ? root : (root.partner ?? root)),
      );
    const waiting = groupBy(loose('old').reverse(), (node) => hashOf(node, 'old'));
    for (const newNode of loose('new')) {
      const oldNode = isLoose(newNode, 'new') ? waiting.get(hashOf(newNode, 'new'))?.pop() : undefined;
      if (!oldNode || !sameOperation(oldNode, newNode) || !operandsPass(oldNode, newNode, correspond)) continue;
      pair(oldNode, newNode);
      oldNode.writes.forEach((value, slot) => void (newNode.writes[slot] && pair(value, newNode.writes[slot])));
    }
    const [olds, news] = [loose('old'), loose('new')];
    for (const [a, b] of pairsByKey(olds, news, (node) => node.writes[0]?.number || undefined)) {
      if (!respelled(a, b)) continue;
      pair(a, b);
      pair(a.writes[0]!, b.writes[0]!);
    }
  }

  /** Pairs the writers of values that their users have linked, whatever they were paired with. */
  byResult(): void {
    for (const node of this.graphs.old.nodes) {
      const other = node.writes[0]?.partner?.writer;
      if (!other?.run || !other.statement || node.writes[0]!.writer !== node || node.partner === other) continue;
      const isOutvoted = (it: FlowNode) =>
        !it.partner || it.writes.every((value) => value.partner?.writer !== it.partner);
      const isSame = node.partner || other.partner ? sameOperation : mayHaveBecome;
      if (isOutvoted(node) && isOutvoted(other) && isSame(node, other)) pair(node, other);
    }
  }

  /** Copies are seen through, so they pair apart from the rest, by what they copy. */
  copies(anywhere: boolean): void {
    const isLoose = (node: FlowNode) => node.kind === 'copy' && !node.partner;
    const [olds, news] = [this.graphs.old.nodes.filter(isLoose), this.graphs.new.nodes.filter(isLoose)];
    const isOld = new Set(olds);
    const sourceOf = (node: FlowNode) => {
      const { root } = node.reads[0]!;
      const source = isOld.has(node) ? root : root.partner;
      // One constant serves every width.
      return source && mix(node.operation, this.tagOf(source));
    };
    for (const node of olds) {
      const other = node.writes[0]!.partner?.writer;
      if (other && isLoose(other) && sourceOf(node) === sourceOf(other)) pair(node, other);
    }
    this.byPlace(sourceOf, () => true, isLoose);
    if (!anywhere) return;
    for (const [a, b] of pairsByKey(olds, news, (node) => (node.partner ? undefined : sourceOf(node)))) pair(a, b);
  }

  private take(oldNode: FlowNode, newNode: FlowNode, test: Test): void {
    if (oldNode.partner || newNode.partner || !test(oldNode, newNode)) return;
    pair(oldNode, newNode);
    if (oldNode.kind === 'copy' || newNode.kind === 'copy') return;
    this.toWriters.push(oldNode);
    oldNode.writes.forEach((value, slot) => void this.join(value, newNode.writes[slot]));
  }

  private join(oldValue: Value, newValue: Value | undefined): void {
    if (!newValue || oldValue.partner || newValue.partner) return;
    pair(oldValue, newValue);
    this.toUsers.push(oldValue);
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
    const [olds, news] = [value.users, value.partner!.users];
    const take = (a: FlowNode, b: FlowNode) => this.take(a, b, (a, b) => a.kind !== 'merge' && fits(a, b));
    if (olds.length === 1 && news.length === 1) {
      if (isOpen(olds[0]!)) take(olds[0]!, news[0]!);
      return;
    }
    const keyOf: Key = (node, side) =>
      node.kind === 'merge'
        ? undefined
        : hashOfOperands(node, (root) =>
            root.constant ? -root.constant : root.partner ? this.tagOf(side === 'old' ? root : root.partner) : 0,
          );
    forUnique({ old: olds, new: news }, keyOf, take);
  }

  private pairWriters(node: FlowNode): void {
    if (!node.partner || !sameOperation(node, node.partner)) return;
    for (const [{ root: oldValue }, { root: newValue }] of operandPairs(node, node.partner)) {
      if (oldValue.partner || newValue.partner) continue;
      if (oldValue.writer && newValue.writer) {
        if (oldValue.writer.writes.indexOf(oldValue) === newValue.writer.writes.indexOf(newValue)) {
          if (oldValue.writer.run && newValue.writer.run) this.take(oldValue.writer, newValue.writer, fits);
        }
      } else if (!oldValue.writer && !newValue.writer) this.join(oldValue, newValue);
    }
  }
}
