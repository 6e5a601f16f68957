// Logic, shifts and bit fields.
import type { Builder, Compute } from '../builder.js';
import type { Operand } from '../instruction.js';
import { type Definition, either, literal, not, onIntegers, open, sealed } from './definition.js';
import { binary } from './integers.js';

const word = <Value>(b: Builder<Value>, value: number): Value => b.constant(32, BigInt(value));
const masked = <Value>(b: Builder<Value>, x: Value, mask: number): Value => b.integer('and', x, literal(b, x, mask));

const isLiteralBelow = (operand: Operand | undefined, limit: number) =>
  operand?.kind === 'integer' && operand.value >= 0n && operand.value < limit;

const onPredicates =
  (sources: number, compute: Compute): Definition =>
  (form) =>
    form.types[0]?.kind === 'predicate' && form.types.length + form.words.length === 1 && form.sources === sources
      ? open(compute)
      : undefined;

export const bitwise = (operation: 'and' | 'or' | 'xor'): Definition =>
  either(
    onIntegers(2, () => ({ '': open(binary(operation)) })),
    onPredicates(2, binary(operation)),
  );

export const complement = either(
  onIntegers(1, () => ({ '': open((b, x) => [b.integer('sub', literal(b, x, -1), x)]) })),
  onPredicates(1, (b, x) => [not(b, x)]),
);

export const isZero = onIntegers(1, ({ width }) => ({
  '': open((b, x) => [b.resize(b.compare('eq', x, literal(b, x, 0)), width, false)]),
}));

/** For each input of `lop3`, the rows of the table in which it is 1, and how far they lie from their twins. */
const COLUMNS = [
  [0xf0, 4],
  [0xcc, 2],
  [0xaa, 1],
] as const;

/** The function with this truth table. An input that splits off with one operation goes first: 0x6a is z ^ (x & y). */
function fromTable<Value>(b: Builder<Value>, table: number, inputs: readonly Value[]): Value {
  if (table === 0 || table === 0xff) return literal(b, inputs[0]!, table === 0 ? 0 : -1);
  const splits = COLUMNS.map(([rows, distance], at) => ({
    input: inputs[at]!,
    ifOne: (table & rows) | ((table & rows) >> distance),
    ifZero: (table & ~rows) | ((table & ~rows) << distance),
  })).filter(({ ifOne, ifZero }) => ifOne !== ifZero);
  const rest = (part: number) => fromTable(b, part, inputs);
  for (const { input, ifOne, ifZero } of splits) {
    if (ifZero === 0) return ifOne === 0xff ? input : b.integer('and', input, rest(ifOne));
    if (ifOne === 0) return ifZero === 0xff ? not(b, input) : b.integer('and', not(b, input), rest(ifZero));
    if (ifOne === 0xff) return b.integer('or', input, rest(ifZero));
    if (ifZero === 0xff) return b.integer('or', not(b, input), rest(ifOne));
    if ((ifOne ^ ifZero) === 0xff) return b.integer('xor', input, rest(ifZero));
  }
  const { input, ifOne, ifZero } = splits[0]!;
  return b.integer('or', b.integer('and', input, rest(ifOne)), b.integer('and', not(b, input), rest(ifZero)));
}

function lookedUp<Value>(b: Builder<Value>, inputs: readonly Value[], table: Value): Value {
  const known = b.constantOf(table);
  if (known !== undefined) return fromTable(b, Number(known & 0xffn), inputs);
  const rows = Array.from({ length: 8 }, (_, row) =>
    b.select(b.extract(table, row, 1), fromTable(b, 1 << row, inputs), word(b, 0)),
  );
  return rows.reduce((all, row) => b.integer('or', all, row));
}

/** With a predicate, `d|p` also gets whether the result is not zero, combined with that. */
const lookUpAndTest: Definition = ({ words: [operation, extra], sources, isPair }) =>
  (operation === 'and' || operation === 'or') && !extra && sources === 5 && isPair
    ? sealed((b, x, y, z, table, predicate) => {
        const result = lookedUp(b, [x, y, z], table);
        return [result, b.integer(operation, not(b, b.compare('eq', result, word(b, 0))), predicate)];
      })
    : undefined;

export const lookUp = either(
  onIntegers(4, () => ({ '': open((b, x, y, z, table) => [lookedUp(b, [x, y, z], table)]) })),
  lookUpAndTest,
);

