// Pairs the two sides' control flow: the edges of paired branches, the joins, and the labels.

import { Ballot } from '@asmgold/base';
import type { Local } from '@asmgold/languages';
import { dominates, isJoin } from './control-flow.js';
import { pair } from './correspondence.js';
import type { Graph, Sides } from './graph.js';
import type { Edge, Node, Run } from './nodes.js';

/** A place from which control goes on in one way only: the entry, a join, or one edge of a branch. */
export type Point = Run | Edge;

/** Enough to tell regions apart, and few enough to compare in constant time. */
const MAX_ORIGINS = 8;

export interface Skeleton {
  /** The old side's paired points. */
  points: Point[];
  /** The old side's branches that now go the other way. */
  reversed: Set<Node>;
  /** For both sides. */
  labels: Map<Local, Local>;
  /** The nearest paired points from which control comes to a run, through branches and joins that one side lacks. */
  originsOf(run: Run): Point[];
}

export function isEdge(point: Point): point is Edge {
  return 'to' in point;
}

function isPinned(node: Node): boolean {
  return node.kind !== 'pure' && node.kind !== 'copy' && node.kind !== 'merge';
}

function edgesOf(run: Run): Edge[] {
  return run.outgoing.filter((edge) => !edge.imagined);
}

/** The run that holds the partner of a run's first telling statement. */
function counterpartOf({ nodes }: Run): Run | undefined {
  const paired = nodes.filter((node) => node.partner);
  return (paired.find(isPinned) ?? paired.find((node) => node.kind === 'pure') ?? paired[0])?.partner?.run;
}

/** The join that control reaches from a point before any branch. */
function joinAfter(point: Point): Run | undefined {
  if (isEdge(point) && isJoin(point.to)) return point.to;
  const run = isEdge(point) ? point.to : point;
  const next = run.last ? undefined : run.outgoing[0]?.to;
  return next && isJoin(next) ? next : undefined;
}

/** How many pinned statements after a join stand before the other side's. */
function displaced(join: Run, other: Run): number {
  const leadsThere = (run?: Run) => run && !dominates(other, run) && run.outgoing.some(({ to }) => to === other);
  return join.nodes.filter((node) => isPinned(node) && leadsThere(node.partner?.run)).length;
}

/** For each edge of a branch, the edge of its partner that leads to the same code. In doubt, that is the one in its place. */
function matchEdges(lefts: Edge[], rights: Edge[], counterparts: Map<Run, Run | undefined>): (Edge | undefined)[] {
  const ballot = new Ballot<Edge>();
  const [leftTo, rightTo] = [lefts, rights].map((edges) => new Map(edges.map((edge) => [edge.to, edge])));
  const vote = (left: Edge | undefined, right: Edge | undefined, weight: number) =>
    left && right && ballot.vote(left, right, weight);
  lefts.forEach((left, index) => {
    const right = rights[index];
    const there = counterparts.get(left.to);
    vote(left, right, 0.5);
    vote(left, right?.to === there ? right : rightTo!.get(there!), 1);
  });
  rights.forEach((right, index) => {
    const there = counterparts.get(right.to);
    vote(lefts[index]?.to === there ? lefts[index] : leftTo!.get(there!), right, 1);
  });
  const winners = ballot.winners();
  const taken = new Set(winners.values());
  const rest = rights.filter((edge) => !taken.has(edge)).reverse();
  return lefts.map((edge) => winners.get(edge) ?? rest.pop());
}

export function skeletonOf([before, after]: Sides<Graph>): Skeleton {
  const counterparts = new Map(before.runs.concat(after.runs).map((run) => [run, counterpartOf(run)]));
  const evidence = (a: Run, b: Run) => Number(counterparts.get(a) === b) + Number(counterparts.get(b) === a);
  const points: Point[] = [before.runs[0]!];
  pair(before.runs[0]!, after.runs[0]!);
  pair(before.end, after.end);

  const reversed = new Set<Node>();
  for (const run of before.runs) {
    const other = run.last?.partner?.run;
    if (!other) continue;
    const [lefts, rights] = [edgesOf(run), edgesOf(other)];
    const targets = matchEdges(lefts, rights, counterparts);
    if (lefts.length !== rights.length || targets.some((edge, index) => edge !== rights[index]))
      reversed.add(run.last!);
    lefts.forEach((edge, index) => {
      if (!targets[index]) return;
      pair(edge, targets[index]);
      points.push(edge);
    });
  }

  let ballot = new Ballot<Run>();
  for (const join of before.runs.filter(isJoin)) {
    const other = counterparts.get(join);
    if (other && isJoin(other)) ballot.vote(join, other, 0.75 * evidence(join, other));
  }
  // A join that is paired is a point from which the next one can be.
  for (let done = 0; done < points.length; ballot = new Ballot()) {
    for (; done < points.length; done++) {
      const [left, right] = [joinAfter(points[done]!), joinAfter(points[done]!.partner!)];
      if (left && right) ballot.vote(left, right);
    }
    const isFree = (a: Run, b: Run) => !a.partner && !b.partner && displaced(a, b) + displaced(b, a) < 2;
    for (const [left, right] of ballot.winners(isFree)) {
      pair(left, right);
      points.push(left);
    }
  }

  const origins = new Map<Run, Point[]>();
  for (const run of before.runs.concat(after.runs)) {
    const from = (edge: Edge) => (edge.partner || edge.imagined ? [edge] : (origins.get(edge.from) ?? []));
    origins.set(run, run.partner ? [run] : [...new Set(run.incoming.flatMap(from))].slice(0, MAX_ORIGINS));
  }
  return { points, reversed, labels: pairLabels(before, points, counterparts), originsOf: (run) => origins.get(run)! };
}

function pairLabels(before: Graph, points: Point[], counterparts: Map<Run, Run | undefined>): Map<Local, Local> {
  const ballot = new Ballot<Local>();
  const vote = (left: Local | undefined, right: Local | undefined, weight: number) =>
    left && right && ballot.vote(left, right, weight);
  const targetOf = (jump?: Node) => jump?.step.targets?.[0];
  const voteForRuns = (left: Run, right: Run, weight: number) => {
    // The label nearest to the code comes last among those that stand together.
    left.labels.forEach((label, index) => void vote(label.step.writes[0], right.labels[index]?.step.writes[0], weight));
  };
  const voteForJumps = (lefts: Node[], rights: Node[]) => {
    lefts.forEach((jump, index) => void vote(targetOf(jump), targetOf(rights[index]), 0.25));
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
  for (const run of before.runs) {
    const other = counterparts.get(run);
    if (other && counterparts.get(other) === run) voteForRuns(run, other, 0.25);
  }
  const labels = new Map<Local, Local>();
  for (const [left, right] of ballot.winners()) labels.set(left, right).set(right, left);
  return labels;
}
