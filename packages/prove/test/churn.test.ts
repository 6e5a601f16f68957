// Rewrites that compilers make. What must never be cleared is in test/soundness.
import { describe, expect, test } from 'vitest';
import { proveSides } from './support.js';

const call = (writes) =>
  `{ .param .b32 x; .param .b32 y; .param .b32 z; ${writes}; call.uni (z), callee, (x, y); ld.param.b32 r, [z]; }`;

/** By the rule family that the proof must name. */
const BY_FAMILY = {
  'bits, not types': {
    'a float constant moved as an integer': '<mov.f32 h, 0f3F800000; mov.b32 r, h|mov.u32 r, 1065353216>',
    'a load of another type': '<ld.global.f32 h, [in]; mov.b32 r, h|ld.global.u32 r, [in]>',
  },
  'integer linear form': {
    'a shift and an add as mad': '<shl.b32 t, a, 3; add.s32 r, t, b|mad.lo.s32 r, a, 8, b>',
    'a product multiplied out': '<add.s32 t, a, b; mul.lo.s32 r, t, c|mul.lo.s32 t, c, a; mad.lo.s32 r, b, c, t>',
    'not as a subtraction': '<not.b32 t, a; add.s32 r, t, b|sub.s32 t, b, a; add.s32 r, t, -1>',
  },
  comparisons: {
    'greater than as at least': '<setp.gt.s32 p, a, 4|setp.ge.s32 p, a, 5>; selp.b32 r, b, c, p',
    'a range test in one comparison':
      '<setp.gt.s32 p, a, 2; setp.lt.s32 q, a, 9; and.pred p, p, q|add.s32 t, a, -3; setp.lt.u32 p, t, 6>; selp.b32 r, b, c, p',
    'a test that another implies':
      'mov.u32 t, %tid.x; setp.lt.s32 p, t, a; <setp.gt.and.s32 q, a, 0, p|mov.pred q, p>; selp.b32 r, b, c, q',
    'a select as max': '<setp.lt.s32 p, a, b; selp.b32 r, b, a, p|max.s32 r, a, b>',
  },
  'known bits': {
    'a shift and a mask as bfe': '<shr.u32 t, a, 8; and.b32 r, t, 255|bfe.u32 r, a, 8, 8>',
    'a thread index extended either way':
      'mov.u32 t, %tid.x; <mul.wide.s32 d, t, 4|cvt.u64.u32 e, t; shl.b64 d, e, 2>; add.s64 d, d, in; ld.global.u32 r, [d]',
    'a product of a value that the path shows is not negative':
      'setp.lt.s32 p, a, 0; @p bra done; <mul.wide.s32 d, a, b|cvt.u64.u32 d, a; cvt.s64.s32 e, b; mul.lo.s64 d, d, e>; st.global.u64 [in], d; done:',
  },
  division: {
    'by a power of two': '<div.u32 r, a, 16|shr.u32 r, a, 4>',
    'by three': '<div.u32 r, a, 3|mul.wide.u32 d, a, -1431655765; shr.u64 d, d, 33; cvt.u32.u64 r, d>',
    'by seven, whose multiplier has 33 bits':
      '<div.u32 r, a, 7|mul.hi.u32 t, a, 613566757; sub.s32 u, a, t; shr.u32 u, u, 1; add.s32 u, u, t; shr.u32 r, u, 2>',
    'of a signed number':
      '<div.s32 r, a, 10|mul.hi.s32 t, a, 1717986919; shr.u32 u, t, 31; shr.s32 t, t, 2; add.s32 r, t, u>',
    'of a signed number by a power of two':
      '<div.s32 r, a, 32|shr.s32 t, a, 31; shr.u32 t, t, 27; add.s32 t, a, t; shr.s32 r, t, 5>',
    'a remainder by its quotient': '<rem.u32 r, a, 3|div.u32 t, a, 3; mad.lo.s32 r, t, -3, a>',
  },
  'bit fields': {
    'a byte picked by prmt': '<shr.u32 r, a, 24|prmt.b32 r, a, 0, 0x4443>',
    'masks as bfi': '<and.b32 t, a, 15; and.b32 u, b, -16; or.b32 r, t, u|bfi.b32 r, a, b, 0, 4>',
  },
  'bitwise logic': {
    'or of disjoint bits as add': 'shl.b32 t, a, 4; and.b32 u, b, 15; <or.b32|add.s32> r, t, u',
  },
  'choices of constants': {
    'a constant added after a select':
      'setp.eq.s32 p, a, b; <selp.b32 t, 1, 2, p; add.s32 r, t, 8|selp.b32 r, 9, 10, p>',
  },
  floats: {
    'a comparison negated into its unordered twin':
      '<setp.lt.f32 p, f, g; selp.b32 r, 1, 2, p|setp.geu.f32 p, f, g; selp.b32 r, 2, 1, p>',
    'a sign moved between factors': '<neg.f32 h, f; fma.rn.f32 r, h, g, c|neg.f32 h, g; fma.rn.f32 r, h, f, c>',
    'a sign bit flipped before arithmetic': '<neg.f32 t, a|xor.b32 t, a, 0x80000000>; add.rn.f32 r, t, b',
    'a sign bit cleared before arithmetic': '<abs.f32 t, a|and.b32 t, a, 0x7fffffff>; max.f32 r, t, b',
    'a difference as a sum': '<sub.rn.f32 r, a, b|neg.f32 t, b; add.rn.f32 r, t, a>',
    'an integer doubled before its conversion':
      'mov.u32 t, %ctaid.y; <cvt.rn.f32.u32 h, t; add.f32 r, h, h|shl.b32 t, t, 1; cvt.rn.f32.u32 r, t>',
    'constants folded': '<add.rn.f32 r, 0f3F800000, 0f3F800000|mov.b32 r, 0f40000000>',
    'a sum of products that are also stored, turned round':
      'mul.f32 t, a, b; mul.f32 u, b, c; st.global.v2.u32 [in], {t, u}; add.f32 r, <t, u|u, t>',
    'operands commuted': 'mul.rn.f32 h, <f, g|g, f>; mov.b32 r, h',
  },
  'disjoint stores': {
    'stores to two fields in either order':
      '<st.global.u32 [in], a; st.global.u32 [in+4], b|st.global.u32 [in+4], b; st.global.u32 [in], a>',
  },
  calls: {
    'arguments written in either order': call(
      '<st.param.b32 [x], a; st.param.b32 [y], b|st.param.b32 [y], b; st.param.b32 [x], a>',
    ),
  },
  'induction variables': {
    'a pointer that steps with the counter':
      'mov.b32 i, 0; mov.b64 d, <0|in>; again: <add.s64 e, in, d; st.global.u32 [e], i|st.global.u32 [d], i>; add.s64 d, d, 4; add.s32 i, i, 1; setp.lt.s32 p, i, a; @p bra again',
    'a guarded counter tested for equality':
      'setp.le.s32 p, b, a; @p bra done; again: atom.global.add.u32 t, [in], a; add.s32 a, a, 1; setp.<lt|ne>.s32 p, a, b; @p bra again; done:',
    'a guarded counter kept in 64 bits':
      'setp.le.s32 p, b, a; @p bra done; cvt.s64.s32 d, a; again: <cvt.s64.s32 d, a;|> st.global.u64 [in], d; add.s64 d, d, 1; add.s32 a, a, 1; setp.lt.s32 p, a, b; @p bra again; done:',
    'a count that runs down':
      'mov.b32 i, <0|a>; again: atom.global.add.u32 t, [in], 1; add.s32 i, i, <1|-1>; setp.ne.s32 p, i, <a|0>; @p bra again',
  },
};

