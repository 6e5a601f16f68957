// The default budget grows linearly with a kernel, so passing within it shows that these shapes take linear work.
import { describe, expect, test } from 'vitest';
import { FIRST_LINE, proveSides } from './support.js';

const repeat = (count, statement) => Array.from({ length: count }, (_, index) => statement(index)).join('; ');

const SHAPES = {
  'a chain of 100,000 float operations': () =>
    `mov.b32 h, f; ${repeat(100_000, () => 'mul.rn.f32 h, <h, g|g, h>')}; mov.b32 r, h`,
  'a hash of 30,000 integer operations': () =>
    repeat(10_000, (index) => `<shl.b32 t, r, 5|mul.lo.s32 t, r, 32>; xor.b32 r, t, a; mad.lo.s32 r, r, b, ${index}`),
  '10,000 loads and stores': () =>
    repeat(
      10_000,
      (index) => `ld.global.u32 t, [in+${4 * index}]; add.s32 t, <t, a|a, t>; st.global.u32 [out+${4 * index}], t`,
    ),
  '5,000 early exits': () =>
    repeat(
      5000,
      (index) => `ld.global.u32 t, [in+${4 * index}]; <setp.lt.s32 p, t, a; @p|setp.ge.s32 p, t, a; @!p> ret`,
    ),
  '5,000 diamonds': () =>
    repeat(
      5000,
      (index) =>
        `ld.global.u32 t, [in+${4 * index}]; setp.lt.s32 p, t, a; <@!p bra over${index}; add.s32 r, r, t; over${index}:|add.s32 u, r, t; selp.b32 r, u, r, p>`,
    ),
  '500 loops': () =>
    repeat(
      500,
      (index) =>
        `mov.b32 i, 0; loop${index}: add.s32 r, <r, i|i, r>; add.s32 i, i, 1; setp.lt.s32 p, i, a; @p bra loop${index}`,
    ),
  '40 loops, each inside the last': () => {
    const enter = repeat(
      40,
      (depth) => `{ .reg .b32 n${depth}; mov.b32 n${depth}, 0; loop${depth}: xor.b32 r, <r, b|b, r>`,
    );
    const leave = (depth) => `add.s32 n${depth}, n${depth}, 1; setp.lt.s32 p, n${depth}, a; @p bra loop${depth}; }`;
    return `${enter}; ${repeat(40, (index) => leave(39 - index))}`;
  },
  '200 tangled branches around small loops': () => {
    const jump = (index) =>
      `setp.lt.s32 p, r, ${index % 7}; @p bra part${Math.min(200, index + 2 + ((index * 7) % 11))}`;
    const part = (index) =>
      `part${index}: ld.global.u32 t, [in+${4 * index}]; setp.lt.s32 q, t, b; selp.b32 r, ${index}, r, q; ${jump(index)}; spin${index}: add.s32 t, t, t; setp.gt.s32 q, t, 0; @q bra spin${index}`;
    return `<|mov.b32 u, a;> ${repeat(200, part)}; part200:`;
  },
  'a switch of 60 cases that each make a test': () => {
    const dispatch = repeat(60, (index) => `setp.eq.s32 p, a, ${index}; @p bra case${index}`);
    const arm = (index) =>
      `case${index}: ld.global.u32 t, [in+${4 * index}]; <setp.lt.s32 q, t, b; selp.b32 r, 1, 2, q|setp.ge.s32 q, t, b; selp.b32 r, 2, 1, q>; bra done`;
    return `${dispatch}; bra done; ${repeat(60, arm)}; done:`;
  },
};

test.each(Object.entries(SHAPES))('%s', (_, shape) => {
  expect(proveSides(shape())).toMatchObject({ outcome: 'equivalent' });
});

test('a change before thousands of branches is found within the budget', () => {
  const guarded = (index) =>
    `xor.b32 a, a, b; add.s32 a, a, ${index}; setp.lt.s32 p, a, c; @p bra over${index}; st.global.u32 [in], a; over${index}:`;
  expect(proveSides(`add.s32 a, a, <1|2>; ${repeat(2000, guarded)}`)).toMatchObject({
    outcome: 'unproved',
    newLine: FIRST_LINE + 4,
  });
});

test('a change at the start of a long chain is found without overflowing the stack', () => {
  const chain = repeat(100_000, () => 'mul.rn.f32 h, h, g');
  expect(proveSides(`add.<rn|rz>.f32 h, f, g; ${chain}; mov.b32 r, h`).outcome).toBe('unproved');
});

describe('long functions that differ in one place', () => {
  const half = (from) =>
    repeat(
      2500,
      (index) =>
        `ld.global.u32 t, [in+${4 * (from + index)}]; xor.b32 r, r, t; add.s32 r, r, a; st.global.u32 [out+4], r`,
    );
  const around = (middle) => `and.b32 u, b, 255; ${half(0)}; ${middle}; ${half(2500)}`;

  test('are given up on after an excerpt, which names the edit', () => {
    const { newLine, values } = proveSides(around('add.s32 r, r, <1|2>'));
    expect(newLine).toBe(FIRST_LINE + 10_001);
    expect(values.new.filter(Boolean).length).toBeLessThan(1000);
  });

  test('are proved whole where the excerpt shows nothing', () => {
    expect(proveSides(around('<|mov.b32 j, c;> add.s32 r, <r, u|u, r>')).outcome).toBe('equivalent');
    expect(proveSides(`${around('mov.b32 j, <1|2>')}; mov.b32 r, j`).outcome).toBe('unproved');
  });

  test('are proved whole under a budget that the caller sets', () => {
    const template = around('<and.b32 u, u, 255|mov.b32 j, 0>; add.s32 r, r, u');
    expect([proveSides(template).outcome, proveSides(template, { budget: 2e6 }).outcome]).toEqual([
      'unproved',
      'equivalent',
    ]);
  });
});
