// Formats narrower than a double, as bits in a number.
import { type FloatFormat, isApproximate, type Rounding } from '@asmgold/isa';
import { exponentOf, isNegative, powerOfTwo } from './doubles.js';
import { noise, noiseOf } from './noise.js';

export interface Format {
  /** Of the value that holds it. */
  width: number;
  fractionBits: number;
  /** Of the least normal number. */
  leastExponent: number;
  /** Unused bits below the fraction. */
  padding: number;
  /** These three are counted without the padding. */
  sign: number;
  greatest: number;
  infinity: number | undefined;
}

function format(width: number, exponentBits: number, fractionBits: number, specials: 'ieee' | 'nan' | 'none'): Format {
  const sign = 2 ** (exponentBits + fractionBits);
  const infinity = specials === 'ieee' ? sign - 2 ** fractionBits : undefined;
  const greatest = (infinity ?? (specials === 'nan' ? sign - 1 : sign)) - 1;
  return { width, fractionBits, leastExponent: 2 - 2 ** (exponentBits - 1), padding: 0, sign, greatest, infinity };
}

export type NarrowFormat = Exclude<FloatFormat, 'f64'>;

export const FORMATS: Record<NarrowFormat, Format> = {
  f32: format(32, 8, 23, 'ieee'),
  tf32: { ...format(32, 8, 10, 'ieee'), padding: 13 },
  f16: format(16, 5, 10, 'ieee'),
  bf16: format(16, 8, 7, 'ieee'),
  e5m2: format(8, 5, 2, 'ieee'),
  e4m3: format(8, 4, 3, 'nan'),
  e3m2: format(8, 3, 2, 'none'),
  e2m3: format(8, 2, 3, 'none'),
  e2m1: format(4, 2, 1, 'none'),
  ue8m0: format(8, 8, 0, 'nan'),
};

export function decodeFloat(format: Format, bits: number): number {
  if (format === FORMATS.ue8m0) return bits === 255 ? Number.NaN : powerOfTwo(bits - 127);
  const { fractionBits, leastExponent, padding, sign, greatest, infinity } = format;
  const magnitude = (bits >>> padding) & (sign - 1);
  const field = magnitude >>> fractionBits;
  const significand = field === 0 ? magnitude : magnitude - ((field - 1) << fractionBits);
  let value = significand * powerOfTwo(Math.max(field - 1, 0) + leastExponent - fractionBits);
  if (magnitude > greatest) value = magnitude === infinity ? Infinity : Number.NaN;
  return (bits >>> padding) & sign ? -value : value;
}

/** Whether a magnitude of `whole` and a fraction `rest` goes up to the next whole number. */
export function roundsUp(rounding: Rounding, whole: number, rest: number, negative: boolean): boolean {
  if (rounding === 'rn') return rest > 0.5 || (rest === 0.5 && (whole & 1) === 1);
  if (rounding === 'rna') return rest >= 0.5;
  if (isApproximate(rounding)) {
    // The farther neighbour, so that it differs from `.rn`; but hardware does give sin(pi/2) as 1.
    return Math.min(rest, 1 - rest) < 2 ** -10 ? rest > 0.5 : rest < 0.5;
  }
  return rest > 0 && rounding === (negative ? 'rm' : 'rp');
}

function encodeScale(value: number, rounding: Rounding, staysFinite: boolean): number {
  if (Number.isNaN(value)) return 255;
  const magnitude = Math.max(Math.abs(value), 2 ** -127);
  const exponent = exponentOf(magnitude);
  const isUp = rounding === 'rp' && magnitude > powerOfTwo(exponent);
  return Math.min(exponent + 127 + Number(isUp), staysFinite ? 254 : 255);
}

/** Rounds a value that is exact, or else rounded to odd. Every NaN becomes the one that the hardware makes. */
export function encodeFloat(format: Format, value: number, rounding: Rounding = 'rn', staysFinite = false): number {
  if (format === FORMATS.ue8m0) return encodeScale(value, rounding, staysFinite);
  const { fractionBits, leastExponent, padding, sign, greatest, infinity } = format;
  if (Number.isNaN(value)) return (sign - 1) << padding;
  const negative = isNegative(value);
  const magnitude = Math.abs(value);
  let bits = Infinity;
  if (magnitude !== Infinity) {
    const exponent = Math.max(exponentOf(magnitude), leastExponent);
    const scaled = magnitude * powerOfTwo(fractionBits - exponent);
    const whole = Math.floor(scaled);
    const isNoisy = noise.seed !== 0 && rounding === 'rn' && scaled !== whole;
    const isUp = isNoisy ? noiseOf(value) < 0 : roundsUp(rounding, whole, scaled - whole, negative);
    bits = (exponent - leastExponent) * (1 << fractionBits) + whole + (isUp ? 1 : 0);
  }
  if (bits > greatest) {
    const stops = magnitude !== Infinity && (rounding === 'rz' || rounding === (negative ? 'rp' : 'rm'));
    bits = staysFinite || stops ? greatest : (infinity ?? sign - 1);
  }
  return (negative ? bits | sign : bits) << padding;
}

/** Replaces each value by its bits in a format of at most 16, with ties away from zero and nothing infinite. */
export function encodeAll(format: Format, values: Float64Array): void {
  const { fractionBits, leastExponent, sign, greatest } = format;
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  const [dropped, bias] = [20 - fractionBits, (1022 + leastExponent) << fractionBits];
  for (let at = 0; at < values.length; at++) {
    const high = words[2 * at + 1]!;
    const bits = (((high & 0x7fffffff) + (1 << (dropped - 1))) >>> dropped) - bias;
    const isNormal = bits > 1 << fractionBits && bits <= greatest;
    values[at] = isNormal ? bits | (high < 0 ? sign : 0) : encodeFloat(format, values[at]!, 'rna', true);
  }
}
