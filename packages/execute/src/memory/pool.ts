import { append } from '@asmgold/base';
import { CLEARED_BYTES, FIXED_BYTES, heap, MOST_BYTES, makeRoom } from '../core/heap.js';
import { alignUp } from './addresses.js';

export class OutOfMemory extends Error {}

/** Hands out the heap, which each run has from the start. */
export class Pool {
  readonly limit: number;
  private end = alignUp(FIXED_BYTES, 64);
  private elsewhere = 0;
  /** By their length. */
  private readonly spare = new Map<number, number[]>();

  constructor(limit: number) {
    this.limit = Math.min(limit, MOST_BYTES - 2 * FIXED_BYTES);
    makeRoom(this.end);
    heap.bytes.fill(0, 0, CLEARED_BYTES);
  }

  /** For memory that is not in the heap. */
  charge(bytes: number): void {
    this.elsewhere += bytes;
    if (this.end - FIXED_BYTES + this.elsewhere > this.limit) throw new OutOfMemory();
  }

  /** Gives the address of bytes that hold anything. */
  takeUnwritten(bytes: number): number {
    const start = this.end;
    this.end += alignUp(bytes, 32);
    this.charge(0);
    try {
      makeRoom(this.end + 32);
    } catch (error) {
      throw error instanceof RangeError ? new OutOfMemory() : error;
    }
    return start;
  }

  /** Gives the address of zeros. */
  take(bytes: number): number {
    const start = this.spare.get(bytes)?.pop() ?? this.takeUnwritten(bytes);
    heap.bytes.fill(0, start, start + bytes);
    return start;
  }

  giveBack(start: number, bytes: number): void {
    append(this.spare, bytes, start);
  }
}
