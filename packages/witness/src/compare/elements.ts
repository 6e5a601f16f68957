// Elements of outputs as numbers.
import { bytesOfType, type ElementType, type Output, readElement } from '@asmgold/execute';
import { FLOAT_LIMITS } from '../launches/data.js';

/** Infinity lies just past the greatest finite value, where rounding leads to it. NaN is infinitely far from a number. */
export function distance(type: ElementType, x: number | bigint, y: number | bigint): number {
  if (typeof x === 'bigint' || typeof y === 'bigint') return Math.abs(Number(BigInt(x) - BigInt(y)));
  if (Number.isNaN(x) || Number.isNaN(y)) return Number.isNaN(x) === Number.isNaN(y) ? 0 : Infinity;
  const greatest = (FLOAT_LIMITS[type]?.[0] ?? Infinity) * (type === 'f64' ? 1 : 1 + 2 ** -24);
  const finite = (value: number) => Math.min(Math.max(value, -greatest), greatest);
  return Math.abs(finite(x) - finite(y));
}

const FRACTION_BITS: Partial<Record<ElementType, number>> = { e4m3: 3, e5m2: 2, f16: 10, bf16: 7, f32: 23, f64: 52 };

/** The gap between a float and the next. 0 for an integer. */
export function spacingAt(type: ElementType, value: number): number {
  const limits = FLOAT_LIMITS[type];
  if (!limits || Number.isNaN(value)) return 0;
  const exponent = Math.floor(Math.log2(Math.min(Math.max(Math.abs(value), limits[1]), limits[0])));
  return 2 ** (exponent - FRACTION_BITS[type]!);
}

/** The same bytes as elements of another type. Compilers declare one float as `.f32`, `.b32` or `.b8[4]`. */
export function retyped(output: Output, type: ElementType): Output {
  if (output.type === type) return output;
  const size = bytesOfType(type);
  const scale = size / bytesOfType(output.type);
  return {
    ...output,
    type,
    length: Math.floor(output.length / scale),
    writtenExtents: () => output.writtenExtents(),
    bytes: (start, end) => output.bytes(start, end),
    element: (index) => readElement(type, new DataView(output.bytes(index * size, (index + 1) * size).buffer), 0),
    storedBy: (index) => output.storedBy(Math.floor(index * scale)),
  };
}

/** With enough digits to tell it from its neighbours, and a NaN with its bits. */
export function elementText(output: Output, index: number): string {
  const value = output.element(index);
  const size = bytesOfType(output.type);
  if (Number.isNaN(value)) {
    const bytes = output.bytes(index * size, (index + 1) * size).reverse();
    return `NaN (0x${Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')})`;
  }
  if (typeof value === 'bigint' || !FLOAT_LIMITS[output.type]) return String(value);
  return Object.is(value, -0) ? '-0' : String(size === 8 ? value : Number(value.toPrecision(size === 4 ? 9 : 5)));
}
