// Pairs the two sides' control flow: the edges of paired branches, the joins, and the labels.

import type { Both } from '@asmgold/base';
import { Ballot } from '@asmgold/base';
import type { Local } from '@asmgold/languages';
import { isJoin } from '../graph/control-flow.js';
import type { FlowGraph } from '../graph/graph.js';
import type { Edge, FlowNode, Run } from '../graph/nodes.js';
import { pair } from './correspondence.js';

/** A place from which control goes on in one way only: the entry, a join, or one edge of a branch. */
export type Point = Run | Edge;

/** Enough to tell regions apart, and few enough to compare in constant time. */
const MAX_ORIGINS = 8;

export interface Skeleton {
  /** The old side's paired points. */
  points: Point[];
  /** The old side's branches that now go the other way. */
  reversed: Set<FlowNode>;
  /** For both sides. */
  labels: Map<Local, Local>;
  /** The nearest paired points from which control comes to a run, through branches and joins that one side lacks. */
  originsOf(run: Run): Point[];
}

export function isEdge(point: Point): point is Edge {
  return 'to' in point;
}

function isPinned(node: FlowNode): boolean {
  return node.kind !== 'pure' && node.kind !== 'copy' && node.kind !== 'merge';
}

function edgesOf(run: Run): Edge[] {
  return run.outgoing.filter((edge) => !edge.imagined);
}

/** The run that holds the partner of a run's first telling statement. */
function counterpartOf({ nodes }: Run): Run | undefined {
  const telling =
    nodes.find((node) => node.partner && isPinned(node)) ??
    nodes.find((node) => node.partner && node.kind === 'pure') ??
    nodes.find((node) => node.partner);
  return telling?.partner?.run;
}

/** The join that control reaches from a point before any branch. */
function joinAfter(point: Point): Run | undefined {
  if (isEdge(point) && isJoin(point.to)) return point.to;
  const run = isEdge(point) ? point.to : point;
  const next = run.last ? undefined : run.outgoing[0]?.to;
  return next && isJoin(next) ? next : undefined;
}

/** How many pinned statements after a join stand before the other side's. */
function displaced(join: Run, other: Run, { dominators }: FlowGraph): number {
  const leadsThere = (run?: Run) =>
    run && !dominators.dominates(other, run) && run.outgoing.some(({ to }) => to === other);
  return join.nodes.filter((node) => isPinned(node) && leadsThere(node.partner?.run)).length;
}

/**
 * For each edge of a branch, the edge of its partner that leads to the same code. In doubt, that is the one in its
 * place.
 */
function matchEdges(olds: Edge[], news: Edge[], counterparts: Map<Run, Run | undefined>): (Edge | undefined)[] {
  // Nearly every branch has two edges, and each leads where its counterpart does.
  const isInPlace = (edge: Edge, index: number) => counterparts.get(edge.to) === news[index]!.to;
  if (olds.length === news.length && olds.every(isInPlace)) return news;
  const ballot = new Ballot<Edge>();
  const [oldEdgeTo, newEdgeTo] = [olds, news].map((edges) => new Map(edges.map((edge) => [edge.to, edge])));
  const vote = (oldEdge: Edge | undefined, newEdge: Edge | undefined, weight: number) =>
    oldEdge && newEdge && ballot.vote(oldEdge, newEdge, weight);
  olds.forEach((oldEdge, index) => {
    const newEdge = news[index];
    const there = counterparts.get(oldEdge.to);
    vote(oldEdge, newEdge, 0.5);
    vote(oldEdge, newEdge?.to === there ? newEdge : newEdgeTo!.get(there!), 1);
  });
  news.forEach((newEdge, index) => {
    const there = counterparts.get(newEdge.to);
    vote(olds[index]?.to === there ? olds[index] : oldEdgeTo!.get(there!), newEdge, 1);
  });
  const winners = ballot.winners();
  const taken = new Set(winners.values());
  const rest = news.filter((edge) => !taken.has(edge)).reverse();
  return olds.map((edge) => winners.get(edge) ?? rest.pop());
}

