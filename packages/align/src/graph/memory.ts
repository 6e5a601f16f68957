import type { FlowGraph } from './graph.js';
import type { FlowNode, Run } from './nodes.js';

/** The last effect on every way to a place, or else the join at which several meet. */
export type MemoryState = FlowNode | Run;

/** For each run, by index. */
export function memoryOnEntry({ runs }: FlowGraph): MemoryState[] {
  const lastEffects = runs.map(({ effects }) => effects.at(-1));
  const states: MemoryState[] = [runs[0]!];
  for (let isSettled = false; !isSettled; ) {
    isSettled = true;
    for (const run of runs) {
      if (states[run.index] === run) continue;
      let state: MemoryState | undefined;
      for (const { index } of run.predecessors) {
        const brought = lastEffects[index] ?? states[index];
        if (brought && brought !== state) state = state ? run : brought;
      }
      if (states[run.index] !== state) isSettled = false;
      states[run.index] = state!;
    }
  }
  return states;
}

export function memoryOfLoads({ runs }: FlowGraph, onEntry: MemoryState[]): Map<FlowNode, MemoryState> {
  const states = new Map<FlowNode, MemoryState>();
  for (const run of runs) {
    let state = onEntry[run.index]!;
    for (const node of run.nodes) {
      if (node.kind === 'effect') state = node;
      else if (node.kind === 'load') states.set(node, state);
    }
  }
  return states;
}
