// An unmarked statement is shown in its old spelling, so what that spelling reads must still be there. Here the audits
// leave `%r3` unmarked, since it was proved to be the same value, and the hunk seems to add `%r9` twice:
//
//   - add %r2, %r1, 8192
//   + add %r2, %r1, %r9
//     add %r3, %r2, %r9       the new side has `add %r3, %r2, 8192`
//
// Mending keeps the old `%r2` as context, so that the new one, which nothing in sight reads, is dropped. Where the old
// operands cannot be kept, it marks the reader instead.
import type { Both } from '@asmgold/base';
import type { Local } from '@asmgold/languages';
import type { FlowGraph } from '../graph/graph.js';
import type { FlowNode, Value } from '../graph/nodes.js';
import { correspond, operandsLike, sameOperation, unpair } from '../match/correspondence.js';
import type { Marks } from './marks.js';

/** How many statements may be kept for the sake of one reader. */
const MOST_KEPT = 32;

const isProvedOther = (a: Value, b: Value | undefined) => a.number !== 0 && !!b?.number && a.number !== b.number;

class Mender {
  /** The old names of the statements that are kept. */
  private readonly keptNames = new Set<Local | undefined>();
  /** The old names that an unmarked statement reads on both sides, so that it follows a change of their value. */
  private readonly followed = new Set<Value>();

  constructor(
    private readonly graphs: Both<FlowGraph>,
    private readonly oldLocals: Map<Local, Local>,
    private readonly marks: Marks,
  ) {}

  keepOperands(): void {
    const readers = this.graphs.old.code.filter((node) => node.partner && !this.marks.has(node));
    const needs = readers.map((node) => this.oldOperandsOf(node));
    readers.forEach((node, index) => {
      if (needs[index]!.length === 0) return;
      const kept = this.writersToKeep(needs[index]!);
      if (kept) for (const writer of kept) this.keep(writer);
      else this.marks.add(node);
    });
    if (this.keptNames.size > 0)
      this.oldLocals.forEach((name, local) => void (this.keptNames.has(name) && this.oldLocals.delete(local)));
  }

  private isNamed(newValue: Value, oldValue: Value): boolean {
    return (
      newValue.local !== undefined &&
      this.oldLocals.get(newValue.local) === oldValue.local &&
      !this.keptNames.has(oldValue.local)
    );
  }

  /** The operands that an unmarked statement needs as the old side computes them. */
  private oldOperandsOf(node: FlowNode): Value[] {
    const partner = node.partner!;
    const { reads } = node;
    if (!sameOperation(node, partner)) return reads;
    const others = operandsLike(node, partner);
    if (!reads.every((value, slot) => correspond(value, others[slot]!) || this.isNamed(others[slot]!, value)))
      return reads;
    return reads.filter((oldValue, slot) => {
      if (oldValue.constant) return false;
      const isNamed = this.isNamed(others[slot]!, oldValue);
      if (isNamed) this.followed.add(oldValue.name);
      // Only copies lie between, and they follow what they copy.
      else if (this.isNamed(others[slot]!.root, oldValue.root)) this.followed.add(oldValue.root.name);
      return !isNamed;
    });
  }

  /** The marked statements to keep so that these values can be read. Absent where that cannot be done. */
  private writersToKeep(values: Value[]): Set<FlowNode> | undefined {
    const kept = new Set<FlowNode>();
    const wanted = new Set(values.map((value) => ({ value, isCopied: false })));
    for (const { value, isCopied } of wanted) {
      const { writer, partner } = value;
      if (!writer?.statement || kept.has(writer)) continue;
      const isFollowed = this.followed.has(value.name);
      if (isCopied && isFollowed) continue;
      if (!this.marks.has(writer)) {
        if (isProvedOther(value, partner) && !isCopied) return undefined;
        continue;
      }
      const isStillThere =
        partner && this.isNamed(partner, value) && value.number !== 0 && value.number === partner.number;
      if (isStillThere) continue;
      if (isFollowed || writer.isEdit || !writer.floats || kept.size === MOST_KEPT) return undefined;
      kept.add(writer);
      for (const read of writer.reads) wanted.add({ value: read, isCopied: writer.kind === 'copy' });
    }
    return kept;
  }

  /** Its partner stays an addition, under another name. */
  private keep(writer: FlowNode): void {
    this.marks.delete(writer);
    unpair(writer);
    for (const { local } of writer.writes) this.keptNames.add(local);
  }
}

export function mend(graphs: Both<FlowGraph>, oldLocals: Map<Local, Local>, marks: Marks): void {
  new Mender(graphs, oldLocals, marks).keepOperands();
}
