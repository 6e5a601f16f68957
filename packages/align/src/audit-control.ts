// Marks what goes elsewhere than it did, and what has moved where it may not.
import { groupBy } from '@asmgold/base';
import { isJoin } from './control-flow.js';
import { respelled } from './correspondence.js';
import type { Graph, Sides } from './graph.js';
import type { Marks } from './marks.js';
import type { Edge, Node, Run } from './nodes.js';
import { longestRising } from './sequence.js';
import { isEdge, type Point, type Skeleton } from './skeleton.js';

/** How far a walk follows runs that the other side has no join for. */
const MAX_WALK = 8;

/** Where control goes from a point, up to the next one. `stop` is absent where a marked branch ends the walk. */
interface Walk {
  runs: Run[];
  jumps: Node[];
  stop: Run | Node | undefined;
}

function walkFrom(point: Point): Walk {
  const walk: Walk = { runs: [], jumps: isEdge(point) ? [...point.jumps] : [], stop: undefined };
  for (let run = isEdge(point) ? point.to : point; walk.runs.length < MAX_WALK; run = run.outgoing[0]!.to) {
    if (run.partner && (isEdge(point) || walk.runs.length > 0)) return { ...walk, stop: run };
    walk.runs.push(run);
    walk.jumps = walk.jumps.concat(run.jumps);
    if (run.last) return { ...walk, stop: run.last.partner || run.last.kind === 'exit' ? run.last : undefined };
    if (run.outgoing.length === 0) break;
  }
  return walk;
}

/** Compilers copy and share endings freely. */
function endingOf(stop: Run | Node): number | undefined {
  const node = 'kind' in stop ? stop : stop.nodes[0];
  return node?.kind === 'exit' ? node.operation : undefined;
}

export class ControlAudit {
  /** The points of both sides from which control goes elsewhere, so that they say nothing about where a statement is. */
  readonly redirected = new Set<Point>();
  /** The paired effects of both sides that have kept their place. */
  private readonly kept = new Set<Node>();

  constructor(
    private readonly graphs: Sides<Graph>,
    private readonly skeleton: Skeleton,
    private readonly cancelled: Set<Node>,
    private readonly marks: Marks,
  ) {}

  run(): void {
    for (const branch of this.skeleton.reversed) {
      if (!this.cancelled.has(branch)) this.markRedirected(branch, 'control flow: the targets have changed places');
    }
    this.checkPaths();
    this.checkEffects();
    this.checkPaths();
    this.checkLoads();
  }

  /** Whether the other side has no such point, or goes elsewhere from it. */
  readonly isLoose = (point: Point): boolean => !point.partner || this.redirected.has(point);

  /** Whether two runs execute under the same conditions, for all that the unmarked control flow tells. */
  sameRegion(before: Run, after: Run): boolean {
    const [lefts, rights] = [this.skeleton.originsOf(before), this.skeleton.originsOf(after)];

    return (
      lefts.some((point) => rights.includes(point.partner!)) || lefts.some(this.isLoose) || rights.some(this.isLoose)
    );
  }

  private checkPaths(): void {
    for (const point of this.skeleton.points) {
      if (this.redirected.has(point)) continue;
      const [left, right] = [walkFrom(point), walkFrom(point.partner!)];
      if (this.agree(left, right) && !(isEdge(point) && this.namesAnotherJoin(point))) continue;
      this.redirected.add(point).add(point.partner!);
      for (const node of this.culprits(point, left, right)) this.markRedirected(node);
    }
  }

  private agree(left: Walk, right: Walk): boolean {
    const effectsOf = ({ runs }: Walk) => runs.flatMap((run) => run.nodes.filter((node) => this.kept.has(node)));
    const [lefts, rights] = [effectsOf(left), effectsOf(right)];
    if (lefts.some((node, index) => index < rights.length && node.partner !== rights[index])) return false;
    if (!left.stop || !right.stop) return true;
    const ending = endingOf(left.stop);
    const sameStop = left.stop.partner === right.stop || (ending !== undefined && ending === endingOf(right.stop));
    return sameStop && lefts.length === rights.length;
  }

  private namesAnotherJoin(edge: Edge): boolean {
    const isNew = ({ to }: Edge) => isJoin(to) && !to.partner && to.nodes[0]?.kind !== 'exit';
    return this.labelsDiffer(edge) && (isNew(edge) || isNew(edge.partner!));
  }

