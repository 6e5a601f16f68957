// The bits of a double, and sums and products with their exact errors.

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

export function highWord(value: number): number {
  double[0] = value;
  return halves[1]!;
}

export function lowWord(value: number): number {
  double[0] = value;
  return halves[0]!;
}

export function fromWords(high: number, low: number): number {
  halves[0] = low;
  halves[1] = high;
  return double[0]!;
}

export const isNegative = (value: number): boolean => highWord(value) < 0;

/** Rounded down; -1023 for a zero or a subnormal. */
export const exponentOf = (value: number): number => ((highWord(value) >>> 20) & 0x7ff) - 1023;

const POWERS = new Float64Array(2048);
const POWER_WORDS = new Int32Array(POWERS.buffer);
for (let field = 0; field < POWERS.length; field++) POWER_WORDS[2 * field + 1] = field << 20;

/** For exponents from -1022 to 1023. */
export const powerOfTwo = (exponent: number): number => POWERS[exponent + 1023]!;

/** The next double above `value` where `direction` is positive, and otherwise the next below. */
export function neighbour(value: number, direction: number): number {
  if (value === 0) return direction > 0 ? Number.MIN_VALUE : -Number.MIN_VALUE;
  const step = value > 0 === direction > 0 ? 1 : -1;
  const low = (lowWord(value) >>> 0) + step;
  return fromWords(highWord(value) + Math.floor(low / 2 ** 32), low);
}

/** What `a + b` loses to rounding (Knuth). */
export function sumError(a: number, b: number): number {
  const sum = a + b;
  const part = sum - a;
  return a - (sum - part) + (b - part);
}

const upperHalf = (value: number) => {
  const scaled = value * 134217729;
  return scaled - (scaled - value);
};

/** What `a * b` loses to rounding (Dekker), barring overflow and underflow. */
export function productError(a: number, b: number): number {
  const a1 = upperHalf(a);
  const b1 = upperHalf(b);
  return (a - a1) * (b - b1) - (a * b - a1 * b1 - (a - a1) * b1 - a1 * (b - b1));
}

/** An inexact sum takes the neighbour whose last bit is set, so that rounding it again is as good as rounding once. */
export function oddSum(a: number, b: number): number {
  const sum = a + b;
  const error = sumError(a, b);
  return (error > 0 || error < 0) && (lowWord(sum) & 1) === 0 ? neighbour(sum, error) : sum;
}