// The manual clamps an amount at the width, but ptxas first cuts that of a 16-bit shift to 16 bits.
const shift = (operation: (isSigned: boolean) => 'shl' | 'lshr' | 'ashr') =>
  onIntegers(2, ({ width, isSigned }) => ({
    '':
      width === 16
        ? sealed(
            (b, x, amount) => [b.shift(operation(isSigned), x, masked(b, amount, 0xffff))],
            ([, amount]) => isLiteralBelow(amount, 0x10000),
          )
        : open((b, x, amount) => [b.shift(operation(isSigned), x, amount)]),
  }));

export const shiftLeft = shift(() => 'shl');
export const shiftRight = shift((isSigned) => (isSigned ? 'ashr' : 'lshr'));

const funnel =
  (direction: 'l' | 'r', mode: 'wrap' | 'clamp'): Compute =>
  (b, low, high, amount) => {
    const places = mode === 'wrap' ? masked(b, amount, 31) : b.integer('umin', amount, word(b, 32));
    const start = direction === 'r' ? places : b.integer('sub', word(b, 32), places);
    const from = Number(b.constantOf(start));
    if (Number.isNaN(from)) return [b.extract(b.shift('lshr', b.concat([low, high]), start), 0, 32)];
    if (from % 32 === 0) return [from === 0 ? low : high];
    return [b.concat([b.extract(low, from, 32 - from), b.extract(high, 0, from)])];
  };

export const funnelShift = onIntegers(3, () => ({
  'l.wrap': open(funnel('l', 'wrap')),
  'l.clamp': open(funnel('l', 'clamp')),
  'r.wrap': open(funnel('r', 'wrap')),
  'r.clamp': open(funnel('r', 'clamp')),
}));

export const count = (what: 'ones' | 'leading zeros'): Definition =>
  onIntegers(1, () => ({ '': open((b, x) => [b.count(what, x)]) }));

/** The highest bit that is not a copy of the sign, or -1. */
export const findLeadingBit = onIntegers(1, ({ width, isSigned }) => {
  const zerosAbove = <Value>(b: Builder<Value>, x: Value) =>
    b.count('leading zeros', isSigned ? b.integer('xor', x, b.shift('ashr', x, word(b, width - 1))) : x);
  return {
    '': sealed((b, x) => [b.integer('sub', word(b, width - 1), zerosAbove(b, x))]),
    shiftamt: sealed((b, x) => {
      const zeros = zerosAbove(b, x);
      return [b.select(b.compare('eq', zeros, word(b, width)), word(b, -1), zeros)];
    }),
  };
});

function reversed<Value>(b: Builder<Value>, x: Value): Value {
  const ones = (1n << BigInt(b.widthOf(x))) - 1n;
  let result = x;
  for (let run = 1; run < b.widthOf(x); run *= 2) {
    // 0x5555…, 0x3333…, 0x0f0f…
    const lower = literal(b, x, ones / ((1n << BigInt(run)) + 1n));
    const raised = b.shift('shl', b.integer('and', result, lower), word(b, run));
    result = b.integer('or', raised, b.integer('and', b.shift('lshr', result, word(b, run)), lower));
  }
  return result;
}

export const reverse = onIntegers(1, () => ({ '': sealed((b, x) => [reversed(b, x)]) }));

/** Ones in the low `length` bits. */
const lowOnes = <Value>(b: Builder<Value>, like: Value, length: Value): Value =>
  not(b, b.shift('shl', literal(b, like, -1), length));

/** The n-th set bit from `base` up, or for a negative n down; -1 where there is none. */
export const findNthBit = onIntegers(3, () => ({
  '': sealed((b, mask, base, n) => {
    const isDown = b.compare('slt', n, word(b, 0));
    // Searching down is searching up in the mirror.
    const mirrored = (place: typeof base) => b.select(isDown, b.integer('sub', word(b, 31), place), place);
    const start = mirrored(base);
    const length = b.select(b.compare('eq', n, word(b, 0)), word(b, 1), word(b, 32));
    const ahead = b.shift('lshr', b.select(isDown, reversed(b, mask), mask), start);
    const candidates = b.integer('and', ahead, lowOnes(b, mask, length));
    const wanted = b.integer('umax', b.select(isDown, b.integer('sub', word(b, 0), n), n), word(b, 1));
    let passed = word(b, 0);
    for (let stride = 16; stride >= 1; stride /= 2) {
      const further = b.integer('add', passed, word(b, stride));
      const seen = b.count('ones', b.integer('and', candidates, lowOnes(b, mask, further)));
      passed = b.select(b.compare('ult', seen, wanted), further, passed);
    }
    const isMissing = b.compare('ult', b.count('ones', candidates), wanted);
    return [b.select(isMissing, word(b, -1), mirrored(b.integer('add', start, passed)))];
  }),
}));

