// What evaluating a function gives, and how a caller takes part in it.

import type { Loop } from '@asmgold/ir';
import type { Instruction, PtxSymbol } from '@asmgold/ptx';
import type { Access, Condition, Graph, Memory, Term } from '@asmgold/terms';
import { type Ground, SOLO_GROUND } from '../ground/ground.js';

export interface LoopVariable {
  initial: Term;
  /** Its value as a trip begins. */
  value: Term;
  /** Its value as the next trip begins; absent where no way leads back. */
  next?: Term;
}

export interface LoopRun {
  loop: Loop;
  /** Loops of the two sides that were matched have one identity. */
  identity: number;
  /** When it is entered. */
  condition: Condition;
  /** The state of each space on entry. */
  memory: Term[];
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

/** A plain load that may go to memory. */
export interface Read {
  value: Term;
  /** The value, tied to the calls before it where it has no state of memory that is. */
  load: Term;
  condition: Condition;
  line: number;
}

/** An access that was cut into pieces. It faults unless its address is a multiple of its whole size. */
export interface WideAccess {
  address: Term;
  bytes: number;
  condition: Condition;
  /** A call before it may have ended the thread. */
  isPastCall: boolean;
  line: number;
}

/** A value that is worked out in a function that reads a clock. */
export interface Work {
  value: Term;
  /** Tells which reads of the clock lie before it. */
  period: number;
  line: number;
}

/** `.uni` on a guarded or indirect branch. */
export interface UniformBranch {
  line: number;
  /** The identity of the innermost loop, or 0. */
  loop: number;
  path: Condition;
  /** What every thread is said to agree on. */
  value: Term;
  /** A state of memory that tells which calls lie before it, where those may have ended some threads. */
  calls: Term | undefined;
}

/** What a statement computed. A statement of a loop that was peeled or unrolled has one for each copy. */
export interface Computation {
  /** In the body. */
  position: number;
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

/** Every field is a list that only grows, so a loop can be tried in a trace of its own, which is kept or dropped. */
export interface Trace {
  loops: LoopRun[];
  endings: Ending[];
  reads: Read[];
  wideAccesses: WideAccess[];
  work: Work[];
  branches: { condition: Condition; line: number }[];
  promises: UniformBranch[];
  /** `holds` is absent where the path leaves it open. */
  guards: { instruction: Instruction; holds: boolean | undefined }[];
  /** Of the instructions that can run. */
  computations: Computation[];
  /** How the sides' loops differ in ways that change no result. */
  tuning: string[];
}

export const emptyTrace = (): Trace => ({
  loops: [],
  endings: [],
  reads: [],
  wideAccesses: [],
  work: [],
  branches: [],
  promises: [],
  guards: [],
  computations: [],
  tuning: [],
});

export function absorb(trace: Trace, inner: Trace): void {
  for (const field of Object.keys(inner) as (keyof Trace)[]) {
    for (const entry of inner[field]) (trace[field] as unknown[]).push(entry);
  }
}

export interface Context {
  graph: Graph;
  memory: Memory;
  ground: Ground;
  /** Symbols with equal keys have one address. */
  keyOf(symbol: PtxSymbol): string;
  /** Whether the n-th register that may be read before it is written is one value on every side. */
  sharesUnwritten: boolean;
  /** Whether a join's condition and values are sealed, which proves less and keeps diagrams small. */
  sealsJoins: boolean;
  /** May swap a comparison's operand, a load or a state of memory for a term that is equal on this path. */
  reuse(term: Term, path: Condition): Term;
  /** May give other values to go on with than those that a statement computed. No proof does. */
  amend?(computation: Computation): readonly Term[] | undefined;
}

export const keepTerm: Context['reuse'] = (term) => term;

/** A context in which the function stands alone. */
export function soloContext(graph: Graph, memory: Memory): Context {
  return {
    graph,
    memory,
    ground: SOLO_GROUND,
    keyOf: (symbol) => String(symbol.id),
    sharesUnwritten: false,
    sealsJoins: false,
    reuse: keepTerm,
  };
}
