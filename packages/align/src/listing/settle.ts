// The audits choose what to mark, and nothing that they do is trusted here. A listing is laid out, read as code, and
// held against the new side. What it gets wrong is made exact, that is, shown as the new side has it, and the listing
// is laid out again: first loosely, then strictly, and at last with every statement exact, which needs no check.
import { append, type Both } from '@asmgold/base';
import type { Local } from '@asmgold/languages';
import type { Marks } from '../audit/marks.js';
import { dropUnread } from '../audit/unread.js';
import type { ControlFlow } from '../graph/control-flow.js';
import type { FlowGraph } from '../graph/graph.js';
import type { FlowNode } from '../graph/nodes.js';
import { placeTest } from '../match/layout.js';
import { readsAlike } from '../match/naming.js';
import { markLayout, placeLoosely } from './loose.js';
import { followsSamePaths } from './paths.js';
import { type Placement, placementOf } from './placement.js';
import { type Misreadings, misreadingsOf } from './reads.js';
import { resolveShown, shownOf } from './shown.js';
import { strictPlaces } from './strict.js';

const LOOSE_ROUNDS = 2;
const MOST_ROUNDS = 10;
/** A long function gets fewer rounds: about this many statements are checked in all. */
const MOST_CHECKED = 200_000;

export class Settler {
  private readonly exact = new Set<FlowNode>();
  private isStrict = false;

  constructor(
    private readonly graphs: Both<FlowGraph>,
    private readonly labels: Map<Local, Local>,
    private readonly oldLocals: Map<Local, Local>,
    private readonly marks: Marks,
  ) {}

  settle(): Placement {
    if (this.graphs.old.ordered) return this.placeExactly();
    const rounds = Math.min(MOST_ROUNDS, Math.max(LOOSE_ROUNDS + 1, MOST_CHECKED / this.graphs.new.nodes.length));
    for (let round = 0; round < rounds; round++) {
      const placement = this.isStrict ? this.placeStrictly() : this.placeLoosely();
      const found = this.check(placement);
      if (found.statements.size + found.locals.size === 0 && !found.strays) return placement;
      const { size } = this.marks;
      const progress = this.progress();
      if (this.isStrict || !found.strays) this.correct(found);
      if (this.isStrict && this.progress() === progress) break;
      this.isStrict ||= this.marks.size === size || round === LOOSE_ROUNDS - 1;
    }
    const taken = new Set<Local>();
    for (const [local, name] of this.oldLocals) {
      if (taken.has(name)) this.oldLocals.delete(local);
      taken.add(name);
    }
    return this.placeExactly();
  }

  /** It is marked, and never dropped for want of a reader. */
  show(node: FlowNode, reason: string): void {
    this.marks.add(node, reason);
    this.exact.add(node);
  }

  private readonly isExact = (node: FlowNode) => this.exact.has(node);

  private progress(): number {
    return this.marks.size + this.exact.size - this.oldLocals.size;
  }

  private placeLoosely(): Placement {
    const marks = this.marks.copy();
    dropUnread(this.graphs, this.oldLocals, marks, this.isExact);
    markLayout(this.graphs, this.labels, marks);
    return placeLoosely(this.graphs, marks);
  }

  private placeStrictly(): Placement {
    const marks = this.marks.copy();
    const places = strictPlaces(this.graphs, this.oldLocals, marks, this.isExact);
    dropUnread(this.graphs, this.oldLocals, marks, this.isExact);
    return placementOf(this.graphs.old, this.graphs.new.nodes, marks, places);
  }

  private placeExactly(): Placement {
    const { graphs, marks } = this;
    for (const node of graphs.old.code) this.markUnlessAlike(node);
    const places = strictPlaces(graphs, this.oldLocals, marks, () => true);
    return placementOf(graphs.old, graphs.new.nodes, marks, places);
  }

  private check(placement: Placement): Misreadings & { strays?: boolean } {
    const { graphs, oldLocals } = this;
    const shown = shownOf(graphs, oldLocals, placement);
    if (shown && followsSamePaths(shown, graphs.new, oldLocals) && resolveShown(shown))
      return misreadingsOf(shown, graphs, oldLocals);
    // In the new side's order, the runs differ only where one of mere computations has lost them all, or gained some.
    const idle = ({ runs }: ControlFlow) =>
      runs.flatMap(({ nodes, last, effects }) => (last || effects.length > 0 ? [] : nodes));
    const statements = idle(graphs.new).concat(shown ? idle(shown).map(({ index }) => shown.sources[index]!) : []);
    return { statements: new Set(statements), locals: new Set(), strays: true };
  }

  private markUnlessAlike(oldNode: FlowNode): void {
    if (!oldNode.partner || !readsAlike(oldNode, oldNode.partner, this.oldLocals)) this.marks.add(oldNode);
  }

  /** A local that is misread gets its name for itself, and every statement that writes the name becomes exact. */
  private correct({ statements, locals }: Misreadings): void {
    const { graphs, oldLocals, exact } = this;
    const owners = new Map<Local | undefined, Local[]>();
    for (const local of locals) if (oldLocals.has(local)) append(owners, oldLocals.get(local), local);
    for (const [local, name] of oldLocals)
      if (owners.has(name) && owners.get(name)![0] !== local) oldLocals.delete(local);

    for (const node of statements) exact.add(node);
    const isInPlace = this.isStrict ? () => true : placeTest(graphs.new);
    for (const node of graphs.new.code.filter(({ step }) => step.writes.some((local) => locals.has(local)))) {
      exact.add(node);
      // Where only one side writes a name again, as when a loop steps an address, the place of the write counts.
      if (node.partner && node.floats !== node.partner.floats && !isInPlace(node))
        this.marks.addMoved(node, 'order: moved');
    }
    for (const node of graphs.old.code) {
      if (!exact.has(node) && !exact.has(node.partner!) && !node.step.writes.some((name) => owners.has(name))) continue;
      if (node.partner) exact.add(node.partner);
      this.markUnlessAlike(node);
    }
  }
}
