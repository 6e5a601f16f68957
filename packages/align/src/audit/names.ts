// Names are voted on before anything is marked, so a name can stand for one value in a marked statement and for
// another in an unmarked one. Here the store is right in either side's own names, and wrong as it is shown:
//
//   - add %r2, %r1, 8
//   - add %r3, %r2, %r9
//   + add %r3, %r1, %r9
//   + add %r2, %r3, 8
//     st  [a], %r3            the new side stores what is shown as `%r2`
//
// The unmarked statements have the last word: a new value takes the name by which they read or write it. Where two of
// them disagree, one is marked.
import { append, type Both } from '@asmgold/base';
import type { Local } from '@asmgold/languages';
import { type FlowGraph, floats } from '../graph/graph.js';
import type { FlowNode, Value } from '../graph/nodes.js';
import { correspond, operandPairs, provedEqual, respelled, sameOperation } from '../match/correspondence.js';
import { placeTest } from '../match/layout.js';
import type { Marks } from './marks.js';

interface Read {
  oldValue: Value;
  /** What its partner reads in that place. Absent where it is respelled. */
  newValue?: Value;
  /** The new value that the old spelling stands for. */
  goal: Value | undefined;
}

const MOST_INPUTS = 32;

const isSure = (value: Value | undefined) => value?.root.writer?.isSure === true;

/** A value that is on both sides can share its number with one that is equal to it only given an edit. */
const areEqual = (a: Value, b: Value) => provedEqual(a, b) && isSure(a) === isSure(b);

export class NameAudit {
  /** The writes of the new side, by the old name that they are shown under. */
  private holders = new Map<Local | undefined, Value[]>();
  /** Setting edits aside can give one number to two values of one side. */
  private hasEdits = false;

  constructor(
    private readonly graphs: Both<FlowGraph>,
    private readonly oldLocals: Map<Local, Local>,
    private readonly marks: Marks,
  ) {}

  run(): void {
    this.hasEdits = this.graphs.new.code.some(({ isSetAside }) => isSetAside);
    this.markWritesElsewhere();
    this.nameUnmarkedWrites();
    this.releaseTakenNames();
    this.findHolders();
    this.nameUnmarkedReads();
    this.findHolders();
    // A statement that is marked no longer writes its old name, which its own readers may miss.
    for (let size = -1; size !== this.marks.size; ) {
      size = this.marks.size;
      for (const node of this.graphs.old.code)
        if (node.partner && this.isContext(node) && !this.readsRightly(node)) this.marks.add(node);
    }
  }

  private isContext(node: FlowNode): boolean {
    return node.statement !== undefined && !this.marks.has(node);
  }

  private context(): FlowNode[] {
    return this.graphs.old.code.filter((node) => this.isContext(node));
  }

  private nameOf({ local }: Value): Local | undefined {
    return local && this.oldLocals.get(local);
  }

  private isNamed(newValue: Value, oldValue: Value): boolean {
    return oldValue.local !== undefined && this.nameOf(newValue) === oldValue.local;
  }

  private areWrittenOnce(oldValue: Value, newValue: Value): boolean {
    return !this.graphs.old.variables.has(oldValue.local!) && !this.graphs.new.variables.has(newValue.local!);
  }

  private findHolders(): void {
    this.holders = new Map();
    for (const { statement, writes } of this.graphs.new.code)
      if (statement) for (const value of writes) append(this.holders, this.nameOf(value), value);
  }

  /** Where only one side writes a name again, as when a loop steps an address, the place of the write counts. */
  private markWritesElsewhere(): void {
    const { old: oldGraph, new: newGraph } = this.graphs;
    const isInPlace = placeTest(oldGraph);
    for (const node of oldGraph.code) {
      const { partner } = node;
      if (!partner?.statement || floats(node, oldGraph) === floats(partner, newGraph) || isInPlace(node)) continue;
      this.marks.addMoved(node, 'dataflow: the result reaches other paths');
    }
  }

  /** The result of an unmarked statement is to be had only under its old name. */
  private nameUnmarkedWrites(): void {
    for (const node of this.context()) {
      node.partner?.writes.forEach((newValue, slot) => {
        const oldValue = node.writes[slot];
        if (!oldValue || this.isNamed(newValue, oldValue)) return;
        if (this.areWrittenOnce(oldValue, newValue)) this.oldLocals.set(newValue.local!, oldValue.local!);
        else this.marks.add(node);
      });
    }
  }

  /** No addition may overwrite such a result, but for an insertion that updates it in place. */
  private releaseTakenNames(): void {
    const [taken, owners] = [new Set<Local | undefined>(), new Set<Local | undefined>()];
    for (const { writes, partner } of this.context()) {
      for (const { local } of writes) taken.add(local);
      for (const { local } of partner?.writes ?? []) owners.add(local);
    }
    for (const { statement, reads, writes } of this.graphs.new.code) {
      for (const value of statement ? writes : []) {
        const name = this.nameOf(value);
        if (!taken.has(name) || owners.has(value.local)) continue;
        if (!reads.some((read) => read.local !== value.local && this.nameOf(read) === name))
          this.oldLocals.delete(value.local!);
      }
    }
  }

