// Rewrites that look like identities and are not. `<old|new>` marks where the two sides differ.
import { parseSubject, type Subject } from './subjects.js';

/** The interpreter finds an input on which each of these pairs differs. */
export const NEAR_MISSES: Record<string, string> = {
  'a sum extended before or after it wraps':
    '<add.s32 t, a, b; cvt.s64.s32 d, t|cvt.s64.s32 d, a; mad.wide.s32 d, b, 1, d>',
  'an offset taken out of mul.wide': '<add.s32 t, a, 1; mul.wide.s32 d, t, 4|mad.wide.s32 d, a, 4, 4>',
  'a thread index that goes below zero':
    'mov.u32 t, %tid.x; <sub.u32 t, t, 1; mul.wide.u32 d, t, 4|mad.wide.u32 d, t, 4, -4>',
  'a global index taken for non-negative':
    'mov.u32 t, %ctaid.x; mov.u32 u, %ntid.x; mul.lo.s32 t, t, u; cvt.<s64.s32|u64.u32> d, t',
  '%ntid masked like %tid': 'mov.u32 r, %ntid.x; <|and.b32 r, r, 1023>',
  '%tid.x masked like %tid.z': 'mov.u32 r, %tid.x; <|and.b32 r, r, 63>',
  'mul.wide.u32 by a negative constant': 'cvt.u64.u32 e, a; <mul.wide.u32 d, a, -4|mul.lo.s64 d, e, -4>',
  'a shift by the width': '<shl.b32 r, a, 32|mov.b32 r, a>',
  'a shift amount masked': 'and.b32 t, b, 31; shr.u32 r, a, <b|t>',
  'two shifts added': '<shl.b32 t, a, b; shl.b32 r, t, c|add.s32 t, b, c; shl.b32 r, a, t>',
  'a 16-bit shift by a wide amount': 'cvt.u16.u32 h, a; shl.b16 h, h, <65537|1>; cvt.u32.u16 r, h',
  'a signed division as a shift': '<div.s32 r, a, 2|shr.s32 r, a, 1>',
  'a signed remainder as a mask': '<rem.s32 r, a, 4|and.b32 r, a, 3>',
  'a reciprocal that is too short': '<div.u32 r, a, 7|mul.hi.u32 r, a, 613566757>',
  'a signed quotient that is not rounded towards zero': '<div.s32 r, a, 3|mul.hi.s32 r, a, 1431655766>',
  'an unsigned comparison where only one is not negative':
    'setp.lt.s32 p, a, 0; @p bra S; setp.lt.<s32|u32> q, a, b; selp.b32 r, 1, 2, q; S:',
  'an unsigned division where only the divisor is positive': 'setp.lt.s32 p, b, 1; @p bra S; div.<s32|u32> r, a, b; S:',
  'a clamp from above taken for non-negative': 'min.s32 t, a, 255; max.<s32|u32> r, t, 0',
  'a choice of bits taken for a majority': 'lop3.b32 r, a, b, c, <0xe8|0xca>',
  'a right shift over a sum': '<add.s32 t, a, 2; shr.u32 r, t, 1|shr.u32 t, a, 1; add.s32 r, t, 1>',
  'a truncation over a right shift': '<shr.u64 e, x, 4; cvt.u32.u64 r, e|cvt.u32.u64 t, x; shr.u32 r, t, 4>',
  'or of overlapping bits as add': 'shl.b32 t, a, 4; and.b32 u, b, 31; <or.b32|add.s32> r, t, u',
  'a saturating sum undone': '<add.sat.s32 t, a, b; sub.s32 r, t, b|mov.b32 r, a>',
  'a comparison with the largest value':
    '<setp.gt.s32 p, a, 0x7fffffff|setp.ge.s32 p, a, 0x80000000>; selp.b32 r, 1, 0, p',
  'a term moved across a comparison': '<sub.s32 t, a, b; setp.lt.s32 p, t, 0|setp.lt.s32 p, a, b>; selp.b32 r, 1, 0, p',
  'an index below a count taken to show that the count is above one':
    'and.b32 t, a, 7; setp.lt.s32 p, t, b; <|setp.gt.and.s32 p, b, 1, p;> selp.b32 r, 1, 0, p',
  'an even factor cancelled': 'shl.b32 t, a, 1; setp.eq.s32 p, <t|a>, 0; selp.b32 r, 1, 0, p',
  'an unsigned comparison of sign extensions':
    'cvt.s64.s32 d, a; <setp.lt.u64 p, d, 0x100000000|setp.eq.s32 p, a, a>; selp.b32 r, 1, 0, p',
  'abs taken for non-negative': 'abs.s32 t, a; cvt.<s64.s32|u64.u32> d, t',
  'a signed field past the top': '<bfe.s32 r, a, 28, 8|shr.u32 r, a, 28>',
  'an empty signed field': '<bfe.s32 r, a, 31, 0|shr.s32 r, a, 31>',
  'a prmt selector that spreads the sign': 'prmt.b32 r, a, b, <0x3218|0x3210>',
  'a funnel shift by 32': 'shf.l.<clamp|wrap>.b32 r, a, b, 32',
  'a narrow conversion into a wide register': 'cvt.<s8|u8>.s32 r, a',
  'a narrow load into a wide register': 'ld.global.<s32|b32> d, [in]',
  'a narrow store read back whole': 'st.global.u8 [in], a; <ld.global.u8 r, [in]|mov.b32 r, a>',

  'a rounding written after the types': 'cvt.f32.s32.<rn|rz> r, a',
  'an integer doubled before its conversion, where it wraps':
    '<cvt.rn.f32.s32 t, a; add.rn.f32 r, t, t|shl.b32 t, a, 1; cvt.rn.f32.s32 r, t>',
  'a float compared with itself': '<setp.eq.f32|setp.eq.b32> p, a, a; selp.b32 r, 1, 0, p',
  'ne as the negation of eq': '<setp.ne.f32 p, a, b; selp.b32 r, 1, 0, p|setp.eq.f32 p, a, b; selp.b32 r, 0, 1, p>',
  'a float replaced by its equal': 'setp.eq.f32 p, a, 0f00000000; selp.b32 r, <a|0>, b, p',
  'min as a select': '<min.f32 r, a, b|setp.lt.f32 p, a, b; selp.f32 r, a, b, p>',
  'a flushing comparison': 'setp.lt<|.ftz>.f32 p, a, b; selp.b32 r, 1, 0, p',
  'a negated difference': '<sub.rn.f32 t, a, b; neg.f32 r, t|sub.rn.f32 r, b, a>',
  'a flushing conversion to the same type': '<cvt.ftz.f32.f32|mov.b32> r, a',
  'the second result of a combining setp':
    '<setp.lt.and.s32 q\\p, a, b, yes|setp.lt.and.s32 q, a, b, yes; not.pred p, q>; selp.b32 r, 1, 0, p',

  'a guarded carry': 'add.cc.u32 t, a, b; <|@yes> add.cc.u32 t, a, c; addc.u32 r, 0, 0',
  'a dead sum that sets the carry': 'add.cc.u32 t, 0, 0; <add.cc.u32 t, a, b;|> addc.u32 r, 0, 0',
  'a carry across a back edge': 'add.cc.u32 t, 0, 0; L: addc.u32 r, r, 0; add.cc.u32 t, a, <b|c>; AGAIN',
  'a guard that overwrites itself':
    'setp.lt.s32 p, a, b; @p setp.lt.s32 p, a, c; <@p|setp.lt.s32 p, a, b; @p> mov.b32 r, 1',
  'a fact carried out of its branch':
    '@!yes bra S; selp.b32 t, a, b, yes; st.global.u32 [in], t; S: <selp.b32 r, a, b, yes|mov.b32 r, a>',
  'a comparison reused outside its branch': `selp.b32 t, a, b, yes; @!yes bra S; setp.lt.s32 p, <t|a>, c; @p st.global.u32 [in], c;
    S: setp.lt.s32 p, <t|a>, c; selp.b32 r, 1, 0, p`,
  'a branch table with its default': `min.u32 t, a, 2; <T: .branchtargets A, B, C; brx.idx t, T|setp.eq.u32 p, t, 1; @p bra B>;
    A: add.s32 r, r, 1; B: add.s32 r, r, 2; C: add.s32 r, r, 4`,

  'a fact about the first trip only': 'mov.b32 t, a; L: add.s32 r, r, <t|a>; add.s32 t, t, 1; AGAIN',
  'variables that part on the third trip': `mov.b32 t, 0; mov.b32 u, 0; L: mov.b32 r, t; mov.b32 t, u; mov.b32 u, <a|b>; AGAIN`,
  'a predicate of the trip before':
    'setp.eq.s32 p, a, 0; L: <|setp.eq.s32 p, i, a;> @p add.s32 r, r, 1; setp.eq.s32 p, i, a; AGAIN',
  'the back-edge condition assumed after the loop':
    'L: selp.b32 t, a, b, q; mov.b32 r, <t|a>; add.s32 i, i, 1; setp.lt.s32 q, i, 1; @q bra L',
  'the exit condition assumed in the loop': 'L: setp.lt.s32 p, i, 3; selp.b32 t, a, b, p; add.s32 r, r, <t|b>; AGAIN',
  'a load hoisted over a store in the loop':
    '<|ld.global.u32 t, [in];> L: <ld.global.u32 t, [in];|> add.s32 u, t, 1; st.global.u32 [in], u; AGAIN',
  'a load of the last trip sunk past its store':
    'L: <ld.global.u32 r, [in];|> st.global.u32 [in], i; AGAIN; <|ld.global.u32 r, [in]>',
  'a load hoisted out of a loop that may not run':
    '<|ld.global.u32 t, [in];> @yes bra S; L: <ld.global.u32 t, [in];|> add.s32 r, r, t; AGAIN; S:',
  'an inner counter that is not reset': `mov.b32 t, 0; L: <mov.b32 t, 0;|> M: add.s32 r, r, 1; add.s32 t, t, 1; setp.lt.s32 p, t, 3; @p bra M; AGAIN`,
  'the counters of two loops confused': `L: AGAIN; mov.b32 t, 0; M: add.s32 r, r, <t|i>; add.s32 t, t, 1; setp.lt.s32 p, t, 4; @p bra M`,
  'a counter widened though it wraps': `mov.b32 t, a; cvt.s64.s32 e, a; L: <cvt.s64.s32 d, t|mov.b64 d, e>; add.s32 t, t, 1; add.s64 e, e, 1; AGAIN`,
  'a scaled counter compared in place of its own': `mov.b32 t, a; shl.b32 u, a, 2; L: <setp.lt.s32 p, t, 8|setp.lt.s32 p, u, 32>; @p add.s32 r, r, 1;
    add.s32 t, t, 1; add.s32 u, u, 4; AGAIN`,
  'a loop that never ends, with no effect': '<|L: @yes bra L>',

  'stores that overlap by a byte':
    '<st.global.u32 [in], a; st.global.u8 [in+3], b|st.global.u8 [in+3], b; st.global.u32 [in], a>',
  'a store under the last lane of a vector': `<st.global.v2.u32 [in], {a, b}; st.global.u32 [in+4], c|st.global.u32 [in+4], c; st.global.v2.u32 [in], {a, b}>`,
  'shared addresses 2^32 apart': `mov.u64 e, tile; add.s64 f, e, 0x100000000;
    <st.shared.u32 [f], a; ld.shared.u32 r, [e]|ld.shared.u32 r, [e]; st.shared.u32 [f], a>`,
  'a generic store into shared memory':
    'cvta.shared.u64 e, tile; <st.u32 [e], a; ld.shared.u32 r, [tile]|ld.shared.u32 r, [tile]; st.u32 [e], a>',
  'a generic store into local memory':
    'cvta.local.u64 e, stack; <st.u32 [e], a; ld.local.u32 r, [stack]|ld.local.u32 r, [stack]; st.u32 [e], a>',
  'a shared variable in a generic load': '<ld.u32 r, [tile]|mov.u64 e, tile; ld.u32 r, [e]>',
  'a local variable in a generic load': 'st.local.u32 [stack], a; <ld.u32 r, [stack]|mov.u64 e, stack; ld.u32 r, [e]>',
  'a shared variable in a generic atomic': '<atom.add.u32 r, [tile], 1|mov.u64 e, tile; atom.add.u32 r, [e], 1>',
  'two dynamic shared arrays':
    '<st.shared.u32 [first], a; ld.shared.u32 r, [second]|ld.shared.u32 r, [second]; st.shared.u32 [first], a>',
  'a variable and a pointer chosen to be it': `mov.u64 e, table; selp.b64 e, e, in, yes;
    <st.global.u32 [e], a; ld.global.u32 r, [table]|ld.global.u32 r, [table]; st.global.u32 [e], a>`,
  'an initializer taken for a constant': '<ld.global.u32 r, [table]|mov.b32 r, 7>',
  'a variable taken for more aligned than declared': 'mov.u32 t, tile; <and.b32 r, t, 7|mov.b32 r, 0>',
  'a load widened': '<ld.global.u8 r, [in]|ld.global.u32 t, [in]; and.b32 r, t, 255>',
  'a lane added to a load': '<ld.global.u32 r, [in]|ld.global.v2.u32 {r, t}, [in]>',
  'a dead load added': '<|ld.global.u32 t, [in]>',
  'a load made before the guard': '<@yes ld.global.u32 r, [in]|ld.global.u32 t, [in]; selp.b32 r, t, r, yes>',
  'a load from a chosen address as two loads': `<selp.b64 e, in, out, yes; ld.global.u32 r, [e]|ld.global.u32 t, [in]; ld.global.u32 u, [out]; selp.b32 r, t, u, yes>`,
  'a load hoisted over a trap': '<@yes trap; ld.global.u32 r, [in]|ld.global.u32 r, [in]; @yes trap>',
  'a load past the end of a variable': '<|ld.shared.u32 t, [tile+16]>',
  'a misaligned load made before its guard':
    '<@yes ld.shared.u32 r, [tile+2]|ld.shared.u32 t, [tile+2]; selp.b32 r, t, r, yes>',
  'a load wider than the alignment made before its guard':
    '<@yes ld.shared.u64 d, [tile]|ld.shared.u64 e, [tile]; selp.b64 d, e, d, yes>',
  'a guarded store as a store of the old value':
    '<@yes st.global.u32 [in], a|ld.global.u32 t, [in]; selp.b32 t, a, t, yes; st.global.u32 [in], t>',
  'a store dropped before a trap': '<st.global.u32 [in], a;|> @yes trap; st.global.u32 [in], a',
  'a store sunk past a fence': '<st.global.u32 [in], a; membar.gl|membar.gl; st.global.u32 [in], a>',
  'a store sunk past an atomic elsewhere': `<st.global.u32 [in], a; atom.shared.add.u32 t, [tile], 1|atom.shared.add.u32 t, [tile], 1; st.global.u32 [in], a>`,
  'a load reused across a barrier':
    'ld.global.u32 t, [in]; bar.sync 0; <ld.global.u32 u, [in]|mov.b32 u, t>; sub.s32 r, t, u',
  'two volatile loads as one':
    'ld.volatile.global.u32 t, [in]; <ld.volatile.global.u32 u, [in]|mov.b32 u, t>; sub.s32 r, t, u',

  'a shuffled value narrowed to its consumer': `mov.u32 t, %laneid; setp.eq.s32 p, t, 0; selp.b32 u, a, b, p;
    shfl.sync.bfly.b32 u, <u|a>, 1, 31, -1; @p mov.b32 r, u`,
  'a vote narrowed to its consumer': `mov.u32 t, %laneid; setp.eq.s32 p, t, 0; or.pred q, p, yes; vote.sync.ballot.b32 u, <p|q>, -1; @p mov.b32 r, u`,
  'the two results of a shuffle': 'shfl.sync.up.b32 t\\p, a, 1, 0, -1; <selp.b32 r, 1, 0, p|mov.b32 r, t>',
  'a clock read hoisted out of a loop': '<|mov.u32 t, %clock;> L: <mov.u32 t, %clock;|> add.s32 r, r, t; AGAIN',
  'a clock read through cvt': 'cvt.u64.u32 d, %clock; <cvt.u64.u32 e, %clock|mov.b64 e, d>; sub.s64 d, d, e',

  'an argument overwritten in part':
    '{ .param .b32 v; st.param.b32 [v], a; <st.param.b8 [v+1], b;|> call.uni sink, (v); }',
  'an argument written under a guard':
    '{ .param .b32 v; st.param.b32 [v], a; @yes bra S; st.param.b32 [v], <b|c>; S: call.uni sink, (v); }',
  'the result of the earlier call': `{ .param .b32 v; call.uni (v), source, (); <ld.param.b32 r, [v];|> call.uni (v), source, (); <|ld.param.b32 r, [v];> }`,
  'a result extended the other way': '{ .param .b32 v; call.uni (v), source, (); ld.param.<s8|u8> r, [v]; }',
};

