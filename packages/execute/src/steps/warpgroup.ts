// `wgmma`. Each of four warps makes 16 rows of the product when it is issued. What it read in shared memory, and its
// accumulators, are then in flight until the wait.

import { cached } from '@asmgold/base';
import { heap, LANE_PLACES } from '../core/heap.js';
import { routineFor } from '../core/instance.js';
import { type Element, inRegister, unpackingUnits } from '../generate/matrices.js';
import { ALL_LANES, LANES } from '../lanes.js';
import { swizzled } from '../launch/tensor-map.js';
import { getWord, type Slot } from '../machine/slots.js';
import type { Wait, Warp } from '../machine/state.js';
import { originOf } from '../memory/addresses.js';
import { Groups } from './copies.js';
import { callWith, elementsIn, type Matrix, Product, shapeOf } from './fragments.js';
import { allowOnly, B64, constantOperand, has, illegal, type Lower, type Lowering, required } from './lowering.js';
import { byWholeWarp } from './matrices.js';
import { forEachBatch, plainRequest } from './units.js';

const WARPS = 4;
const MOST_KNOWN_TILES = 64;
const SWIZZLES = [0, 128, 64, 32];

class Multiplies extends Groups {}

/** An operand in shared memory. Transposed, its rows are neighbours there. */
interface Tile {
  descriptor: Slot;
  isTransposed: boolean;
  rows: number;
  k: number;
}

/** The addresses of a tile's units of 16 bytes, from row `first` on. Eight units make one of the ISA's core matrices. */
function unitsOf(low: number, high: number, { isTransposed, rows, k }: Tile, first: number): number[] {
  const field = (bits: number) => (bits & 0x3fff) << 4;
  const [start, leading, stride, span] = [field(low), field(low >>> 16), field(high), SWIZZLES[high >>> 30]!];
  const [origin, patternStart] = [originOf('shared'), ((high >>> 17) & 7) << 7];
  const addresses: number[] = [];
  const add = (offset: number) => addresses.push(origin + swizzled(start + offset - patternStart, span) + patternStart);
  if (isTransposed) {
    for (let at = 0; at < k; at++) {
      for (let unit = first / 8; unit < (first + rows) / 8; unit++) {
        if (span === 0) add(unit * stride + (at & 7) * 16 + (at >> 3) * leading);
        else
          add(((16 * unit) % span) + Math.floor((16 * unit) / span) * leading + (at & 7) * span + (at >> 3) * stride);
      }
    }
  } else {
    for (let row = first; row < first + rows; row++) {
      for (let unit = 0; unit < 2; unit++)
        add((row >> 3) * stride + (row & 7) * (span || 16) + unit * (span === 0 ? leading : 16));
    }
  }
  return addresses;
}

/** Gives a function that reads a tile into a matrix, from row `first` on. */
function tileReader({ site }: Lowering, tile: Tile, element: Element, { start, rowBytes, columnBytes }: Matrix) {
  const routine = routineFor(`unpack units ${element.name}`, () => unpackingUnits(element));
  const request = plainRequest(site, 16);
  const [step, perWord] = [tile.isTransposed ? rowBytes : columnBytes, inRegister(element)];
  const unitsInLine = tile.isTransposed ? tile.rows / 8 : 2;
  const places = new Int32Array((tile.rows * tile.k) / (4 * perWord)).map(
    (_, unit) =>
      Math.floor(unit / unitsInLine) * (tile.isTransposed ? columnBytes : rowBytes) +
      (unit % unitsInLine) * 4 * perWord * step,
  );
  const batches = Array.from({ length: Math.ceil(places.length / LANES) }, (_, at) =>
    places.subarray(at * LANES, (at + 1) * LANES),
  );
  // A loop comes back to the same few tiles.
  const known = new Map<string, number[]>();
  return (warp: Warp, base: number, first: number, segment: number) => {
    const [low, high] = [getWord(base, tile.descriptor, 0), getWord(base, tile.descriptor, 0, 1)];
    if (known.size > MOST_KNOWN_TILES) known.clear();
    const addresses = cached(known, `${low} ${high} ${first}`, () => unitsOf(low, high, tile, first));
    forEachBatch(warp, { request, addresses, lane: 0 }, (mask, unit) => {
      warp.machine.access.read(warp, request, mask, segment, 0);
      heap.words.set(batches[unit / LANES]!, LANE_PLACES / 4);
      callWith(routine, mask, start, step);
    });
  };
}

