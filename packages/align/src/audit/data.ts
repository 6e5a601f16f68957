// Marks the statements that compute something else than their partners, or from other operands.

import type { Both } from '@asmgold/base';
import type { Local } from '@asmgold/languages';
import type { FlowGraph } from '../graph/graph.js';
import type { Edge, FlowNode, Value } from '../graph/nodes.js';
import { correspond, operandsPass, respelled, sameOperation } from '../match/correspondence.js';
import type { Point, Skeleton } from '../match/skeleton.js';
import type { ControlAudit } from './control.js';
import type { Marks } from './marks.js';

/** How many merges deep the cause of a merge is looked for, and along how many ways into each. */
const MAX_SEARCH = 16;

const REWIRED = 'dataflow: an operand has another source';
const REDIRECTED = 'dataflow: the result has other users';

export class DataAudit {
  constructor(
    private readonly graphs: Both<FlowGraph>,
    private readonly skeleton: Skeleton,
    private readonly control: ControlAudit,
    private readonly cancelled: Set<FlowNode>,
    private readonly oldLocals: Map<Local, Local>,
    private readonly marks: Marks,
  ) {}

  run(): void {
    const { old: oldGraph, new: newGraph } = this.graphs;
    const markLone = (node: FlowNode) => void (node.run && !node.partner && this.marks.add(node));
    oldGraph.nodes.forEach(markLone);
    newGraph.nodes.forEach(markLone);
    oldGraph.nodes.forEach((node) => {
      const { partner } = node;
      if (!partner) return;
      if (!respelled(node, partner)) this.checkOperands(node, partner);
      if (oldGraph.ordered) this.checkRewrites(node, partner);
    });
    oldGraph.values.forEach((value) => void (value.writer && this.checkLink(value, value.partner)));
    newGraph.values.forEach(
      (value) => void (value.writer && !value.partner?.writer && this.checkLink(value.partner, value)),
    );
  }

  private checkOperands(oldNode: FlowNode, newNode: FlowNode): void {
    const isCancelled = this.cancelled.has(oldNode);
    if (!sameOperation(oldNode, newNode) || (!oldNode.step.negated !== !newNode.step.negated && !isCancelled))
      this.marks.add(oldNode);
    else if (oldNode.step.selects && !isCancelled) {
      if (!oldNode.reads.every((value, slot) => this.agree(value, newNode.reads[slot]!)))
        this.marks.add(oldNode, REWIRED);
    } else if (!operandsPass(oldNode, newNode, this.agree)) this.marks.add(oldNode, REWIRED);
  }

  /** Where a name is one value however often it is written, each write must go to the corresponding name. */
  private checkRewrites(oldNode: FlowNode, newNode: FlowNode): void {
    oldNode.writes.forEach((value, slot) => {
      const other = newNode.writes[slot];
      const isRewrite = value.writer !== oldNode || other?.writer !== newNode;
      if (other && isRewrite && !this.sameName(value, other)) this.marks.add(oldNode, REDIRECTED);
    });
  }

  private sameName(oldValue: Value, newValue: Value): boolean {
    return oldValue.local !== undefined && this.oldLocals.get(newValue.local!) === oldValue.local;
  }

  /** Operands agree where they correspond, or where they read alike and a marked line shows what differs. */
  private readonly agree = (oldValue: Value, newValue: Value): boolean => {
    if (oldValue.writer?.kind === 'label') return this.skeleton.labels.get(oldValue.local!) === newValue.local;
    return (
      correspond(oldValue, newValue) ||
      (this.sameName(oldValue, newValue) && (this.isExplained(oldValue) || this.isExplained(newValue)))
    );
  };

  private isDisturbed({ run }: FlowNode): boolean {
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

  /** Users may have linked two values whose writers are not partners. Then a marked line must show it. */
  private checkLink(oldValue: Value | undefined, newValue: Value | undefined): void {
    if (!oldValue || !newValue || (oldValue.root.partner === newValue.root && oldValue.root !== oldValue)) return;
    const oldWriter = oldValue.writer;
    const newWriter = newValue.writer;
    if (newWriter && oldWriter?.partner === newWriter && oldValue.slot === newValue.slot) {
      if (oldWriter.kind !== 'merge' || oldWriter.run!.partner === newWriter.run) return;
    }
    if (oldValue.root.number !== 0 && oldValue.root.number === newValue.root.number) return;
    const isShown = this.isExplained(oldValue) || this.isExplained(newValue);
    for (const [value, isOld] of [
      [oldValue, true],
      [newValue, false],
    ] as const) {
      const { writer } = value;
      if (!writer) continue;
      if (writer.kind === 'merge') {
        if (!isShown && oldWriter?.kind === newWriter?.kind) this.markUsers(value);
        continue;
      }
      const other = writer.partner?.writes[value.slot];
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
}
