// Expressions on 128 bits: four words, or two longs or doubles.
import { type Code, unsigned } from './encoder.js';
import { type Word, word } from './words.js';

export const op = (opcode: number, ...operands: Code[]): Code[] => [operands, 0xfd, unsigned(opcode)];

export const splat = (value: Word): Code[] => op(0x11, word(value));
export const splatLong = (value: Code): Code[] => op(0x12, value);
export const vectorOf = (bytes: ArrayBuffer): Code[] => [op(0x0c), [...new Uint8Array(bytes)]];
export const vectorAnd = (a: Code, b: Code): Code[] => op(0x4e, a, b);
export const vectorOr = (a: Code, b: Code): Code[] => op(0x50, a, b);
export const vectorXor = (a: Code, b: Code): Code[] => op(0x51, a, b);
export const vectorAdd = (a: Code, b: Code, width: number): Code[] => op(width === 32 ? 0xae : 0xce, a, b);
export const isAnySet = (a: Code): Code[] => op(0x53, a);
export const wordsEqual = (a: Code, b: Code): Code[] => op(0x37, a, b);
export const wordsLeft = (a: Code, by: number): Code[] => op(0xab, a, word(by));
export const wordsRightSigned = (a: Code, by: number): Code[] => op(0xac, a, word(by));
export const doublesAdd = (a: Code, b: Code): Code[] => op(0xf0, a, b);
export const doublesMultiply = (a: Code, b: Code): Code[] => op(0xf2, a, b);

/** The pieces that `order` numbers, of those in `a` and then `b`. */
export function pieces(a: Code, b: Code, order: readonly number[]): Code[] {
  const size = 16 / order.length;
  return [op(0x0d, a, b), order.map((piece) => Array.from({ length: size }, (_, byte) => size * piece + byte))];
}

/** Four singles, which are in a local, as two pairs of doubles. */
export const promoted = (singles: Code): Code[][] =>
  [singles, pieces(singles, singles, [1, 1])].map((it) => op(0x5f, it));
export const demoted = (pairs: readonly Code[]): Code[] => pieces(op(0x5e, pairs[0]!), op(0x5e, pairs[1]!), [0, 2]);

/** Singles, which are in a local, with the hardware's one NaN for any. */
export const withOneNaN = (singles: Code): Code[] => op(0x52, splat(0x7fffffff), singles, op(0x42, singles, singles));

export const storeHalf = (address: Word, vector: Code, half: number): Code => [
  op(0x5b, word(address), vector),
  0,
  0,
  half,
];
export const loadHalves = (low: Word, high: Word): Code[] => [
  op(0x57, word(high), [op(0x5d, word(low)), 0, 0]),
  0,
  0,
  1,
];