const WGMMA =
  'wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {r, t}, x, x, 1, 1, 1, 0, 0; wgmma.commit_group.sync.aligned';
const wgmmaOn = (fragment: string) =>
  `wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {r, t}, {${fragment}, b, b, b}, x, 1, 1, 1, 0; wgmma.commit_group.sync.aligned`;
const WGMMA_WAIT = 'wgmma.wait_group.sync.aligned 0';
/** ptxas takes a product of parameters across any branch. */
/** Sets `p`. ptxas sees that the old side's test always holds, and not that the new side's does. */
const alwaysTrue = (plainly = 'setp.eq.u32 p, a, a') =>
  `${LOAD_FACTORS}; <${plainly}|and.b32 r, a, 240; and.b32 u, a, 15; add.s32 r, r, u; and.b32 u, a, 255; setp.eq.u32 p, r, u>;`;

const LOAD_FACTORS = 'ld.global.v2.u32 {a, b}, [in+8]';

/** These differ by the PTX ISA, in ways that the interpreter does not model. */
export const UNRUNNABLE_MISSES: Record<string, string> = {
  'a volatile vector extended the other way': '.reg .v2 .b16 v; ld.volatile.global.v2.<s8|u8> v, [in]; mov.b32 r, v',
  'the high byte of a scale factor':
    '.reg .b8 y; cvt.u8.u32 y, a; cvt.u16.u32 h, b; <|and.b16 h, h, 255;> cvt.rn.scaled::n2::ue8m0.bf16x2.e2m1x2 r, y, h',
  'the source of an unknown instruction taken for its result': 'mov.b32 r, a; mov.b32 t, a; novel.b32 <r|t>, r',
  'an unknown instruction with no use': '<novel.b32 t, a;|>',
  'two unknown special registers': 'mov.u32 r, <%novel_a|%novel_b>',
  'two reads of an unknown special register as one':
    'mov.u32 t, %novel; <mov.u32 u, %novel|mov.u32 u, t>; sub.s32 r, t, u',
  'a special register as a guard': '@<%is_explicit_cluster|%p1> mov.b32 r, 1',
  'an extern in a body': '.extern .global .u32 <one|other>; ld.global.u32 r, [<one|other>]',
  'a float store from a wider register, which ptxas converts': 'st.global.<f32|b32> [in], x',
  'a pragma that passes to another load': `.pragma "used_bytes_mask 0x1";
    <ld.global.u32 r, [in]; ld.global.u64 d, [in+8]|ld.global.u64 d, [in+8]; ld.global.u32 r, [in]>`,
  'a remainder by its quotient, where the divisor may be zero':
    '<rem.u32 r, a, b|div.u32 t, a, b; mul.lo.s32 t, t, b; sub.s32 r, a, t>',
  'a video selector': 'vadd.u32.u32.u32 r, a.<b0|b1>, b',
  'a video merge': 'vadd.u32.u32.u32 r.<h0|h1>, a, b, c',
  'packed lanes added as one word': 'add.<u16x2|u32> r, a, b',
  'a sum of unrounded products turned round': 'mul.f32 t, a, b; mul.f32 u, b, c; add.f32 r, <t, u|u, t>',
  'a sum of approximate quotients turned round': 'div.approx.f32 t, a, b; div.full.f32 u, b, c; add.f32 r, <t, u|u, t>',
  'a sum of scaled reciprocals turned round': 'rcp.approx.f32 t, a; rcp.approx.f32 u, b; add.f32 r, <t, u|u, t>',
  'a product that joins its sum across a branch': `${LOAD_FACTORS};
    <mul.f32 t, a, b; @yes bra S|@yes bra S; mul.f32 t, a, b>; add.f32 r, t, c; S:`,
  'a product that joins its sum across a guarded store': `${LOAD_FACTORS};
    <mul.f32 t, a, b; @yes st.global.u32 [in], a|@yes st.global.u32 [in], a; mul.f32 t, a, b>; add.f32 r, t, c`,
  'a product that joins its sum across a division': `${LOAD_FACTORS};
    <mul.f32 t, a, b; div.rn.f32 u, b, c|div.rn.f32 u, b, c; mul.f32 t, a, b>; add.f32 r, t, u`,
  'a product that joins its sum across a signed division': `${LOAD_FACTORS};
    <mul.f32 t, a, b; div.s32 u, b, c|div.s32 u, b, c; mul.f32 t, a, b>; add.f32 r, t, c; st.global.u32 [in], u`,
  'a product that joins its sum across a search of 64 bits': `${LOAD_FACTORS};
    <mul.f32 t, a, b; bfind.u64 u, x|bfind.u64 u, x; mul.f32 t, a, b>; add.f32 r, t, c; st.global.u32 [in], u`,
  'a product that is fused across a proxy fence, or kept from its sum': `ld.global.u32 u, [in]; mul.f32 t, u, u; fence.proxy.alias;
    <add.f32 r, t, c; @yes st.global.u32 [in], a|@yes st.global.u32 [in], a; add.f32 r, t, c>`,
  'a guard between a product and its sum that always holds, plainly or not': `${alwaysTrue()}
    mul.f32 t, a, b; @p st.global.u32 [in], a; add.f32 r, t, c`,
  'a branch between a product and its sum that is never taken, plainly or not': `${alwaysTrue()}
    mul.f32 t, a, b; @!p bra L; st.global.u32 [in], a; L: add.f32 r, t, c`,
  'a select of a product that always takes it, plainly or not': `${alwaysTrue()}
    mul.f32 t, a, b; selp.b32 u, t, a, p; add.f32 r, u, c`,
  'a constant guard between a product and its sum, in a register that is used again': `${alwaysTrue('mov.pred p, 1')}
    mul.f32 t, a, b; @p st.global.u32 [in], a; add.f32 r, t, c; setp.eq.u32 p, a, 7; @p st.global.u32 [in+4], b`,
  'a product shared between its sum and a store':
    'mul.f32 t, a, b; <mul.f32|mov.b32> u, <a, b|t>; add.f32 r, t, c; st.global.u32 [in], u',
  'a sum that passes through a select':
    'mul.f32 t, a, b; <selp.b32 t, t, a, yes; add.f32 r, t, c|add.f32 t, t, c; add.f32 u, a, c; selp.b32 r, t, u, yes>',
  'packed products and sums with a rounding, which ptxas fuses': `mov.b64 e, {a, b};
    <mul.rn.f32x2 f, e, e; add.rn.f32x2 d, f, e|mul.rn.f32 t, a, a; mul.rn.f32 u, b, b; add.rn.f32 t, t, a; add.rn.f32 u, u, b; mov.b64 d, {t, u}>`,
  'a packed fma that is a product': `mov.b64 e, {a, b}; mov.b64 f, 0x8000000080000000; fma.rn.f32x2 d, e, e, f;
    <add.rn.f32x2 d, d, e|mov.b64 {t, u}, d; add.rn.f32 t, t, a; add.rn.f32 u, u, b; mov.b64 d, {t, u}>`,
  'a packed fma that is a sum': `mov.b64 e, {a, b}; mov.b64 f, 0x3f8000003f800000; mul.rn.f32x2 d, e, e;
    <fma.rn.f32x2 d, d, f, e|mov.b64 {t, u}, d; fma.rn.f32 t, t, 0f3f800000, a; fma.rn.f32 u, u, 0f3f800000, b; mov.b64 d, {t, u}>`,
  'a rival product shared with another sum': `mul.f32 t, a, b; mul.f32 u, b, c; add.f32 r, t, u;
    <|mul.f32 u, b, c;> add.f32 t, u, a; st.global.u32 [in], t`,
  'the order of sums that share their products': `mul.f32 t, a, b; mul.f32 u, b, c;
    <add.f32 r, t, u; sub.f32 i, u, t|sub.f32 i, u, t; add.f32 r, t, u>; st.global.u32 [in], i`,
  'a packed product whose lanes trade places': `.reg .b16 y;
    <mul.f16x2 t, a, a|mov.b32 {h, y}, a; mov.b32 u, {y, h}; mul.f16x2 t, u, u; mov.b32 {h, y}, t; mov.b32 t, {y, h}>; add.f16x2 r, t, c`,
  'a product cut in halves and joined':
    '.reg .b16 y; mul.f32 t, a, b; <|mov.b32 {h, y}, t; mov.b32 t, {h, y};> add.f32 r, t, c',
  'a product of bf16 negated after it is made':
    '<mul.bf16x2 t, a, b; neg.bf16x2 t, t|neg.bf16x2 t, a; mul.bf16x2 t, t, b>; add.bf16x2 r, t, c',
  'a product copied by other integer arithmetic':
    'mul.f32 t, a, b; <or.b32 t, t, 0; neg.f32 t, t|xor.b32 t, t, 0x80000000>; add.f32 r, t, c',
  'a sum of products turned round, one of them converted':
    'mul.f32 t, a, b; mul.f32 u, b, c; cvt.f32.f32 t, t; add.f32 r, <t, u|u, t>',
  'a product selected from itself, or kept from its sum': `${LOAD_FACTORS}; mul.f32 t, a, b;
    <selp.b32 t, t, t, yes; add.f32 r, t, c; @yes st.global.u32 [in], a|@yes st.global.u32 [in], a; add.f32 r, t, c>`,
  'a product with a use that never runs, or kept from its sum': `${LOAD_FACTORS}; mul.f32 t, a, b; mov.pred p, 0;
    <add.f32 r, t, c; @p st.global.u32 [out], t; @yes st.global.u32 [in], a|@yes st.global.u32 [in], a; add.f32 r, t, c>`,
  'a product before a branch that leads nowhere, or kept from its sum': `${LOAD_FACTORS}; mul.f32 t, a, b;
    <@yes bra S; S: add.f32 r, t, c; @yes st.global.u32 [in], a|@yes st.global.u32 [in], a; add.f32 r, t, c>`,
  'a product by a literal shared between a store and a sum beyond a branch': `ld.global.u32 i, [in]; mul.f32 t, i, 0f40500000;
    <mul.f32 u, i, 0f40500000|mov.b32 u, t>; @yes st.global.u32 [in], u; add.f32 r, t, c`,
  'a sum turned round, whose product by a parameter lies before a branch': `ld.global.u32 i, [in]; mul.f32 t, i, a;
    @yes st.global.u32 [in], a; mul.f32 u, i, i; add.f32 r, <t, u|u, t>`,
  'a product negated by its sign bit': 'mul.f32 t, a, b; <neg.f32 t, t|xor.b32 t, t, 0x80000000>; add.f32 r, t, c',
  'a negation that is stored, where NaN shows': '<neg.f32 r, a|xor.b32 r, a, 0x80000000>',
  'a sign taken out of a product that rounds down':
    '<neg.f32 t, a; mul.rm.f32 t, t, b|mul.rm.f32 t, a, b; neg.f32 t, t>; add.rn.f32 r, t, c',
  'a flushing negation before a sum that does not flush': '<neg.ftz.f32|neg.f32> t, a; add.rn.f32 r, t, b',
  'a negation of 16 bits, which ptxas does in 32':
    'cvt.u16.u32 h, a; <neg.s16 h, h|mul.lo.s16 h, h, -1>; cvt.s32.s16 r, h',
  'a subtraction of 16 bits from zero': 'cvt.u16.u32 h, a; <sub.s16 h, 0, h|mul.lo.s16 h, h, -1>; cvt.s32.s16 r, h',
  'a negation of 16 bits extended another way':
    'cvt.u16.u32 h, a; neg.s16 h, h; <cvt.s32.s16 r, h|cvt.u32.u16 r, h; bfe.s32 r, r, 0, 16>',
  'a 16-bit shift by more than 16 bits hold': 'cvt.u16.u32 h, a; shr.s16 h, h, <65537|15>; cvt.u32.u16 r, h',
  'a position past 255 in a field of 64 bits': 'mov.b32 t, <4|260>; bfe.u64 d, x, t, 8',
  'a narrow store from a float register, which ptxas converts':
    '.reg .f64 y; mov.b64 y, x; <st.global.b32 [in], y|cvt.u32.u64 t, x; st.global.b32 [in], t>',
  'an element of an array taken for a byte': 'mov.u64 d, table<[1]|+1>',
  'a fragment overwritten in flight': `.reg .b32 v; wgmma.fence.sync.aligned; ${wgmmaOn('a')};
    ld.global.u32 <v|a>, [in]; ${WGMMA_WAIT}; ${wgmmaOn('<v|a>')}; ${WGMMA_WAIT}`,
  'the fragment of a pending group overwritten': `${wgmmaOn('a')}; ${wgmmaOn('u')}; wgmma.wait_group.sync.aligned 1;
    mov.b32 <a|u>, 0; ${WGMMA_WAIT}`,
  'a branch that gains .uni': '@yes bra<|.uni> S; mov.b32 r, a; S:',
  'a barrier split over two branches': '<bar.sync 0|@yes bar.sync 0; @!yes bar.sync 0>',
  'a cluster store passing a block load': `mapa.shared::cluster.u32 t, a, 0;
    <st.shared::cluster.u32 [t], b; ld.shared.u32 r, [tile]|ld.shared.u32 r, [tile]; st.shared::cluster.u32 [t], b>`,
  'a load hoisted over the wait for a copy': `cp.async.ca.shared.global [tile], [in], 4;
    <cp.async.wait_all; ld.shared.u32 r, [tile]|ld.shared.u32 r, [tile]; cp.async.wait_all>`,
  'an accumulator written after its fence': `<mov.b32 t, a; wgmma.fence.sync.aligned|wgmma.fence.sync.aligned; mov.b32 t, a>; ${WGMMA}; ${WGMMA_WAIT}`,
  'an accumulator copied before its wait': `mov.b32 t, a; wgmma.fence.sync.aligned; ${WGMMA};
    <${WGMMA_WAIT}; mov.b32 u, t|mov.b32 u, t; ${WGMMA_WAIT}>; add.s32 r, r, u`,
  'the second result of a reducing tensor load': `mov.b32 t, 0; mov.b32 u, 0;
    tcgen05.ld.red.sync.aligned.32x32b.x2.min.u32 {b, c}, <t|u>, [a]; tcgen05.wait::ld.sync.aligned; mov.b32 r, t;
    tcgen05.st.sync.aligned.32x32b.x2.b32 [a], {t, u}`,
};

