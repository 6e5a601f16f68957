import type { Node } from './nodes.js';

/** The statements that a reviewer must see. A statement and its partner are marked together. */
export class Marks {
  private readonly marked = new Set<Node>();
  /** Why, for those that may read the same on both sides. */
  readonly reasons = new Map<Node, string>();
  /** Those that are shown at their new place, and not beside their partner. */
  readonly moved = new Set<Node>();

  get size(): number {
    return this.marked.size;
  }

  has(node: Node): boolean {
    return this.marked.has(node);
  }

  add(node: Node, reason?: string): void {
    if (!node.statement) return;
    if (reason && !this.marked.has(node)) this.reasons.set(node, reason);
    this.marked.add(node);
    if (node.partner) this.marked.add(node.partner);
  }

  clear(nodes: Node[]): void {
    for (const node of nodes) this.marked.delete(node);
  }

  addMoved(node: Node, reason: string): void {
    this.add(node, reason);
    this.moved.add(node);
    if (node.partner) this.moved.add(node.partner);
  }
}
