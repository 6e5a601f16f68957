// Proofs that lean on what both sides accept, on tuning or on an assumption, and the pairs beside them that must fail.
import { describe, expect, test } from 'vitest';
import { proveSides } from './support.js';

const EQUIVALENT = { outcome: 'equivalent', assumes: [], tuning: [] };
const tunedBy = (text) => ({ ...EQUIVALENT, tuning: [expect.stringContaining(text)] });
const UNPROVED = { outcome: 'unproved' };
const CALL = 'call (j), callee, (a, b)';

function expectEach(cases) {
  test.each(Object.entries(cases))('%s', (_, [template, expected, directives]) => {
    expect(proveSides(template, { directives })).toMatchObject(expected);
  });
}

describe('the shape of the block', () => {
  const masked = (register) => `mov.u32 r, ${register}; <mov.b32 r, r|and.b32 r, r, 127>`;
  expectEach({
    '.reqntid bounds the index': [masked('%tid.x'), EQUIVALENT, '.reqntid 128'],
    'either side may bound it': [masked('%tid.x'), EQUIVALENT, '<.maxntid 256|.reqntid 128>'],
    '.reqntid fixes the extent': ['mov.u32 r, <%ntid.x|96>', EQUIVALENT, '.reqntid 96, 2'],
    '.maxntid does not': ['mov.u32 r, <%ntid.x|96>', UNPROVED, '.maxntid 96'],
    '.maxntid bounds no single extent': [masked('%tid.x'), UNPROVED, '.maxntid 128, 2'],
    '.maxntid leaves room along y': ['mov.u32 r, <%tid.y|0>', UNPROVED, '.maxntid 128, 1, 1'],
    'one thread too many': [masked('%tid.x'), UNPROVED, '.reqntid 129'],
    'a test that only the last thread fails': [
      'mov.u32 t, %tid.x; setp.lt.u32 p, t, <95|96>; selp.b32 r, a, b, p',
      UNPROVED,
      '.reqntid 96',
    ],
    'no launch in common': [
      'mov.b32 r, a',
      { ...UNPROVED, detail: expect.stringContaining('no shape') },
      '.reqntid <128|256>',
    ],
  });
});

describe('the width of an access', () => {
  const [WHOLE, APART] = ['ld.global.v2.u32 {t, u}, [in]', 'ld.global.u32 u, [in+4]; ld.global.u32 t, [in]'];
  const loads = (old, fresh) => `<${old}|${fresh}>; sub.s32 r, t, u`;
  expectEach({
    'a load in halves': [loads(WHOLE, APART), tunedBy('global loads go from 8 to 4 bytes')],
    'a store in halves, in another order': [
      '<st.global.v2.u32 [in], {a, b}|st.global.u32 [in+4], b; st.global.u32 [in], a>; mov.b32 r, 0',
      tunedBy('global stores'),
    ],
    'halves that trade places': [
      '<st.global.v2.u32 [in], {a, b}|st.global.u32 [in+4], a; st.global.u32 [in], b>',
      UNPROVED,
    ],
    'a wider load of an address that may not be aligned': [
      loads(APART, WHOLE),
      { detail: expect.stringContaining('multiple of 8') },
    ],
    'a wider load beside one as wide': [
      `ld.global.u64 d, [in+64]; st.global.u64 [out+8], d; ${loads(APART, WHOLE)}`,
      tunedBy('from 4 to 8'),
    ],
    'a wider load beside one that does not always run': [
      `setp.eq.s32 p, a, 0; @p ld.global.u64 d, [in+64]; ${loads(APART, WHOLE)}`,
      UNPROVED,
    ],
    'a wider store to an address whose low bits are clear': [
      'and.b64 d, in, -8; <st.global.u32 [d], a; st.global.u32 [d+4], b|st.global.v2.u32 [d], {a, b}>; mov.b32 r, 0',
      tunedBy('from 4 to 8'),
    ],
    'a wider load that reads more': [
      'and.b64 d, in, -8; <ld.global.u32 r, [d]|ld.global.v2.u32 {r, t}, [d]>',
      UNPROVED,
    ],
    'volatile accesses stay whole': [loads(WHOLE, APART).replaceAll('global', 'volatile.global'), UNPROVED],
  });
});

describe('generic addresses', () => {
  const indexed = (mask) =>
    `and.b32 t, a, ${mask}; cvt.u64.u32 e, t; mov.u64 d, tile; add.s64 d, d, e; <cvta.shared.u64 d, d; ld.u32|ld.shared.u32> r, [d]`;
  expectEach({
    'near a shared variable': [indexed(252), tunedBy('generic loads become shared')],
    'far enough to leave its window': [indexed(-4), UNPROVED],
    'that may point anywhere': ['<ld.u32 r, [in]|cvta.to.shared.u64 d, in; ld.shared.u32 r, [d]>', UNPROVED],
  });
});

