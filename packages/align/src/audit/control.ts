// Marks what goes elsewhere than it did, and what has moved where it may not.

import type { Both } from '@asmgold/base';
import { groupBy } from '@asmgold/base';
import { isJoin } from '../graph/control-flow.js';
import type { FlowGraph } from '../graph/graph.js';
import type { Edge, FlowNode, Run } from '../graph/nodes.js';
import { respelled } from '../match/correspondence.js';
import { isEdge, type Point, type Skeleton } from '../match/skeleton.js';
import { longestRising } from '../sequence.js';
import type { Marks } from './marks.js';

/** How far a walk follows runs that the other side has no join for. */
const MAX_WALK = 8;

/** Where control goes from a point, up to the next one. `stop` is absent where a marked branch ends the walk. */
interface Walk {
  runs: Run[];
  jumps: FlowNode[];
  stop: Run | FlowNode | undefined;
}

function walkFrom(point: Point): Walk {
  const runs: Run[] = [];
  let jumps = isEdge(point) ? point.jumps : [];
  for (let run = isEdge(point) ? point.to : point; runs.length < MAX_WALK; run = run.outgoing[0]!.to) {
    if (run.partner && (isEdge(point) || runs.length > 0)) return { runs, jumps, stop: run };
    runs.push(run);
    if (run.jumps.length > 0) jumps = jumps.concat(run.jumps);
    if (run.last) return { runs, jumps, stop: run.last.partner || run.last.kind === 'exit' ? run.last : undefined };
    if (run.outgoing.length === 0) break;
  }
  return { runs, jumps, stop: undefined };
}

/** Compilers copy and share endings freely. */
function endingOf(stop: Run | FlowNode): number | undefined {
  const node = 'kind' in stop ? stop : stop.nodes[0];
  return node?.kind === 'exit' ? node.operation : undefined;
}

export class ControlAudit {
  /**
   * The points of both sides from which control goes elsewhere, so that they say nothing about where a statement is.
   */
  readonly redirected = new Set<Point>();
  /** The paired effects of both sides that have kept their place. */
  private readonly kept = new Set<FlowNode>();

