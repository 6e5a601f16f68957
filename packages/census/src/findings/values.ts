import { semanticsOf } from '@asmgold/isa';
import type { Computation, Evaluation, LoopRun, Trace } from '@asmgold/prove';
import type { Instruction, PtxFunction } from '@asmgold/ptx';
import type { Graph, Memory, Place } from '@asmgold/terms';

/** An instruction that can run, and what it computed. */
export interface Executed {
  instruction: Instruction;
  step: Computation;
}

/** A plain load or store. */
export interface Transfer extends Place {
  kind: 'load' | 'store';
  line: number;
  step: Computation;
  /** Equal for accesses that run under one condition, in one loop, with no barrier, call or atomic between. */
  stretch: string;
}

export interface Values {
  fn: PtxFunction;
  graph: Graph;
  memory: Memory;
  trace: Trace;
  executed: Executed[];
  transfers: Transfer[];
  /** By identity. */
  loops: Map<number, LoopRun>;
}

export function valuesOf({ graph, memory, program, trace }: Evaluation): Values {
  const executed: Executed[] = [];
  const transfers: Transfer[] = [];
  let fences = 0;
  for (const step of trace.computations.toSorted((a, b) => a.position - b.position)) {
    const instruction = program.body[step.position] as Instruction;
    executed.push({ instruction, step });
    const { effect, category } = semanticsOf(instruction);
    if (step.access) {
      const kind = effect === 'load' ? 'load' : 'store';
      const stretch = `${step.path.id} ${step.loop} ${fences}`;
      transfers.push(
        Object.assign({ kind, line: instruction.line, step, stretch } as const, memory.locate(step.access)),
      );
    } else if (effect === 'ordered' || category === 'barrier' || category === 'call') fences++;
  }
  const loops = new Map(trace.loops.map((run) => [run.identity, run]));
  return { fn: program.fn, graph, memory, trace, executed, transfers, loops };
}

/** Through a local address, or a generic one that was made from a local one. */
export function isLocal({ space, base }: Place): boolean {
  if (space !== 'generic') return space === 'local';
  return [base, ...base.parts.map(({ atom }) => atom)].some(({ name }) => name.startsWith('cvta.local'));
}
