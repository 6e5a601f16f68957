import { expect, test } from 'vitest';
import { FIRST_LINE, proveSides } from './support.js';

const lines = (oldOffset, newOffset) => ({ oldLine: FIRST_LINE + oldOffset, newLine: FIRST_LINE + newOffset });

test('names the statement where values part, on each side', () => {
  const proof = proveSides(
    '<|mov.b32 u, b;> mul.rn.f32 h, f, g; add.<rn|rz>.f32 h, h, f; sqrt.rn.f32 h, h; mov.b32 r, h',
  );
  expect(proof).toMatchObject({ outcome: 'unproved', detail: 'a value differs', ...lines(1, 2) });
});

test('names a branch whose condition differs', () => {
  const proof = proveSides('setp.<lt|le>.s32 p, a, b; @p trap');
  expect(proof).toMatchObject({ outcome: 'unproved', detail: 'a branch depends on something else', ...lines(1, 1) });
});

test('names a load that only the new side makes', () => {
  const proof = proveSides(
    'setp.ne.s64 p, in, 0; <@p ld.global.u32 r, [in]|ld.global.u32 t, [in]; selp.b32 r, t, 0, p>',
  );
  expect(proof).toMatchObject({ detail: 'the new side reads where the old side does not', newLine: FIRST_LINE + 1 });
});

test('a loop with no effects still needs a partner', () => {
  const proof = proveSides('<again: add.s32 a, a, 2; setp.ne.s32 p, a, 0; @p bra again|mov.b32 t, 0>');
  expect(proof).toMatchObject({ outcome: 'unproved', oldLine: expect.any(Number) });
});

test('a loop with two entries is not modelled', () => {
  const proof = proveSides(
    'setp.eq.s32 p, a, 0; @p bra two; one: add.s32 r, r, 1; two: setp.lt.s32 q, r, b; @q bra one',
  );
  expect(proof).toMatchObject({ outcome: 'unproved', detail: 'a loop has more than one entry' });
});

test('a proof that runs out of steps says so', () => {
  const template = '<shl.b32 t, a, 3; add.s32 r, t, b|mad.lo.s32 r, a, 8, b>';
  expect(proveSides(template, { budget: 20 })).toEqual({
    outcome: 'budget',
    detail: 'the proof ran out of its 20 steps',
  });
});

const counting = (guard, step, test) =>
  `${guard}; @p bra done; cvt.s64.s32 d, a; again: <cvt.s64.s32 d, a;|> st.global.u64 [in], d; add.s64 d, d, ${step}; add.s32 a, a, ${step}; ${test}; @p bra again; done:`;

test.each([
  ['may start at its limit', counting('setp.lt.s32 p, b, a', 1, 'setp.ne.s32 p, a, b')],
  ['is guarded as unsigned', counting('setp.le.u32 p, b, a', 1, 'setp.lt.u32 p, a, b')],
  ['may step over its limit', counting('setp.le.s32 p, b, a', 2, 'setp.lt.s32 p, a, b')],
  ['runs away from its limit', counting('setp.le.s32 p, b, a', -1, 'setp.ne.s32 p, a, b')],
  ['may pass its limit', counting('setp.le.s32 p, b, a', 1, 'setp.le.s32 p, a, b')],
  [
    'does not always stop at its limit',
    counting('setp.le.s32 p, b, a', 1, 'setp.lt.s32 p, a, b; setp.eq.or.s32 p, c, 0, p'),
  ],
  ['has a limit that moves', counting('setp.le.s32 p, b, a', 1, 'add.s32 b, b, 1; setp.ne.s32 p, a, b')],
])('a counter that %s may wrap', (_, template) => {
  expect(proveSides(template).outcome).toBe('unproved');
});

test('every obligation that fails is listed, and tuning apart from them', () => {
  const loop = (label, value, pragma = '') =>
    `mov.b32 i, 0; ${label}: ${pragma} add.s32 t, ${value}, <1|2>; st.global.u32 [in], t; add.s32 i, i, 1; setp.lt.s32 p, i, c; @p bra ${label}`;
  const proof = proveSides(`${loop('one', 'a', '<|.pragma "nounroll";>')}; bar.sync 0; ${loop('two', 'b')}`);
  expect(proof.partings.map(({ oldLine }) => oldLine - FIRST_LINE)).toEqual([1, 8]);
  expect(proof.tuning).toEqual([`the loop at line ${FIRST_LINE + 1} gains .pragma "nounroll"`]);
});
