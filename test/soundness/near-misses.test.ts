import { expect, test } from 'vitest';
import { compareRuns } from './compare.js';
import { NEAR_MISSES, PASTED_MISSES, sidesOf, textsOf, UNRUNNABLE_MISSES } from './near-misses.js';
import { parseSubject } from './subjects.js';
import { asmgoldClears } from './trials.js';

const pastesOf = (code: string) => textsOf(code).map((text) => parseSubject('a paste', text));

test.each(Object.entries(NEAR_MISSES))('%s is a change', (_, code) => {
  const [old, changed] = sidesOf(code);
  expect(compareRuns(old, changed, 1000).differ).toBeDefined();
  expect(asmgoldClears(old, changed)).toBe(false);
});

test.each(Object.entries(UNRUNNABLE_MISSES))('%s is a change', (_, code) => {
  expect(asmgoldClears(...sidesOf(code))).toBe(false);
});

test.each(Object.entries(PASTED_MISSES))('in a paste, %s is a change', (_, code) => {
  const [old, changed] = pastesOf(code);
  expect([asmgoldClears(old!, changed!), asmgoldClears(changed!, old!)]).toEqual([false, false]);
});

test('a label that cuts a pragma off from its loop is tuning, and no churn', () => {
  const sides = sidesOf('L: <|M:> .pragma "nounroll"; add.s32 r, r, a; AGAIN');
  expect([asmgoldClears(...sides, 'equivalent'), asmgoldClears(...sides, 'proved')]).toEqual([false, true]);
});

test('the kernel around them does not keep a true identity from being cleared', () => {
  expect(asmgoldClears(...sidesOf('L: <shl.b32 t, a, 1|add.s32 t, a, a>; add.s32 r, r, t; AGAIN'))).toBe(true);
});

test('a guard that always holds is cleared where no product passes it', () => {
  const code = '<setp.eq.u32 p, a, a; @p|> st.global.u32 [in], a; mul.f32 t, a, b; add.f32 r, t, c';
  expect(asmgoldClears(...sidesOf(code))).toBe(true);
});

test.each([
  '<shl.b32 %r2, %r1, 1|add.s32 %r2, %r1, %r1>; st.global.u32 [%rd1], %r2;',
  'mov.u32 <%r1|%r9>, %tid.x; st.global.u32 [table], <%r1|%r9>; ret;',
  'add.s32 %r1, %r1, 1; <$L__tmp3:|> st.global.u32 [%rd1], %r1;',
  '<shl.b32 %r2, %r1, 1|add.s32 %r7, %r1, %r1>; st.global.u32 [%rd1], <%r2|%r7>; ret;',
])('a true identity is cleared in the paste %s', (code) => {
  const [old, changed] = pastesOf(code);
  expect(asmgoldClears(old!, changed!)).toBe(true);
});

test('registers that are never written may trade places', () => {
  const code =
    '<@yes mov.b32 t, a; @yes mov.b32 u, b|@yes mov.b32 u, b; @yes mov.b32 t, a>; st.global.v2.u32 [in], {t, u}';
  expect(asmgoldClears(...sidesOf(code))).toBe(true);
});
