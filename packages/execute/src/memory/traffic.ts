// What one request by a warp costs the memory system.
import { firstLane, LANES } from '../lanes.js';

/** The counters that each statement has. */
export const COUNTER = { executed: 0, globalSectors: 1, globalBytes: 2, sharedRequests: 3, bankConflicts: 4 } as const;
export const COUNTERS = 5;

const distinct = new Int32Array(LANES);
const inBank = new Int32Array(LANES);

/** Sorts the lanes' different values of `address >> shift` into `distinct`, and gives their number. */
function sortDistinct(addresses: Float64Array, mask: number, shift: number): number {
  let count = 0;
  for (let rest = mask; rest !== 0; rest &= rest - 1) {
    const value = addresses[firstLane(rest)]! >> shift;
    let at = count;
    while (at > 0 && distinct[at - 1]! > value) at--;
    if (at > 0 && distinct[at - 1] === value) continue;
    for (let move = count++; move > at; move--) distinct[move] = distinct[move - 1]!;
    distinct[at] = value;
  }
  return count;
}

export function countSectors(
  counters: Float64Array,
  site: number,
  addresses: Float64Array,
  mask: number,
  size: number,
): void {
  const count = sortDistinct(addresses, mask, 0);
  let sectors = 1;
  for (let at = 1; at < count; at++) if (distinct[at]! >> 5 !== distinct[at - 1]! >> 5) sectors++;
  counters[COUNTERS * site + COUNTER.globalSectors]! += sectors;
  counters[COUNTERS * site + COUNTER.globalBytes]! += count * size;
}

function extraPasses(addresses: Float64Array, mask: number, shift: number): number {
  const lastBank = (128 >> shift) - 1;
  let busy = 0;
  let rest = mask;
  for (; rest !== 0; rest &= rest - 1) {
    const unit = addresses[firstLane(rest)]! >> shift;
    const bank = unit & lastBank;
    if ((busy >>> bank) & 1 && inBank[bank] !== unit) break;
    busy |= 1 << bank;
    inBank[bank] = unit;
  }
  if (rest === 0) return 0;
  const count = sortDistinct(addresses, mask, shift);
  let most = 0;
  inBank.fill(0);
  for (let at = 0; at < count; at++) most = Math.max(most, ++inBank[distinct[at]! & lastBank]!);
  return most - 1;
}

/** There are 32 banks of 4 bytes. Wider accesses are served half a warp or a quarter at a time. */
export function countConflicts(
  counters: Float64Array,
  site: number,
  addresses: Float64Array,
  mask: number,
  size: number,
): void {
  const shift = size <= 4 ? 2 : size === 8 ? 3 : 4;
  const lanes = 128 >> shift;
  let conflicts = 0;
  for (let first = 0; first < LANES; first += lanes) {
    conflicts += extraPasses(addresses, mask & ((-1 >>> (LANES - lanes)) << first), shift);
  }
  counters[COUNTERS * site + COUNTER.sharedRequests]! += 1;
  counters[COUNTERS * site + COUNTER.bankConflicts]! += conflicts;
}
