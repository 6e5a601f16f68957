// Integer arithmetic.
import type { Builder, Compute, IntegerOperation } from '../builder.js';
import {
  byLane,
  clampTo,
  type Definition,
  either,
  hasOnly,
  lanesOf,
  literal,
  not,
  onIntegers,
  open,
  sealed,
} from './definition.js';

export const binary =
  (operation: IntegerOperation): Compute =>
  (b, x, y) => [b.integer(operation, x, y)];

function saturating<Value>(b: Builder<Value>, operation: 'add' | 'sub', x: Value, y: Value): Value {
  const exact = b.integer(operation, b.resize(x, 64, true), b.resize(y, 64, true));
  return clampTo(b, exact, true, { width: 32, isSigned: true });
}

/** The sum, and the carry out of it. */
function carrying<Value>(b: Builder<Value>, x: Value, y: Value, carry = b.constant(1, 0n)): Value[] {
  const partial = b.integer('add', x, y);
  const sum = b.integer('add', partial, b.resize(carry, b.widthOf(x), false));
  return [sum, b.integer('or', b.compare('ult', partial, x), b.compare('ult', sum, partial))];
}

const withoutCarry =
  (compute: Compute): Compute =>
  (b, ...sources) =>
    compute(b, ...sources).slice(0, 1);

/** For `.u16x2` and `.s16x2`. */
const onPairs =
  (words: string[], lane: (isSigned: boolean, words: string[]) => Compute): Definition =>
  (form) => {
    const name = form.types[0]?.name;
    if ((name !== 'u16x2' && name !== 's16x2') || form.sources !== 2 || !hasOnly(form, words)) return undefined;
    return open(byLane(2, 2, lane(name === 's16x2', form.words)));
  };

export const add = either(
  onIntegers(2, () => ({
    '': open(binary('add')),
    sat: sealed((b, x, y) => [saturating(b, 'add', x, y)]),
    cc: sealed((b, x, y) => carrying(b, x, y)),
  })),
  onPairs([], () => binary('add')),
);

// After a subtraction the hardware's flag is a carry out of x + ~y + 1, where the manual speaks of a borrow.
export const subtract = onIntegers(2, () => ({
  '': open(binary('sub')),
  sat: sealed((b, x, y) => [saturating(b, 'sub', x, y)]),
  cc: sealed((b, x, y) => carrying(b, x, not(b, y), b.constant(1, 1n))),
}));

const andCarry = (compute: Compute) => ({ '': sealed(withoutCarry(compute)), cc: sealed(compute) });

export const addWithCarry = onIntegers(2, () => andCarry((b, x, y, carry) => carrying(b, x, y, carry)));
export const subtractWithCarry = onIntegers(2, () => andCarry((b, x, y, carry) => carrying(b, x, not(b, y), carry)));

const wide = <Value>(b: Builder<Value>, x: Value, y: Value, isSigned: boolean): Value =>
  b.integer('mul', b.resize(x, 2 * b.widthOf(x), isSigned), b.resize(y, 2 * b.widthOf(y), isSigned));

export const multiply = onIntegers(2, ({ isSigned }) => ({
  lo: open(binary('mul')),
  hi: open((b, x, y) => [b.multiplyHigh(x, y, isSigned)]),
  wide: open((b, x, y) => [wide(b, x, y, isSigned)]),
}));

export const multiplyAdd = onIntegers(3, ({ isSigned }) => ({
  lo: open((b, x, y, z) => [b.integer('add', b.integer('mul', x, y), z)]),
  hi: open((b, x, y, z) => [b.integer('add', b.multiplyHigh(x, y, isSigned), z)]),
  wide: open((b, x, y, z) => [b.integer('add', wide(b, x, y, isSigned), z)]),
  'hi.sat': sealed((b, x, y, z) => [saturating(b, 'add', b.multiplyHigh(x, y, true), z)]),
  'lo.cc': sealed((b, x, y, z) => carrying(b, b.integer('mul', x, y), z)),
  'hi.cc': sealed((b, x, y, z) => carrying(b, b.multiplyHigh(x, y, isSigned), z)),
}));

