// `wgmma`. Each of four warps makes 16 rows of the product when it is issued. What it read in shared memory, and its
// accumulators, are then in flight until the wait.
import { ALL_LANES } from '../lanes.js';
import { swizzled } from '../launch/tensor-map.js';
import { getWord, type Slot } from '../machine/slots.js';
import type { Wait, Warp } from '../machine/state.js';
import { originOf } from '../memory/addresses.js';
import { Groups } from './copies.js';
import { accumulate, type Element, elementsIn, readFragment, writeFragment } from './fragments.js';
import { allowOnly, B64, constantOperand, has, illegal, type Lower, required } from './lowering.js';
import { byWholeWarp, fragmentOf, matrices, productOf } from './matrices.js';
import { plainRequest, readUnits } from './units.js';

const WARPS = 4;
const SWIZZLES = [0, 128, 64, 32];

class Multiplies extends Groups {}

/** An operand in shared memory, of `rows` by `k`. Transposed, its rows are neighbours in memory. */
interface Tile {
  descriptor: Slot;
  element: Element;
  isTransposed: boolean;
  rows: number;
  k: number;
}

/** The addresses of a tile's units of 16 bytes, from row `first` on. Eight units make one of the ISA's core matrices. */
function unitsOf(base: number, { descriptor, isTransposed, rows, k }: Tile, first: number): number[] {
  const [low, high] = [getWord(base, descriptor, 0), getWord(base, descriptor, 0, 1)];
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

function unpack({ element, isTransposed, rows, k }: Tile, bytes: Uint8Array, matrix: Float64Array): void {
  const words = new Int32Array(bytes.buffer);
  for (let at = 0; at < rows * k; at++) {
    const bit = at * element.bits;
    matrix[isTransposed ? (at % rows) * k + Math.floor(at / rows) : at] = element.read(words[bit >> 5]! >> bit);
  }
}

const multiply: Lower = (lowering) => {
  const { operands, destination, sources, instruction, site, writes } = lowering;
  allowOnly(lowering, 'mma_async sync aligned satfinite b1 and popc');
  const [d, a, b] = elementsIn(instruction.modifiers);
  const whole = productOf(lowering, required(b && a));
  const product = { ...whole, m: 16 };
  const { n, k } = product;
  required(whole.m === 64 && k * a!.bits === 256);
  const [aScale = 1, bScale = 1, ...transposes] = sources.slice(3).map((_, at) => constantOperand(lowering, 3 + at));
  const tileOf = (at: number, element: Element, rows: number, transpose = 0): Tile => {
    return { descriptor: operands.one(sources[at], B64), element, isTransposed: transpose === 1, rows, k };
  };
  const x =
    sources[0]?.kind === 'vector' ? fragmentOf(lowering, sources[0], a!, [16, k]) : tileOf(0, a!, 16, transposes[0]);
  const y = tileOf(1, b!, n, transposes.at(-1));
  const sums = fragmentOf(lowering, operands.writable(destination), d!, [16, n], 2);
  const keepsSums = operands.all(sources[2])[0]!;
  const request = plainRequest(site, 16);
  return byWholeWarp(lowering, (warp, base) => {
    if ((warp.index | (WARPS - 1)) >= warp.block.warps.length)
      illegal(warp, ALL_LANES, site, 'it needs all four warps of a warpgroup');
    const multiplies = warp.state.get(Multiplies);
    const segment = multiplies.issue(warp, ALL_LANES);
    const readTile = (tile: Tile, first: number, matrix: Float64Array) =>
      unpack(tile, readUnits(warp, { request, addresses: unitsOf(base, tile, first), lane: 0, segment }), matrix);
    if ('places' in x) readFragment(base, x, matrices.a);
    else readTile(x, 16 * (warp.index % WARPS), matrices.a);
    readTile(y, 0, matrices.b);
    if (aScale !== bScale) for (let at = 0; at < 16 * k; at++) matrices.a[at]! *= -1;
    if (getWord(base, keepsSums, 0) === 0) matrices.c.fill(0, 0, 16 * n);
    else readFragment(base, sums, matrices.c);
    accumulate(product, matrices.a, matrices.b, matrices.c);
    writeFragment(base, sums, matrices.c);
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
