// Reading and writing registers from outside generated code.

import { heap } from '../core/heap.js';
import { bytesFor, type Storage } from '../generate/storage.js';
import { firstLane, LANES } from '../lanes.js';

/** Where a register, or a constant, lies in its function's frame. Bits above its width mean nothing. */
export interface Slot {
  /** In bytes from the frame's base. */
  at: number;
  storage: Storage;
  width: number;
  /** `!p` */
  isNegated: boolean;
}

/** The index in `heap.words` of a word of a lane's value. */
export function wordIndex(base: number, { at, storage }: Slot, lane: number, word = 0): number {
  return ((base + at) >>> 2) + (storage === 32 ? lane : 2 * lane + (word & 1) + (word >> 1) * 2 * LANES);
}

export const lanesSet = (base: number, slot: Slot): number =>
  heap.words[(base + slot.at) >>> 2]! ^ (slot.isNegated ? -1 : 0);

/** The lanes in which the low word of a register that is no predicate has this value. */
export function lanesHolding(base: number, { at, storage }: Slot, value: number): number {
  const { words } = heap;
  const first = (base + at) >>> 2;
  const stride = storage === 32 ? 1 : 2;
  let found = 0;
  for (let lane = 0; lane < LANES; lane++) if (words[first + stride * lane] === value) found |= 1 << lane;
  return found;
}

export function setLanes(base: number, slot: Slot, mask: number, bits: number): void {
  const index = (base + slot.at) >>> 2;
  heap.words[index] = (heap.words[index]! & ~mask) | (bits & mask);
}

export function getWord(base: number, slot: Slot, lane: number, word = 0): number {
  if (slot.storage === 1) return (lanesSet(base, slot) >>> lane) & 1;
  return 32 * word < slot.storage ? heap.words[wordIndex(base, slot, lane, word)]! : 0;
}

export function setWord(base: number, slot: Slot, lane: number, value: number, word = 0): void {
  if (slot.storage === 1) setLanes(base, slot, 1 << lane, (value & 1) << lane);
  else if (32 * word < slot.storage) heap.words[wordIndex(base, slot, lane, word)] = value;
}

/** For addresses and counts. It is exact below 2^53. */
export function getNumber(base: number, slot: Slot, lane: number): number {
  return getWord(base, slot, lane, 1) * 2 ** 32 + (getWord(base, slot, lane) >>> 0);
}

export function setNumber(base: number, slot: Slot, lane: number, value: number): void {
  setWord(base, slot, lane, value);
  setWord(base, slot, lane, Math.floor(value / 2 ** 32), 1);
}

/** In every lane. */
export function fillNumber(base: number, slot: Slot, value: number): void {
  const { words } = heap;
  const first = (base + slot.at) >>> 2;
  const high = Math.floor(value / 2 ** 32);
  if (slot.storage === 32) words.fill(value, first, first + LANES);
  else if (slot.storage !== 64) for (let lane = 0; lane < LANES; lane++) setNumber(base, slot, lane, value);
  else {
    for (let index = first; index < first + 2 * LANES; index += 2) {
      words[index] = value;
      words[index + 1] = high;
    }
  }
}

export function fillWord(base: number, slot: Slot, mask: number, value: number): void {
  if (mask === -1) fillNumber(base, slot, value >>> 0);
  else for (let rest = mask; rest !== 0; rest &= rest - 1) setNumber(base, slot, firstLane(rest), value >>> 0);
}

export function copySlot(fromBase: number, from: Slot, toBase: number, to: Slot, mask: number): void {
  if (from.storage === to.storage && mask === -1 && !from.isNegated) {
    const start = (fromBase + from.at) >>> 2;
    heap.words.copyWithin((toBase + to.at) >>> 2, start, start + bytesFor(from.storage) / 4);
    return;
  }
  for (let rest = mask; rest !== 0; rest &= rest - 1) {
    const lane = firstLane(rest);
    for (let word = 0; 32 * word < to.storage; word++)
      setWord(toBase, to, lane, getWord(fromBase, from, lane, word), word);
  }
}