export const multiplyAddWithCarry = onIntegers(3, ({ isSigned }) => {
  const low: Compute = (b, x, y, z, carry) => carrying(b, b.integer('mul', x, y), z, carry);
  const high: Compute = (b, x, y, z, carry) => carrying(b, b.multiplyHigh(x, y, isSigned), z, carry);
  return { lo: sealed(withoutCarry(low)), hi: sealed(withoutCarry(high)), 'lo.cc': sealed(low), 'hi.cc': sealed(high) };
});

/** 32 of the 48 bits of the product of two numbers of 24 bits. */
function product24<Value>(b: Builder<Value>, x: Value, y: Value, isSigned: boolean, from: 0 | 16): Value {
  const extended = (factor: Value) => b.resize(b.extract(factor, 0, 24), 64, isSigned);
  return b.extract(b.integer('mul', extended(x), extended(y)), from, 32);
}

export const multiply24 = onIntegers(2, ({ isSigned }) => ({
  lo: sealed((b, x, y) => [product24(b, x, y, isSigned, 0)]),
  hi: sealed((b, x, y) => [product24(b, x, y, isSigned, 16)]),
}));

export const multiplyAdd24 = onIntegers(3, ({ isSigned }) => ({
  lo: sealed((b, x, y, z) => [b.integer('add', product24(b, x, y, isSigned, 0), z)]),
  hi: sealed((b, x, y, z) => [b.integer('add', product24(b, x, y, isSigned, 16), z)]),
  'hi.sat': sealed((b, x, y, z) => [saturating(b, 'add', product24(b, x, y, true, 16), z)]),
}));

export const sumOfDifference = onIntegers(3, ({ isSigned }) => ({
  '': sealed((b, x, y, z) => {
    const isLess = b.compare(isSigned ? 'slt' : 'ult', x, y);
    return [b.integer('add', z, b.select(isLess, b.integer('sub', y, x), b.integer('sub', x, y)))];
  }),
}));

const negative = <Value>(b: Builder<Value>, x: Value): Value => b.integer('sub', literal(b, x, 0), x);

// ptxas negates 16 bits in 32, and then leaves out a sign extension of the result.
export const negate = onIntegers(1, ({ width }) => ({
  '': (width === 16 ? sealed : open)((b, x) => [negative(b, x)]),
}));
export const absolute = onIntegers(1, ({ width }) => ({
  '': (width === 16 ? sealed : open)((b, x) => [b.integer('smax', x, negative(b, x))]),
}));

export const divide = onIntegers(2, ({ isSigned }) => ({ '': open(binary(isSigned ? 'sdiv' : 'udiv')) }));
export const remainder = onIntegers(2, ({ isSigned }) => ({ '': open(binary(isSigned ? 'srem' : 'urem')) }));

export function extreme(which: 'min' | 'max'): Definition {
  const plain = (isSigned: boolean) => binary(`${isSigned ? 's' : 'u'}${which}`);
  const rectified: Compute = (b, x, y) => [b.integer('smax', b.integer(`s${which}`, x, y), literal(b, x, 0))];
  return either(
    onIntegers(2, ({ isSigned }) => ({ '': open(plain(isSigned)), relu: open(rectified) })),
    onPairs(['relu'], (isSigned, words) => (words.length > 0 ? rectified : plain(isSigned))),
  );
}

/** `dp4a` takes four bytes of each source; `dp2a` takes two halves of the first, and two bytes of the second. */
export const dotProduct: Definition = ({ opcode, words, types, sources }) => {
  const [isSigned, isSecondSigned] = types.map(({ kind }) => kind === 'signed');
  const start = (opcode === 'dp4a' ? [''] : ['lo', 'hi']).indexOf(words.join('.')) * 2;
  if (isSigned === undefined || isSecondSigned === undefined || sources !== 3 || start < 0) return undefined;
  return sealed((b, x, y, z) => {
    const bytes = lanesOf(b, y, 4).slice(start);
    const products = lanesOf(b, x, opcode === 'dp4a' ? 4 : 2).map((lane, at) =>
      b.integer('mul', b.resize(lane, 32, isSigned), b.resize(bytes[at]!, 32, isSecondSigned)),
    );
    return [products.reduce((sum, product) => b.integer('add', sum, product), z)];
  });
};
