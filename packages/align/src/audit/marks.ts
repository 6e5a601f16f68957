import type { FlowNode } from '../graph/nodes.js';

const MARKED = 1;
const MOVED = 2;

/** The statements that a reviewer must see. A statement and its partner are marked together. */
export class Marks {
  size = 0;

  private constructor(
    /** By a statement's `id`. */
    private readonly flags: Uint8Array,
    /** Why, for those that may read the same on both sides. */
    readonly reasons: Map<FlowNode, string>,
  ) {}

  static none(statements: number): Marks {
    return new Marks(new Uint8Array(statements + 1), new Map());
  }

  copy(): Marks {
    return Object.assign(new Marks(this.flags.slice(), new Map(this.reasons)), { size: this.size });
  }

  has(node: FlowNode): boolean {
    return this.flags[node.id] !== 0;
  }

  /** It is shown at its new place, and not beside its partner. */
  isMoved(node: FlowNode): boolean {
    return (this.flags[node.id]! & MOVED) !== 0;
  }

  add(node: FlowNode, reason?: string): void {
    this.flag(node, MARKED, reason);
  }

  addMoved(node: FlowNode, reason: string): void {
    this.flag(node, MOVED, reason);
  }

  /** Leaves its partner as it is. */
  delete(node: FlowNode): void {
    if (this.has(node)) this.size--;
    this.flags[node.id] = 0;
  }

  private flag(node: FlowNode, flag: number, reason: string | undefined): void {
    const { flags } = this;
    const { id, partner } = node;
    if (!node.statement) return;
    if (flags[id] === 0) {
      if (reason) this.reasons.set(node, reason);
      this.size++;
    }
    flags[id]! |= flag;
    if (!partner?.statement) return;
    if (flags[partner.id] === 0) this.size++;
    flags[partner.id]! |= flag;
  }
}