describe('atomics and fences', () => {
  const [ATOM, RED] = ['atom.global.add.u32 t, [in], a', 'red.global.add.u32 [in], a'];
  expectEach({
    'an unused atom as red': [`<${ATOM}|${RED}>`, EQUIVALENT],
    'a used one': [`mov.b32 t, 0; <${ATOM}|${RED}>; mov.b32 r, t`, UNPROVED],
    'one that a fence makes an acquire': [`<${ATOM}|${RED}>; membar.gl`, UNPROVED],
    'red before a fence as atom': [`<${RED}|${ATOM}>; membar.gl`, tunedBy('red becomes atom')],
    'a wider scope': ['atom<|.sys>.global.add.u32 r, [in], a', tunedBy('from .gpu to .sys')],
    'a narrower scope': ['atom<|.cta>.global.add.u32 r, [in], a', UNPROVED],
    'a wider fence': ['membar.<cta|gl>', tunedBy('from .cta to .gpu')],
    'fences that trade scopes': ['membar.<cta|gl>; st.global.u32 [in], a; membar.<gl|cta>', UNPROVED],
    'a wider scope with a weaker order': ['atom.<acquire.gpu|relaxed.sys>.global.add.u32 r, [in], a', UNPROVED],
  });
});

describe('overflow', () => {
  const ASSUMING = { outcome: 'equivalent', assumes: [expect.stringContaining('does not overflow')] };
  const [NARROW, WIDE] = ['mul.lo.s32 t, a, b; cvt.s64.s32 d, t', 'mul.wide.s32 d, a, b'];
  const LOAD = 'add.s64 e, in, d; ld.global.u8 r, [e]';
  expectEach({
    'an index widened': [`<${NARROW}|${WIDE}>; ${LOAD}`, ASSUMING],
    'an offset taken out of an index': [
      `<shl.b32 t, a, 2; or.b32 t, t, 1; sub.s32 t, t, b; cvt.s64.s32 d, t|mad.wide.s32 d, a, 4, 1; mad.wide.s32 d, b, -1, d>; ${LOAD}`,
      ASSUMING,
    ],
    'an index widened before its guard': [
      `setp.lt.s32 p, a, c; <@p bra done; ${NARROW}|${WIDE}; @p bra done>; ${LOAD}; done:`,
      ASSUMING,
    ],
    'a product of factors that the path shows are not negative': [
      `mov.u32 a, %tid.x; setp.lt.s32 p, b, 1; @p bra done; mul.lo.s32 t, a, b; cvt.<s64.s32|u64.u32> d, t; ${LOAD}; done:`,
      ASSUMING,
    ],
    'a proof that needs none names none': [`${NARROW}; <shl.b64 d, d, 1|add.s64 d, d, d>; ${LOAD}`, EQUIVALENT],
    'an index narrowed': [`<${WIDE}|${NARROW}>; ${LOAD}`, UNPROVED],
    'an index narrowed, which one branch had narrow': [
      `setp.eq.s32 p, c, 0; @p bra over; ${NARROW}; add.s64 e, out, d; st.global.u8 [e], a; over: <${WIDE}|${NARROW}>; ${LOAD}`,
      UNPROVED,
    ],
    'an index narrowed, which a test had narrow': [
      `mul.lo.s32 u, a, b; setp.ge.s32 p, u, c; @p bra done; <${WIDE}|${NARROW}>; ${LOAD}; add.s32 i, a, 1; mad.wide.s32 e, i, 1, in; st.global.u8 [e], a; done:`,
      UNPROVED,
    ],
    'a sum regrouped, so that other parts may overflow': [
      `<add.s32 t, a, b; cvt.s64.s32 d, t; mad.wide.s32 d, c, 1, d|add.s32 t, a, c; cvt.s64.s32 d, t; mad.wide.s32 d, b, 1, d>; ${LOAD}`,
      UNPROVED,
    ],
    'an unsigned index widened': [`<mul.lo.s32 t, a, b; cvt.u64.u32 d, t|mul.wide.u32 d, a, b>; ${LOAD}`, UNPROVED],
    'an index that loses its sign': [`mul.lo.s32 t, a, b; cvt.<s64.s32|u64.u32> d, t; ${LOAD}`, UNPROVED],
    'data widened, whose register later holds an index': [
      `<${NARROW}|${WIDE}>; st.global.u64 [in], d; add.s32 t, a, c; cvt.s64.s32 d, t; ${LOAD}`,
      UNPROVED,
    ],
    'an index narrowed, whose low bits were another': [
      `mul.lo.s32 u, a, b; cvt.s32.s16 u, u; mad.wide.s32 e, u, 1, out; st.global.u8 [e], a; <${WIDE}|${NARROW}>; ${LOAD}`,
      UNPROVED,
    ],
    'data widened, whose register holds an index in a later block': [
      `setp.eq.s32 p, c, 0; <${NARROW}|${WIDE}>; @p bra on; st.global.u64 [in], d; on: add.s32 u, a, c; mul.wide.s32 d, u, 4; @p bra done; ${LOAD}; done:`,
      UNPROVED,
    ],
    'an index widened, which a guarded write may replace': [
      `setp.eq.s32 p, c, 0; <${NARROW}|${WIDE}>; @p mov.b64 d, 0; ${LOAD}`,
      ASSUMING,
    ],
    'data widened, whose low byte is an index': [
      `<${NARROW}|${WIDE}>; st.global.u64 [in], d; cvt.u8.u64 t, d; cvt.u64.u8 d, t; ${LOAD}`,
      UNPROVED,
    ],
    'a hash widened, whose high half is an index': [
      `and.b32 a, a, 65535; <mul.lo.s32 t, a, 16777619; mul.wide.u32 d, t, 100|mul.wide.u32 d, a, 16777619; mul.lo.s64 d, d, 100>; mov.b64 {t, u}, d; mul.wide.s32 d, u, 4; ${LOAD}`,
      UNPROVED,
    ],
    'an index narrowed, which was narrow after a call that may exit': [
      `<${WIDE}|${NARROW}>; ${LOAD}; ${CALL}; mul.lo.s32 u, a, b; mad.wide.s32 e, u, 1, out; st.global.u8 [e], a`,
      UNPROVED,
    ],
    'an index widened before a call': [`<${NARROW}|${WIDE}>; ${LOAD}; ${CALL}`, ASSUMING],
    'data widened': [
      `mul.lo.s32 u, a, b; mad.wide.s32 e, u, 1, in; ld.global.u8 r, [e]; <${NARROW}|${WIDE}>; st.global.u64 [in], d`,
      UNPROVED,
    ],
  });
});

