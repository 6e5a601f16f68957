import type { ElementType } from './launch/types.js';

export type RunStatus = 'finished' | 'race' | 'fault' | 'trap' | 'deadlock' | 'limit';

export interface RunOptions {
  /** The most instructions, summed over threads. Past it the status is `limit`. */
  maxSteps?: number;
  /** The most bytes for touched pages, their race records and registers. Past it the status is `limit`. */
  maxMemory?: number;
  /** Decides what registers, shared and local memory hold before they are written. */
  seed?: number;
  /** A seed. Each inexact float result is nudged within its error bound, and blocks, warps and atomics are reordered. */
  noise?: number;
  /** Runs only the blocks at these places in the grid, x fastest. With clusters, the places are theirs. */
  only?: readonly number[] | undefined;
  /** Ends the run at its first race. */
  stopsAtRace?: boolean;
  /** Gives the bytes of a buffer's `file`. */
  readFile?: (path: string) => Uint8Array;
  /** Called every few million instructions. */
  onProgress?: (progress: { instructions: number; blocksDone: number; blocks: number }) => void;
}

/** A statement of the PTX. */
export interface Site {
  function: string;
  line: number;
  text: string;
  /** From the line info. */
  source?: { file: string; line: number; column: number };
}

/** One thread's part in a problem. */
export interface Party extends Site {
  block: [number, number, number];
  thread: [number, number, number];
}

export type ProblemKind =
  | 'race'
  | 'out-of-bounds'
  | 'misaligned'
  /** Operands that the ISA forbids, or a store to constant memory. */
  | 'illegal'
  | 'trap'
  | 'deadlock'
  | 'step-limit'
  | 'memory-limit'
  /** The last four leave the status as it is. This one is an access past a variable, to memory that a GPU has. */
  | 'overrun'
  | 'uninitialized'
  | 'divergent-barrier'
  | 'unfinished-copy';

const MILD_PROBLEMS = new Set<ProblemKind>(['overrun', 'uninitialized', 'divergent-barrier', 'unfinished-copy']);

/** Whether it leaves a run's status as it is. */
export const isMild = ({ kind }: Problem): boolean => MILD_PROBLEMS.has(kind);

export interface Problem {
  kind: ProblemKind;
  message: string;
  /** `offset` is in bytes from the start of the buffer or variable `name`, or without one from the space's. */
  address?: { space: 'global' | 'shared' | 'local' | 'const' | 'param'; name?: string; offset: number };
  /** Of a race, the earlier access comes first. */
  threads: Party[];
  /** How often these statements had this problem. */
  count: number;
}

export interface Counts {
  /** 32-byte sectors of global memory, summed over each warp's requests. */
  globalSectors: number;
  /** The bytes of those sectors that were asked for. */
  globalBytes: number;
  sharedRequests: number;
  /** The further passes that requests needed because lanes met in a bank. */
  bankConflicts: number;
}

export interface StatementCounts extends Site, Counts {
  /** How many threads ran it with a true guard. */
  executed: number;
}

/** In bytes, without `end`. */
export interface Extent {
  start: number;
  end: number;
}

/** A buffer, a module variable or a device function's result, as the run left it. */
export interface Output {
  /** Results are `return`, `return1` and so on, and hold one value for each thread. */
  name: string;
  kind: 'buffer' | 'variable' | 'result';
  type: ElementType;
  /** In elements. */
  length: number;
  /** From the first byte to the last. Absent if there was no such access. */
  read: Extent | undefined;
  written: Extent | undefined;
  /** Exactly the bytes that were stored to, in order. */
  writtenExtents(): Extent[];
  /** A copy of these bytes, by default all. */
  bytes(start?: number, end?: number): Uint8Array;
  /** A `bigint` for 64-bit integers. */
  element(index: number): number | bigint;
  /** The last store to an element. */
  storedBy(index: number): Party | undefined;
}

export interface RunResult {
  status: RunStatus;
  /** Summed over threads, with those whose guard was false. */
  instructions: number;
  /** What `printf` wrote. */
  printed: string;
  problems: Problem[];
  counts: Counts;
  /** How far into its dynamic shared memory some block went, in bytes, rounded up to a page. */
  dynamicSharedUsed: number;
  /** Every buffer, and the module variables that the kernel can reach, by name. */
  outputs: Map<string, Output>;
  /** The lines of the statements that some thread ran with a true guard. */
  lines(): Set<number>;
  /**
   * Calls `visit` for each of those statements, with how many threads ran it, and in how many it set a predicate or
   * divided an integer by zero.
   */
  forEachExecuted(visit: (line: number, threads: number, held: number) => void): void;
  /** The same statements, with their counts. */
  statements(): StatementCounts[];
}
