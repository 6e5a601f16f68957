// Marks the statements that compute something else than their partners, or from other operands.
import { groupBy } from '@asmgold/base';
import type { Local } from '@asmgold/languages';
import type { ControlAudit } from './audit-control.js';
import { dominates } from './control-flow.js';
import { correspond, operandPairs, operandsPass, respelled, sameOperation } from './correspondence.js';
import type { Graph, Sides } from './graph.js';
import type { Marks } from './marks.js';
import type { Edge, Node, Value } from './nodes.js';
import type { Point, Skeleton } from './skeleton.js';

/** How many merges deep the cause of a merge is looked for, and how many rivals one of its operands is compared with. */
const MAX_SEARCH = 16;

const REWIRED = 'dataflow: an operand has another source';
const REDIRECTED = 'dataflow: the result has other users';

function reaches(writer: Node, reader: Node): boolean {
  return writer.run === reader.run ? writer.order < reader.order : dominates(writer.run!, reader.run!);
}

export class DataAudit {
  constructor(
    private readonly graphs: Sides<Graph>,
    private readonly skeleton: Skeleton,
    private readonly control: ControlAudit,
    private readonly cancelled: Set<Node>,
    private readonly oldLocals: Map<Local, Local>,
    private readonly marks: Marks,
  ) {}

  run(): void {
    const [before, after] = this.graphs;
    for (const node of before.nodes.concat(after.nodes)) if (node.run && !node.partner) this.marks.add(node);
    const controlChanged = this.control.redirected.size > 0 || before.runs.length !== after.runs.length;
    for (const node of before.nodes) {
      const { partner } = node;
      if (!partner) continue;
      if (!respelled(node, partner)) this.checkOperands(node, partner);
      this.checkRewrites(node, partner);
      if (!controlChanged) this.checkWrittenFirst(node, partner);
    }
    for (const node of before.nodes.concat(before.merges))
      for (const value of node.writes) this.checkLink(value, value.partner);
    for (const node of after.nodes)
      for (const value of node.writes) if (!value.partner?.writer) this.checkLink(value.partner, value);
    for (const merge of before.merges) if (merge.partner) this.checkMerge(merge, merge.partner);
  }

  private checkOperands(before: Node, after: Node): void {
    const isCancelled = this.cancelled.has(before);
    if (!sameOperation(before, after) || (!before.step.negated !== !after.step.negated && !isCancelled))
      this.marks.add(before);
    else if (before.step.selects && !isCancelled) {
      if (!before.reads.every((value, slot) => this.agree(value, after.reads[slot]!))) this.marks.add(before, REWIRED);
    } else if (!operandsPass(before, after, (a, b) => this.agree(a, b))) this.marks.add(before, REWIRED);
  }

  /** Where a name is one value however often it is written, each write must go to the corresponding name. */
  private checkRewrites(before: Node, after: Node): void {
    before.writes.forEach((value, slot) => {
      const other = after.writes[slot];
      const isRewrite = value.writer !== before || other?.writer !== after;
      if (other && isRewrite && !this.sameName(value, other)) this.marks.add(before, REDIRECTED);
    });
  }

  private sameName(before: Value, after: Value): boolean {
    return before.local !== undefined && this.oldLocals.get(after.local!) === before.local;
  }

  /** Operands agree where they correspond, or where they read alike and a marked line shows what differs. */
  private agree(before: Value, after: Value): boolean {
    if (before.writer?.kind === 'label') return this.skeleton.labels.get(before.local!) === after.local;
    return (
      correspond(before, after) ||
      (this.sameName(before, after) && (this.isExplained(before) || this.isExplained(after)))
    );
  }

  private isDisturbed({ run }: Node): boolean {
    const { partner, incoming } = run!;
    return (
      incoming.length !== partner?.incoming.length ||
      [run!, partner].some((join) =>
        join.incoming.slice(0, MAX_SEARCH).some((edge) => this.originsOf(edge).some(this.control.isLoose)),
      )
    );
  }