/** The low `length` bits of `x`, extended with zeros or with the last of them. */
function extended<Value>(b: Builder<Value>, x: Value, length: Value, isSigned: boolean): Value {
  if (!isSigned) return b.integer('and', x, lowOnes(b, x, length));
  const width = word(b, b.widthOf(x));
  const unused = b.integer('sub', width, b.integer('umin', length, width));
  return b.shift('ashr', b.shift('shl', x, unused), unused);
}

// The manual takes the low byte of a position or a length. For a field of 64 bits, ptxas takes the whole register.
const place = <Value>(b: Builder<Value>, field: Value, x: Value): Value =>
  b.widthOf(field) === 64 ? x : masked(b, x, 0xff);
const fieldMeaning = (width: number, compute: Compute) =>
  width === 64 ? sealed(compute, (sources) => sources.slice(-2).every((it) => isLiteralBelow(it, 256))) : open(compute);

export const extractField = onIntegers(3, ({ width, isSigned }) => ({
  '': fieldMeaning(width, (b, x, position, length) => {
    const [start, bits] = [position, length].map((it) => Number(b.constantOf(it)));
    if (bits! > 0 && start! + bits! <= width) return [b.resize(b.extract(x, start!, bits!), width, isSigned)];
    return [extended(b, b.shift(isSigned ? 'ashr' : 'lshr', x, place(b, x, position)), place(b, x, length), isSigned)];
  }),
}));

export const insertField = onIntegers(4, ({ width }) => ({
  '': fieldMeaning(width, (b, field, base, position, length) => {
    const [start, bits] = [position, length].map((it) => Number(b.constantOf(it))) as [number, number];
    if (bits > 0 && start + bits <= width) {
      const below = start > 0 ? [b.extract(base, 0, start)] : [];
      const above = start + bits < width ? [b.extract(base, start + bits, width - start - bits)] : [];
      return [b.concat([...below, b.extract(field, 0, bits), ...above])];
    }
    const from = place(b, base, position);
    const taken = b.shift('shl', lowOnes(b, base, place(b, base, length)), from);
    const inserted = b.integer('and', b.shift('shl', field, from), taken);
    return [b.integer('or', inserted, b.integer('and', base, not(b, taken)))];
  }),
}));

export const extendField = onIntegers(2, ({ isSigned }) => ({
  clamp: sealed((b, x, length) => [extended(b, x, length, isSigned)]),
  wrap: sealed((b, x, length) => [extended(b, x, masked(b, length, 31), isSigned)]),
}));

export const fieldMask = onIntegers(2, () => ({
  clamp: sealed((b, from, length) => [b.shift('shl', lowOnes(b, from, length), from)]),
  wrap: sealed((b, from, length) => [b.shift('shl', lowOnes(b, from, masked(b, length, 31)), masked(b, from, 31))]),
}));

/** For each digit of the selector, that byte of `high:low`, or eight copies of its sign when the digit is 8 or more. */
function permuted<Value>(b: Builder<Value>, low: Value, high: Value, selector: Value): Value {
  const known = b.constantOf(selector);
  const signOf = (byte: Value) => b.resize(b.extract(byte, 7, 1), 8, true);
  const bytes = [0, 4, 8, 12].map((at) => {
    if (known !== undefined) {
      const digit = Number((known >> BigInt(at)) & 15n);
      const byte = b.extract(digit & 4 ? high : low, 8 * (digit & 3), 8);
      return digit & 8 ? signOf(byte) : byte;
    }
    const from = b.shift('shl', b.resize(b.extract(selector, at, 3), 32, false), word(b, 3));
    const byte = b.extract(b.shift('lshr', b.concat([low, high]), from), 0, 8);
    return b.select(b.extract(selector, at + 3, 1), signOf(byte), byte);
  });
  return b.concat(bytes);
}

/** Each mode's four selectors, of which the low two bits of the third source choose one; the last stands first. */
const PERMUTATIONS = {
  f4e: 0x6543_5432_4321_3210n,
  b4e: 0x0123_7012_6701_5670n,
  rc8: 0x3333_2222_1111_0000n,
  ecl: 0x3333_3222_3211_3210n,
  ecr: 0x3210_2210_1110_0000n,
  rc16: 0x3232_1010_3232_1010n,
};

export const permute = onIntegers(3, () => ({
  '': open((b, low, high, selector) => [permuted(b, low, high, selector)]),
  ...Object.fromEntries(
    Object.entries(PERMUTATIONS).map(([mode, selectors]) => [
      mode,
      sealed((b, low, high, choice) => {
        const from = b.shift('shl', masked(b, choice, 3), word(b, 4));
        return [permuted(b, low, high, b.extract(b.shift('lshr', b.constant(64, selectors), from), 0, 32))];
      }),
    ]),
  ),
}));
