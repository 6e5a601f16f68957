// The ways of pairing statements. Each new pair spreads along the dataflow: its results' users are paired where that
// leaves no doubt, and then its operands' writers.
import { type Both, both, groupBy, pairsByKey, type Side } from '@asmgold/base';
import { type FlowGraph, isNew } from '../graph/graph.js';
import type { FlowNode, Value } from '../graph/nodes.js';
import { commonSubsequence } from '../sequence.js';
import { correspond, forOperands, operandsPass, pair, respelled, sameOperation } from './correspondence.js';
import { gapsOf } from './layout.js';
import { BARE, hashOfOperands, mix, signaturesOf } from './signatures.js';

type Test = (oldNode: FlowNode, newNode: FlowNode) => boolean;
type Key = (node: FlowNode, side: Side) => unknown;

const isOpen = (node: FlowNode) => !node.partner && node.kind !== 'copy';
const mayCorrespond = (a: Value, b: Value) => correspond(a, b) || (!a.root.partner && !b.root.partner);
/** Nothing that is already paired speaks against it. */
export const fits: Test = (a, b) => sameOperation(a, b) && (a.kind === 'merge' || operandsPass(a, b, mayCorrespond));
/** It may be the same statement with another modifier, opcode or operand. */
export const mayHaveBecome: Test = (a, b) => (a.step.targets || b.step.targets ? a.kind === b.kind : true);

const isUser: Test = (a, b) => a.kind !== 'merge' && fits(a, b);
const isSettled: Test = (a, b) => respelled(a, b) || (sameOperation(a, b) && operandsPass(a, b, correspond));

/** A value and its partner have one tag, and a value with no partner has 0. */
const LINK_TAGS: Both<(root: Value) => number> = {
  old: ({ constant, partner, id }) => (constant ? -constant : partner ? id + 1 : 0),
  new: ({ constant, partner }) => (constant ? -constant : partner ? partner.id + 1 : 0),
};
const byLinks: Key = (node, side) => (node.kind === 'merge' ? undefined : hashOfOperands(node, LINK_TAGS[side]));

/** Here values with no partner differ. */
const VALUE_TAGS: Both<(root: Value) => number> = {
  old: ({ constant, id }) => (constant ? -constant : 2 * id + 1),
  new: ({ constant, partner, id }) => (constant ? -constant : partner ? 2 * partner.id + 1 : 2 * id + 2),
};

/** The open nodes by key; null where several have it. */
function uniqueByKey(nodes: FlowNode[], keyOf: Key, side: Side): Map<unknown, FlowNode | null> {
  const unique = new Map<unknown, FlowNode | null>();
  nodes.forEach((node) => {
    const key = isOpen(node) ? keyOf(node, side) : undefined;
    if (key !== undefined) unique.set(key, unique.has(key) ? null : node);
  });
  return unique;
}

