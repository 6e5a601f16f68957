// Whether each statement of a listing computes what the new side's does, given that the paths agree. Every statement is
// checked alone, with all others taken to be right, which is enough by induction over a run of the code.
//
//   LOOP:
//   - add %r1, %r1, 1
//   + add %r1, %r1, 2      reads the name that the new side reads, and each way into the loop brings the same write
//     add %r3, %r1, 5      was proved equal to a new `add %r3, %r2, 4`, so it needs the old `%r1`, which is gone
import { type Both, cached } from '@asmgold/base';
import type { Local } from '@asmgold/languages';
import { reaches } from '../graph/control-flow.js';
import type { FlowGraph } from '../graph/graph.js';
import { type MemoryState, memoryOfLoads, memoryOnEntry } from '../graph/memory.js';
import { type Edge, type FlowNode, isMerge, type Value } from '../graph/nodes.js';
import { operandsLike, provedEqual, respelled, sameOperation } from '../match/correspondence.js';
import { hasSameValue, mergesSameValues } from '../match/same-value.js';
import { isFlipped, type Shown } from './shown.js';

export interface Misreadings {
  /** Statements of the new side that the listing gets wrong. */
  statements: Set<FlowNode>;
  /** Locals of the new side whose name, where it is read, holds something else. */
  locals: Set<Local>;
}

/** The new side's value that a value of the listing claims to be. */
const twinOf = (value: Value) => value.writer?.partner?.writes[value.slot];

/** Under the opposite condition, a selection takes its arms in the other order, and a branch its targets. */
function isCrossed({ kind, step, run, partner }: FlowNode, wanted: Value[]): boolean {
  if (kind === 'branch') return run!.outgoing[0]!.partner !== partner!.run!.outgoing[0];
  return step.selects === true && wanted !== partner!.reads;
}

/** A merge of the listing that a statement, or another merge, takes for one of the new side. */
interface Assumption {
  value: Value;
  wanted: Value;
  by: FlowNode | Assumption[];
}

class ReadCheck {
  readonly found: Misreadings = { statements: new Set(), locals: new Set() };
  /** The old statements that are kept for their readers' sake, and have lost their value. */
  private readonly spoilt = new Set<FlowNode>();
  private readonly assumed: Assumption[] = [];
  private oldMemory: Map<FlowNode, MemoryState> | undefined;
  /** What is being checked. */
  private subject!: Assumption['by'];

  constructor(
    private readonly shown: Shown,
    private readonly graphs: Both<FlowGraph>,
    private readonly oldLocals: Map<Local, Local>,
  ) {}

  run(): void {
    const onEntry = memoryOnEntry(this.graphs.new);
    const memory = memoryOfLoads(this.graphs.new, onEntry);
    for (const run of this.shown.runs) {
      if (!run.partner) continue;
      let state = onEntry[run.partner.index]!;
      for (const node of run.nodes) {
        const twin = node.partner;
        this.subject = node;
        if (!twin) {
          if (!this.readsOldValues(node)) this.spoilt.add(node);
          continue;
        }
        const seesOtherMemory = node.kind === 'load' && memory.get(twin) !== state && !this.seesOldMemory(node, state);
        if (!this.readsRightly(node, twin) || seesOtherMemory) this.found.statements.add(twin);
        if (node.kind === 'effect') state = twin;
      }
    }
    this.compareMerges();
  }

  private sourceOf({ index }: FlowNode): FlowNode {
    return this.shown.sources[index]!;
  }

  private holdsOpposite({ root: { writer } }: Value): boolean {
    if (!writer?.partner || !writer.step.negated === !writer.partner.step.negated) return false;
    return isFlipped(this.sourceOf(writer));
  }

  private isNamed(wanted: Value, value: Value): boolean {
    return wanted.local !== undefined && (this.oldLocals.get(wanted.local) ?? wanted.local) === value.local;
  }

  /** The prover saw the load past what it moved across, and it is still where the old side has it. */
  private seesOldMemory(load: FlowNode, state: MemoryState): boolean {
    const [source, twin] = [this.sourceOf(load), load.partner!];
    if (source === twin || !respelled(source, twin)) return false;
    this.oldMemory ??= memoryOfLoads(this.graphs.old, memoryOnEntry(this.graphs.old));
    return this.oldMemory.get(source)!.partner === state;
  }

  private readsRightly(node: FlowNode, twin: FlowNode): boolean {
    const source = this.sourceOf(node);
    const assumedSoFar = this.assumed.length;
    const wanted = source === twin ? twin.reads : sameOperation(source, twin) && operandsLike(source, twin);
    const isOpposite = !source.step.negated !== !twin.step.negated && respelled(source, twin);
    if (wanted && !isOpposite && this.readsNewValues(node, wanted)) return true;
    this.assumed.length = assumedSoFar;
    if (source !== twin && respelled(source, twin) && this.readsOldValues(node)) return true;
    this.assumed.length = assumedSoFar;
    if (wanted) {
      node.reads.forEach((value, slot) => {
        const other = wanted[slot]!;
        if (this.isNamed(other, value) && (this.holdsOpposite(value) || !this.serves(node, value, other)))
          this.found.locals.add(other.local!);
      });
    }
    return false;
  }

