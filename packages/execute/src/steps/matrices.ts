// The matrix instructions of one warp: `ldmatrix`, `stmatrix`, `movmatrix`, `mma` and `wmma`.
import { DATA, heap, LANE_WORDS, PLACES } from '../core/heap.js';
import { routineFor } from '../core/instance.js';
import { type Element, exchangingRows, inRegister } from '../generate/matrices.js';
import { ALL_LANES, LANES, lanesBelow } from '../lanes.js';
import { getWord, type Slot, setWord } from '../machine/slots.js';
import type { Warp } from '../machine/state.js';
import { addressAt, addressFrom, fillAddresses } from './addressing.js';
import {
  type Arrangement,
  type Cell,
  callWith,
  elementsIn,
  type Move,
  Product,
  shapeOf,
  slotsFor,
  tiled,
} from './fragments.js';
import { allowOnly, has, illegal, type Lower, type Lowering, type Plan, required, wordSlots } from './lowering.js';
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

/** Between registers and the rows that `PLACES` gives. */
function rowExchanger(slots: readonly Slot[], isTransposed: boolean, isLoad: boolean): Move {
  const routine = routineFor(`rows ${isTransposed} ${isLoad}`, () => exchangingRows(isTransposed, isLoad));
  const [a = 0, b = 0, c = 0, d = 0] = slots.map(({ at }) => at);
  return (base) => callWith(routine, ALL_LANES, base + a, base + b, base + c, base + d, slots.length);
}

function placeRowsInData(): void {
  for (let row = 0; row < LANES; row++) heap.words[PLACES / 4 + row] = DATA + 4 * LANE_WORDS * row;
}

export const transferMatrix: Lower = (lowering) => {
  const { operands, destination, sources, semantics, site } = lowering;
  allowOnly(lowering, 'sync aligned x1 x2 x4 trans');
  required(semantics.shape === 'm8n8' && has(lowering, 'b16'));
  const count = has(lowering, 'x4') ? 4 : has(lowering, 'x2') ? 2 : 1;
  const slots = wordSlots(operands.exactly(count, destination ? operands.writable(destination) : sources[1]));
  const address = addressFrom(lowering, sources[0], semantics.space);
  const [request, mask, isTransposed] = [plainRequest(site, 16), lanesBelow(8 * count), has(lowering, 'trans')];
  const exchange = rowExchanger(slots, isTransposed, destination !== undefined);
  return byWholeWarp(lowering, (warp, base) => {
    const { access } = warp.machine;
    if (!destination) {
      placeRowsInData();
      exchange(base);
    }
    fillAddresses(address, base, mask);
    access.locate(warp, request, mask);
    access.count(request, mask);
    access[destination ? 'read' : 'write'](warp, request, mask);
    if (destination) exchange(base);
  });
};

export const moveMatrix: Lower = (lowering) => {
  const { operands, destination, sources } = lowering;
  const [to, from] = [operands.writable(destination), sources[0]].map((operand) => wordSlots([operands.one(operand)]));
  const [store, load] = [rowExchanger(from!, false, false), rowExchanger(to!, true, true)];
  return byWholeWarp(lowering, (_, base) => {
    placeRowsInData();
    store(base);
    load(base);
  });
};

/** Volta's `m8n8k4`, in which each of four groups of eight lanes makes its own product. Their matrices are stacked. */
function inQuads({ semantics }: Lowering) {
  const [aLayout, bLayout] = semantics.words.filter((word) => word === 'row' || word === 'col');
  const arranged = (
    stacking: Cell,
    ofLane: (low: number) => Cell,
    ofElement: (index: number) => Cell,
  ): Arrangement => ({
    ofLane(lane) {
      const [[row, column], quad] = [ofLane(lane & 3), (lane >> 2) & 3];
      return [row + 4 * (lane >> 4) + quad * stacking[0], column + quad * stacking[1]];
    },
    ofElement,
  });
  const byRows = (stacking: Cell) =>
    arranged(
      stacking,
      (low) => [low, 0],
      (index) => [0, index],
    );
  const byColumns = (stacking: Cell) =>
    arranged(
      stacking,
      (low) => [0, low],
      (index) => [index, 0],
    );
  return {
    a: (aLayout === 'row' ? byRows : byColumns)([8, 0]),
    b: (bLayout === 'col' ? byRows : byColumns)([0, 4]),
    sums: ({ bits }: Element) =>
      bits === 16
        ? byRows([8, 0])
        : arranged(
            [8, 0],
            (low) => [low & 1, low & 2],
            (index) => [index & 2, index & 5],
          ),
  };
}