export class Matcher {
  private readonly signatures: Both<Int32Array[]>;
  private readonly toUsers: Value[] = [];
  private readonly toWriters: FlowNode[] = [];
  /** How many of each have been followed. */
  private readonly followed = { users: 0, writers: 0 };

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
    let open = both((side) => this.graphs[side].nodes.filter((node) => node.run && isOpen(node)));
    const keys = this.signatures.old.map(
      (_, level): Key =>
        (node, side) =>
          this.signatures[side][level]![node.index],
    );
    // What the prover found equal ranks just below the whole of a statement's surroundings.
    keys.splice(1, 0, (node) => (node.writes[0]?.number ? mix(node.operation, node.writes[0].number) : undefined));
    for (const keyOf of keys) {
      this.takeUnique(open.old, open.new, keyOf, fits);
      this.spread();
      open = both((side) => open[side].filter(isOpen));
    }
  }

  /** Pairs what stands at the same place among the statements that are paired already. */
  byPlace(keyOf: Key, test: Test, among = isOpen): void {
    for (const gap of gapsOf(this.graphs, among)) {
      // What spreads from one gap reaches into the next.
      const olds = gap.old.filter(among);
      const news = gap.new.filter(among);
      const matches = commonSubsequence(
        olds.map((node) => keyOf(node, 'old')),
        news.map((node) => keyOf(node, 'new')),
      );
      for (const match of matches) {
        this.take(olds[match.old]!, news[match.new]!, test);
        this.spread();
      }
    }
  }

  /** A statement's operation and constants. */
  bareSignature: Key = (node, side) => this.signatures[side][BARE]![node.index];

  /** Pairs statements whose operands all correspond, in place of any pair whose operands do not. */
  byOperands(): void {
    const isLoose = (node: FlowNode) => node.kind !== 'copy' && !(node.partner && isSettled(node, node.partner));
    const olds = this.graphs.old.code.filter(isLoose);
    const unsettled = new Set(olds);
    const news = this.graphs.new.code.filter((node) =>
      node.partner ? unsettled.has(node.partner) : node.kind !== 'copy',
    );
    if (olds.length === 0 || news.length === 0) return;
    const isLooseNew = (node: FlowNode) => !node.partner || isLoose(node.partner);
    const waiting = groupBy(olds.toReversed(), (node) => hashOfOperands(node, VALUE_TAGS.old));
    for (const newNode of news) {
      const rivals = waiting.get(hashOfOperands(newNode, VALUE_TAGS.new));
      const oldNode = rivals && isLooseNew(newNode) ? rivals.pop() : undefined;
      if (!oldNode || !sameOperation(oldNode, newNode) || !operandsPass(oldNode, newNode, correspond)) continue;
      pair(oldNode, newNode);
      oldNode.writes.forEach((value, slot) => void (newNode.writes[slot] && pair(value, newNode.writes[slot])));
    }
    const numberOf = (node: FlowNode) => node.writes[0]?.number || undefined;
    for (const [a, b] of pairsByKey(olds.filter(isLoose), news.filter(isLooseNew), numberOf)) {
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
    if (olds.length === 0 || news.length === 0) return;
    const sourceOf = (node: FlowNode) => {
      const side = isNew(node, this.graphs) ? 'new' : 'old';
      // One constant serves every width.
      return side === 'new' && !node.reads[0]!.root.partner ? undefined : hashOfOperands(node, VALUE_TAGS[side]);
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
    for (let slot = 0; slot < oldNode.writes.length; slot++) this.join(oldNode.writes[slot]!, newNode.writes[slot]);
  }

  /** Takes the open nodes whose key each side has just once. */
  private takeUnique(olds: FlowNode[], news: FlowNode[], keyOf: Key, test: Test): void {
    if (!olds.some(isOpen) || !news.some(isOpen)) return;
    const rivals = uniqueByKey(news, keyOf, 'new');
    uniqueByKey(olds, keyOf, 'old').forEach((oldNode, key) => {
      const newNode = oldNode && rivals.get(key);
      if (newNode) this.take(oldNode, newNode, test);
    });
  }

  private join(oldValue: Value, newValue: Value | undefined): void {
    if (!newValue || oldValue.partner || newValue.partner) return;
    pair(oldValue, newValue);
    this.toUsers.push(oldValue);
  }

  /** Follows the dataflow from what was just paired. Users come first, as their other operands bear them out. */
  private spread(): void {
    const { followed, toUsers, toWriters } = this;
    for (;;) {
      if (followed.users < toUsers.length) this.pairUsers(toUsers[followed.users++]!);
      else if (followed.writers < toWriters.length) this.pairWriters(toWriters[followed.writers++]!);
      else break;
    }
  }

  private pairUsers({ users, partner }: Value): void {
    const others = partner!.users;
    if (users.length !== 1 || others.length !== 1) this.takeUnique(users, others, byLinks, isUser);
    else if (isOpen(users[0]!)) this.take(users[0]!, others[0]!, isUser);
  }

  private pairWriters(node: FlowNode): void {
    if (node.partner && sameOperation(node, node.partner)) forOperands(node, node.partner, this.pairWriter);
  }

  private readonly pairWriter = ({ root: oldValue }: Value, { root: newValue }: Value): void => {
    if (oldValue.partner || newValue.partner) return;
    if (!oldValue.writer && !newValue.writer) this.join(oldValue, newValue);
    else if (oldValue.writer?.run && newValue.writer?.run && oldValue.slot === newValue.slot)
      this.take(oldValue.writer, newValue.writer, fits);
  };
}
