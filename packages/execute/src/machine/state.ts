// The compiled program, and the state of a run. A warp runs each step for all its lanes at once. Lanes that branch
// apart become separate paths, and the path that is furthest behind runs first, so they meet again as early as they can.
import type { PtxFunction, PtxSymbol } from '@asmgold/ptx';
import type { Core } from '../core/instance.js';
import type { Access, Accessor, DeviceMemory } from '../memory/access.js';
import type { Pool } from '../memory/pool.js';
import type { Region } from '../memory/region.js';
import type { Timeline, WarpOrder } from '../order/timeline.js';
import type { Actor, Problems, Statement, Triple } from './problems.js';
import type { Slot } from './slots.js';

export interface Wait {
  isOver(): boolean;
  /** The program would go on, and try again, if it were told that the wait had failed. */
  mayTimeOut?: boolean;
}

// biome-ignore lint/suspicious/noConfusingVoidType: most steps return nothing.
export type Outcome = Wait | undefined | void;

/** `base` is where the frame's registers are. The mask is never empty. A wait holds the lanes before their next step. */
export type Act = (warp: Warp, mask: number, base: number) => Outcome;

/** An instruction at which lanes wait for each other. */
export interface Meeting {
  /** The operand that says which lanes take part; without it, all do. */
  members?: Slot | undefined;
  /** Lanes at different statements meet if these are equal. Without a key they must be at one. */
  key?: string;
  /** With a key, `act` reaches operands through its last argument alone, which lists these or stand-ins for them. */
  reads?: readonly Slot[];
  writes?: readonly Slot[];
  /** The ISA wants every lane to come to this very statement. */
  isAligned?: boolean;
  act(warp: Warp, mask: number, base: number, slots: readonly Slot[]): Outcome;
}

/** Moves the lanes of `mask` elsewhere. They have already left their path. */
export type Transfer = (warp: Warp, mask: number, frame: Frame, next: number) => void;

/** What the host does for a step, if anything: at most one of these. The rest is in the step's record. */
export interface Step {
  site: number;
  act: Act | undefined;
  meeting: Meeting | undefined;
  slots: readonly Slot[];
  transfer: Transfer | undefined;
}

/** Where a parameter or a result is passed: in registers, or at an offset in the function's part of the stack. */
export type Passed = { size: number } & ({ slots: readonly Slot[] } | { offset: number });

export interface Compiled {
  source: PtxFunction;
  steps: Step[];
  records: Int32Array;
  parameters: Passed[];
  results: Passed[];
  /** They lie just below a frame's base. */
  constants: Int32Array;
  frameBytes: number;
  /** The registers that may be read before they are written, as offsets with their lengths. */
  unsettled: [at: number, bytes: number][];
  /** Fill the slots of special registers and of local variables' addresses. */
  starts: ((warp: Warp, frame: Frame) => void)[];
  stackBytes: number;
}

export interface Frame {
  code: Compiled;
  base: number;
  /** Where the code's records are in the heap. */
  records: number;
  stackStart: number;
  stackEnd: number;
  depth: number;
  /** Those that have not returned. */
  lanes: number;
  call: { caller: Frame; next: number; site: number; results: readonly Passed[] } | undefined;
}

export interface Path {
  frame: Frame;
  next: number;
  mask: number;
  wait: Wait | undefined;
  /** It is at a meeting that others have not reached. */
  isEarly: boolean;
}

/** State that some instructions keep for a warp, a block or a cluster, made when it is first needed. */
export class Attachments {
  private all: Map<unknown, unknown> | undefined = undefined;

  get<T>(kind: new () => T): T {
    this.all ??= new Map();
    if (!this.all.has(kind)) this.all.set(kind, new kind());
    return this.all.get(kind) as T;
  }
}

export interface Warp extends Accessor {
  machine: Machine;
  block: Block;
  /** Within its block. */
  index: number;
  order: WarpOrder;
  paths: Path[];
  /** Reads that another thread's store could change, since it last gave way. */
  polls: number;
  /** The registers that an asynchronous multiply is using, each with that statement. */
  inFlight: Map<PtxSymbol, { site: number; group: number }> | undefined;
  state: Attachments;
}

export interface Block {
  position: Triple;
  /** Within its cluster. */
  rank: number;
  /** Among the blocks that run. */
  number: number;
  cluster: Cluster;
  warps: Warp[];
  state: Attachments;
}

export interface Cluster {
  blocks: Block[];
  /** By segment, the bulk copies that use its shared memory and that nobody has waited for. */
  openCopies: Map<number, Actor>;
  state: Attachments;
}

export interface Shape {
  grid: Triple;
  block: Triple;
  cluster: Triple;
  isClustered: boolean;
  staticSharedBytes: number;
  dynamicSharedBytes: number;
}

/** A function in the heap: its records, and the bases of all its frames and of those that are free again. */
export interface Loaded {
  records: number;
  bases: number[];
  spare: number[];
}

export interface Machine {
  shape: Shape;
  statements: readonly Statement[];
  memory: DeviceMemory;
  core: Core;
  access: Access;
  problems: Problems;
  timeline: Timeline;
  pool: Pool;
  /** The warps' `polls`, summed over the run. */
  polls: number;
  dynamicSharedUsed: number;
  /** What a register holds before it is written. */
  junk: number;
  noise: number;
  printed: string[];
  loaded: Map<Compiled, Loaded>;
  /** Where a launched device function's results go. */
  results: Region[];
  state: Attachments;
}
