// The matrix instructions of one warp: `ldmatrix`, `stmatrix`, `movmatrix`, `mma` and `wmma`.
import type { Operand } from '@asmgold/ptx';
import { heap, LANE_WORDS } from '../core/heap.js';
import { ALL_LANES, LANES, lanesBelow } from '../lanes.js';
import { getWord, type Slot, setWord } from '../machine/slots.js';
import type { Warp } from '../machine/state.js';
import { addressAt, addressFrom, fillAddresses } from './addressing.js';
import {
  accumulate,
  type Element,
  elementsIn,
  type Fragment,
  inRegister,
  type Product,
  readFragment,
  tiledPlaces,
  writeFragment,
} from './fragments.js';
import { allowOnly, B32, B64, has, illegal, type Lower, type Lowering, type Plan, required } from './lowering.js';
import { plainRequest } from './units.js';

export function byWholeWarp({ site }: Lowering, act: (warp: Warp, base: number) => void): Plan {
  return {
    meeting: {
      act(warp, mask, base) {
        if (mask !== ALL_LANES) illegal(warp, mask, site, 'it needs all 32 lanes of the warp');
        warp.order.sync(mask);
        act(warp, base);
        warp.order.sync(mask);
      },
    },
  };
}

/** Up to four matrices of 8 by 8 halves, by rows. */
const rows = new Uint16Array(LANES * 8);
const rowWords = new Int32Array(rows.buffer);

/** Where in `rows` a lane's half lies. */
function placeOf(matrix: number, lane: number, half: number, isTransposed: boolean): number {
  const column = 2 * (lane & 3) + half;
  return 64 * matrix + (isTransposed ? 8 * column + (lane >> 2) : 8 * (lane >> 2) + column);
}

function fromRows(base: number, slots: readonly Slot[], isTransposed: boolean): void {
  for (const [matrix, slot] of slots.entries()) {
    for (let lane = 0; lane < LANES; lane++) {
      setWord(
        base,
        slot,
        lane,
        rows[placeOf(matrix, lane, 0, isTransposed)]! | (rows[placeOf(matrix, lane, 1, isTransposed)]! << 16),
      );
    }
  }
}

function toRows(base: number, slots: readonly Slot[], isTransposed: boolean): void {
  for (const [matrix, slot] of slots.entries()) {
    for (let lane = 0; lane < LANES; lane++) {
      rows[placeOf(matrix, lane, 0, isTransposed)] = getWord(base, slot, lane);
      rows[placeOf(matrix, lane, 1, isTransposed)] = getWord(base, slot, lane) >>> 16;
    }
  }
}

export const transferMatrix: Lower = (lowering) => {
  const { operands, destination, sources, semantics, site } = lowering;
  allowOnly(lowering, 'sync aligned x1 x2 x4 trans');
  required(semantics.shape === 'm8n8' && has(lowering, 'b16'));
  const count = has(lowering, 'x4') ? 4 : has(lowering, 'x2') ? 2 : 1;
  const slots = operands.exactly(count, destination ? operands.writable(destination) : sources[1]);
  const address = addressFrom(lowering, sources[0], semantics.space);
  const [request, mask, isTransposed] = [plainRequest(site, 16), lanesBelow(8 * count), has(lowering, 'trans')];
  return byWholeWarp(lowering, (warp, base) => {
    const { access } = warp.machine;
    fillAddresses(address, base, mask);
    access.locate(warp, request, mask);
    access.count(request, mask);
    if (destination) {
      access.read(warp, request, mask);
      for (let word = 0; word < 32 * count; word++) rowWords[word] = access.word(word >> 2, 4 * (word & 3));
      fromRows(base, slots, isTransposed);
    } else {
      toRows(base, slots, isTransposed);
      for (let word = 0; word < 32 * count; word++) heap.data[LANE_WORDS * (word >> 2) + (word & 3)] = rowWords[word]!;
      access.write(warp, request, mask);
    }
  });
};