/** Pasted code has no header, so the code around it may read any register that it writes. */
export const PASTED_MISSES: Record<string, string> = {
  'a result that the paste does not use': '<add|sub>.s32 %r3, %r1, %r2;',
  'a load that the paste does not use': 'ld.global.u32 %r1, [%rd1]; <ld.global.u32 %r2, [%rd1+4];|>',
  'a predicate that the paste does not use': 'st.global.u32 [%rd1], %r1; setp.<lt|le>.s32 %p1, %r1, %r2;',
  'a result left in an input': 'add.s32 <%r1|%r3>, %r1, 1; st.global.u32 [%rd1], <%r1|%r3>;',
  'a carry that the paste does not use': 'add<.cc|>.u32 %r3, %r1, %r2;',
  'an argument that the paste does not pass': '.param .b32 v; st.param.b32 [v], <1|2>;',
  'a return in place of going on': 'st.global.u32 [%rd1], %r1; <@%p1 ret;|>',
  'a result under another name': 'mul.lo.s32 <%r3, %r1, 2|%r4, 2, %r1>;',
  'inputs that trade places': '<sub.s32 %r3, %r1, %r2|neg.s32 %r3, %r1; add.s32 %r3, %r3, %r2>;',
  'a block that only the rest reaches': 'st.global.u32 [%rd1], 0; ret; L: st.global.u32 [%rd1], <1|2>; ret;',
  'operands swapped and nothing else': 'sub.s32 %r3, <%r1, %r2|%r2, %r1>;',
  'another input and nothing else': 'add.s32 %r3, <%r1|%r7>, 1; st.global.u32 [%rd1], %r3;',
  'operands swapped before a return': 'sub.s32 %r3, <%r1, %r2|%r2, %r1>; st.global.u32 [%rd1], %r3; ret;',
  'results swapped before a jump out': 'mov.b32 <%r1|%r2>, 1; mov.b32 <%r2|%r1>, 2; bra $L__BB0_7;',
  'results swapped before a last label':
    'mov.b32 <%r1|%r2>, %tid.x; setp.eq.s32 %p1, <%r1|%r2>, 0; @%p1 bra L; ret; L:',
  'a way in that moves': 'add.s32 %r1, %r1, 1; <$L__BB0_2:|> add.s32 %r1, %r1, 2; <|$L__BB0_2:> add.s32 %r1, %r1, 3;',
  'declared registers': '.reg .b32 a, b; <add|sub>.s32 a, b, 1;',
};

