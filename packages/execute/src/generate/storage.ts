import type { Builder } from '@asmgold/isa';
import { RECORD } from '../core/heap.js';
import type { Code } from '../wasm/encoder.js';
import { add, type Local, load, Scope, shl, type Word } from '../wasm/words.js';

/** How a register holds its 32 values: as one mask, as words, as pairs of words, or as two rows of those. */
export type Storage = 1 | 32 | 64 | 128;

export const storageFor = (width: number): Storage => (width === 1 ? 1 : width <= 32 ? 32 : width <= 64 ? 64 : 128);

export const bytesFor = (storage: Storage): number => Math.max(4 * storage, 8);

/** Where a lane's value starts, in a register that is not a predicate. */
export const laneIn = (start: Word, storage: Storage, lane: Word): Word =>
  add(start, shl(lane, storage === 32 ? 2 : 3));

/** The offset from there of a word of the value. */
export const wordOffset = (word: number): number => 4 * (word & 1) + (word >> 1) * bytesFor(64);

/** A routine is given its step's record, its frame's base, and the lanes that run, of which there is at least one. */
export class RoutineScope extends Scope {
  readonly given = this.parameters('record', 'base', 'mask');
  /** Comes first in the body. */
  readonly prologue: Code[] = [];

  constructor() {
    super(3);
  }

  operand(index: number): Word {
    return load(this.given.record, RECORD.operands + 4 * index);
  }

  /** The address of the register at an offset in the frame. */
  register(offset: Word): Local {
    const start = this.local();
    this.prologue.push(start.set(add(this.given.base, offset)));
    return start;
  }
}

/** A form of pure instruction. */
export interface Shape {
  reads: readonly Storage[];
  writes: readonly Storage[];
  /** Each value is as wide as its storage. */
  compute<Value>(builder: Builder<Value>, sources: Value[]): Value[];
}
