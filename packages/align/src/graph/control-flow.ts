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
    effects: [],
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
  for (let index = nodes.length - 1; index >= 0; index--) {
    const { kind, step } = nodes[index]!;
    pastLabels[index] = kind === 'label' ? pastLabels[index + 1]! : index;
    if (kind === 'label') labelPlaces.set(step.writes[0]!, index);
  }
  const placeOf = (label: Local) => labelPlaces.get(label) ?? nodes.length;
  function arrival(start: number, jumps?: FlowNode[]): number {
    let place = pastLabels[start]!;
    for (let count = 0; place < nodes.length && nodes[place]!.kind === 'jump'; count++) {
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
  code.forEach((node) => {
    if (!node.step.targets) ways[arrival(node.index + 1)]!++;
    else for (const target of node.step.targets) ways[arrival(startOf(node, target))]! += 2;
  });
  ways[nodes.length] = 0;
  const [entry, end] = [newRun(), newRun()];
  const starts = new Map([[nodes.length, end]]);
  code.forEach(({ index }) => void (ways[index] !== 1 && starts.set(index, newRun())));

  function fill(run: Run, first: number): void {
    for (let place = first; ; place = arrival(place + 1, run.jumps)) {
      if (ways[place] !== 1 && (run === entry || run.nodes.length > 0)) {
        connect(run, starts.get(place)!, undefined, []);
        return;
      }
      const node = nodes[place]!;
      node.run = run;
      run.nodes.push(node);
      if (node.kind === 'effect') run.effects.push(node);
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
  nodes.forEach((node) => {
    if (node.run || node.kind === 'label' || node.kind === 'jump') return;
    ways[node.index] = 0;
    fill(starts.set(node.index, newRun()).get(node.index)!, node.index);
  });
  nodes.forEach((node) => void (node.kind === 'label' && starts.get(arrival(node.index))?.labels.push(node)));
  return { runs: [entry, ...[...starts.values()].slice(1), end], end };
}

/** Where there is a choice, the run that stands first in the text comes first. */
function runsFrom(root: Run, seen?: Set<Run>): Run[] {
  const successorsOf = ({ outgoing }: Run) => outgoing.map(({ to }) => to);
  return reversePostOrder(root, successorsOf, (run) => run.nodes[0]?.index ?? Number.MAX_SAFE_INTEGER, seen);
}

export function controlFlowOf(nodes: FlowNode[]): ControlFlow {
  const { runs: unordered, end } = splitIntoRuns(nodes);
  // Where every statement is reached, only the end can be left over, and it comes last.
  const reached = new Set<Run>();
  let runs = runsFrom(unordered[0]!, reached);
  const isWhole = runs.length === unordered.length;
  unordered.forEach((run, index) => {
    if (reached.has(run)) return;
    connect(unordered[index - 1]!, run, undefined, [], true);
    runsFrom(run, reached);
  });
  if (runs.length === unordered.length - 1 && end.incoming[0]!.imagined) runs.push(end);
  else if (!isWhole) runs = runsFrom(unordered[0]!);
  const code: FlowNode[] = [];
  runs.forEach((run, index) => {
    run.index = index;
    run.nodes.forEach((node) => {
      node.order = code.push(node) - 1;
    });
  });
  return { runs, code, end, dominators: new Dominators(runs) };
}
