import type { Budget } from '@asmgold/base';
import type { Vertex } from './order.js';

/** What a statement does to numbered storage. A write that may not happen is also a read. */
export interface Footprint {
  reads: readonly number[];
  writes: readonly number[];
}

export const IDLE: Footprint = { reads: [], writes: [] };

export interface Liveness {
  /** Written in one place, which every read comes after; so one value serves the whole function. */
  isSingle: boolean[];
  /** For each block, by index, the other slots that are live on entry. */
  liveIn: number[][];
}

/** Sixteen of these cheap steps count as one. */
const STEP = 1 / 16;

/** For each slot, the indices of some blocks. They are linked lists in flat arrays, as there may be a million slots. */
class BlockLists {
  private readonly heads: Int32Array;
  private readonly blocks: number[] = [];
  private readonly earlier: number[] = [];

  constructor(slots: number) {
    this.heads = new Int32Array(slots).fill(-1);
  }

  /** Unless it is the last already. */
  add(slot: number, block: number): void {
    const head = this.heads[slot]!;
    if (head !== -1 && this.blocks[head] === block) return;
    this.earlier.push(head);
    this.heads[slot] = this.blocks.push(block) - 1;
  }

  /** Gives their number. */
  copy(slot: number, into: Int32Array): number {
    let count = 0;
    for (let link = this.heads[slot]!; link !== -1; link = this.earlier[link]!) into[count++] = this.blocks[link]!;
    return count;
  }
}

/** A block's statements have the footprints from its `start` up to its `end`. */
export function findLiveness<Block extends Vertex<Block> & { start: number; end: number }>(
  blocks: readonly Block[],
  footprints: readonly Footprint[],
  slots: number,
  budget: Budget,
  /** False treats no slot as single, so that `liveIn` is complete. */
  findsSingles = true,
  /** Says that a slot which `writer` writes is not single if it is live on entry to `block`. */
  mustCarry?: (writer: Block, block: Block) => boolean,
): Liveness {
  const exposedIn = new BlockLists(slots);
  const writtenIn = new BlockLists(slots);
  const writeCounts = new Int32Array(slots);
  const lastWriter = new Int32Array(slots).fill(-1);
  for (const { index, start, end } of blocks) {
    for (let position = start; position < end; position++) {
      const { reads, writes } = footprints[position]!;
      for (let at = 0; at < reads.length; at++) if (lastWriter[reads[at]!] !== index) exposedIn.add(reads[at]!, index);
      for (let at = 0; at < writes.length; at++) {
        const slot = writes[at]!;
        writtenIn.add(slot, index);
        lastWriter[slot] = index;
        writeCounts[slot]!++;
      }
    }
  }

  const liveIn: number[][] = blocks.map(() => []);
  const isSingle: boolean[] = [];
  const writes = new Int32Array(blocks.length).fill(-1);
  const isLive = new Int32Array(blocks.length).fill(-1);
  // One slot's blocks at a time.
  const live = new Int32Array(blocks.length);
  const writers = new Int32Array(blocks.length);
  for (let slot = 0; slot < slots; slot++) {
    let count = exposedIn.copy(slot, live);
    for (let at = 0; at < count; at++) isLive[live[at]!] = slot;
    for (let at = writtenIn.copy(slot, writers) - 1; at >= 0; at--) writes[writers[at]!] = slot;
    let mayBeSingle = findsSingles && writeCounts[slot] === 1;
    for (let at = 0; at < count; at++) {
      const block = blocks[live[at]!]!;
      mayBeSingle &&= block.index > 0 && !mustCarry?.(blocks[writers[0]!]!, block);
      for (const { index } of block.predecessors) {
        if (isLive[index] === slot || writes[index] === slot) continue;
        isLive[index] = slot;
        live[count++] = index;
      }
    }
    if (count > 0) budget.spend(count * STEP);
    isSingle.push(mayBeSingle);
    for (let at = 0; !mayBeSingle && at < count; at++) liveIn[live[at]!]!.push(slot);
  }
  return { isSingle, liveIn };
}