/** The two texts of a near miss. A backslash stands for PTX's `|`. */
export const textsOf = (code: string) =>
  ['$1', '$2'].map((choice) => code.replace(/<([^|]*)\|([^>]*)>/g, choice).replaceAll('\\', '|')) as [string, string];

const kernel = (code: string) => `.version 8.0
.target sm_80
.address_size 64
.extern .func sink(.param .b32 value);
.extern .func (.param .b32 value) source();
.extern .shared .align 4 .b8 first[], second[];
.global .u32 table[2] = {7, 8};
.visible .entry k(.param .u64 pin, .param .u64 pout, .param .u32 pa, .param .u32 pb, .param .u32 pc, .param .u64 px) {
  .reg .b32 a, b, c, i, r, t, u; .reg .b64 in, out, x, d, e, f; .reg .b16 h; .reg .pred yes, again, p, q;
  .shared .align 4 .b8 tile[16]; .local .align 4 .b8 stack[16];
  ld.param.u64 in, [pin]; ld.param.u64 out, [pout]; ld.param.u64 x, [px];
  ld.param.u32 a, [pa]; ld.param.u32 b, [pb]; ld.param.u32 c, [pc];
  mov.b32 r, 0; mov.b64 d, 0; mov.b32 i, 0; setp.lt.s32 yes, b, c;
  ${code}
  mov.u32 i, %tid.x; mad.wide.u32 out, i, 16, out; st.global.u32 [out+64], r; st.global.u64 [out+72], d;
  ret;
}`;

/** In the code, `AGAIN` closes a loop of four trips that starts at `L`. */
export function sidesOf(code: string): [old: Subject, changed: Subject] {
  const side = (text: string) => {
    const whole = text
      .replaceAll('AGAIN', 'add.s32 i, i, 1; setp.lt.s32 again, i, 4; @again bra L')
      .replace(/(?<=^|[;:]|;\s*\})\s*;/g, '');
    return parseSubject('a near miss', kernel(whole));
  };
  const [old, changed] = textsOf(`${code};`);
  return [side(old), side(changed)];
}
