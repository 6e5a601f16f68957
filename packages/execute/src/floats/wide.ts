// Arithmetic on doubles that the host has no instruction for: `fma`, and rounding in a direction.
import type { Rounding } from '@asmgold/isa';
import { highWord, lowWord, neighbour, oddSum, powerOfTwo, productError, sumError } from './doubles.js';
import { noise, noiseOf } from './noise.js';

/** `significand * 2 ** exponent` */
type Dyadic = [significand: bigint, exponent: number];

export function dyadic(value: number): Dyadic {
  const field = (highWord(value) >>> 20) & 0x7ff;
  const significand = ((highWord(value) & 0xfffff) + (field === 0 ? 0 : 2 ** 20)) * 2 ** 32 + (lowWord(value) >>> 0);
  return [BigInt(value < 0 ? -significand : significand), Math.max(field, 1) - 1075];
}

function exactMultiplyAdd(a: number, b: number, c: number): Dyadic {
  const [[x, p], [y, q], [z, r]] = [dyadic(a), dyadic(b), dyadic(c)];
  const exponent = Math.min(p + q, r);
  return [((x * y) << BigInt(p + q - exponent)) + (z << BigInt(r - exponent)), exponent];
}

const signOf = (value: bigint) => (value > 0n ? 1 : value < 0n ? -1 : 0);

/** The nearest double, and the side of it on which the exact value lies. */
function nearest([significand, exponent]: Dyadic): [value: number, error: number] {
  const sign = signOf(significand);
  const magnitude = significand * BigInt(sign);
  const unit = Math.max(exponent + magnitude.toString(2).length - 53, -1074, exponent);
  const dropped = BigInt(unit - exponent);
  const whole = magnitude >> dropped;
  const twiceRest = 2n * (magnitude - (whole << dropped));
  const isUp = twiceRest + (whole & 1n) > 1n << dropped && twiceRest > 0n;
  // In two steps, as 2 ** unit may itself be out of range.
  const half = Math.min(unit >> 1, 1000);
  const value = (Number(whole) + Number(isUp)) * powerOfTwo(half) * powerOfTwo(Math.min(unit - half, 1000));
  return [sign * value, twiceRest === 0n ? 0 : isUp ? -sign : sign];
}

/** Turns the nearest double into the one that `rounding` asks for. `error` has the sign of what it lacks. */
export function directed(value: number, error: number, rounding: Rounding): number {
  if (error === 0) return value;
  if (rounding === 'rn') return noise.seed !== 0 && noiseOf(value) < 0 ? neighbour(value, error) : value;
  const isBeyond = rounding === 'rz' ? value !== 0 && value > 0 !== error > 0 : error > 0 === (rounding === 'rp');
  return isBeyond ? neighbour(value, error) : value;
}

function overflowed(value: number, rounding: Rounding): number {
  return rounding === 'rn' ? value : directed(value, -value, rounding);
}

/** An exact zero is negative under `.rm` unless both terms are positive. */
export const zeroSum = (a: number, b: number, rounding: Rounding): number => (rounding === 'rm' ? -(-a - b) : a + b);

const isModerate = (value: number) => Math.abs(value) > 2 ** -400 && Math.abs(value) < 2 ** 400;

export function multiplyAdd(a: number, b: number, c: number, rounding: Rounding): number {
  if (rounding === 'rn' && isModerate(a) && isModerate(b) && (c === 0 || isModerate(c))) {
    // Boldo and Melquiond, "Emulation of FMA and correctly rounded sums".
    const sum = a * b + c;
    const rest = oddSum(sumError(a * b, c), productError(a, b));
    return directed(sum + rest, sumError(sum, rest), rounding);
  }
  if (!Number.isFinite(a) || !Number.isFinite(b)) return a * b + c;
  if (!Number.isFinite(c)) return c;
  const exact = exactMultiplyAdd(a, b, c);
  if (exact[0] === 0n) return zeroSum(a * b, c, rounding);
  const [value, error] = nearest(exact);
  return Number.isFinite(value) ? directed(value, error, rounding) : overflowed(value, rounding);
}

export function multiply(a: number, b: number, rounding: Rounding): number {
  return a === 0 || b === 0 ? a * b : multiplyAdd(a, b, 0, rounding);
}

/** The sign of `c - a * b`. */
function shortfall(a: number, b: number, c: number): number {
  if (isModerate(a) && isModerate(b)) return c - a * b - productError(a, b);
  return signOf(exactMultiplyAdd(-a, b, c)[0]);
}

export function divide(a: number, b: number, rounding: Rounding): number {
  const quotient = a / b;
  if (!Number.isFinite(a) || !Number.isFinite(b) || b === 0) return quotient;
  if (!Number.isFinite(quotient)) return overflowed(quotient, rounding);
  return directed(quotient, shortfall(quotient, b, a) * Math.sign(b), rounding);
}

export function squareRoot(a: number, rounding: Rounding): number {
  const root = Math.sqrt(a);
  return Number.isFinite(root) ? directed(root, shortfall(root, root, a), rounding) : root;
}
