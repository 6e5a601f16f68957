// Moving many units of memory for one thread, 32 at a time.

import { DATA, heap, LANE_WORDS } from '../core/heap.js';
import { firstLane, LANES, lanesBelow, lastLane } from '../lanes.js';
import type { Warp } from '../machine/state.js';
import type { Request } from '../memory/access.js';
import { bytesOf } from '../memory/region.js';

/** Units of `request.size` bytes, with consecutive places in the data. A NaN address is skipped. */
export interface Units {
  request: Request;
  addresses: ArrayLike<number>;
  lane: number;
  /** By default the thread's own. */
  segment?: number;
}

export const plainRequest = (site: number, size: number): Request => ({ site, size, isStrong: false, isGlobal: false });

export const consecutive = (start: number, count: number, size: number): number[] =>
  Array.from({ length: count }, (_, index) => start + index * size);

/** Locates each batch, and calls `visit` with its mask and the index of its first unit. */
export function forEachBatch(
  warp: Warp,
  { request, addresses, lane }: Units,
  visit: (mask: number, first: number) => void,
): void {
  const { access } = warp.machine;
  for (let first = 0; first < addresses.length; first += LANES) {
    const count = Math.min(addresses.length - first, LANES);
    const staged = heap.addresses;
    let mask = lanesBelow(count);
    for (let at = 0; at < count; at++) {
      const address = addresses[first + at]!;
      staged[at] = address;
      if (Number.isNaN(address)) mask &= ~(1 << at);
    }
    if (mask === 0) continue;
    access.locate(warp, request, mask, lane);
    visit(mask, first);
  }
}

/** What is skipped is zero. */
export function readUnits(warp: Warp, units: Units): Uint8Array {
  const { access } = warp.machine;
  const { size } = units.request;
  const words = new Int32Array(Math.ceil((units.addresses.length * size) / 4));
  forEachBatch(warp, units, (mask, first) => {
    access.read(warp, units.request, mask, units.segment, units.lane);
    for (let rest = mask; rest !== 0; rest &= rest - 1) {
      const at = firstLane(rest);
      const start = (first + at) * size;
      if (size < 4) words[start >> 2]! |= (access.word(at, 0) & ((1 << (8 * size)) - 1)) << (start << 3);
      else for (let byte = 0; byte < size; byte += 4) words[(start + byte) >> 2] = access.word(at, byte);
    }
  });
  return bytesOf(words).subarray(0, units.addresses.length * size);
}

export function writeUnits(warp: Warp, units: Units, bytes: Uint8Array): void {
  const { access } = warp.machine;
  const { size } = units.request;
  forEachBatch(warp, units, (mask, first) => {
    const staged = heap.bytes;
    for (let at = 0; at <= lastLane(mask); at++) {
      for (let byte = 0; byte < size; byte++)
        staged[DATA + 4 * LANE_WORDS * at + byte] = bytes[(first + at) * size + byte]!;
    }
    access.write(warp, units.request, mask, units.segment, units.lane);
  });
}

export function readBytes(
  warp: Warp,
  lane: number,
  site: number,
  address: number,
  length: number,
  size = length,
): Uint8Array {
  return readUnits(warp, {
    request: plainRequest(site, size),
    addresses: consecutive(address, length / size, size),
    lane,
  });
}

export function writeBytes(
  warp: Warp,
  lane: number,
  site: number,
  address: number,
  bytes: Uint8Array,
  size = bytes.length,
): void {
  writeUnits(
    warp,
    { request: plainRequest(site, size), addresses: consecutive(address, bytes.length / size, size), lane },
    bytes,
  );
}