export const multiply: Lower = (lowering) => {
  const { sources, instruction } = lowering;
  allowOnly(lowering, 'mma sync aligned row col satfinite rn s4 u4 b1 xor and popc');
  const named = elementsIn(instruction.modifiers);
  const [half] = elementsIn(['f16']);
  const [d, a, b, c] = named.length === 2 ? [named[0], half, half, named[1]] : named;
  required(c !== undefined && sources.length === 3);
  const product = new Product(lowering, a!, ...shapeOf(lowering));
  const quads = product.k === 4 && a!.name === 'f16' ? inQuads(lowering) : undefined;
  const reads = [
    product.reading(product.a, sources[0], a!, quads?.a),
    product.reading(product.b, sources[1], b!, quads?.b),
    product.reading(product.c, sources[2], c!, quads?.sums(c!)),
  ];
  const write = product.writing(d!, quads?.sums(d!));
  return byWholeWarp(lowering, (_, base) => {
    for (const read of reads) read(base);
    for (let part = 0; part < (quads ? 4 : 1); part++) product.accumulate(part);
    write(base);
  });
};

/** `wmma.load` and `wmma.store`. The ISA leaves the layout of their fragments open, so it is that of `mma`. */
const transferFragment: Lower = (lowering) => {
  const { operands, destination, sources, semantics, instruction, site } = lowering;
  allowOnly(lowering, 'load store a b c d sync aligned row col s4 u4 b1');
  const element = required(elementsIn(instruction.modifiers)[0]);
  const [m, n, k] = shapeOf(lowering);
  const [isA, isB] = [has(lowering, 'a'), has(lowering, 'b')];
  const [height, width] = isA ? [m, k] : isB ? [n, k] : [m, n];
  const held = destination ? operands.writable(destination) : sources[1];
  const run = isA || isB ? inRegister(element) : 2;
  const slots = slotsFor(lowering, held, element, height, width, run);
  const { ofLane, ofElement } = tiled(height, width, run);
  const cells = Array.from({ length: LANES }, (_, lane) => ofLane(lane));
  const isByRows = has(lowering, 'row') !== isB;
  const strideOperand = sources[destination ? 1 : 2];
  const stride = strideOperand ? operands.one(strideOperand) : operands.constant(isByRows ? width : height, 32);
  const address = addressFrom(lowering, sources[0], semantics.space);
  // A whole register at a time, where its elements are neighbours in memory.
  const [count, bits] = [slots.length * inRegister(element), isByRows ? Math.max(element.bits, 32) : element.bits];
  const request = plainRequest(site, required(bits >= 8 && bits) / 8);
  // The ISA asks for 16 bytes throughout. This much is what the code of ptxas needs, which has `ldmatrix` and pairs.
  const isByLdmatrix =
    semantics.space?.startsWith('shared') && (element.bits === 16 || (element.bits < 16 && isByRows));
  // It transposes halves to pair them, and holds the wide shape transposed: for integers, only from sm_80 on.
  const isByPairs = element.bits === 16 || (n === 32 ? !isByRows || element.name === 's32' : isByRows);
  const rowAlignment = isA || isB ? (isByLdmatrix ? 16 : 0) : isByPairs ? element.bits / 4 : 0;
  return byWholeWarp(lowering, (warp, base) => {
    const { access } = warp.machine;
    const [start, pitch] = [addressAt(address, base, 0), getWord(base, stride, 0)];
    if (rowAlignment > 0 && (start % rowAlignment !== 0 || (pitch * element.bits) % (8 * rowAlignment) !== 0))
      illegal(
        warp,
        ALL_LANES,
        site,
        `the rows of this fragment, ${pitch} elements apart, do not start at multiples of 16 bytes`,
      );
    for (let at = 0; at < count; at += bits / element.bits) {
      const [slot, shift] = [slots[Math.floor(at / inRegister(element))]!, (at * element.bits) & 31];
      const [firstRow, firstColumn] = ofElement(at);
      for (let lane = 0; lane < LANES; lane++) {
        const row = firstRow + cells[lane]![0];
        const column = firstColumn + cells[lane]![1];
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
