import { floatValue } from '@asmgold/isa';

function shortestSingle(value: number): string {
  for (let digits = 1; ; digits++) {
    const rounded = Number(value.toPrecision(digits));
    // A decimal that lands midway between two floats as a double may round either way when read directly.
    const neighbourhood = [1 - Number.EPSILON, 1, 1 + Number.EPSILON];
    if (neighbourhood.every((scale) => Math.fround(rounded * scale) === value)) return String(rounded);
  }
}

/** The shortest decimal that reads back as the same bits, or the name of what is no number. */
export function decimalOfBits(bits: bigint, width: 32 | 64): string {
  const sign = bits >> BigInt(width - 1) ? '-' : '';
  const magnitude = Math.abs(floatValue(bits, width));
  if (magnitude === Infinity) return `${sign}inf`;
  if (Number.isNaN(magnitude)) {
    const quietBit = 1n << (width === 32 ? 22n : 51n);
    return `${sign}${bits & quietBit ? 'nan' : 'snan'}(0x${(bits & (quietBit - 1n)).toString(16)})`;
  }
  const digits = width === 32 ? shortestSingle(magnitude) : String(magnitude);
  return `${sign}${digits}${/^\d+$/.test(digits) ? '.0' : ''}`;
}

/** For a float literal as it is printed: `0f3F800000`. */
export function decimalOf(literal: string): string | undefined {
  const width = literal.startsWith('0f') ? 32 : literal.startsWith('0d') ? 64 : undefined;
  return width && decimalOfBits(BigInt(`0x${literal.slice(2)}`), width);
}
