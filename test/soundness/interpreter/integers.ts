import { bit, bitLength, clamp, integerValue, larger, saturate, smaller, type Type, unsigned } from './bits.js';
import type { Compute, Operation } from './operation.js';

/** Gives the first two operands as numbers of the instruction's type. */
function arithmetic(compute: (a: bigint, b: bigint, op: Operation, c: bigint) => bigint): Compute {
  return (op, a, b, c) => {
    const result = compute(integerValue(op.type, a), integerValue(op.type, b), op, c);
    return op.has('sat') ? saturate(op.type, result) : result;
  };
}

export const product = (a: bigint, b: bigint, op: Operation) =>
  op.has('hi') ? (a * b) >> BigInt(op.type.width) : a * b;

function product24(a: bigint, b: bigint, op: Operation): bigint {
  const narrow: Type = { kind: op.type.kind, width: 24 };
  return (integerValue(narrow, a) * integerValue(narrow, b)) >> (op.has('hi') ? 16n : 0n);
}

const plus = (multiply: typeof product) =>
  arithmetic((a, b, op, c) => multiply(a, b, op) + (op.has('wide') ? c : integerValue(op.type, c)));

const shiftAmount = (op: Operation, amount: bigint) => clamp(unsigned(32, amount), 0n, BigInt(op.type.width));
const wrapOrClamp = (op: Operation, amount: bigint) => (op.has('wrap') ? amount & 31n : shiftAmount(op, amount));
const digits = (op: Operation, a: bigint) => [...unsigned(op.type.width, a).toString(2).padStart(op.type.width, '0')];
const byteOf = (value: bigint, index: bigint) => (value >> (8n * index)) & 255n;
const concatenate = (low: bigint, high: bigint) => (unsigned(32, high) << 32n) | unsigned(32, low);
const sumOver = (count: number, term: (index: bigint) => bigint) =>
  Array.from({ length: count }, (_, index) => term(BigInt(index))).reduce((a, b) => a + b);

export const INTEGER_OPERATIONS: Record<string, Compute> = {
  add: arithmetic((a, b) => a + b),
  sub: arithmetic((a, b) => a - b),
  mul: arithmetic(product),
  mad: plus(product),
  mul24: arithmetic(product24),
  mad24: plus(product24),
  sad: arithmetic((a, b, _, c) => c + (a < b ? b - a : a - b)),
  // Dividing by zero gives an unspecified value, and no fault.
  div: arithmetic((a, b) => (b === 0n ? -1n : a / b)),
  rem: arithmetic((a, b) => (b === 0n ? -1n : a % b)),
  neg: arithmetic((a) => -a),
  abs: arithmetic((a) => (a < 0n ? -a : a)),
  min: arithmetic(smaller),
  max: arithmetic(larger),
  and: (_, a, b) => a & b,
  or: (_, a, b) => a | b,
  xor: (_, a, b) => a ^ b,
  not: (_, a) => ~a,
  cnot: arithmetic((a) => bit(a === 0n)),
  shl: (op, a, b) => a << shiftAmount(op, b),
  shr: (op, a, b) => integerValue(op.type, a) >> shiftAmount(op, b),
  shf: (op, a, b, c) => concatenate(a, b) >> (op.has('l') ? 32n - wrapOrClamp(op, c) : wrapOrClamp(op, c)),
  popc: (op, a) => BigInt(digits(op, a).filter((digit) => digit === '1').length),
  clz: arithmetic((a, _, op) => BigInt(op.type.width - bitLength(a))),
  brev: (op, a) => BigInt(`0b${digits(op, a).reverse().join('')}`),
  bfind: arithmetic((a, _, op) => {
    const position = bitLength(a < 0n ? ~a : a) - 1;
    return BigInt(position >= 0 && op.has('shiftamt') ? op.type.width - 1 - position : position);
  }),
  bfe: ({ type }, a, position, length) =>
    integerValue({ kind: type.kind, width: Number(length & 255n) }, integerValue(type, a) >> (position & 255n)),
  bfi: (_, field, base, position, length) => {
    const mask = ((1n << (length & 255n)) - 1n) << (position & 255n);
    return (base & ~mask) | ((field << (position & 255n)) & mask);
  },
  bmsk: (op, position, length) => ((1n << wrapOrClamp(op, length)) - 1n) << wrapOrClamp(op, position),
  szext: (op, a, length) => integerValue({ kind: op.type.kind, width: Number(wrapOrClamp(op, length)) }, a),
  prmt: (op, a, b, selectors) => {
    if (op.flags.length > 0) op.unsupported();
    return sumOver(4, (index) => {
      const selector = selectors >> (4n * index);
      const byte = byteOf(concatenate(a, b), selector & 7n);
      return (selector & 8n ? (byte >> 7n) * 255n : byte) << (8n * index);
    });
  },
  lop3: (_, a, b, c, table) =>
    sumOver(8, (row) => ((table >> row) & 1n ? (row & 4n ? a : ~a) & (row & 2n ? b : ~b) & (row & 1n ? c : ~c) : 0n)),
  dp4a: ({ resultType, type }, a, b, c) => {
    const lane = ({ kind }: Type, bytes: bigint, index: bigint) =>
      integerValue({ kind, width: 8 }, byteOf(bytes, index));
    return c + sumOver(4, (index) => lane(resultType, a, index) * lane(type, b, index));
  },
};

/** `add.cc`, `addc`, `sub.cc`, `subc`, `mad.cc` and `madc`. Unlike the manual, hardware keeps a subtraction's carry. */
export function withCarry(
  op: Operation,
  [a = 0n, b = 0n, c = 0n]: bigint[],
  flag: bigint,
): [sum: bigint, flag: bigint] {
  const { type } = op;
  const [x, y] = op.opcode.startsWith('mad') ? [product(integerValue(type, a), integerValue(type, b), op), c] : [a, b];
  const subtracts = op.opcode.startsWith('sub');
  const carry = op.opcode.endsWith('c') ? flag : bit(subtracts);
  const sum = unsigned(type.width, x) + unsigned(type.width, subtracts ? ~y : y) + carry;
  return [sum, op.has('cc') ? bit(sum !== unsigned(type.width, sum)) : flag];
}
