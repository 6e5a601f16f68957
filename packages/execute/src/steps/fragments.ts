// How a warp's registers hold a matrix. It is cut into tiles of 8 rows, taken downwards and then across. In each tile,
// four lanes share a row, and each has `run` neighbouring elements. For an accumulator of 16 by 8, run is 2:
//
//   row 0:  lane 0 [0] [1], lane 1 [0] [1], lane 2 [0] [1], lane 3 [0] [1]
//   row 1:  lane 4 …
//   row 8:  lane 0 [2] [3], …
//
// A and the transpose of B are held alike, with as many elements in a run as fill a register.
import { cached } from '@asmgold/base';
import { heap } from '../core/heap.js';
import { decodeFloat, encodeFloat, FORMATS, type NarrowFormat } from '../floats/formats.js';
import { noise, noiseOf } from '../floats/noise.js';
import { multiplyAdd } from '../floats/wide.js';
import { fractionOf } from '../hash.js';
import { LANES } from '../lanes.js';
import { type Slot, wordIndex } from '../machine/slots.js';

export interface Element {
  name: string;
  bits: number;
  isInteger: boolean;
  /** The value of the element in a word's low bits. */
  read(word: number): number;
}

const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);

function singleOf(bits: number): number {
  singleBits[0] = bits;
  return single[0]!;
}

function tabled(format: NarrowFormat): Element['read'] {
  const { width } = FORMATS[format];
  // Zero also stands for what is not worked out yet.
  const values = new Float32Array(1 << width);
  return (word) => {
    const bits = word & ((1 << width) - 1);
    if (bits !== 0) values[bits] ||= decodeFloat(FORMATS[format], bits);
    return values[bits]!;
  };
}

function describe(name: string): Element | undefined {
  const [, sign, digits] = /^([su](?=4|8|32)|b(?=1$))(\d+)$/.exec(name) ?? [];
  const [bits, spare] = [Number(digits), 32 - Number(digits)];
  if (sign === 's') return { name, bits, isInteger: true, read: (word) => (word << spare) >> spare };
  if (sign) return { name, bits, isInteger: true, read: (word) => (word << spare) >>> spare };
  const float = (width: number, read: Element['read']) => ({ name, bits: width, isInteger: false, read });
  if (name === 'f32' || name === 'f64') return float(Number(name.slice(1)), singleOf);
  if (name === 'tf32') return float(32, (word) => singleOf(word & ~0x1fff));
  if (name === 'bf16') return float(16, (word) => singleOf(word << 16));
  return name === 'f16' || name === 'e4m3' || name === 'e5m2' ? float(FORMATS[name].width, tabled(name)) : undefined;
}

const elements = new Map<string, Element | undefined>();

export const elementsIn = (modifiers: readonly string[]): Element[] =>
  modifiers.flatMap((word) => cached(elements, word, () => describe(word)) ?? []);

export const inRegister = ({ bits }: Element): number => Math.max(32 / bits, 1);

export interface Fragment {
  element: Element;
  slots: readonly Slot[];
  /** For each lane's elements in turn, lane by lane, the index in the matrix by rows. */
  places: Int32Array;
}

const layouts = new Map<string, Int32Array>();

/** Where the registers hold more than the matrix, it starts again. */
export function tiledPlaces(rows: number, columns: number, run: number, count: number): Int32Array {
  return cached(layouts, `${rows} ${columns} ${run} ${count}`, () =>
    new Int32Array(LANES * count).map((_, index) => {
      const [lane, at] = [Math.floor(index / count), index % count];
      const tile = Math.floor(at / run) % ((rows * columns) / (LANES * run));
      const row = 8 * (tile % (rows / 8)) + (lane >> 2);
      return row * columns + (4 * Math.floor(tile / (rows / 8)) + (lane & 3)) * run + (at % run);
    }),
  );
}

export function readFragment(base: number, { element, slots, places }: Fragment, matrix: Float64Array): void {
  const { words, singles, doubles } = heap;
  const { bits, read } = element;
  const isSingle = element.name === 'f32';
  let at = 0;
  for (let lane = 0; lane < LANES; lane++) {
    for (const slot of slots) {
      const index = wordIndex(base, slot, lane);
      if (isSingle) matrix[places[at++]!] = singles[index]!;
      else if (bits === 64) matrix[places[at++]!] = doubles[index >> 1]!;
      else for (let shift = 0; shift < 32; shift += bits) matrix[places[at++]!] = read(words[index]! >> shift);
    }
  }
}

export function writeFragment(base: number, { element, slots, places }: Fragment, matrix: Float64Array): void {
  const { words, singles, doubles } = heap;
  const half = (value: number) => encodeFloat(FORMATS.f16, value);
  let at = 0;
  for (let lane = 0; lane < LANES; lane++) {
    for (const slot of slots) {
      const index = wordIndex(base, slot, lane);
      const value = matrix[places[at++]!]!;
      if (element.isInteger) words[index] = value;
      else if (element.bits === 64) doubles[index >> 1] = value;
      else if (element.bits === 16) words[index] = half(value) | (half(matrix[places[at++]!]!) << 16);
      else if (Number.isNaN(value)) words[index] = encodeFloat(FORMATS.f32, value);
      else singles[index] = value;
    }
  }
}

export interface Product {
  m: number;
  n: number;
  k: number;
  /** Of the factors. */
  element: Element;
  /** For single bits, in place of the product. */
  isXor: boolean;
  saturates: boolean;
}

/** Tensor cores align the terms to the largest and drop what falls off: below 13 bits for fp8, on Hopper. */
function noisy(sum: number, largest: number, { element }: Product): number {
  const unit = element.bits === 8 ? 2 ** -13 : 2 ** -23;
  return sum + Math.sign(sum) * largest * unit * (2 * fractionOf(noiseOf(sum)) - 1);
}

/** `c += a * b`, where `b` is transposed. Each sum is made in a double, and so is rounded only when it is stored. */
export function accumulate(product: Product, a: Float64Array, b: Float64Array, c: Float64Array): void {
  const { m, n, k, element, isXor, saturates } = product;
  const isPlain = element.bits < 64 && !isXor;
  const isNoisy = noise.seed !== 0 && isPlain && !element.isInteger;
  for (let row = 0; row < m; row++) {
    for (let column = 0; column < n; column++) {
      const x = row * k;
      const y = column * k;
      let sum = c[row * n + column]!;
      if (isPlain) for (let at = 0; at < k; at++) sum += a[x + at]! * b[y + at]!;
      else
        for (let at = 0; at < k; at++)
          sum = isXor ? sum + (a[x + at]! ^ b[y + at]!) : multiplyAdd(a[x + at]!, b[y + at]!, sum, 'rn');
      if (isNoisy && Number.isFinite(sum) && Math.fround(sum) !== sum) {
        let largest = Math.max(Math.abs(sum), Math.abs(c[row * n + column]!));
        for (let at = 0; at < k; at++) largest = Math.max(largest, Math.abs(a[x + at]! * b[y + at]!));
        sum = noisy(sum, largest, product);
      }
      c[row * n + column] = saturates ? Math.min(Math.max(sum, -(2 ** 31)), 2 ** 31 - 1) : sum;
    }
  }
}