  private readsNewValues(node: FlowNode, wanted: Value[]): boolean {
    const { reads } = node;
    for (let slot = 0; slot < reads.length; slot++) {
      const value = reads[slot]!;
      if (!this.serves(node, value, wanted[slot]!)) return false;
      if (node.kind !== 'copy' && this.holdsOpposite(value) !== (slot === reads.length - 1 && isCrossed(node, wanted)))
        return false;
    }
    return true;
  }

  /** Whether what a statement reads is the new side's `wanted`. */
  private serves(reader: FlowNode, value: Value, wanted: Value): boolean {
    if (value.constant) return value === wanted.root;
    if (value.writer?.kind === 'label') return this.isNamed(wanted, value);
    const isWrittenFirst = this.isWrittenBefore(value, reader, this.shown);
    const twin = reader.partner!;
    if (isWrittenFirst && this.isWrittenBefore(wanted, twin, this.graphs.new)) return this.standsFor(value, wanted);
    // What some paths leave unwritten, or bring from an earlier trip, depends on where both statements stand.
    const isInPlace = (node: FlowNode) => node.run!.partner === node.partner!.run;
    if (isWrittenFirst || twinOf(value) !== wanted || this.isWrittenBefore(wanted, twin, this.graphs.new)) return false;
    return isInPlace(reader) && isInPlace(value.writer!);
  }

  private isWrittenBefore({ writer }: Value, reader: FlowNode, { dominators }: Shown | FlowGraph): boolean {
    return !writer?.run || writer.kind === 'merge' || reaches(writer, reader, dominators);
  }

  private standsFor(value: Value, wanted: Value): boolean {
    if (twinOf(value) === wanted) return true;
    if (this.spoilt.has(value.writer!)) return false;
    const { root } = value;
    const goal = wanted.root;
    if (!root.writer || !goal.writer)
      return root === goal || (!root.writer && !goal.writer && this.isNamed(goal, root));
    if (isMerge(root) || isMerge(goal)) {
      if (!isMerge(root) || !isMerge(goal) || root.writer.run!.partner !== goal.writer.run) return false;
      this.assumed.push({ value: root, wanted: goal, by: this.subject });
      return true;
    }
    const twin = twinOf(root)?.root;
    return twin === goal || provedEqual(twin ?? this.sourceOf(root.writer).writes[root.slot]!, goal);
  }

  /** Whether a statement in its old spelling still has the operands that the prover saw. */
  private readsOldValues(node: FlowNode): boolean {
    const { reads, isEdit } = this.sourceOf(node);
    return (
      !isEdit &&
      node.reads.every(
        (value, slot) =>
          this.isWrittenBefore(value, node, this.shown) &&
          !this.spoilt.has(value.writer!) &&
          (node.kind === 'copy' || this.holdsOld(value.root, reads[slot]!.root)),
      )
    );
  }

  private holdsOld(value: Value, oldValue: Value): boolean {
    const { writer } = value;
    if (!writer) return value.constant ? value === oldValue : !oldValue.writer && value.local === oldValue.local;
    if (isMerge(value))
      return isMerge(oldValue) && mergesSameValues(oldValue) && this.standsFor(value, oldValue.partner!);
    const twin = twinOf(value);
    if (twin) return !this.holdsOpposite(value) && hasSameValue(oldValue, twin.root);
    const kept = this.sourceOf(writer).writes[value.slot]!;
    return kept === oldValue || provedEqual(kept, oldValue);
  }

  /** Each way into a join must bring what it brings on the new side. That may call for more merges to be compared. */
  private compareMerges(): void {
    const slots = new Map<Edge, number>();
    for (const { incoming } of this.graphs.new.runs) incoming.forEach((edge, slot) => void slots.set(edge, slot));
    // Those about one pair of merges stand or fall together.
    const groups = new Map<Value, Map<Value, Assumption[]>>();
    const failed = new Set<Assumption[]>();
    for (const assumption of this.assumed) {
      const { value, wanted } = assumption;
      const group = cached(
        cached(groups, value, () => new Map()),
        wanted,
        (): Assumption[] => [],
      );
      if (group.push(assumption) > 1) continue;
      this.subject = group;
      const agrees = value.writer!.run!.incoming.every(({ partner }, slot) => {
        const brought = value.writer!.reads[slot]!;
        const other = partner && wanted.writer!.reads[slots.get(partner)!]!;
        // Anything will do for a name that the new side has not written.
        if (!other || (!other.writer && !other.constant)) return true;
        return this.standsFor(brought, other) && !this.holdsOpposite(brought);
      });
      if (!agrees) failed.add(group);
    }
    for (const group of failed) {
      for (const { value, wanted, by } of group) {
        if (this.isNamed(wanted, value)) this.found.locals.add(wanted.local!);
        else if (Array.isArray(by)) failed.add(by);
        else if (by.partner) this.found.statements.add(by.partner);
        else this.found.locals.add(wanted.local!);
      }
    }
  }
}

export function misreadingsOf(shown: Shown, graphs: Both<FlowGraph>, oldLocals: Map<Local, Local>): Misreadings {
  const check = new ReadCheck(shown, graphs, oldLocals);
  check.run();
  return check.found;
}
