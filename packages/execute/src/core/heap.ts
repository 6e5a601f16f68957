// The one WebAssembly memory, which holds the run in progress: a fixed part, and then what the pool hands out.
import { LANES } from '../lanes.js';

let end = 0;

function reserve(bytes: number): number {
  end += bytes;
  return end - bytes;
}

/** Room for steps that need it for a moment. It is the frame at base 0. */
export const SCRATCH_BYTES = 8192;
reserve(SCRATCH_BYTES);

/** Counters of 64 bits, then what generated code must know of the run and of the running warp. */
export const STATE = {
  instructions: reserve(8),
  pauseAt: reserve(8),
  /** Stores that changed memory, and those that changed a stack. */
  changes: reserve(4),
  stackChanges: reserve(4),
  noise: reserve(4),
  counters: reserve(4),
  segments: reserve(4),
  warpsInBlock: reserve(4),
  warp: reserve(4),
  firstWarp: reserve(4),
  segment: reserve(4),
  warpSyncedAt: reserve(4),
  blockSyncedAt: reserve(4),
  hasClocks: reserve(4),
  stackEnd: reserve(4),
  /** A backward branch must come back to the scheduler. */
  givesWay: reserve(12),
};

/** The words of `DATA` that each lane has. */
export const LANE_WORDS = 8;

// The stages of an access pass these to each other, with an entry for each lane.
/** Generic, as doubles. */
export const ADDRESSES = reserve(8 * LANES);
export const LOW_WORDS = reserve(4 * LANES);
export const PAGES = reserve(4 * LANES);
/** Where in this memory the bytes are. */
export const PLACES = reserve(4 * LANES);
/** What will be stored. */
export const DATA = reserve(4 * LANE_WORDS * LANES + 16);

/** For counting: how many different units each bank is asked for, and those units. */
export const BANK_COUNTS = reserve(4 * LANES);
export const BANK_UNITS = reserve(4 * LANES * LANES);

/** For a routine that the host calls: six words, and for each lane where its elements are in a matrix. */
export const ARGUMENTS = reserve(32);
export const LANE_PLACES = reserve(4 * LANES);
/** Just after those, for each register of a matrix, its offset in the frame and where its first element goes. */
export const MOST_MOVES = 256;
export const MOVES = reserve(8 * MOST_MOVES);

export const PAGE_SHIFT = 9;
export const PAGE_BYTES = 1 << PAGE_SHIFT;

/** A page starts with cells of `1 << WIDEST_SHIFT` bytes, and narrower accesses split them. */
export const WIDEST_SHIFT = 4;

/** A page's fields, and then its bytes. */
export const PAGE = {
  /** For each cell of `1 << shift` bytes, a stamp for its last write and two for reads. */
  writes: 0,
  reads: 4,
  shift: 8,
  /** How many of its bytes are inside the buffer or variable. */
  limit: 12,
  kind: 16,
  id: 20,
  bytes: 32,
};

export const PAGE_KIND = { global: 0, const: 1, param: 2, shared: 3, local: 4 };

/** A stamp is a segment, or 0 for none, and then a word of these. */
export const STAMP_BYTES = 8;
export const DETAIL = {
  lane: 31,
  /** Atomic or volatile. */
  strong: 32,
  write: 64,
  /** A write of the value that another thread had just written. */
  echo: 128,
  /** A read that all the lanes made, for which one stands. */
  wholeWarp: 256,
  siteShift: 9,
};

/** Stands in for the stamps of a page that has none. It stays zero. */
export const NO_STAMPS = reserve(2 * STAMP_BYTES * PAGE_BYTES);

/** The pages last used, by a hash of their address: 8 bytes of key, then the page and its limit. */
export const RECENT_BITS = 12;
export const RECENT_PAGES = reserve(16 << RECENT_BITS);

/** Each run starts with zeros up to here. */
export const CLEARED_BYTES = end;

/** Three matrices of doubles, each with this many bytes. */
export const MATRICES = { start: reserve(3 * 2 ** 19), bytes: 2 ** 19 };

export const FIXED_BYTES = end;

/** The fields of a segment of a warp's run. */
export const SEGMENT = { warp: 0, time: 4, agent: 8, bytes: 12 };

/** What a segment's agent is when the thread made the accesses itself, and until its asynchronous ones are waited for. */
export const ITSELF = 0;
export const IN_FLIGHT = -1;

/** The counters of a statement, of 64 bits each. */
export const COUNTER = {
  executed: 0,
  globalSectors: 8,
  globalBytes: 16,
  sharedRequests: 24,
  bankConflicts: 32,
  /** The threads in which its first result was a true predicate. */
  held: 40,
  bytes: 48,
};

/** A step's record. The guard's lanes, xor the flip, are those that run. A branch's target is its first operand. */
export const RECORD = { routine: 0, site: 4, cost: 8, guard: 12, flip: 16, operands: 20, bytes: 64 };
export const MOST_OPERANDS = (RECORD.bytes - RECORD.operands) / 4;

/** In place of a routine's number. */
export const BY_HOST = 0;
export const BRANCH = 1;

function viewsOf(buffer: ArrayBuffer) {
  const isEmpty = buffer.byteLength === 0;
  return {
    bytes: new Uint8Array(buffer),
    halves: new Uint16Array(buffer),
    words: new Int32Array(buffer),
    doubles: new Float64Array(buffer),
    addresses: isEmpty ? new Float64Array(0) : new Float64Array(buffer, ADDRESSES, LANES),
    data: isEmpty ? new Int32Array(0) : new Int32Array(buffer, DATA, LANE_WORDS * LANES),
  };
}

/** Whatever takes memory may replace these views, so none is kept across an access. */
export const heap = viewsOf(new ArrayBuffer(0));

export const wordAt = (address: number): number => heap.words[address >>> 2]!;

export function setWordAt(address: number, value: number): void {
  heap.words[address >>> 2] = value;
}

export const longAt = (address: number): number =>
  heap.words[(address >>> 2) + 1]! * 2 ** 32 + (heap.words[address >>> 2]! >>> 0);

export function setLongAt(address: number, value: number): void {
  setWordAt(address, value);
  setWordAt(address + 4, Math.floor(value / 2 ** 32));
}

const WASM_PAGE = 65536;
/** Just under what 32 bits can address. */
export const MOST_BYTES = 4000 * 2 ** 20;

let memory: WebAssembly.Memory | undefined;

export function wasmMemory(): WebAssembly.Memory {
  memory ??= new WebAssembly.Memory({ initial: 0 });
  return memory;
}

/** It grows in large strides, since each costs a garbage collection, and what is not touched costs nothing. */
export function makeRoom(bytes: number): void {
  if (bytes <= heap.bytes.length) return;
  const wanted = Math.min(Math.max(2 * bytes, 2 ** 25), MOST_BYTES);
  wasmMemory().grow(Math.ceil((wanted - heap.bytes.length) / WASM_PAGE));
  Object.assign(heap, viewsOf(wasmMemory().buffer));
}
