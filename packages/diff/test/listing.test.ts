// Hunks must read as correct code: the old side with the hunks applied is proved equivalent to the new side.
import { traceDifference } from '@asmgold/align';
import { both } from '@asmgold/base';
import { languageFor } from '@asmgold/languages';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applied, diff, edited, kernel, markedLines, ptxModule } from './support.js';

const program = (statements) => ptxModule(kernel('k', `mov.u32 %r1, %tid.x; mov.u32 %r9, %ctaid.x; ${statements}`));

// Each also stores another constant, so that the function is changed.
test.each([
  [
    'a sum that was regrouped',
    'add.s32 %r2, %r1, 8192; add.s32 %r3, %r2, %r9; st.global.u32 [%rd1], %r3;',
    'add.s32 %r2, %r1, %r9; add.s32 %r3, %r2, 8192; st.global.u32 [%rd1], %r3;',
    2,
  ],
  [
    'a constant that became an immediate',
    'mov.u32 %r2, 77; xor.b32 %r3, %r1, %r2; st.global.u32 [%rd1], %r3;',
    'xor.b32 %r3, %r1, 77; st.global.u32 [%rd1], %r3;',
    2,
  ],
  [
    'a comparison that is no longer repeated',
    'setp.eq.s32 %p1, %r1, 0; setp.eq.b32 %p2, %r1, 0; @%p1 st.global.u32 [%rd1], %r9; @%p2 st.global.u32 [%rd1+4], %r9;',
    'setp.eq.b32 %p1, %r1, 0; @%p1 st.global.u32 [%rd1], %r9; @%p1 st.global.u32 [%rd1+4], %r9;',
    2,
  ],
  [
    'an operand that the old side computes later',
    'st.global.u32 [%rd1], %r1; bar.sync 0; popc.b32 %r2, %r9; st.global.u32 [%rd1+4], %r2;',
    'popc.b32 %r2, %r9; xor.b32 %r3, %r2, %r1; st.global.u32 [%rd1], %r3; bar.sync 0; st.global.u32 [%rd1+4], %r2;',
    7,
  ],
  [
    'a changed value that a respelled statement also read',
    'add.s32 %r2, %r1, 1; add.s32 %r3, %r2, 5; st.global.u32 [%rd1], %r3; st.global.u32 [%rd1+4], %r2;',
    'add.s32 %r2, %r1, 2; add.s32 %r3, %r2, 4; st.global.u32 [%rd1], %r3; st.global.u32 [%rd1+4], %r2;',
    6,
  ],
  [
    'a base that took up an offset, which a respelled address must not gain twice',
    `cvta.to.global.u64 %rd2, %rd1; cvt.u64.u32 %rd3, %r9; cvt.u64.u32 %rd4, %r1; add.s64 %rd5, %rd4, %rd3; add.s64 %rd6, %rd2, %rd5;
     st.global.u8 [%rd6], 1; add.s64 %rd7, %rd2, 64; st.global.u8 [%rd7], 2; add.s64 %rd8, %rd2, %rd3; st.global.u8 [%rd8], 3;`,
    `cvta.to.global.u64 %rd2, %rd1; cvt.u64.u32 %rd3, %r9; add.s64 %rd5, %rd2, %rd3; cvt.u64.u32 %rd4, %r1; add.s64 %rd6, %rd5, %rd4;
     st.global.u8 [%rd6], 1; add.s64 %rd7, %rd5, 64; st.global.u8 [%rd7], 2; st.global.u8 [%rd5], 3;`,
    12,
  ],
  [
    'a branch that was turned round to reach an added block',
    `setp.lt.s32 %p1, %r1, 1; mov.u32 %r2, 0; @%p1 bra END; ld.global.u32 %r2, [%rd1]; bar.sync 0;
     END:
     st.global.u32 [%rd1+4], %r2;`,
    `setp.gt.s32 %p1, %r9, 0; @%p1 bra BODY; bra.uni EMPTY;
     BODY:
     ld.global.u32 %r2, [%rd1]; bar.sync 0; bra.uni END;
     EMPTY:
     popc.b32 %r2, %r9;
     END:
     st.global.u32 [%rd1+4], %r2;`,
    13,
  ],
  [
    'an address that a loop now steps',
    `mov.u32 %r2, %r1;
     LOOP:
     mul.wide.s32 %rd2, %r2, 4; add.s64 %rd3, %rd1, %rd2; st.global.u32 [%rd3], %r9; add.s32 %r2, %r2, 2; setp.lt.s32 %p1, %r2, %r9; @%p1 bra LOOP;`,
    `mov.u32 %r2, %r1; mul.wide.s32 %rd2, %r1, 4; add.s64 %rd3, %rd1, %rd2;
     LOOP:
     st.global.u32 [%rd3], %r9; add.s32 %r2, %r2, 2; add.s64 %rd3, %rd3, 12; setp.lt.s32 %p1, %r2, %r9; @%p1 bra LOOP;`,
    7,
  ],
  [
    'the same where the branch was turned round, which stays unmarked',
    `mov.u32 %r2, %r1;
     LOOP:
     mul.wide.s32 %rd2, %r2, 4; add.s64 %rd3, %rd1, %rd2; st.global.u32 [%rd3], %r9; add.s32 %r2, %r2, 2; setp.lt.s32 %p1, %r2, %r9; @%p1 bra LOOP;`,
    `mov.u32 %r2, %r1; mul.wide.s32 %rd2, %r1, 4; add.s64 %rd3, %rd1, %rd2;
     LOOP:
     st.global.u32 [%rd3], %r9; add.s32 %r2, %r2, 2; add.s64 %rd3, %rd3, 12; setp.ge.s32 %p1, %r2, %r9; @%p1 bra OUT; bra.uni LOOP;
     OUT:
`,
    7,
  ],
])('%s', (_, oldCode, newCode, mostLines) => {
  const [oldText, newText] = [oldCode, newCode].map((code, side) =>
    program(`${code} st.global.u32 [%rd1+8], ${side};`),
  );
  const file = diff(oldText, newText);
  const shown = applied(oldText, file.functions[0]);
  expect(['identical', 'renamed', 'equivalent'], shown).toContain(diff(shown, newText).verdict);
  expect(markedLines(file).length, markedLines(file).join('\n')).toBeLessThanOrEqual(mostLines);
});