  constructor(
    private readonly graphs: Both<FlowGraph>,
    private readonly skeleton: Skeleton,
    private readonly cancelled: Set<FlowNode>,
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
  sameRegion(oldRun: Run, newRun: Run): boolean {
    const olds = this.skeleton.originsOf(oldRun);
    const news = this.skeleton.originsOf(newRun);
    return olds.some((point) => news.includes(point.partner!)) || olds.some(this.isLoose) || news.some(this.isLoose);
  }

  private checkPaths(): void {
    for (const point of this.skeleton.points) {
      if (this.redirected.has(point)) continue;
      const [oldWalk, newWalk] = [walkFrom(point), walkFrom(point.partner!)];
      if (this.agree(oldWalk, newWalk) && !(isEdge(point) && this.namesAnotherJoin(point))) continue;
      this.redirected.add(point).add(point.partner!);
      for (const node of this.culprits(point, oldWalk, newWalk)) this.markRedirected(node);
    }
  }

  private keptEffectsOf({ runs }: Walk): FlowNode[] {
    const kept: FlowNode[] = [];
    for (const { effects } of runs) for (const node of effects) if (this.kept.has(node)) kept.push(node);
    return kept;
  }

  private agree(oldWalk: Walk, newWalk: Walk): boolean {
    const olds = this.keptEffectsOf(oldWalk);
    const news = this.keptEffectsOf(newWalk);
    if (olds.some((node, index) => index < news.length && node.partner !== news[index])) return false;
    if (!oldWalk.stop || !newWalk.stop) return true;
    const ending = endingOf(oldWalk.stop);
    const sameStop =
      oldWalk.stop.partner === newWalk.stop || (ending !== undefined && ending === endingOf(newWalk.stop));
    return sameStop && olds.length === news.length;
  }

  private namesAnotherJoin(edge: Edge): boolean {
    const isNew = ({ to }: Edge) => isJoin(to) && !to.partner && to.nodes[0]?.kind !== 'exit';
    return this.labelsDiffer(edge) && (isNew(edge) || isNew(edge.partner!));
  }

  private labelsDiffer({ label, partner }: Edge): boolean {
    return label !== undefined && partner!.label !== undefined && this.skeleton.labels.get(label) !== partner!.label;
  }

  private culprits(point: Point, oldWalk: Walk, newWalk: Walk): FlowNode[] {
    if (isEdge(point) && this.labelsDiffer(point)) return [point.from.last!];
    const unshared = (own: Walk, other: Walk) => {
      const targets = new Set(other.jumps.map((jump) => this.skeleton.labels.get(jump.step.targets![0]!)));
      return own.jumps.filter((jump) => !targets.has(jump.step.targets![0]));
    };
    const jumps = unshared(oldWalk, newWalk).concat(unshared(newWalk, oldWalk));
    if (jumps.length > 0) return jumps;
    if (isEdge(point) && (point.label || point.partner!.label)) return [point.from.last!];
    const stops = [oldWalk.stop, newWalk.stop].flatMap((stop) => (!stop ? [] : 'kind' in stop ? [stop] : stop.labels));
    return stops.length > 0 || !isEdge(point) ? stops : [point.from.last!];
  }

  private markRedirected(node: FlowNode, reason = 'control flow: goes on elsewhere'): void {
    // An indirect branch finds its targets in a table.
    const table = node.reads.find(({ writer }) => writer?.reads.some((read) => read.writer?.kind === 'label'));
    this.marks.add(table?.writer ?? node, reason);
  }

  private checkEffects(): void {
    const effects = this.graphs.old.code.filter((node) => node.kind === 'effect' && node.partner?.kind === 'effect');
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
  private memoryStates({ runs }: FlowGraph): Map<FlowNode, FlowNode | Run> {
    const states = new Map<FlowNode, FlowNode | Run>();
    const atEnd = new Map<Run, FlowNode | Run>();
    for (const run of runs) {
      const [first, ...others] = run.incoming.map(({ from }) => atEnd.get(from));
      let state = first && others.every((other) => other === first) ? first : run;
      run.nodes.forEach((node) => {
        if (node.kind === 'load') states.set(node, state);
        else if (node.kind === 'effect' && this.kept.has(node)) state = node;
      });
      atEnd.set(run, state);
    }
    return states;
  }

  private checkLoads(): void {
    const [olds, news] = [this.memoryStates(this.graphs.old), this.memoryStates(this.graphs.new)];
    const controlChanged = this.redirected.size > 0;
    for (const [load, state] of olds) {
      const other = load.partner && news.get(load.partner);
      if (!other) continue;
      const [from, to] = [load.run!, load.partner!.run!];
      if (!this.sameRegion(from, to) && !this.isBelow(to, from))
        this.marks.addMoved(load, 'order: moved above a branch');
      else if (state.partner !== other && !respelled(load, load.partner!)) {
        const isLocal = (it: FlowNode | Run, run: Run) => 'kind' in it && it.run === run;
        const isUnsure = controlChanged || !state.partner || !other.partner || !('kind' in state && 'kind' in other);
        const crosses = (it: FlowNode | Run, run: Run, otherRun: Run) =>
          isLocal(it, run) && isLocal(it.partner!, otherRun);
        if (!isUnsure || crosses(state, from, to) || crosses(other, to, from) || !this.sameRegion(from, to)) {
          this.marks.addMoved(load, 'order: moved across a store or barrier');
        }
      }
    }
  }

  /** Whether the new side gets to `run` only by way of where the old side's `above` is. */
  private isBelow(run: Run, above: Run): boolean {
    const { dominators } = this.graphs.new;
    let ancestor = dominators.parentOf(run);
    for (let step = 0; ancestor && step < MAX_WALK * MAX_WALK; step++, ancestor = dominators.parentOf(ancestor)) {
      if (this.sameRegion(above, ancestor)) return true;
    }
    return false;
  }
}
