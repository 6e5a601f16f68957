// Operations that make each family's rules fire. Every rewrite that they cause is handed to Z3, so a
// new rule needs only a line here.
const range = (count) => Array.from({ length: count }, (_, index) => index);

const INTEGER_WIDTHS = [16, 32, 64];
const FLOAT_RELATIONS = 'eq ne lt le gt ge equ neu ltu leu gtu geu num nan'.split(' ');

export const EXAMPLES = {
  'choices of constants': {
    widths: INTEGER_WIDTHS,
    build({
      x,
      y,
      width,
      top,
      select,
      ult,
      slt,
      add,
      sub,
      mul,
      and,
      or,
      xor,
      shl,
      lshr,
      ashr,
      zext,
      sext,
      trunc,
      udiv,
      sdiv,
      urem,
      srem,
      umin,
      umax,
      smin,
      smax,
    }) {
      for (const operation of [udiv, sdiv, urem, srem, umin, umax, smin, smax])
        for (const [a, b] of [
          [12, 5],
          [-12, 5],
          [12, -5],
          [top, -1],
          [7, 0],
        ])
          operation(a, b);
      const sign = select(slt(x, 0), -1, 0);
      const flag = select(ult(y, 7), 1, top);
      for (const operation of [add, sub, mul, and, or, xor, shl, lshr, ashr]) operation(flag, 5);
      for (const operation of [and, or, xor]) operation(sign, flag);
      sub(3, sign);
      zext(sign, 2 * width);
      sext(flag, 2 * width);
      trunc(flag, 8);
    },
  },
  'integer linear form': {
    widths: INTEGER_WIDTHS,
    build({ graph, x, y, z, small, width, add, sub, mul, shl, lshr, trunc, zext }) {
      sub(add(add(x, 3), mul(y, -5)), sub(-1, add(z, x)));
      for (const amount of [...range(width + 2), 256, -1]) shl(add(x, 1), amount);
      shl(lshr(add(x, y), 4), 9);
      for (const constant of [0, -1, 6]) shl(graph.constant(width, BigInt(constant)), graph.input('amount', 32));
      mul(add(x, 3), sub(y, z));
      mul(mul(x, y), add(lshr(z, 3), small));
      mul(y, mul(mul(x, y), mul(z, z)));
      trunc(add(mul(x, 12), 300), 8);
      trunc(add(zext(add(x, y), 2 * width), 1), width);
      trunc(lshr(add(x, y), 3), 8);
      add(
        x,
        graph.sumOf(
          width,
          0n,
          range(64).map((index) => ({ atom: graph.input(`v${index}`, width), shift: 0, factor: 1n })),
        ),
      );
    },
  },
  'known bits': {
    widths: INTEGER_WIDTHS,
    build({ x, y, small, width, add, sub, mul, and, shl, lshr, ashr, zext, sext, trunc, sdiv, srem, smin, smax }) {
      const half = trunc(y, width / 2);
      const values = [
        x,
        add(x, 1),
        add(x, y),
        sub(-1, x),
        add(mul(small, 12), 7),
        sub(small, 1),
        add(shl(add(x, y), 2), 1),
        sext(half, width),
        and(x, 0xff0),
      ];
      for (const value of values) for (const extend of [zext, sext]) extend(value, 2 * width);
      for (const operation of [smin, smax]) operation(small, lshr(x, 1));
      for (const operation of [sdiv, srem]) operation(small, 8);
      ashr(small, zext(trunc(y, 8), 32));
    },
  },
  division: {
    // Z3 cannot see through a multiplier of 32 bits. division.test.ts takes the wider ones as whole numbers.
    widths: [8, 12],
    build({ x, top, udiv, urem, sdiv, srem }) {
      for (const divisor of [1, 2, 3, 7, 14, 32, 100, top - 1n, top, -1])
        for (const operation of [udiv, sdiv]) operation(x, divisor);
      for (const divisor of [3, 8]) for (const operation of [urem, srem]) operation(x, divisor);
    },
  },
  'bit fields': {
    widths: INTEGER_WIDTHS,
    build({ x, y, small, width, add, shl, lshr, ashr, concat, trunc }) {
      for (const amount of [...range(width + 2), 256, -1]) for (const shift of [lshr, ashr]) shift(x, amount);
      lshr(add(shl(add(x, y), 10), small), 10);
      ashr(add(x, y), 3);
      concat(add(x, 1), add(x, y));
      concat(trunc(x, 8), trunc(y, 8), small);
    },
  },
  'bitwise logic': {
    widths: INTEGER_WIDTHS,
    build({ x, y, z, small, top, add, sub, and, or, xor, shl, lshr, ashr }) {
      for (const operation of [and, or, xor]) {
        for (const constant of [0, -1, 1, 0xf0, top]) operation(x, constant);
        operation(add(x, y), 0x3c);
        operation(x, sub(-1, x));
        operation(operation(x, y), operation(sub(-1, z), x));
        operation(shl(x, 10), small);
        operation(lshr(x, 3), shl(y, 2));
        operation(ashr(x, 9), y);
        operation(and(x, y), and(sub(-1, x), z));
        operation(x, or(x, add(y, z)));
        operation(z, and(x, xor(y, z)));
      }
    },
  },
  comparisons: {
    widths: INTEGER_WIDTHS,
    build({
      x,
      y,
      z,
      small,
      width,
      top,
      add,
      sub,
      mul,
      and,
      or,
      shl,
      lshr,
      sext,
      trunc,
      select,
      umin,
      umax,
      smin,
      smax,
      eq,
      ult,
      slt,
    }) {
      const subjects = [
        x,
        add(x, 5),
        sub(7, x),
        shl(x, 2),
        lshr(x, 5),
        and(x, 6),
        sub(small, 3),
        mul(small, 3),
        sext(trunc(x, 8), width),
        select(ult(y, 9), 4, x),
      ];
      for (const compare of [eq, ult, slt]) {
        for (const constant of [0, 1, -1, top, top - 1n]) [compare(x, constant), compare(constant, x)];
        for (const subject of subjects) [compare(subject, 4), compare(-3, subject)];
        compare(x, y);
        compare(add(small, 1), lshr(y, 1));
        [compare(add(small, 3), y), compare(y, small)];
      }
      eq(or(x, lshr(y, 5)), 0);
      eq(and(x, y), -1);
      smax(x, sub(0, x));
      for (const extreme of [umin, umax, smin, smax]) extreme(x, small);
      smax(sub(3, y), sub(y, 3));
      for (const [extreme, compare] of [
        [umin, ult],
        [umax, ult],
        [smin, slt],
        [smax, slt],
      ]) {
        extreme(extreme(x, y), extreme(z, x));
        compare(extreme(x, y), z);
        compare(9, extreme(x, y));
      }
    },
  },
  floats: {
    widths: [32, 64],
    build({ graph, x, y, z, width, top, and, xor, sext, trunc, fcompare, float }) {
      const one = width === 32 ? 0x3f800000n : 0x3ff0000000000000n;
      for (const relation of FLOAT_RELATIONS)
        [fcompare(relation, y, x), fcompare(relation, x, x), fcompare(relation, x, one)];
      if (width === 32) for (const relation of FLOAT_RELATIONS) fcompare(`${relation}.ftz`, y, x);
      for (const constant of [0, top, one, y]) float('sub', { rounding: 'rn' }, x, constant);
      float('sub', { rounding: 'rm' }, x, 0);
      for (const operation of ['add', 'min', 'max']) float(operation, {}, y, x);
      const negated = float('neg', {}, x);
      float('fma', { rounding: 'rn' }, one, x, z);
      float('mul', {}, x, one + top);
      const converted = float('convert', { rounding: 'rz' }, sext(trunc(x, 6), 65));
      float('add', {}, converted, converted);
      for (const integer of [0n, -7n, 16777219n]) float('convert', { rounding: 'rn' }, graph.constant(65, integer));
      float('min', {}, float('neg', {}, negated), and(y, top - 1n));
      float('round', { rounding: 'rm' }, xor(x, top));
      if (width === 32) {
        float('mul', {}, y, x);
        float('max', { flushes: true }, float('neg', { flushes: true }, x), float('abs', { flushes: true }, y));
      }
      for (const operation of ['add', 'mul', 'div'])
        for (const [a, b] of [
          [one, one + 1n],
          [one + 12345n, one * 2n - 7n],
          [top, 0],
          [1, one - 9n],
        ])
          float(operation, { rounding: 'rn' }, a, b);
      for (const operation of ['neg', 'abs']) float(operation, {}, top);
    },
  },
};
