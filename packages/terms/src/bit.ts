// One bit of a value, packed into a number so that a row of them is cheap to make and to compare.
//
//   0, 1                                      a known bit
//   2 * (1024 * atom id + index) + inverted   one bit of an atom, perhaps inverted
//
// So `(x << 1) | 1`, at four bits, is the row [ONE, x₀, x₁, x₂].
import type { Graph } from './graph.js';
import type { Bit, Term } from './term.js';

export const ZERO = 0 as Bit;
export const ONE = 1 as Bit;

const BITS_PER_ATOM = 1024;

export const bitOf = (atom: Term, index: number): Bit => (2 * (atom.id * BITS_PER_ATOM + index)) as Bit;
export const isKnown = (bit: Bit): boolean => bit <= ONE;

/** `ONE` is `ZERO` inverted. */
export const isInverted = (bit: Bit): boolean => bit % 2 === 1;
export const invert = (bit: Bit): Bit => (isInverted(bit) ? bit - 1 : bit + 1) as Bit;
export const invertIf = (bit: Bit, isWanted: boolean): Bit => (isWanted ? invert(bit) : bit);

/** The bit of the same atom that lies `distance` higher, inverted alike. */
export const above = (bit: Bit, distance: number): Bit => (bit + 2 * distance) as Bit;
export const indexOf = (bit: Bit): number => Math.floor(bit / 2) % BITS_PER_ATOM;
export const atomOf = (graph: Graph, bit: Bit): Term => graph.termWithId(Math.floor(bit / 2 / BITS_PER_ATOM));

/** Lowest first. */
export function constantBits(value: bigint, width: number): Bit[] {
  const bits = new Array<Bit>(width).fill(ZERO);
  for (let start = 0, rest = value; start < width && rest !== 0n; start += 32, rest >>= 32n) {
    const word = Number(rest & 0xffffffffn);
    for (let index = 0; index < 32 && start + index < width; index++)
      bits[start + index] = ((word >>> index) & 1) as Bit;
  }
  return bits;
}

/** Overwrites the lowest bits of a row with successive bits of one atom. */
export function withRun(bits: Bit[], first: Bit, length: number): Bit[] {
  for (let index = 0; index < length; index++) bits[index] = (first + 2 * index) as Bit;
  return bits;
}
