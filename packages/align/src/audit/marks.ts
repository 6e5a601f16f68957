import type { FlowNode } from '../graph/nodes.js';

/** The statements that a reviewer must see. A statement and its partner are marked together. */
export class Marks {
  private readonly marked = new Set<FlowNode>();
  /** Why, for those that may read the same on both sides. */
  readonly reasons = new Map<FlowNode, string>();
  /** Those that are shown at their new place, and not beside their partner. */
  readonly moved = new Set<FlowNode>();

  get size(): number {
    return this.marked.size;
  }

  has(node: FlowNode): boolean {
    return this.marked.has(node);
  }

  add(node: FlowNode, reason?: string): void {
    if (!node.statement) return;
    if (reason && !this.marked.has(node)) this.reasons.set(node, reason);
    this.marked.add(node);
    if (node.partner) this.marked.add(node.partner);
  }

  /** Leaves its partner as it is. */
  delete(node: FlowNode): void {
    this.marked.delete(node);
  }

  [Symbol.iterator](): Iterator<FlowNode> {
    return this.marked.values();
  }

  addMoved(node: FlowNode, reason: string): void {
    this.add(node, reason);
    this.moved.add(node);
    if (node.partner) this.moved.add(node.partner);
  }
}
