import type { Budget } from '@asmgold/base';
import type { Vertex } from './order.js';

/** What a statement does to numbered storage. A write that may not happen is also a read. */
export interface Footprint {
  reads: readonly number[];
  writes: readonly number[];
}

export interface Liveness {
  /** Written in one place, which every read comes after; so one value serves the whole function. */
  isSingle: boolean[];
  /** For each block, by index, the other slots that are live on entry. */
  liveIn: number[][];
}

/** Sixteen of these cheap steps count as one. */
const STEP = 1 / 16;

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
  const exposedIn: Block[][] = new Array(slots).fill(0).map(() => []);
  const writtenIn: Block[][] = new Array(slots).fill(0).map(() => []);
  for (const block of blocks) {
    for (const { reads, writes } of footprints.slice(block.start, block.end)) {
      for (const slot of reads) {
        if (writtenIn[slot]!.at(-1) !== block && exposedIn[slot]!.at(-1) !== block) exposedIn[slot]!.push(block);
      }
      for (const slot of writes) writtenIn[slot]!.push(block);
    }
  }

  const liveIn: number[][] = blocks.map(() => []);
  const writes = new Int32Array(blocks.length).fill(-1);
  const isLive = new Int32Array(blocks.length).fill(-1);
  const isSingle = exposedIn.map((exposed, slot) => {
    if (exposed.length === 0) return findsSingles && writtenIn[slot]!.length === 1;
    // A copy, so that only one slot's blocks are held at a time.
    const live = [...exposed];
    for (const block of writtenIn[slot]!) writes[block.index] = slot;
    for (const block of live) isLive[block.index] = slot;
    for (const block of live) {
      for (const predecessor of block.predecessors) {
        if (isLive[predecessor.index] === slot || writes[predecessor.index] === slot) continue;
        isLive[predecessor.index] = slot;
        live.push(predecessor);
      }
    }
    budget.spend(live.length * STEP);
    const [writer, another] = writtenIn[slot]!;
    const isOnly = findsSingles && writer && !another && isLive[0] !== slot;
    if (isOnly && !(mustCarry && live.some((block) => mustCarry(writer, block)))) return true;
    for (const block of live) liveIn[block.index]!.push(slot);
    return false;
  });
  return { isSingle, liveIn };
}