describe.each(Object.entries(BY_FAMILY))('%s', (family, cases) => {
  test.each(Object.entries(cases))('%s', (_, template) => {
    expect(proveSides(template)).toMatchObject({ outcome: 'equivalent', rules: expect.arrayContaining([family]) });
  });
});

test.each(
  Object.entries({
    'an offset folded into an address': '<add.s64 d, in, 16; ld.global.u32 r, [d]|ld.global.u32 r, [in+16]>',
    'an element as an offset': 'mov.u32 t, tile<[4]|+4>; ld.shared.u32 r, [t]',
    'a shared address made generic and back':
      '<mov.u64 d, tile; cvta.shared.u64 d, d; cvta.to.shared.u64 d, d; cvt.u32.u64 t, d|mov.u32 t, tile>; ld.shared.u32 r, [t]',
    'a copy to a shared address in 32 or 64 bits':
      'mov.u64 d, tile; mov.u32 t, tile; cp.async.cg.shared.global [<d|t>], [in], 16',
    'a packed conversion by lane':
      '.reg .b16 x, y; cvt.rn.f16.f32 x, a; cvt.rn.f16.f32 y, b; <mov.b32 r, {x, y}|cvt.rn.f16x2.f32 r, b, a>',
    'a swizzle of the thread index in another order':
      'mov.u32 i, %tid.x; bfe.u32 t, i, 3, 3; bfe.u32 u, i, 5, 2; <xor.b32 r, i, t; xor.b32 r, r, u|xor.b32 r, t, u; xor.b32 r, r, i>',
    'a product that crosses a barrier': '<mul.f32 t, a, b; bar.sync 0|bar.sync 0; mul.f32 t, a, b>; add.f32 r, t, c',
    'a remainder that a small count cannot lack':
      'add.s32 t, a, -1; setp.lt.u32 p, t, 3840; shr.u32 t, t, 8; add.s32 t, t, 1; and.b32 t, t, 15; <setp.ne.and.s32 q, t, 0, p|setp.eq.or.s32 q, t, 99, p>; selp.b32 r, b, c, q',
    'an unsigned comparison of what the path shows is not negative':
      'setp.lt.s32 p, a, 0; setp.lt.or.s32 p, b, 0, p; @p bra done; setp.lt.<s32|u32> q, a, b; selp.b32 r, c, 7, q; done:',
    'a signed division of what the path shows is not negative':
      'setp.lt.s32 p, a, 0; @p bra done; <div.s32 r, a, 32|shr.u32 r, a, 5>; done:',
    'a remainder by what the path shows is not zero':
      'setp.eq.s32 p, b, 0; @p bra done; <rem.s32 r, a, b|div.s32 u, a, b; mul.lo.s32 u, u, b; sub.s32 r, a, u>; done:',
    'a clamp that ends unsigned': 'max.s32 t, a, 0; min.<s32|u32> r, t, 255',
    'a mask of a variable length': '<shl.b32 u, 1, b; add.s32 r, u, -1|shl.b32 t, -1, b; not.b32 r, t>',
    'a majority by another formula':
      '<lop3.b32 r, a, b, c, 0xe8|and.b32 t, a, b; xor.b32 u, a, b; and.b32 u, u, c; xor.b32 r, t, u>',
    'the size of a copy in a register': 'mov.b32 t, 16; cp.async.cg.shared.global [tile], [in], 16, <16|t>',
    'abs as max': '<abs.s32 r, a|neg.s32 t, a; max.s32 r, a, t>',
    'a branch as a guarded write': 'setp.lt.s32 p, a, b; <@!p bra over; mov.b32 r, c; over:|@p mov.b32 r, c>',
    'a load sunk into the branch that uses it':
      'setp.lt.s32 p, a, b; <ld.global.u32 t, [in]; selp.b32 r, t, 0, p|@p ld.global.u32 r, [in]>',
    'a load moved past a store to another space':
      '<ld.global.u32 r, [in]; st.shared.u32 [tile], a|st.shared.u32 [tile], a; ld.global.u32 r, [in]>',
    'a shared address in 32 or 64 bits':
      '<mov.u64 d, tile; mul.wide.u32 e, a, 4; add.s64 d, d, e; ld.shared.u32 r, [d]|mov.u32 t, tile; mad.lo.s32 t, a, 4, t; ld.shared.u32 r, [t]>',
    'a jump table as a chain of comparisons':
      'setp.gt.u32 p, a, 2; @p bra done; <table: .branchtargets zero, one, two; brx.idx a, table|setp.eq.s32 p, a, 2; @p bra two; setp.eq.s32 p, a, 1; @p bra one>; zero: mov.b32 r, b; bra done; one: mov.b32 r, c; bra done; two: mov.b32 r, 7; done:',
  }),
)('%s', (_, template) => {
  expect(proveSides(template).outcome).toBe('equivalent');
});

test('a proof that needs no rule names none', () => {
  expect(
    proveSides('<add.s32 t, a, 1; xor.b32 u, b, c|xor.b32 u, b, c; add.s32 t, a, 1>; sub.s32 r, t, u'),
  ).toMatchObject({
    outcome: 'equivalent',
    rules: [],
  });
});

describe('with no .reg lines', () => {
  test('what holds at any width is proved', () => {
    const proof = proveSides('<shl.b32 t, a, 1|add.s32 t, a, a>; sub.s32 r, t, b', { declared: false });
    expect(proof.outcome).toBe('equivalent');
  });

  test('a register that an inner scope may have declared again is not', () => {
    const template = 'mov.b32 t, a; { mov.b32 t, b; } mov.b32 r, <t|b>';
    expect(proveSides(template).outcome).toBe('equivalent');
    expect(proveSides(template, { declared: false })).toMatchObject({
      outcome: 'unproved',
      detail: expect.stringContaining('inner scope'),
    });
  });
});