describe('a call that may end the thread', () => {
  const LOOK_UP = 'mad.wide.u32 d, a, 4, in; ld.const.u32 r, [d]';
  const PAIR = '<ld.global.u32 t, [in]; ld.global.u32 u, [in+4]|ld.global.v2.u32 {t, u}, [in]>; add.s32 r, t, u';
  const WIDE_STORE = 'st.global.v2.u32 [in], {r, r}';
  expectEach({
    'a constant is read before it': [`<${CALL}; ${LOOK_UP}|${LOOK_UP}; ${CALL}>`, UNPROVED],
    'a constant is still read after it': [`${CALL}; ${LOOK_UP}; add.s32 r, <r, b|b, r>`, EQUIVALENT],
    'only an access after it shows an alignment': [`${PAIR}; ${CALL}; ${WIDE_STORE}`, UNPROVED],
    'an access before it does': [`${PAIR}; ${WIDE_STORE}; ${CALL}`, tunedBy('loads')],
  });
});

describe('fusion', () => {
  const PRODUCTS = 'mul.f32 t, a, b; mul.f32 u, b, c';
  expectEach({
    'products packed and unpacked': [
      `${PRODUCTS}; <|mov.b64 d, {t, u}; mov.b64 {t, u}, d;> add.f32 r, t, c; add.f32 r, r, u`,
      EQUIVALENT,
    ],
    'products that share their sums in the same order': [
      'mul.f32 t, <a, b|b, a>; mul.f32 u, b, c; add.f32 r, t, u; sub.f32 t, t, u; xor.b32 r, r, t',
      EQUIVALENT,
    ],
    'a product of two variables, which is not fused beyond a branch': [
      `ld.global.u32 i, [in]; mul.f32 t, i, i; <mul.f32 u, i, i|mov.b32 u, t>; setp.eq.s32 p, a, 0; @p st.global.u32 [in], u; add.f32 r, t, c`,
      EQUIVALENT,
    ],
    'the same doubtful way to a sum': ['mul.f32 t, <a, b|b, a>; xor.b32 t, t, c; add.f32 r, <t, c|c, t>', EQUIVALENT],
    'a packed product that no packed sum takes': [
      'mov.b64 e, {a, b}; <mul.rn.f32x2 d, e, e; mov.b64 {t, u}, d|mul.rn.f32 t, a, a; mul.rn.f32 u, b, b>; add.rn.f32 r, t, u',
      EQUIVALENT,
    ],
  });
});

describe('a timed region', () => {
  const timed = (before, within, after) =>
    `${before}; mov.u32 i, %clock; ${within}; mov.u32 j, %clock; ${after}; sub.s32 t, j, i; st.global.u32 [in], t`;
  const [WORK, NONE] = ['mul.lo.s32 r, a, b', 'mov.b32 u, 0'];
  const MOVED = { detail: 'work moves across a read of a clock' };
  expectEach({
    'work that leaves it': [timed(NONE, `<${WORK}|${NONE}>`, `<${NONE}|${WORK}>`), MOVED],
    'work that enters it': [timed(`<${WORK}|${NONE}>`, `<${NONE}|${WORK}>`, NONE), MOVED],
    'work that leaves a loop of reads': [
      `mov.b32 j, 0; <${NONE}|${WORK}>; again: <${WORK}|${NONE}>; mov.u32 i, %clock; st.global.u32 [in], i; add.s32 j, j, 1; setp.lt.s32 p, j, c; @p bra again`,
      MOVED,
    ],
    'a load of a constant that leaves it': [
      timed(NONE, `<ld.const.u32 r, [in]|${NONE}>`, `<${NONE}|ld.const.u32 r, [in]>`),
      MOVED,
    ],
    'churn within it': [timed(NONE, 'mul.lo.s32 r, <a, b|b, a>', NONE), EQUIVALENT],
  });
});
