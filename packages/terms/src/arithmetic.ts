// What the integer operations give on numbers.
import { signed, wrap } from './numbers.js';
import type { Kind } from './term.js';

/** On unsigned operands. The result need not be wrapped, and is absent where it depends on the machine. */
type Meaning = (x: bigint, y: bigint, width: number) => bigint | undefined;

const clamped = (amount: bigint, width: number) => (amount > width ? BigInt(width) : amount);

const MEANINGS: Partial<Record<Kind, Meaning>> = {
  add: (x, y) => x + y,
  sub: (x, y) => x - y,
  mul: (x, y) => x * y,
  product: (x, y) => x * y,
  udiv: (x, y) => (y === 0n ? undefined : x / y),
  urem: (x, y) => (y === 0n ? undefined : x % y),
  sdiv: (x, y, width) => (y === 0n ? undefined : signed(width, x) / signed(width, y)),
  srem: (x, y, width) => (y === 0n ? undefined : signed(width, x) % signed(width, y)),
  umin: (x, y) => (x - y < 0n ? x : y),
  umax: (x, y) => (x - y > 0n ? x : y),
  smin: (x, y, width) => (signed(width, x) < signed(width, y) ? x : y),
  smax: (x, y, width) => (signed(width, x) > signed(width, y) ? x : y),
  and: (x, y) => x & y,
  or: (x, y) => x | y,
  xor: (x, y) => x ^ y,
  shl: (x, y, width) => x << clamped(y, width),
  lshr: (x, y, width) => x >> clamped(y, width),
  ashr: (x, y, width) => signed(width, x) >> clamped(y, width),
};

export const isCalculable = (kind: Kind): boolean => kind in MEANINGS;

/** For a kind that `isCalculable`. More than two operands are taken from the left. */
export function calculate(kind: Kind, width: number, operands: readonly bigint[]): bigint | undefined {
  const meaning = MEANINGS[kind]!;
  let value = operands[0];
  for (let index = 1; index < operands.length && value !== undefined; index++)
    value = meaning(value, operands[index]!, width);
  return value === undefined ? undefined : wrap(width, value);
}
