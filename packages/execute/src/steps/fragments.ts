// How a warp's registers hold a matrix. It is cut into tiles of 8 rows, taken downwards and then across. In each tile,
// four lanes share a row, and each has `run` neighbouring elements. For an accumulator of 16 by 8, run is 2:
//
//   row 0:  lane 0 [0] [1], lane 1 [0] [1], lane 2 [0] [1], lane 3 [0] [1]
//   row 1:  lane 4 …
//   row 8:  lane 0 [2] [3], …
//
// A and the transpose of B are held alike, with as many elements in a run as fill a register.
import { dataType } from '@asmgold/isa';
import type { Operand } from '@asmgold/ptx';
import { ARGUMENTS, heap, LANE_PLACES, MATRICES, MOST_MOVES } from '../core/heap.js';
import { coreOf, routineFor } from '../core/instance.js';
import { multiplyAdd } from '../floats/wide.js';
import { type Element, inRegister, multiplying, packing, unpacking } from '../generate/matrices.js';
import { ALL_LANES, LANES } from '../lanes.js';
import type { Slot } from '../machine/slots.js';
import { B32, B64, has, type Lowering, required } from './lowering.js';

const ELEMENT = /^(?:[su](?:4|8)|s32|b1|b?f16|t?f32|f64|e4m3|e5m2)$/;

export const elementsIn = (modifiers: readonly string[]): Element[] =>
  modifiers
    .filter((name) => ELEMENT.test(name))
    .map((name) => ({ name, bits: dataType(name)?.width ?? Number(name.slice(1)), format: dataType(name)?.format }));

export type Cell = [row: number, column: number];

/** A lane's element is at the sum of the lane's cell and the element's. For B, a row is one of its columns. */
export interface Arrangement {
  ofLane(lane: number): Cell;
  ofElement(index: number): Cell;
}

/** Where the registers hold more than the matrix, it starts again. */
export function tiled(rows: number, columns: number, run: number): Arrangement {
  return {
    ofLane: (lane) => [lane >> 2, (lane & 3) * run],
    ofElement(index) {
      const tile = Math.floor(index / run) % ((rows * columns) / (LANES * run));
      return [8 * (tile % (rows / 8)), 4 * run * Math.floor(tile / (rows / 8)) + (index % run)];
    },
  };
}

/** One of a multiply's matrices in the heap, with the bytes from one row and one column to the next. */
export interface Matrix {
  start: number;
  rows: number;
  columns: number;
  rowBytes: number;
  columnBytes: number;
}

export function callWith(routine: number, mask: number, a: number, b: number, c = 0, d = 0, e = 0, f = 0): void {
  const { words } = heap;
  const at = ARGUMENTS / 4;
  words[at] = a;
  words[at + 1] = b;
  words[at + 2] = c;
  words[at + 3] = d;
  words[at + 4] = e;
  words[at + 5] = f;
  coreOf().runRoutine(routine, mask, 0, 0, 0, 0);
}

export function slotsFor(
  { operands }: Lowering,
  operand: Operand | undefined,
  element: Element,
  rows: number,
  columns: number,
  run: number,
): Slot[] {
  const type = element.bits === 64 ? B64 : B32;
  const slots = operands.all(operand, type);
  const fits = (LANES * slots.length * inRegister(element)) % (rows * columns) === 0 && columns % (4 * run) === 0;
  required(fits && slots.every(({ storage }) => storage === type.width), 'an operand is not of its size');
  return slots;
}

/** Moves the elements of a frame's registers to a matrix or from it. */
export type Move = (base: number) => void;

export class Product {
  readonly a: Matrix;
  readonly b: Matrix;
  readonly c: Matrix;
  private readonly routine = routineFor('multiply', multiplying);
  private readonly isXor: boolean;

