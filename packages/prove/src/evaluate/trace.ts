// What evaluating a function gives, and how a caller takes part in it.

import type { Loop } from '@asmgold/ir';
import type { PtxSymbol } from '@asmgold/ptx';
import type { Access, Condition, Graph, Memory, Term } from '@asmgold/terms';

export interface LoopVariable {
  slot: number;
  initial: Term;
  /** Its value at the header. */
  value: Term;
  /** Its value on the way back to the header; absent where no way leads back. */
  next?: Term;
}

export interface LoopEntry {
  loop: Loop;
  /** The identity of the loop around it, or 0. */
  parent: number;
  condition: Condition;
  /** The state of each space on entry. */
  memory: Term[];
}

export interface LoopRun extends LoopEntry {
  identity: number;
  variables: LoopVariable[];
  /** The path condition of going round again. */
  back: Condition;
  backMemory: Term[];
}

export interface Ending {
  /** `beyond the table` is a `brx.idx` whose index has no target; `open` is the end of a paste. */
  kind: 'ret' | 'exit' | 'trap' | 'beyond the table' | 'open';
  line: number;
  condition: Condition;
  /** The state of each space, then the results. */
  values: Term[];
}

/** Something that holds at a place without being a step of the program: `.uni` on a branch, or a loop pragma. */
export interface Remark {
  text: string;
  line: number;
  /** The identity of the innermost loop, or 0. */
  loop: number;
  path: Condition;
  /** What a uniform branch says every thread agrees on. */
  value?: Term;
}

/** What a statement computed. */
export interface Step {
  path: Condition;
  /** The identity of the innermost loop, or 0. */
  loop: number;
  /** The values that it read from its operands, in order. */
  operands: Term[];
  /** The values that it wrote to registers or memory, in order. */
  results: Term[];
  /** For a plain load or store. */
  access?: Access;
}

export interface Trace {
  loops: LoopRun[];
  endings: Ending[];
  /** Each plain load, with the condition under which it runs. */
  reads: Map<Term, { condition: Condition; line: number }>;
  branches: { condition: Condition; line: number }[];
  promises: Remark[];
  pragmas: Remark[];
  /** By position in the body; absent for statements that compute nothing or cannot be reached. */
  steps: (Step | undefined)[];
}

export const emptyTrace = (): Trace => ({
  loops: [],
  endings: [],
  reads: new Map(),
  branches: [],
  promises: [],
  pragmas: [],
  steps: [],
});

export interface Context {
  graph: Graph;
  memory: Memory;
  /** Symbols with equal keys have one address. */
  keyOf(symbol: PtxSymbol): string;
  /** Whether a variable that gains a fixed amount each trip is written in terms of the trip count. */
  closedForms: boolean;
  /** Whether the n-th register that may be read before it is written is one value on every side. */
  sharesUnwritten: boolean;
  /** Gives a loop its identity. */
  identify(entry: LoopEntry): number;
  /** Gives a loop variable its value at the header. */
  variable(entry: LoopEntry, identity: number, slot: number, initial: Term): Term;
  /** May swap a comparison's operand, a load or a state of memory for a term that is equal on this path. */
  reuse(term: Term, path: Condition): Term;
}

/** A context in which the function stands alone. */
export function soloContext(graph: Graph, memory: Memory): Context {
  return {
    graph,
    memory,
    keyOf: (symbol) => String(symbol.id),
    closedForms: false,
    sharesUnwritten: false,
    identify: () => graph.nextLoop(),
    variable: (_entry, identity, _slot, initial) => graph.fresh('variable', initial.width, identity),
    reuse: (term) => term,
  };
}