export const moveMatrix: Lower = (lowering) => {
  const { operands, destination, sources } = lowering;
  const [to, from] = [[operands.one(operands.writable(destination))], [operands.one(sources[0])]];
  return byWholeWarp(lowering, (_, base) => {
    toRows(base, from, false);
    fromRows(base, to, true);
  });
};

export function productOf(lowering: Lowering, element: Element): Product {
  const [m = 0, n = 0, k = 0] = (lowering.semantics.shape?.match(/\d+/g) ?? []).map(Number);
  required([m, n].every((size) => size % 8 === 0 && size > 0 && size <= 256) && k > 0 && k <= 256);
  const saturates = has(lowering, 'satfinite');
  required((!saturates || element.isInteger) && (lowering.semantics.rounding ?? 'rn') === 'rn');
  return { m, n, k, element, isXor: has(lowering, 'xor'), saturates };
}

/** `run` is 2 for an accumulator. */
export function fragmentOf(
  { operands }: Lowering,
  operand: Operand | undefined,
  element: Element,
  [height, width]: [number, number],
  run = inRegister(element),
): Fragment {
  const type = element.bits === 64 ? B64 : B32;
  const slots = operands.exactly(operands.all(operand, type).length, operand, type);
  const count = slots.length * inRegister(element);
  required((LANES * count) % (height * width) === 0 && width % (4 * run) === 0, 'an operand is not of its size');
  return { element, slots, places: tiledPlaces(height, width, run, count) };
}

/** Shared by all multiplies, each of which is over before the next begins. */
export const matrices = {
  a: new Float64Array(32 * 256),
  b: new Float64Array(256 * 256),
  c: new Float64Array(32 * 256),
};

/** Volta's `m8n8k4`, in which each of four groups of eight lanes makes its own product. They are stacked here. */
function quadPlaces(count: number, size: number, place: (row: number, high: number, at: number) => number): Int32Array {
  return new Int32Array(LANES * count).map((_, index) => {
    const lane = Math.floor(index / count);
    return size * ((lane >> 2) & 3) + place(lane & 3, (lane >> 4) * 4, index % count);
  });
}

function multiplyInQuads(lowering: Lowering, product: Product, [d, a, b, c]: Element[]): Plan {
  const { operands, destination, sources, semantics } = lowering;
  const [aLayout, bLayout] = semantics.words.filter((word) => word === 'row' || word === 'col');
  const factor = (operand: Operand | undefined, element: Element, isAlongK: boolean): Fragment => ({
    element,
    slots: operands.exactly(2, operand),
    places: quadPlaces(4, 32, (row, high, at) => (isAlongK ? 4 * (row + high) + at : 4 * (at + high) + row)),
  });
  const sums = (operand: Operand | undefined, element: Element): Fragment => ({
    element,
    slots: operands.exactly(element.bits / 4, operand),
    places: quadPlaces(8, 64, (row, high, at) =>
      element.bits === 16 ? 8 * (row + high) + at : 8 * ((row & 1) + (at & 2) + high) + (at & 5) + (row & 2),
    ),
  });
  const inputs = {
    a: factor(sources[0], a!, aLayout === 'row'),
    b: factor(sources[1], b!, bLayout === 'col'),
    c: sums(sources[2], c!),
  };
  const result = sums(operands.writable(destination), d!);
  return byWholeWarp(lowering, (_, base) => {
    for (const name of ['a', 'b', 'c'] as const) readFragment(base, inputs[name], matrices[name]);
    for (let quad = 0; quad < 4; quad++) {
      accumulate(
        product,
        matrices.a.subarray(32 * quad),
        matrices.b.subarray(32 * quad),
        matrices.c.subarray(64 * quad),
      );
    }
    writeFragment(base, result, matrices.c);
  });
}