const multiply: Lower = (lowering) => {
  const { operands, destination, sources, instruction, site, writes } = lowering;
  allowOnly(lowering, 'mma_async sync aligned satfinite b1 and popc');
  const [d, a, b] = elementsIn(instruction.modifiers);
  const [m, n, k] = shapeOf(lowering);
  const product = new Product(lowering, required(b && a), 16, n, k);
  required(m === 64 && k * a!.bits === 256);
  const [aScale = 1, bScale = 1, ...transposes] = sources.slice(3).map((_, at) => constantOperand(lowering, 3 + at));
  const fromShared = (at: number, element: Element, matrix: Matrix, transpose = 0) => {
    required(transpose === 0 || element.bits === 16);
    return tileReader(
      lowering,
      { descriptor: operands.one(sources[at], B64), isTransposed: transpose === 1, rows: matrix.rows, k },
      element,
      matrix,
    );
  };
  const readHeld = sources[0]?.kind === 'vector' ? product.reading(product.a, sources[0], a!) : undefined;
  const readA = readHeld ? undefined : fromShared(0, a!, product.a, transposes[0]);
  const readB = fromShared(1, b!, product.b, transposes.at(-1));
  const [readSums, writeSums] = [product.reading(product.c, destination, d!), product.writing(d!)];
  const keepsSums = operands.all(sources[2])[0]!;
  return byWholeWarp(lowering, (warp, base) => {
    if ((warp.index | (WARPS - 1)) >= warp.block.warps.length)
      illegal(warp, ALL_LANES, site, 'it needs all four warps of a warpgroup');
    const multiplies = warp.state.get(Multiplies);
    const segment = multiplies.issue(warp, ALL_LANES);
    readHeld?.(base);
    readA?.(warp, base, 16 * (warp.index % WARPS), segment);
    readB(warp, base, 0, segment);
    if (aScale !== bScale) for (let at = 0; at < 16 * k; at++) heap.doubles[product.a.start / 8 + at]! *= -1;
    if (getWord(base, keepsSums, 0) === 0) heap.doubles.fill(0, product.c.start / 8, product.c.start / 8 + 16 * n);
    else readSums(base);
    product.accumulate();
    writeSums(base);
    warp.inFlight ??= new Map();
    const flight = { site, group: multiplies.committed[0]! };
    for (const symbol of writes) warp.inFlight.set(symbol, flight);
  });
};

/** One `wait_group` of four warps. */
class Gathering implements Wait {
  segments: number[] = [];
  readonly warps: Warp[] = [];
  isComplete = false;

  isOver(): boolean {
    return this.isComplete;
  }
}

class Warpgroups {
  readonly all: { agent: number; gathering: Gathering }[] = [];
}

/**
 * The multiply is the warpgroup's, so one warp's wait ends all four warps' reads: kernels let one thread hand the buffer
 * back. The warps wait for each other to make that so, and learn nothing else from it.
 */
const wait: Lower = (lowering) => {
  const spared = constantOperand(lowering, 0);
  const act = (warp: Warp, mask: number) => {
    const { timeline } = warp.machine;
    const multiplies = warp.state.get(Multiplies);
    for (const [symbol, { group }] of warp.inFlight ?? [])
      if (group < multiplies.committed[0]! - spared) warp.inFlight!.delete(symbol);
    if (warp.inFlight?.size === 0) warp.inFlight = undefined;

    const { all } = warp.block.state.get(Warpgroups);
    const index = Math.floor(warp.index / WARPS);
    all[index] ??= { agent: timeline.newAgent(), gathering: new Gathering() };
    const { agent, gathering } = all[index];
    gathering.segments = gathering.segments.concat(multiplies.take(mask, spared));
    if (gathering.warps.push(warp) < Math.min(WARPS, warp.block.warps.length - WARPS * index)) return gathering;
    const clock = timeline.land(gathering.segments, agent);
    for (const { order } of gathering.warps) order.acquire(order.live, clock);
    gathering.isComplete = true;
    all[index].gathering = new Gathering();
    return gathering;
  };
  return { meeting: { act } };
};

export const warpgroup: Lower = (lowering) => {
  if (has(lowering, 'mma_async')) return multiply(lowering);
  if (has(lowering, 'wait_group')) return wait(lowering);
  const commits = has(lowering, 'commit_group');
  return byWholeWarp(lowering, (warp) => {
    if (commits) warp.state.get(Multiplies).commit(ALL_LANES);
  });
};