test('sums that were regrouped, and in part edited, read as the new side computes them', () => {
  const term = fc.constantFrom('%r1', '%r9', '%r8', '2048', '8192');
  // Each sum adds a term to an earlier one. Few terms make for many sums that both sides have by different routes.
  const sums = fc.array(fc.tuple(fc.nat(20), term), { minLength: 6, maxLength: 6 });
  const text = (steps, stored, address) => {
    const adds = steps.map(([from, added], at) => `add.s32 %r${11 + at}, %r${10 + (from % (at + 1))}, ${added};`);
    const stores = stored.map((sum, at) => `${address(at)} st.global.u32 [%a${at}], %r${11 + sum};`);
    return program(
      `.reg .b64 %a<9>, %o<9>; mov.u32 %r8, %ntid.x; popc.b32 %r10, %r1; ${[...adds, ...stores].join(' ')}`,
    );
  };
  const stored = fc.array(fc.nat(5), { minLength: 5, maxLength: 5 });
  const check = (oldSums, newSums, oldStored, newStored) => {
    const oldText = text(
      oldSums,
      oldStored,
      (at) => `mul.wide.s32 %o${at}, %r${11 + at}, 4; add.s64 %a${at}, %rd1, %o${at};`,
    );
    const newText = text(newSums, newStored, (at) => `mad.wide.s32 %a${at}, %r${11 + at}, 4, %rd1;`);
    const file = diff(oldText, newText, { run: false });
    const shown = applied(oldText, file.functions[0]);
    expect(['identical', 'renamed', 'equivalent'], shown).toContain(diff(shown, newText, { run: false }).verdict);
  };
  fc.assert(fc.property(sums, sums, stored, stored, check), {
    seed: 1,
    numRuns: Number(process.env.FUZZ_RUNS ?? 40),
    endOnFailure: true,
  });
});