export const multiply: Lower = (lowering) => {
  const { operands, destination, sources, instruction } = lowering;
  allowOnly(lowering, 'mma sync aligned row col satfinite rn s4 u4 b1 xor and popc');
  const named = elementsIn(instruction.modifiers);
  const [half] = elementsIn(['f16']);
  const [d, a, b, c] = named.length === 2 ? [named[0], half, half, named[1]] : named;
  required(c !== undefined && sources.length === 3);
  const product = productOf(lowering, a!);
  const { m, n, k } = product;
  required(m <= 32 && n <= 32);
  if (k === 4 && a === half) return multiplyInQuads(lowering, product, [d!, a!, b!, c!]);
  const [x, y] = [fragmentOf(lowering, sources[0], a!, [m, k]), fragmentOf(lowering, sources[1], b!, [n, k])];
  const [z, result] = [
    fragmentOf(lowering, sources[2], c!, [m, n], 2),
    fragmentOf(lowering, operands.writable(destination), d!, [m, n], 2),
  ];
  return byWholeWarp(lowering, (_, base) => {
    readFragment(base, x, matrices.a);
    readFragment(base, y, matrices.b);
    readFragment(base, z, matrices.c);
    accumulate(product, matrices.a, matrices.b, matrices.c);
    writeFragment(base, result, matrices.c);
  });
};

/** `wmma.load` and `wmma.store`. The ISA leaves the layout of their fragments open, so it is that of `mma`. */
const transferFragment: Lower = (lowering) => {
  const { operands, destination, sources, semantics, instruction, site } = lowering;
  allowOnly(lowering, 'load store a b c d sync aligned row col s4 u4 b1');
  const element = required(elementsIn(instruction.modifiers)[0]);
  const { m, n, k } = productOf(lowering, element);
  const [isA, isB] = [has(lowering, 'a'), has(lowering, 'b')];
  const [height, width] = isA ? [m, k] : isB ? [n, k] : [m, n];
  const held = destination ? operands.writable(destination) : sources[1];
  const { slots, places } = fragmentOf(lowering, held, element, [height, width], isA || isB ? undefined : 2);
  const isByRows = has(lowering, 'row') !== isB;
  const strideOperand = sources[destination ? 1 : 2];
  const stride = strideOperand ? operands.one(strideOperand) : operands.constant(isByRows ? width : height, 32);
  const address = addressFrom(lowering, sources[0], semantics.space);
  // A whole register at a time, where its elements are neighbours in memory.
  const [count, bits] = [slots.length * inRegister(element), isByRows ? Math.max(element.bits, 32) : element.bits];
  const request = plainRequest(site, required(bits >= 8 && bits) / 8);
  return byWholeWarp(lowering, (warp, base) => {
    const { access } = warp.machine;
    const [start, pitch] = [addressAt(address, base, 0), getWord(base, stride, 0)];
    for (let at = 0; at < count; at += bits / element.bits) {
      const [slot, shift] = [slots[Math.floor(at / inRegister(element))]!, (at * element.bits) & 31];
      for (let lane = 0; lane < LANES; lane++) {
        const row = Math.floor(places[lane * count + at]! / width);
        const column = places[lane * count + at]! % width;
        heap.addresses[lane] = start + ((isByRows ? row * pitch + column : column * pitch + row) * element.bits) / 8;
        if (destination) continue;
        heap.data[LANE_WORDS * lane] = getWord(base, slot, lane) >>> shift;
        heap.data[LANE_WORDS * lane + 1] = getWord(base, slot, lane, 1);
      }
      access.locate(warp, request, ALL_LANES);
      access[destination ? 'read' : 'write'](warp, request, ALL_LANES);
      for (let lane = 0; destination && lane < LANES; lane++) {
        setWord(base, slot, lane, (getWord(base, slot, lane) & ~(-1 << shift)) | (access.word(lane, 0) << shift));
        if (bits === 64) setWord(base, slot, lane, access.word(lane, 4), 1);
      }
    }
  });
};

export const warpMatrix: Lower = (lowering) => (has(lowering, 'mma') ? multiply : transferFragment)(lowering);