  /** Whether a marked line shows why the other side has no such value. */
  private isExplained(value: Value): boolean {
    const values = new Set([value]);
    for (const { writer } of values) {
      if (!writer || values.size > MAX_SEARCH) continue;
      if (writer.kind !== 'merge') {
        if (this.marks.has(writer)) return true;
      } else if (!writer.partner || writer.run!.partner !== writer.partner.run) {
        if (this.isDisturbed(writer)) return true;
        for (const input of writer.reads.slice(0, MAX_SEARCH)) values.add(input);
      }
    }
    return false;
  }

  /** A register that is written once is taken for one value, which is wrong where a read comes first. */
  private checkWrittenFirst(before: Node, after: Node): void {
    for (const [{ writer: left }, { writer: right }] of operandPairs(before, after)) {
      if (!left?.run || !right?.run || left.kind === 'merge' || right.kind === 'merge' || left.kind === 'effect')
        continue;
      const [isFirst, stillIs] = [reaches(left, before), reaches(right, after)];
      if (isFirst !== stillIs) this.marks.addMoved(isFirst ? right : left, 'order: moved past a use of its result');
    }
  }

  /** Users may have linked two values whose writers are not partners. Then a marked line must show it. */
  private checkLink(before: Value | undefined, after: Value | undefined): void {
    if (!before || !after || (before.root.partner === after.root && before.root !== before)) return;
    const [left, right] = [before.writer, after.writer];
    if (left?.partner === right && left?.writes.indexOf(before) === right?.writes.indexOf(after)) {
      if (left?.kind !== 'merge' || left.run!.partner === right!.run) return;
    }
    if (before.root.number !== 0 && before.root.number === after.root.number) return;
    const isShown = this.isExplained(before) || this.isExplained(after);
    for (const [value, isOld] of [
      [before, true],
      [after, false],
    ] as const) {
      const { writer } = value;
      if (!writer) continue;
      if (writer.kind === 'merge') {
        if (!isShown && left?.kind === right?.kind) this.markUsers(value);
        continue;
      }
      const other = writer.partner?.writes[writer.writes.indexOf(value)];
      const readsAlike = other && (isOld ? this.sameName(value, other) : this.sameName(other, value));
      if (!isShown && readsAlike) this.marks.addMoved(writer, REDIRECTED);
      else if (!readsAlike) this.marks.add(writer, REDIRECTED);
    }
  }

  private markUsers({ users }: Value): void {
    for (const user of users) this.marks.add(user, REWIRED);
  }

  private originsOf(edge: Edge): Point[] {
    return edge.partner || edge.imagined ? [edge] : this.skeleton.originsOf(edge.from);
  }

  /** Each way into a join must bring the value that it brought before. */
  private checkMerge(before: Node, after: Node): void {
    if (before.run!.partner !== after.run) return;
    const inputsOf = ({ run, reads }: Node) =>
      run!.incoming.flatMap((edge, index) => this.originsOf(edge).map((origin) => ({ origin, value: reads[index]! })));
    const rivalsFrom = groupBy(inputsOf(after), ({ origin }) => origin.partner);
    for (const { origin, value } of inputsOf(before)) {
      const rivals = rivalsFrom
        .get(origin)
        ?.slice(0, MAX_SEARCH)
        .map((rival) => rival.value);
      if (!rivals || this.control.redirected.has(origin) || rivals.some((rival) => correspond(value, rival))) continue;
      if ([value, ...rivals].some((it) => this.isExplained(it) || this.isExplained(it.root))) continue;
      const [rival] = rivals as [Value];
      if (!value.root.writer && !rival.root.writer && !value.root.constant && !rival.root.constant) continue;
      // Of two writes, the later is the one that came between.
      const writers = [value.writer?.partner, rival.writer].filter((node) => node?.statement) as Node[];
      const culprit = writers.sort((a, b) => b.order - a.order)[0];
      if (culprit) this.marks.addMoved(culprit, 'dataflow: the result reaches other paths');
      else this.markUsers(before.writes[0]!);
    }
  }
}