  /** Gives an addition the name that its unmarked reader misses, where no other reader needs things as they are. */
  private nameUnmarkedReads(): void {
    const reads = this.context().flatMap((node) => (node.partner ? this.readsOf(node) : []));
    const needed = new Set<Local | undefined>();
    for (const read of reads) if (this.isServed(read)) needed.add(read.oldValue.local);
    for (const { oldValue, newValue } of reads) {
      if (!newValue?.writer || !this.marks.has(newValue.writer) || !this.areWrittenOnce(oldValue, newValue)) continue;
      const name = this.nameOf(newValue);
      if (needed.has(oldValue.local) || (name && needed.has(name))) continue;
      const rivals = this.holders.get(oldValue.local) ?? [];
      if (rivals.some(({ writer }) => !this.marks.has(writer!))) continue;
      for (const { local } of rivals) this.oldLocals.delete(local!);
      this.oldLocals.set(newValue.local!, oldValue.local!);
      needed.add(oldValue.local);
    }
  }

  /** What the old spelling reads, through the statements that are kept for its sake. */
  private readsOf(reader: FlowNode): Read[] {
    const partner = reader.partner!;
    const pairs = sameOperation(reader, partner) ? operandPairs(reader, partner) : [];
    const isSameForm = pairs.every(([a, b]) => correspond(a, b) || this.isNamed(b, a)) || !respelled(reader, partner);
    const reads: Read[] =
      pairs.length > 0 && isSameForm
        ? pairs.map(([oldValue, newValue]) => ({ oldValue, newValue, goal: newValue }))
        : reader.reads.map((oldValue) => ({ oldValue, goal: partner.writes[0] }));
    const isKept = ({ writer }: Value) => writer?.run && !writer.partner && this.isContext(writer);
    const seen = new Set<Value>();
    for (const { oldValue, newValue, goal } of reads) {
      if (!isKept(oldValue) || seen.has(oldValue)) continue;
      seen.add(oldValue);
      const isCopy = oldValue.writer!.kind === 'copy';
      for (const read of oldValue.writer!.reads)
        reads.push({ oldValue: read, newValue: isCopy ? newValue : undefined, goal });
    }
    return reads.filter(({ oldValue }) => oldValue.writer?.run && oldValue.writer.statement && !isKept(oldValue));
  }

  /** The new value that an old name holds in the listing. */
  private heldIn(oldValue: Value): Value | undefined {
    const { local, partner, writer } = oldValue;
    const isAdded = (value: Value) => value.writer !== undefined && this.marks.has(value.writer);
    const named = this.graphs.old.variables.has(local!)
      ? [partner ?? []].flat().filter((value) => this.isNamed(value, oldValue))
      : this.holders.get(local);
    const unmarked = this.marks.has(writer!) ? undefined : writer!.partner?.writes[writer!.writes.indexOf(oldValue)];
    return named?.findLast(isAdded) ?? unmarked;
  }

  private readsRightly(reader: FlowNode): boolean {
    const reads = this.readsOf(reader);
    if (!reads.every((read) => this.isServed(read))) return false;
    // An edit that the new spelling starts from must reach the old spelling too.
    const held = new Set(reads.map(({ oldValue, newValue }) => (newValue ?? this.heldIn(oldValue))?.root));
    const goals = new Set(reads.flatMap(({ newValue, goal }) => (newValue || isSure(goal) ? [] : [goal])));
    if (this.hasEdits && goals.size > 0 && [...held].every(isSure)) return false;
    const isEdited = (value: Value) => value.writer?.isSetAside && !isSure(value);
    return [...goals].every((goal) => [...this.inputsOf(goal)].filter(isEdited).every((value) => held.has(value)));
  }

  /** Whether, as shown, the name holds what the statement needs. */
  private isServed({ oldValue, newValue, goal }: Read): boolean {
    if (newValue && this.isNamed(newValue, oldValue)) return true;
    const held = this.heldIn(oldValue)?.root;
    if (!held) return false;
    if (newValue) return held === newValue.root || (areEqual(held, newValue.root) && (isSure(held) || !this.hasEdits));
    const isUnnumbered = held.number === 0 && oldValue.root.number === 0 && correspond(oldValue, held);
    const mayStandIn = isSure(goal) ? isSure(held) : !oldValue.root.writer?.isSetAside;
    if (isUnnumbered || (mayStandIn && areEqual(oldValue.root, held))) return true;
    // The respelling is equal only given an edit, so both spellings must start from that edit.
    return !isSure(goal) && this.inputsOf(goal).has(held);
  }

  /** The operands of a new value, and theirs where the old side has nothing like them. */
  private inputsOf(goal: Value | undefined): Set<Value> {
    const inputs = new Set(goal?.root.writer?.reads.map(({ root }) => root));
    for (const { writer } of inputs) {
      if (inputs.size > MOST_INPUTS) break;
      if (writer?.kind === 'pure' && !writer.partner && !writer.isSetAside)
        for (const { root } of writer.reads) inputs.add(root);
    }
    return inputs;
  }
}
