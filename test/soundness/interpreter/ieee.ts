// IEEE 754 in every rounding mode: results are worked out exactly on big integers, then rounded once.
import { bit, bitLength, type Type, unsigned } from './bits.js';

/** To nearest even, towards zero, towards minus infinity, towards plus infinity. */
export type Rounding = 'n' | 'z' | 'm' | 'p';

/** `mantissa * 2 ** exponent`. */
type Exact = [mantissa: bigint, exponent: number];

export const F32: Type = { kind: 'f', width: 32 };
export const F64: Type = { kind: 'f', width: 64 };

function layout({ kind, width }: Type) {
  const fraction = kind === 'bf' ? 7 : width === 16 ? 10 : width === 32 ? 23 : 52;
  const exponent = width - 1 - fraction;
  return {
    fraction,
    sign: 1n << BigInt(width - 1),
    infinity: ((1n << BigInt(exponent)) - 1n) << BigInt(fraction),
    /** The exponent of the smallest subnormal. */
    least: 2 - 2 ** (exponent - 1) - fraction,
  };
}

function unpack(type: Type, bits: bigint): Exact {
  const { fraction, sign, least } = layout(type);
  const biased = Number((bits & (sign - 1n)) >> BigInt(fraction));
  const mantissa = unsigned(fraction, bits) | (bit(biased > 0) << BigInt(fraction));
  return [bits & sign ? -mantissa : mantissa, least + Math.max(biased - 1, 0)];
}

const scratch = new DataView(new ArrayBuffer(8));

function exact(value: number): Exact {
  scratch.setFloat64(0, value);
  return unpack(F64, scratch.getBigUint64(0));
}

/** A JavaScript number holds every value of every PTX float type. */
export function toNumber(type: Type, bits: bigint): number {
  const { sign, infinity } = layout(type);
  const magnitude = bits & (sign - 1n);
  if (magnitude > infinity) return Number.NaN;
  const [mantissa, exponent] = unpack(type, magnitude);
  const value = magnitude === infinity ? Number.POSITIVE_INFINITY : Number(mantissa) * 2 ** exponent;
  return bits & sign ? -value : value;
}

/** Turns a subnormal into a zero of its sign. */
export function flush(type: Type, bits: bigint): bigint {
  const { sign, infinity } = layout(type);
  return bits & infinity ? bits : bits & sign;
}

/** `value / 2 ** shift`, rounded to an integer. */
function roundedShift(value: bigint, shift: number, rounding: Rounding): bigint {
  const floor = value >> BigInt(shift);
  const rest = shift > 0 ? unsigned(shift, value) : 0n;
  if (rest === 0n) return floor;
  const half = 1n << BigInt(shift - 1);
  const up = { n: rest > half || (rest === half && (floor & 1n) === 1n), z: value < 0n, m: false, p: true };
  return floor + bit(up[rounding]);
}

const absolute = (value: bigint) => (value < 0n ? -value : value);

export function round(type: Type, [mantissa, exponent]: Exact, rounding: Rounding): bigint {
  if (mantissa === 0n) return 0n;
  const { fraction, sign, infinity, least } = layout(type);
  const negative = mantissa < 0n;
  const lastPlace = Math.max(least, exponent + bitLength(absolute(mantissa)) - 1 - fraction);
  // The leading one, and any carry out of it, land in the exponent field.
  const digits = absolute(roundedShift(mantissa, lastPlace - exponent, rounding));
  const magnitude = (BigInt(lastPlace - least) << BigInt(fraction)) + digits;
  const largest = rounding === 'n' || rounding === (negative ? 'm' : 'p') ? infinity : infinity - 1n;
  return (negative ? sign : 0n) | (magnitude > largest ? largest : magnitude);
}

const isOrdinary = (value: number) => Number.isFinite(value) && value !== 0;

/** Every NaN becomes the canonical one. */
export function fromNumber(type: Type, value: number, rounding: Rounding = 'n'): bigint {
  if (isOrdinary(value)) return round(type, exact(value), rounding);
  const { sign, infinity } = layout(type);
  if (Number.isNaN(value)) return type.width === 64 ? 0xfff8n << 48n : sign - 1n;
  return (value < 0 || Object.is(value, -0) ? sign : 0n) | (value === 0 ? 0n : infinity);
}

export function toInteger(value: number, rounding: Rounding): bigint {
  const [mantissa, exponent] = exact(value);
  return roundedShift(mantissa, -exponent, rounding);
}

export function multiply(type: Type, a: number, b: number, rounding: Rounding): bigint {
  if (!isOrdinary(a) || !isOrdinary(b)) return fromNumber(type, a * b);
  const [[x, xExponent], [y, yExponent]] = [exact(a), exact(b)];
  return round(type, [x * y, xExponent + yExponent], rounding);
}

export function multiplyAdd(type: Type, a: number, b: number, c: number, rounding: Rounding): bigint {
  if (!Number.isFinite(a) || !Number.isFinite(b)) return fromNumber(type, a * b + c);
  if (!Number.isFinite(c)) return fromNumber(type, c);
  const [[x, xExponent], [y, yExponent], [z, zExponent]] = [exact(a), exact(b), exact(c)];
  const exponent = Math.min(xExponent + yExponent, zExponent);
  const sum = ((x * y) << BigInt(xExponent + yExponent - exponent)) + (z << BigInt(zExponent - exponent));
  if (sum !== 0n) return round(type, [sum, exponent], rounding);
  // Terms that cancel give +0, except when rounding down.
  return fromNumber(type, rounding === 'm' ? -(-a * b - c) : a * b + c);
}

/** Enough that the last bit of a quotient or a root only tells whether it is exact. */
const SPARE_BITS = 200;

export function divide(type: Type, a: number, b: number, rounding: Rounding): bigint {
  if (!isOrdinary(a) || !isOrdinary(b)) return fromNumber(type, a / b);
  const [[x, xExponent], [y, yExponent]] = [exact(a), exact(b)];
  const dividend = x << BigInt(SPARE_BITS);
  return round(type, [(dividend / y) | bit(dividend % y !== 0n), xExponent - yExponent - SPARE_BITS], rounding);
}

export function squareRoot(type: Type, a: number, rounding: Rounding): bigint {
  if (!isOrdinary(a) || a < 0) return fromNumber(type, Math.sqrt(a));
  const [mantissa, exponent] = exact(a);
  const shift = SPARE_BITS + (exponent & 1);
  const square = mantissa << BigInt(shift);
  let root = 1n << BigInt((bitLength(square) + 1) >> 1);
  while (root * root > square) root = (root + square / root) >> 1n;
  return round(type, [root | bit(root * root !== square), (exponent - shift) / 2], rounding);
}
