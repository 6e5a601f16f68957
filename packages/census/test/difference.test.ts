import { diffResult, diffTexts } from '@asmgold/diff';
import { FORMATS, renderDiff } from '@asmgold/report';
import { describe, expect, test } from 'vitest';
import { fixture, kernel, sample } from './support.js';

const diffed = (before, after, options) =>
  diffTexts({ file: 'old', text: before }, { file: 'new', text: after }, options);
const censusOf = (...sides) => diffed(...sides).functions.at(-1).census;
const [VECTOR, SCALAR] = [fixture('census/brightness.ptx'), fixture('census/brightness-edited.ptx')];

const STORE = 'ld.global.u32 %r3, [%rd1]; st.global.u32 [%rd1+64], %r3;';
const RELOADED = 'ld.global.u32 %r3, [%rd1]; ld.global.u32 %r4, [%rd1]; st.global.u32 [%rd1+64], %r4;';
const pair = (space, at) => `st.${space}.u16 [%rd1+${at}], 1; st.${space}.u16 [%rd1+${at + 2}], 2; bar.sync 0;`;

describe.each(FORMATS)('as %s', (format) => {
  const report = (...sides) => renderDiff(diffResult([diffed(...sides)]), format);

  test('a changed function shows its counts and the finding that appeared or went', async () => {
    // Text gives a proved or tested function one line unless it is asked for more.
    const inFull = (...sides) => renderDiff(diffResult([diffed(...sides)]), format, { verbose: true });
    const [forward, backward] = [await inFull(VECTOR, SCALAR), await inFull(SCALAR, VECTOR)];
    if (format === 'json') {
      const { counts, appeared, went } = JSON.parse(forward).files[0].functions[0].census;
      expect(counts).toContainEqual({ measure: 'loads', label: 'global 128-bit', old: 1, new: 0 });
      expect([appeared.length, went.length]).toEqual([1, 0]);
      return;
    }
    expect(forward).toContain('loads: global 32-bit 0 to 4; global 128-bit 1 to 0');
    expect(forward).toMatch(/finding appeared: 4 global loads of 32 bits.*new lines 35-38/);
    expect(backward).toMatch(/finding went: 4 global loads of 32 bits.*old lines 35-38/);
  });

  test('so does an equivalent one whose accesses differ', async () => {
    expect(diffed(kernel(STORE), kernel(RELOADED)).verdict).toBe('equivalent');
    expect(await report(kernel(STORE), kernel(RELOADED))).toContain(
      format === 'json' ? '"global 32-bit"' : 'global 32-bit 1 to 2',
    );
  });

  test('a recurring edit does not hide a finding that only one function gains', async () => {
    const two = (last) =>
      kernel(`st.global.u16 [%rd1+2], 1; st.global.u16 [%rd1+${last}], 2;`, {
        globals: kernel(`st.global.u16 [%rd1+32], 1; st.global.u16 [%rd1+${last}], 2;`).replace(
          /^[^(]*/,
          '.entry first',
        ),
      });
    expect(await report(two(8), two(0))).toContain('2 global stores of 16 bits');
  });
});

test('other churn, and a function on one side only, have no census', () => {
  expect(censusOf(kernel(STORE), kernel(STORE.replaceAll('%r3', '%r4')))).toBeUndefined();
  expect(censusOf(kernel(STORE), kernel(`ld.param.u32 %r5, [count]; add.u32 %r6, %r5, 1; ${STORE}`))).toBeUndefined();
  expect(diffTexts(null, { file: 'new', text: VECTOR }).functions[0].census).toBeUndefined();
  expect(censusOf(VECTOR, SCALAR, { review: false })).toBeUndefined();
});

test('a finding that stays is not listed, though it moves or grows', () => {
  const grown = `add.u32 %r3, %r1, 1; st.global.u32 [%rd1+4], %r3; ${pair('global', 0)}`;
  expect(censusOf(kernel(pair('global', 0)), kernel(grown))).toMatchObject({ appeared: [], went: [] });
});

test('a second place of one kind appears, and another space is another finding', () => {
  const second = censusOf(kernel(pair('global', 0)), kernel(pair('global', 0) + pair('global', 64)));
  expect([second.appeared.length, second.went.length]).toEqual([1, 0]);
  const moved = censusOf(kernel(pair('global', 0)), kernel(pair('shared', 0)));
  expect([moved.appeared[0].subject, moved.went[0].subject]).toEqual(['shared stores', 'global stores']);
});

test('no finding is said to go from a side that could not be analysed', () => {
  const tangled = `@%p1 bra B; A: ${pair('global', 0)} B: @%p2 bra A;`;
  const census = censusOf(kernel(pair('global', 0)), kernel(tangled));
  expect(census).toMatchObject({ went: [], obstacle: expect.stringContaining('more than one entry') });
});

test('a shared variable that grows shows in the kernel that uses it', () => {
  const using = (bytes) => kernel('st.shared.u32 [tile], 0;', { globals: `.shared .align 4 .b8 tile[${bytes}];` });
  expect(censusOf(using(64), using(128)).counts).toEqual([{ measure: 'sharedBytes', old: 64, new: 128 }]);
});

test('other languages differ by operation and form', async () => {
  const before = sample('generic.mlir');
  const report = await renderDiff(
    diffResult([diffed(before, before.replace('poison = true', 'poison = false'))]),
    'text',
  );
  expect(report).toContain(
    'llvm.intr.ctlz {is_zero_poison = true} 1 to 0; llvm.intr.ctlz {is_zero_poison = false} 0 to 1',
  );
});

test('another compiler changes the code but no finding, and a near miss in place of a kernel loses its one', () => {
  const [clang, nvrtc] = ['clang-23', 'nvrtc-13.3'].map((name) => fixture(`census/findings-${name}.ptx`));
  const listed = (after) => diffed(clang, after).functions.flatMap(({ census }) => census ?? []);
  expect(listed(nvrtc).length).toBeGreaterThan(2);
  expect(listed(nvrtc).flatMap(({ appeared, went }) => [...appeared, ...went])).toEqual([]);
  const swapped = clang.replace(
    /trip_(single|several)/g,
    (_, word) => `trip_${word === 'single' ? 'several' : 'single'}`,
  );
  expect(listed(swapped)).toMatchObject([
    { appeared: [{ kind: 'single-trip' }], went: [] },
    { appeared: [], went: [{ kind: 'single-trip' }] },
  ]);
});