export function skeletonOf({ old: oldGraph, new: newGraph }: Both<FlowGraph>): Skeleton {
  const counterparts = new Map(oldGraph.runs.concat(newGraph.runs).map((run) => [run, counterpartOf(run)]));
  const evidence = (a: Run, b: Run) => Number(counterparts.get(a) === b) + Number(counterparts.get(b) === a);
  const points: Point[] = [oldGraph.runs[0]!];
  pair(oldGraph.runs[0]!, newGraph.runs[0]!);
  pair(oldGraph.end, newGraph.end);

  const reversed = new Set<FlowNode>();
  for (const run of oldGraph.runs) {
    const other = run.last?.partner?.run;
    if (!other) continue;
    const [olds, news] = [edgesOf(run), edgesOf(other)];
    const targets = matchEdges(olds, news, counterparts);
    if (olds.length !== news.length || targets.some((edge, index) => edge !== news[index])) reversed.add(run.last!);
    olds.forEach((edge, index) => {
      if (!targets[index]) return;
      pair(edge, targets[index]);
      points.push(edge);
    });
  }

  let ballot = new Ballot<Run>();
  for (const join of oldGraph.runs.filter(isJoin)) {
    const other = counterparts.get(join);
    if (other && isJoin(other)) ballot.vote(join, other, 0.75 * evidence(join, other));
  }
  // A join that is paired is a point from which the next one can be.
  for (let done = 0; done < points.length; ballot = new Ballot()) {
    for (; done < points.length; done++) {
      const [oldRun, newRun] = [joinAfter(points[done]!), joinAfter(points[done]!.partner!)];
      if (oldRun && newRun) ballot.vote(oldRun, newRun);
    }
    const isFree = (a: Run, b: Run) =>
      !a.partner && !b.partner && displaced(a, b, newGraph) + displaced(b, a, oldGraph) < 2;
    for (const [oldRun, newRun] of ballot.winners(isFree)) {
      pair(oldRun, newRun);
      points.push(oldRun);
    }
  }

  const origins = new Map<Run, Point[]>();
  for (const run of oldGraph.runs.concat(newGraph.runs)) {
    const from = (edge: Edge) => (edge.partner || edge.imagined ? [edge] : (origins.get(edge.from) ?? []));
    if (run.partner) origins.set(run, [run]);
    else if (run.incoming.length === 1) origins.set(run, from(run.incoming[0]!));
    else origins.set(run, [...new Set(run.incoming.flatMap(from))].slice(0, MAX_ORIGINS));
  }
  return {
    points,
    reversed,
    labels: pairLabels(oldGraph, points, counterparts),
    originsOf: (run) => origins.get(run)!,
  };
}

function pairLabels(oldGraph: FlowGraph, points: Point[], counterparts: Map<Run, Run | undefined>): Map<Local, Local> {
  const ballot = new Ballot<Local>();
  const vote = (oldLocal: Local | undefined, newLocal: Local | undefined, weight: number) =>
    oldLocal && newLocal && ballot.vote(oldLocal, newLocal, weight);
  const targetOf = (jump?: FlowNode) => jump?.step.targets?.[0];
  const voteForRuns = (oldRun: Run, newRun: Run, weight: number) => {
    // The label nearest to the code comes last among those that stand together.
    oldRun.labels.forEach(
      (label, index) => void vote(label.step.writes[0], newRun.labels[index]?.step.writes[0], weight),
    );
  };
  const voteForJumps = (olds: FlowNode[], news: FlowNode[]) => {
    olds.forEach((jump, index) => void vote(targetOf(jump), targetOf(news[index]), 0.25));
  };
  for (const point of points) {
    if (!isEdge(point)) {
      voteForRuns(point, point.partner!, 100);
      voteForJumps(point.jumps, point.partner!.jumps);
      continue;
    }
    const other = point.partner!;
    voteForJumps(point.jumps, other.jumps);
    if (
      counterparts.get(point.to) === other.to ||
      counterparts.get(other.to) === point.to ||
      point.to.partner === other.to
    ) {
      vote(point.label, other.label, point.to.partner ? 101 : 1);
    }
    if (isJoin(point.to) || isJoin(other.to)) continue;
    vote(point.label, other.label, 0.5);
    voteForRuns(point.to, other.to, 0.5);
    voteForJumps(point.to.jumps, other.to.jumps);
  }
  for (const run of oldGraph.runs) {
    const other = counterparts.get(run);
    if (other && counterparts.get(other) === run) voteForRuns(run, other, 0.25);
  }
  const labels = new Map<Local, Local>();
  for (const [oldLocal, newLocal] of ballot.winners()) labels.set(oldLocal, newLocal).set(newLocal, oldLocal);
  return labels;
}
