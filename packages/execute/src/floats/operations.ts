// Float operations in every format and rounding. Generated code does the common cases itself, and calls these for
// the rest. Each takes values, and gives a double's value or a narrower format's bits.
import { type FloatFormat, type FloatMode, type FloatOperation, isApproximate, type Rounding } from '@asmgold/isa';
import { fractionOf } from '../hash.js';
import { fromWords, highWord, isNegative, oddSum, sumError } from './doubles.js';
import { encodeFloat, FORMATS, roundsUp } from './formats.js';
import { noise, noiseOf } from './noise.js';
import { directed, divide, multiply, multiplyAdd, squareRoot, zeroSum } from './wide.js';

export type FloatFunction = (a: number, b: number, c: number) => number;
type Rounded = (a: number, b: number, c: number, rounding: Rounding) => number;

export function wholeNumber(value: number, rounding: Rounding): number {
  const magnitude = Math.abs(value);
  const whole = Math.floor(magnitude);
  const rounded = whole + Number(roundsUp(rounding, whole, magnitude - whole, value < 0));
  return isNegative(value) ? -rounded : rounded;
}

function narrowSum(a: number, b: number, rounding: Rounding): number {
  return a + b === 0 ? zeroSum(a, b, rounding) : oddSum(a, b);
}

/** A double holds a product of narrow floats exactly, and a quotient or root closely enough to round again. */
const NARROW: Partial<Record<FloatOperation, Rounded>> = {
  add: (a, b, _, rounding) => narrowSum(a, b, rounding),
  sub: (a, b, _, rounding) => narrowSum(a, -b, rounding),
  mul: (a, b) => a * b,
  fma: (a, b, c, rounding) => narrowSum(a * b, c, rounding),
  div: (a, b) => a / b,
  rcp: (a) => 1 / a,
  sqrt: Math.sqrt,
  rsqrt: (a) => 1 / Math.sqrt(a),
  sin: Math.sin,
  cos: Math.cos,
  lg2: Math.log2,
  ex2: (a) => (Number.isInteger(a) ? 2 ** a : Math.exp(a * Math.LN2)),
  tanh: Math.tanh,
  round: (a, _b, _c, rounding) => wholeNumber(a, rounding),
};

const WIDE: Partial<Record<FloatOperation, Rounded>> = {
  add: (a, b, _, rounding) => multiplyAdd(a, 1, b, rounding),
  sub: (a, b, _, rounding) => multiplyAdd(a, 1, -b, rounding),
  mul: (a, b, _, rounding) => multiply(a, b, rounding),
  fma: multiplyAdd,
  div: (a, b, _, rounding) => divide(a, b, rounding),
  rcp: (a, _b, _c, rounding) => divide(1, a, rounding),
  sqrt: (a, _b, _c, rounding) => squareRoot(a, rounding),
  rsqrt: (a, _b, _c, rounding) => divide(1, Math.sqrt(a), rounding),
  round: NARROW.round!,
};

/** The error that the manual allows an approximation, beyond the last place. */
function errorBound(operation: FloatOperation, format: FloatFormat, result: number): number {
  const size = Math.abs(result);
  if (format !== 'f32') return 0;
  if (operation === 'sin' || operation === 'cos') return 2 ** -20.5;
  if (operation === 'lg2') return 2 ** -22 * Math.max(size, 1);
  if (operation === 'tanh') return 2 ** -11 * size;
  return operation === 'ex2' || operation === 'div' ? 2 ** -24 * size : 0;
}

function approximation(operation: FloatOperation, mode: FloatMode, compute: Rounded): FloatFunction {
  const { format, rounding, flushes } = mode;
  if (format === 'f64') {
    // With `.ftz` these read and write the upper words alone.
    const upper = (value: number) => (Number.isNaN(value) ? value : fromWords(highWord(value), 0));
    return flushes ? (a) => upper(compute(upper(a), 0, 0, 'rn')) : (a) => compute(a, 0, 0, 'rn');
  }
  const target = FORMATS[format];
  const losesRange = operation === 'div' && rounding === 'approx';
  return (a, b) => {
    const result = losesRange && Math.abs(b) > 2 ** 126 ? a * (Math.sign(b) * 0) : compute(a, b, 0, 'rn');
    if (noise.seed === 0) return encodeFloat(target, result, 'approx');
    const isExact = Math.fround(result) === result;
    const error = isExact ? 0 : errorBound(operation, format, result) * (2 * fractionOf(noiseOf(result)) - 1);
    return encodeFloat(target, result + (isNegative(result) ? -error : error));
  };
}

/** Absent for what PTX has no instruction for. Flushing and clamping are left to the caller. */
export function floatFunction(operation: FloatOperation, mode: FloatMode): FloatFunction | undefined {
  const { format, rounding = 'rn' } = mode;
  const compute = (format === 'f64' ? WIDE : NARROW)[operation];
  if (compute === undefined) return undefined;
  if (isApproximate(rounding)) return approximation(operation, mode, compute);
  if (format === 'f64') return (a, b, c) => compute(a, b, c, rounding);
  const target = FORMATS[format];
  return (a, b, c) => encodeFloat(target, compute(a, b, c, rounding), rounding);
}

/** Rounds a value that is given as the sum of two doubles. */
export function conversion({ format, rounding = 'rn', staysFinite }: FloatMode): FloatFunction {
  if (format === 'f64') return (a, b) => directed(a + b, sumError(a, b), rounding);
  const target = FORMATS[format];
  return (a, b) => encodeFloat(target, b === 0 ? a : oddSum(a, b), rounding, staysFinite);
}