  private labelsDiffer({ label, partner }: Edge): boolean {
    return label !== undefined && partner!.label !== undefined && this.skeleton.labels.get(label) !== partner!.label;
  }

  private culprits(point: Point, left: Walk, right: Walk): Node[] {
    if (isEdge(point) && this.labelsDiffer(point)) return [point.from.last!];
    const unshared = (own: Walk, other: Walk) => {
      const targets = new Set(other.jumps.map((jump) => this.skeleton.labels.get(jump.step.targets![0]!)));
      return own.jumps.filter((jump) => !targets.has(jump.step.targets![0]));
    };
    const jumps = unshared(left, right).concat(unshared(right, left));
    if (jumps.length > 0) return jumps;
    if (isEdge(point) && (point.label || point.partner!.label)) return [point.from.last!];
    const stops = [left.stop, right.stop].flatMap((stop) => (!stop ? [] : 'kind' in stop ? [stop] : stop.labels));
    return stops.length > 0 || !isEdge(point) ? stops : [point.from.last!];
  }

  private markRedirected(node: Node, reason = 'control flow: goes on elsewhere'): void {
    // An indirect branch finds its targets in a table.
    const table = node.reads.find(({ writer }) => writer?.reads.some((read) => read.writer?.kind === 'label'));
    this.marks.add(table?.writer ?? node, reason);
  }

  private checkEffects(): void {
    const effects = this.graphs[0].code.filter((node) => node.kind === 'effect' && node.partner?.kind === 'effect');
    const inPlace = effects.filter((node) => this.sameRegion(node.run!, node.partner!.run!));
    for (const region of groupBy(inPlace, (node) => this.skeleton.originsOf(node.run!)[0]).values()) {
      for (const node of longestRising(region, ({ partner }) => partner!.order)) this.kept.add(node).add(node.partner!);
    }
    for (const node of effects) {
      if (this.kept.has(node)) continue;
      const isReordered = this.sameRegion(node.run!, node.partner!.run!);
      this.marks.addMoved(node, isReordered ? 'order: moved past other effects' : 'order: moved across a branch');
    }
  }

  /** For each load, the last kept effect before it, or the join at which several meet. */
  private memoryStates({ runs }: Graph): Map<Node, Node | Run> {
    const states = new Map<Node, Node | Run>();
    const atEnd = new Map<Run, Node | Run>();
    for (const run of runs) {
      const [first, ...others] = run.incoming.map(({ from }) => atEnd.get(from));
      let state = first && others.every((other) => other === first) ? first : run;
      for (const node of run.nodes) {
        if (this.kept.has(node)) state = node;
        else if (node.kind === 'load') states.set(node, state);
      }
      atEnd.set(run, state);
    }
    return states;
  }

  private checkLoads(): void {
    const [before, after] = [this.memoryStates(this.graphs[0]), this.memoryStates(this.graphs[1])];
    const controlChanged = this.redirected.size > 0;
    for (const [load, state] of before) {
      const other = load.partner && after.get(load.partner);
      if (!other) continue;
      const [from, to] = [load.run!, load.partner!.run!];
      if (!this.sameRegion(from, to) && !this.isBelow(to, from))
        this.marks.addMoved(load, 'order: moved above a branch');
      else if (state.partner !== other && !respelled(load, load.partner!)) {
        const isLocal = (it: Node | Run, run: Run) => 'kind' in it && it.run === run;
        const isUnsure = controlChanged || !state.partner || !other.partner || !('kind' in state && 'kind' in other);
        const crosses = (it: Node | Run, run: Run, otherRun: Run) => isLocal(it, run) && isLocal(it.partner!, otherRun);
        if (!isUnsure || crosses(state, from, to) || crosses(other, to, from) || !this.sameRegion(from, to)) {
          this.marks.addMoved(load, 'order: moved across a store or barrier');
        }
      }
    }
  }

  /** Whether the new side gets to `run` only by way of where the old side's `above` is. */
  private isBelow(run: Run, above: Run): boolean {
    let ancestor = run.dominator;
    for (let step = 0; ancestor && step < MAX_WALK * MAX_WALK; step++, ancestor = ancestor.dominator) {
      if (this.sameRegion(above, ancestor)) return true;
    }
    return false;
  }
}