test('a respelling that holds only for the old value of an edit is shown', () => {
  const text = (mask, product, address) => {
    const stores = [1, 2, 3, 4, 5, 6].map((n) => `${address(n)} st.global.u32 [%a${n}], %r4;`).join(' ');
    return program(`.reg .b64 %a<9>, %o<9>; and.b32 %r2, %r1, ${mask}; ${product} ${stores}`);
  };
  const oldText = text(
    1,
    'neg.s32 %r3, %r2; and.b32 %r4, %r3, 72;',
    (n) => `mul.wide.s32 %o${n}, %r9, ${4 * n}; add.s64 %a${n}, %rd1, %o${n};`,
  );
  const newText = text(3, 'mul.lo.s32 %r4, %r2, 72;', (n) => `mad.wide.s32 %a${n}, %r9, ${4 * n}, %rd1;`);
  const file = diff(oldText, newText, { run: false });
  expect(diff(applied(oldText, file.functions[0]), newText, { run: false }).verdict).toBe('equivalent');
  expect(markedLines(file)).toHaveLength(5);
});

test('a register that a function returns is followed to its ret', () => {
  const text = (body) =>
    ptxModule(
      `.visible .func (.reg .b32 out) f(.reg .b32 x)\n{\n.reg .b32 %r<9>;\n${body.replaceAll('; ', ';\n')}\nret;\n}`,
    );
  const [oldText, newText] = [
    text('popc.b32 out, x; clz.b32 %r1, x; st.global.u32 [0], 1;'),
    text('popc.b32 %r1, x; clz.b32 out, x; st.global.u32 [0], 2;'),
  ];
  const shown = applied(oldText, diff(oldText, newText, { run: false }).functions[0]);
  expect(['identical', 'renamed', 'equivalent'], shown).toContain(diff(shown, newText, { run: false }).verdict);
});

test('the few edits of a long function are shown as they stand, in the old names', () => {
  const chain = (first) =>
    Array.from({ length: 5200 }, (_, index) => `xor.b32 %x${first + index + 1}, %x${first + index}, ${index};`).join(
      ' ',
    );
  const long = (first) =>
    program(`.reg .b32 %x<6000>; mov.u32 %x${first}, %r1; ${chain(first)} st.global.u32 [%rd1], %x${first + 5200};`);
  const newText = edited(edited(long(7), ', 3000;', ', 1;'), ', 4000;', ', 4000;\nbar.sync 0;');
  expect(markedLines(diff(long(0), newText))).toEqual([
    '-xor.b32 %x3001, %x3000, 3000;',
    '+xor.b32 %x3001, %x3000, 1;',
    '+bar.sync 0;',
  ]);
});

test('a differing value is traced back through registers and shared memory', () => {
  const code = (n) =>
    program(`.shared .b32 s; or.b32 %r2, %r9, ${n}; and.b32 %r3, %r9, ${n}; st.global.u32 [%rd1], %r3; xor.b32 %r4, %r1, ${n}; st.shared.u32 [s], %r4;
      bar.sync 0; ld.shared.u32 %r5, [s]; mul.wide.u32 %rd2, %r2, 4; add.s64 %rd3, %rd1, %rd2; st.global.u32 [%rd3], %r5;`);
  const texts = { old: code(1), new: code(2) };
  const [{ hunks }] = diff(texts.old, texts.new, { run: false }).functions;
  const language = languageFor([], 'ptx');
  const items = both((side) => language.read(texts[side], {}).modules[0].items.at(-1));
  const line = texts.new.split('\n').findIndex((each) => each.includes('[%rd3]')) + 1;
  traceDifference(hunks, items, { old: undefined, new: line }, language);
  const added = hunks.flatMap(({ rows }) => rows.filter(({ mark }) => mark === '+'));
  expect(added.map(({ segments, feeds }) => `${segments[0].text} ${feeds}`)).toEqual([
    'or place',
    'and undefined',
    'xor value',
  ]);
});