  /** `element` is that of the factors. */
  constructor(
    private readonly lowering: Lowering,
    private readonly element: Element,
    readonly m: number,
    readonly n: number,
    readonly k: number,
  ) {
    required(8 * Math.max(m * k, n * k, m * n) <= MATRICES.bytes && (lowering.semantics.rounding ?? 'rn') === 'rn');
    required(!has(lowering, 'satfinite') || !element.format);
    this.isXor = has(lowering, 'xor');
    this.a = { start: MATRICES.start, rows: m, columns: k, rowBytes: 8 * k, columnBytes: 8 };
    this.b = { start: MATRICES.start + MATRICES.bytes, rows: n, columns: k, rowBytes: 8, columnBytes: 8 * n };
    this.c = { start: MATRICES.start + 2 * MATRICES.bytes, rows: m, columns: n, rowBytes: 8 * n, columnBytes: 8 };
  }

  private move(
    routine: number,
    matrix: Matrix,
    operand: Operand | undefined,
    element: Element,
    given?: Arrangement,
  ): Move {
    const { start, rows, columns, rowBytes, columnBytes } = matrix;
    const [count, run] = [inRegister(element), matrix === this.c ? 2 : inRegister(element)];
    const slots = slotsFor(this.lowering, operand, element, rows, columns, given ? 1 : run);
    const { ofLane, ofElement } = given ?? tiled(rows, columns, run);
    const bytesTo = ([row, column]: Cell) => row * rowBytes + column * columnBytes;
    required(slots.length <= MOST_MOVES, 'an operand is not of its size');
    const table = new Int32Array(LANES + 2 * slots.length);
    for (let lane = 0; lane < LANES; lane++) table[lane] = bytesTo(ofLane(lane));
    for (const [index, { at }] of slots.entries())
      table.set([at, start + bytesTo(ofElement(index * count))], LANES + 2 * index);
    const step = bytesTo(ofElement(1));
    return (base) => {
      heap.words.set(table, LANE_PLACES / 4);
      callWith(routine, ALL_LANES, base, slots.length, step);
    };
  }

  reading(matrix: Matrix, operand: Operand | undefined, element: Element, arrangement?: Arrangement): Move {
    return this.move(
      routineFor(`unpack ${element.name}`, () => unpacking(element)),
      matrix,
      operand,
      element,
      arrangement,
    );
  }

  writing(element: Element, arrangement?: Arrangement): Move {
    const { operands, destination } = this.lowering;
    const saturates = has(this.lowering, 'satfinite');
    required(['f16', 'f32', 'f64', 's32'].includes(element.name));
    const routine = routineFor(`pack ${element.name} ${saturates}`, () => packing(element, saturates));
    return this.move(routine, this.c, operands.writable(destination), element, arrangement);
  }

  /** `c += a * b`. With `part`, on that one of several products whose matrices lie one after another. */
  accumulate(part = 0): void {
    const { m, n, k } = this;
    const a = this.a.start + 8 * part * m * k;
    const b = this.b.start + 8 * part * n * k;
    const c = this.c.start + 8 * part * m * n;
    if (this.element.bits < 64 && !this.isXor) callWith(this.routine, ALL_LANES, a, b, c, m, n, k);
    else this.accumulateSlowly(a / 8, b / 8, c / 8);
  }

  /** A product of doubles is not exact, so each term is an `fma`. */
  private accumulateSlowly(a: number, b: number, c: number): void {
    const [{ m, n, k }, { doubles }] = [this, heap];
    for (let cell = 0; cell < m * n; cell++) {
      for (let at = 0; at < k; at++) {
        const x = doubles[a + Math.floor(cell / n) * k + at]!;
        const y = doubles[b + at * n + (cell % n)]!;
        doubles[c + cell] = this.isXor ? doubles[c + cell]! + (x ^ y) : multiplyAdd(x, y, doubles[c + cell]!, 'rn');
      }
    }
  }
}

export function shapeOf({ semantics }: Lowering): [m: number, n: number, k: number] {
  const [m = 0, n = 0, k = 0] = (semantics.shape?.match(/\d+/g) ?? []).map(Number);
  required([m, n].every((size) => size % 8 === 0 && size > 0) && k > 0);
  return [m, n, k];
}
