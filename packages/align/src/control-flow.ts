import type { Local } from '@asmgold/languages';
import type { Node, Run } from './nodes.js';

export interface ControlFlow {
  /** By rank. The first is the entry. */
  runs: Run[];
  /** The runs' nodes, in that order. */
  code: Node[];
  /** Where control goes when it falls off the last statement. */
  end: Run;
}

/** A longer chain of jumps, or a cycle of them, is not followed. */
const MAX_JUMPS = 16;

export function isJoin(run: Run): boolean {
  return run.incoming.length > 1;
}

export function dominates(a: Run, b: Run): boolean {
  return a.entered <= b.entered && b.entered <= a.entered + a.dominated;
}

function newRun(): Run {
  return {
    nodes: [],
    labels: [],
    jumps: [],
    incoming: [],
    outgoing: [],
    last: undefined,
    rank: -1,
    dominator: undefined,
    entered: 0,
    dominated: 0,
    partner: undefined,
  };
}

function connect(from: Run, to: Run, label: Local | undefined, jumps: Node[], imagined = false): void {
  const edge = { from, to, label, jumps, imagined, partner: undefined };
  from.outgoing.push(edge);
  to.incoming.push(edge);
}

/** Finds where control really arrives when it is sent to a statement: past labels, and through jumps. */
function router(nodes: Node[]) {
  const pastLabels = new Int32Array(nodes.length + 1).fill(nodes.length);
  const labelPlaces = new Map<Local, number>();
  for (const { index, kind, step } of nodes.toReversed()) {
    pastLabels[index] = kind === 'label' ? pastLabels[index + 1]! : index;
    if (kind === 'label') labelPlaces.set(step.writes[0]!, index);
  }
  const placeOf = (label: Local) => labelPlaces.get(label) ?? nodes.length;
  function arrival(start: number, jumps?: Node[]): number {
    let place = pastLabels[start]!;
    for (let count = 0; nodes[place]?.kind === 'jump'; count++) {
      if (count === MAX_JUMPS) return nodes.length;
      jumps?.push(nodes[place]!);
      place = pastLabels[placeOf(nodes[place]!.step.targets![0]!)]!;
    }
    return place;
  }
  return { arrival, startOf: (node: Node, target: Local | undefined) => (target ? placeOf(target) : node.index + 1) };
}

function splitIntoRuns(nodes: Node[]): Omit<ControlFlow, 'code'> {
  const { arrival, startOf } = router(nodes);
  const code = nodes.filter(({ kind }) => kind !== 'label' && kind !== 'jump');
  // A statement goes on its predecessor's run when exactly one way leads to it, and that is no branch.
  const ways = new Int32Array(nodes.length + 1);
  ways[arrival(0)]!++;
  for (const node of code) {
    if (!node.step.targets) ways[arrival(node.index + 1)]!++;
    else for (const target of node.step.targets) ways[arrival(startOf(node, target))]! += 2;
  }
  const [entry, end] = [newRun(), newRun()];
  const starts = new Map([[nodes.length, end]]);
  for (const { index } of code) if (ways[index] !== 1) starts.set(index, newRun());

  function fill(run: Run, first: number): void {
    for (let place = first; ; place = arrival(place + 1, run.jumps)) {
      if (starts.has(place) && (run === entry || run.nodes.length > 0)) {
        connect(run, starts.get(place)!, undefined, []);
        return;
      }
      const node = nodes[place]!;
      node.run = run;
      run.nodes.push(node);
      if (!node.step.targets) continue;
      run.last = node;
      for (const target of node.step.targets) {
        const jumps: Node[] = [];
        connect(run, starts.get(arrival(startOf(node, target), jumps))!, target, jumps);
      }
      return;
    }
  }
  fill(entry, arrival(0, entry.jumps));
  for (const [place, run] of starts) if (run !== end) fill(run, place);
  // What is left is loops that nothing enters.
  for (const { index, run } of code) if (!run) fill(starts.set(index, newRun()).get(index)!, index);
  for (const node of nodes) if (node.kind === 'label') starts.get(arrival(node.index))?.labels.push(node);
  return { runs: [entry, ...[...starts.values()].slice(1), end], end };
}

/** Where there is a choice, the run that stands first in the text ranks first. */
function reversePostOrder(root: Run, seen: Set<Run>): Run[] {
  const placeOf = (run: Run) => run.nodes[0]?.index ?? Number.MAX_SAFE_INTEGER;
  const visit = (run: Run) => ({ run, next: run.outgoing.map(({ to }) => to).sort((a, b) => placeOf(a) - placeOf(b)) });
  const finished: Run[] = [];
  const stack = [visit(root)];
  seen.add(root);
  while (stack.length > 0) {
    const next = stack.at(-1)!.next.pop();
    if (!next) finished.push(stack.pop()!.run);
    else if (!seen.has(next)) {
      seen.add(next);
      stack.push(visit(next));
    }
  }
  return finished.reverse();
}

/** After Cooper, Harvey and Kennedy. Taking the deepest predecessor first keeps a wide join linear. */
function findDominators(runs: Run[]): void {
  const sources = runs.map((run) => run.incoming.map(({ from }) => from).sort((a, b) => b.rank - a.rank));
  for (let settled = false; !settled; ) {
    settled = true;
    for (const run of runs.slice(1)) {
      let common: Run | undefined;
      for (let source of sources[run.rank]!) {
        if (source.rank > 0 && !source.dominator) continue;
        common ??= source;
        while (common !== source) {
          if (common.rank > source.rank) common = common.dominator!;
          else source = source.dominator!;
        }
      }
      if (run.dominator !== common) settled = false;
      run.dominator = common;
    }
  }
  for (const run of runs.toReversed()) if (run.dominator) run.dominator.dominated += run.dominated + 1;
  const placed = new Int32Array(runs.length);
  for (const run of runs.slice(1)) {
    const parent = run.dominator!;
    run.entered = parent.entered + 1 + placed[parent.rank]!;
    placed[parent.rank]! += run.dominated + 1;
  }
}

export function controlFlowOf(nodes: Node[]): ControlFlow {
  const { runs: unranked, end } = splitIntoRuns(nodes);
  const reached = new Set<Run>();
  unranked.forEach((run, index) => {
    if (reached.has(run)) return;
    if (index > 0) connect(unranked[index - 1]!, run, undefined, [], true);
    reversePostOrder(run, reached);
  });
  const runs = reversePostOrder(unranked[0]!, new Set());
  const code: Node[] = [];
  runs.forEach((run, rank) => {
    run.rank = rank;
    for (const node of run.nodes) node.order = code.push(node) - 1;
  });
  findDominators(runs);
  return { runs, code, end };
}
