const POWERS = Array.from({ length: 1025 }, (_, exponent) => 1n << BigInt(exponent));
const MASKS = POWERS.map((value) => value - 1n);

export const power = (exponent: number): bigint => POWERS[exponent]!;
export const mask = (width: number): bigint => MASKS[width]!;
export const wrap = (width: number, value: bigint): bigint => value & MASKS[width]!;
export const signed = (width: number, value: bigint): bigint => BigInt.asIntN(width, value);

/** Of a value that is not negative. */
export function bitLength(value: bigint): number {
  let length = 0;
  let rest = value;
  for (; rest > 0xffffffffn; rest >>= 32n) length += 32;
  return length + 32 - Math.clz32(Number(rest));
}

/** Of a value that is not zero. */
export function trailingZeros(value: bigint): number {
  return value === 1n ? 0 : bitLength(value & -value) - 1;
}

export function countOnes(value: bigint): number {
  let count = 0;
  for (let rest = value; rest > 0n; rest &= rest - 1n) count++;
  return count;
}

export function greatest(values: readonly bigint[]): bigint {
  let best = 0n;
  for (const value of values) if (value > best) best = value;
  return best;
}
