// Splits one side into runs. Unlike basic blocks, runs follow jumps, so the layout of the text makes no difference to
// them; they are ordered, and their dominators found, as any control-flow graph's are.
import { Dominators, reversePostOrder } from '@asmgold/ir';
import type { Local } from '@asmgold/languages';
import type { FlowNode, Run } from './nodes.js';

export interface ControlFlow {
  /** In reverse post-order. The first is the entry. */
  runs: Run[];
  /** The runs' nodes, in that order. */
  code: FlowNode[];
  /** Where control goes when it falls off the last statement. */
  end: Run;
  dominators: Dominators<Run>;
}

/** A longer chain of jumps, or a cycle of them, is not followed. */
const MAX_JUMPS = 16;

export function isJoin(run: Run): boolean {
  return run.incoming.length > 1;
}

/** Whether `first` has always run by the time that `second` does. */
export function reaches(first: FlowNode, second: FlowNode, dominators: Dominators<Run>): boolean {
  return first.run === second.run ? first.order < second.order : dominators.dominates(first.run!, second.run!);
}

function newRun(): Run {
  return {
    nodes: [],
    labels: [],
    jumps: [],
    incoming: [],
    outgoing: [],
    last: undefined,
    index: -1,
    predecessors: [],
    partner: undefined,
  };
}

function connect(from: Run, to: Run, label: Local | undefined, jumps: FlowNode[], imagined = false): void {
  const edge = { from, to, label, jumps, imagined, partner: undefined };
  from.outgoing.push(edge);
  to.incoming.push(edge);
  to.predecessors.push(from);
}

/** Finds where control really arrives when it is sent to a statement: past labels, and through jumps. */
function router(nodes: FlowNode[]) {
  const pastLabels = new Int32Array(nodes.length + 1).fill(nodes.length);
  const labelPlaces = new Map<Local, number>();
  for (const { index, kind, step } of nodes.toReversed()) {
    pastLabels[index] = kind === 'label' ? pastLabels[index + 1]! : index;
    if (kind === 'label') labelPlaces.set(step.writes[0]!, index);
  }
  const placeOf = (label: Local) => labelPlaces.get(label) ?? nodes.length;
  function arrival(start: number, jumps?: FlowNode[]): number {
    let place = pastLabels[start]!;
    for (let count = 0; nodes[place]?.kind === 'jump'; count++) {
      if (count === MAX_JUMPS) return nodes.length;
      jumps?.push(nodes[place]!);
      place = pastLabels[placeOf(nodes[place]!.step.targets![0]!)]!;
    }
    return place;
  }
  return {
    arrival,
    startOf: (node: FlowNode, target: Local | undefined) => (target ? placeOf(target) : node.index + 1),
  };
}

function splitIntoRuns(nodes: FlowNode[]): Pick<ControlFlow, 'runs' | 'end'> {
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
        const jumps: FlowNode[] = [];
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

/** Where there is a choice, the run that stands first in the text comes first. */
function runsFrom(root: Run, seen?: Set<Run>): Run[] {
  const successorsOf = ({ outgoing }: Run) => outgoing.map(({ to }) => to);
  return reversePostOrder(root, successorsOf, (run) => run.nodes[0]?.index ?? Number.MAX_SAFE_INTEGER, seen);
}

export function controlFlowOf(nodes: FlowNode[]): ControlFlow {
  const { runs: unordered, end } = splitIntoRuns(nodes);
  const reached = new Set<Run>();
  unordered.forEach((run, index) => {
    if (reached.has(run)) return;
    if (index > 0) connect(unordered[index - 1]!, run, undefined, [], true);
    runsFrom(run, reached);
  });
  const runs = runsFrom(unordered[0]!);
  const code: FlowNode[] = [];
  runs.forEach((run, index) => {
    run.index = index;
    for (const node of run.nodes) node.order = code.push(node) - 1;
  });
  return { runs, code, end, dominators: new Dominators(runs) };
}
