// An unmarked statement is shown in its old spelling, so what that spelling reads must still be there. Here the audits
// leave `%r3` unmarked, since it was proved to be the same value, and the hunk seems to add `%r9` twice:
//
//   - add %r2, %r1, 8192
//   + add %r2, %r1, %r9
//     add %r3, %r2, %r9       the new side has `add %r3, %r2, 8192`
//
// Mending keeps the old `%r2` as context, and then drops the new one, which nothing in sight reads. Where the old
// operands cannot be kept, it marks the reader instead.
import { type Both, groupBy } from '@asmgold/base';
import type { Local } from '@asmgold/languages';
import { type FlowGraph, floats } from '../graph/graph.js';
import type { FlowNode, Value } from '../graph/nodes.js';
import { correspond, operandPairs, sameOperation, unpair } from '../match/correspondence.js';
import type { Marks } from './marks.js';

/** How many statements may be kept for the sake of one reader. */
const MOST_KEPT = 32;

const isProvedOther = (a: Value, b: Value | undefined) => a.number !== 0 && !!b?.number && a.number !== b.number;

class Mender {
  private readonly namesakes: Map<Local, Local[]>;
  /** The old names that an unmarked statement reads on both sides, so that it follows a change of their value. */
  private readonly followed = new Set<Local | undefined>();

  constructor(
    private readonly graphs: Both<FlowGraph>,
    private readonly oldLocals: Map<Local, Local>,
    private readonly marks: Marks,
  ) {
    this.namesakes = groupBy(oldLocals.keys(), (local) => oldLocals.get(local));
  }

  keepOperands(): void {
    const readers = this.graphs.old.code.filter((node) => node.partner && !this.marks.has(node));
    const needs = readers.map((node) => this.oldOperandsOf(node));
    readers.forEach((node, index) => {
      if (needs[index]!.length === 0) return;
      const kept = this.writersToKeep(needs[index]!);
      if (kept) for (const writer of kept) this.keep(writer);
      else this.marks.add(node);
    });
  }

  private isNamed(newValue: Value, oldValue: Value): boolean {
    return newValue.local !== undefined && this.oldLocals.get(newValue.local) === oldValue.local;
  }

  /** The operands that an unmarked statement needs as the old side computes them. */
  private oldOperandsOf(node: FlowNode): Value[] {
    const partner = node.partner!;
    const pairs = sameOperation(node, partner) ? operandPairs(node, partner) : [];
    const standsFor = ([oldValue, newValue]: [Value, Value]) =>
      correspond(oldValue, newValue) || this.isNamed(newValue, oldValue);
    const isSameForm = pairs.length > 0 && pairs.every(standsFor);
    if (!isSameForm) return node.reads;
    const needed: Value[] = [];
    for (const [oldValue, newValue] of pairs) {
      if (this.isNamed(newValue, oldValue)) this.followed.add(oldValue.local);
      else if (this.isNamed(newValue.root, oldValue.root)) {
        // Only copies lie between, and they follow what they copy.
        this.followed.add(oldValue.root.local);
        needed.push(oldValue);
      } else needed.push(oldValue);
    }
    return needed;
  }

  /** The marked statements to keep so that these values can be read. Absent where that cannot be done. */
  private writersToKeep(values: Value[]): Set<FlowNode> | undefined {
    const kept = new Set<FlowNode>();
    const wanted = new Set(values.map((value) => ({ value, isCopied: false })));
    for (const { value, isCopied } of wanted) {
      const { writer, partner } = value;
      if (!writer?.statement || kept.has(writer)) continue;
      const isFollowed = this.followed.has(value.local);
      if (isCopied && isFollowed) continue;
      if (!this.marks.has(writer)) {
        if (isProvedOther(value, partner) && !isCopied) return undefined;
        continue;
      }
      const isStillThere =
        partner && this.isNamed(partner, value) && value.number !== 0 && value.number === partner.number;
      if (isStillThere) continue;
      if (isFollowed || writer.isEdit || !floats(writer, this.graphs.old) || kept.size === MOST_KEPT) return undefined;
      kept.add(writer);
      for (const read of writer.reads) wanted.add({ value: read, isCopied: writer.kind === 'copy' });
    }
    return kept;
  }

  /** Its partner stays an addition, under another name. */
  private keep(writer: FlowNode): void {
    this.marks.delete(writer);
    unpair(writer);
    for (const { local } of writer.writes)
      for (const other of this.namesakes.get(local!) ?? []) this.oldLocals.delete(other);
  }
}

export function mend(graphs: Both<FlowGraph>, oldLocals: Map<Local, Local>, marks: Marks): void {
  new Mender(graphs, oldLocals, marks).keepOperands();
}
