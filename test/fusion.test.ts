// Pairs whose last bit depends on what ptxas makes of them: it fuses a product, or works out an approximation, on one side.
import { execFileSync } from 'node:child_process';
import { diffTexts, isAccepted } from '@asmgold/diff';
import { expect, test } from 'vitest';
import { textsOf } from './soundness/near-misses.js';
import { has, scratchFolder, writeFiles } from './support/cli.js';

const WORDS = {
  MUL: 'mul.f32 t, x, y;',
  ADD: 'add.f32 r, t, z;',
  BRANCH: '@p st.global.f32 [a+12], x;',
  OUT: 'st.global.f32 [a+16], r;',
  ELEMENT: 'mad.wide.u32 b, i, 4, a; ld.global.f32 z, [b+64];',
  AGAIN: 'add.u32 i, i, 1; setp.lt.u32 q, i, 4; @q bra L;',
  ROLLED: '.pragma "nounroll";',
};

const kernel = (code, directive = '') => `.version 8.0
.target sm_80
.address_size 64
.visible .entry k(.param .u64 pa, .param .u32 pn, .param .f32 ps) ${directive} {
  .reg .b32 n, i, r, s, t, u, x, y, z; .reg .b64 a, b, c; .reg .pred p, q; .local .align 4 .b8 stack[4];
  ld.param.u64 a, [pa]; ld.param.u32 n, [pn]; ld.param.f32 s, [ps]; setp.gt.s32 p, n, 7; mov.u32 i, 0;
  ld.global.f32 x, [a]; ld.global.f32 y, [a+4]; ld.global.f32 z, [a+8];
  ${code.replace(/\b[A-Z]{3,}\b/g, (word) => WORDS[word])}
  ret;
}`;

function isProved(old, now) {
  const source = (text) => ({ file: 'k.ptx', text });
  return isAccepted(diffTexts(source(old), source(now), { review: false }), 'proved');
}

const bothWays = (code) => {
  const [old, now] = textsOf(code).map((text) => kernel(text));
  return [isProved(old, now), isProved(now, old)];
};

const PAST_LOOP = 'ELEMENT ADD st.global.f32 [b+64], r; AGAIN';

const FUSED_ON_ONE_SIDE = {
  'an unused guarded load': 'MUL <@p ld.global.f32 u, [a+24]; ADD BRANCH|BRANCH ADD> OUT',
  'a branch round an unused load': 'MUL <@p bra L; ld.global.f32 u, [a+24]; L: ADD BRANCH|BRANCH ADD> OUT',
  'an unused load at the product':
    'MUL <ADD cvt.rzi.u32.f32 i, t; mad.wide.u32 b, i, 4, a; ld.global.f32 u, [b]; BRANCH|BRANCH ADD> OUT',
  'a dead use whose register is written again':
    'MUL <abs.f32 u, t; ADD BRANCH|BRANCH ADD> mov.b32 u, y; st.global.f32 [a+20], u; OUT',
  'a comparison for a branch round nothing':
    'MUL <setp.gt.f32 q, t, z; ADD @q bra L; mov.b32 u, x; L: BRANCH|BRANCH ADD> OUT',
  'a guarded store to a local variable': 'MUL @p st.local.f32 [stack], x; <ADD BRANCH|BRANCH ADD> OUT',
  'arms that make one copy':
    'MUL <@p bra L; mov.b32 u, z; bra M; L: mov.b32 u, z; M: add.f32 r, t, u; BRANCH|BRANCH ADD> OUT',
  'a branch after an empty one': 'MUL @p bra L; L: <ADD BRANCH|BRANCH ADD> OUT',
  'a second sum, where the product has a register that is written again': `MUL ADD
      <add.f32 u, t, s; BRANCH|BRANCH add.f32 u, t, s;> OUT st.global.f32 [a+24], u;
      ld.global.f32 t, [a+32]; @p st.global.f32 [a+20], t;`,
  'a parameter that is negated by its bits': '<neg.f32 u, s|xor.b32 u, s, 0x80000000>; mul.f32 t, x, u; BRANCH ADD OUT',
  'the else arm of a real branch within a loop that is counted': `L: setp.ge.u32 q, i, 4; @q bra E; ELEMENT <mul.f32 t, x, z;|> @p bra M; st.global.f32 [b+64], x; bra N;
    M: <|mul.f32 t, x, z;> ADD st.global.f32 [b+128], r; N: add.u32 i, i, 1; bra L; E:`,
  'the form of the branch that closes a loop':
    'MUL L: ELEMENT ADD st.global.f32 [b+64], r; add.u32 i, i, 1; <setp.ne.u32 q, i, 4; @q bra L;|setp.eq.u32 q, i, 4; @q bra E; bra.uni L; E:>',
  'a pragma late in the header': 'MUL L: ELEMENT <|ROLLED> ADD st.global.f32 [b+64], r; AGAIN',
  'a guard on the counter':
    'L: <|ROLLED> ELEMENT mul.f32 t, x, z; setp.eq.u32 q, i, 9; @q st.global.f32 [a+12], x; ADD st.global.f32 [b+64], r; AGAIN',
  'a loop that holds the sum': `MUL L: <|ROLLED> ${PAST_LOOP}`,
  'a loop that holds the product': 'L: <|ROLLED> ELEMENT mul.f32 x, x, z; AGAIN add.f32 r, x, y; OUT',
  'a loop between them': 'MUL L: <|ROLLED> st.volatile.global.f32 [a+12], x; AGAIN ADD OUT',
  'a loop that carries the product to its next trip': `mov.b32 t, y; mov.b32 r, y;
      L: <|ROLLED> ELEMENT add.f32 r, r, t; mul.f32 t, x, z; add.u32 i, i, 1; setp.lt.u32 q, i, n; @q bra L; OUT`,
  'a loop that only calculates, with a branch after it': `mov.b32 t, y; L: <|ROLLED> ADD mul.f32 t, r, x;
      add.u32 i, i, 1; setp.lt.u32 q, i, n; @q bra L; BRANCH st.global.f32 [a+16], t;`,
  'a second sum after the loop, past a branch': `L: <|ROLLED> ELEMENT mul.f32 t, x, z; add.f32 r, t, y;
      st.global.f32 [b+64], r; AGAIN BRANCH add.f32 r, t, s; OUT`,
  'the sense of the test that closes a loop':
    'MUL L: ELEMENT ADD st.global.f32 [b+64], r; add.u32 i, i, 1; <setp.ne.u32 q, i, 4; @q|setp.eq.u32 q, i, 4; @!q> bra L;',
  'a test that comes before the step':
    'MUL L: ELEMENT ADD st.global.f32 [b+64], r; <add.u32 i, i, 1; setp.ne.u32 q, i, 4;|setp.lt.u32 q, i, 3; add.u32 i, i, 1;> @q bra L;',
  'a branch before the end of the trip that carries the product': `mov.b32 t, y; L: ELEMENT ADD
      <mul.f32 t, r, x; BRANCH|BRANCH mul.f32 t, r, x;> add.u32 i, i, 1; setp.ne.u32 q, i, n; @q bra L; st.global.f32 [a+16], t;`,
  'another use that counts only on the last trip': `L: <|ROLLED> ELEMENT mul.f32 t, x, z; add.f32 y, t, y;
      abs.f32 u, t; neg.f32 r, u; AGAIN OUT st.global.f32 [a+20], y;`,
  'a factor of one': '<MUL BRANCH|BRANCH MUL> mul.f32 u, t, 0fBF800000; add.f32 r, u, z; OUT',
  'a divisor of one': '<MUL BRANCH|BRANCH MUL> mov.b32 s, 0x3f800000; div.full.f32 u, t, s; add.f32 r, u, z; OUT',
  'a reciprocal square root in doubles':
    'ld.global.f64 b, [a+48]; <MUL rsqrt.approx.f64 b, b;|rsqrt.approx.f64 b, b; MUL> ADD OUT st.global.f64 [a+48], b;',
  'the square root of a literal':
    'MUL mov.f32 s, 0f40400000; sqrt.rn.f32 u, s; <ADD BRANCH|BRANCH ADD> OUT st.global.f32 [a+20], u;',
  'a quotient of literals':
    'mov.f32 s, 0f40400000; div.rn.f32 u, 0f3F800000, s; mul.f32 t, x, <u|0f3EAAAAAB>; BRANCH ADD OUT',
  'an unused shuffle': 'MUL <ADD BRANCH|BRANCH ADD> OUT shfl.sync.bfly.b32 u, t, 1, 31, -1;',
  'another use that folds away':
    'MUL <ADD BRANCH|BRANCH ADD> OUT setp.gt.f32 q, t, z; selp.f32 u, y, y, q; st.global.f32 [a+20], u;',
  'a sum that flushes': 'MUL add.ftz.f32 u, t, s; <|MUL> ADD OUT st.global.f32 [a+20], u;',
  'a float that is compared with itself':
    'setp.lt.f32 q, z, z; MUL @q st.global.f32 [a+24], x; <ADD BRANCH|BRANCH ADD> OUT',
  'a parameter in disguise':
    '<mov.b64 b, {s, z}; mov.b64 {u, r}, b;|mul.lo.u32 r, z, z; xor.b32 u, s, r; xor.b32 u, u, r;> mul.f32 t, x, u; BRANCH ADD OUT',
};

/** Both sides have fused and unfused products, and not the same ones. */
const FUSED_OTHERWISE = {
  'the width of a counter': `mov.b32 t, y; <|cvt.u64.u32 c, n;> L: ELEMENT ADD mul.f32 t, r, x; add.u32 i, i, 1;
      <setp.ne.u32 q, i, n;|cvt.u64.u32 b, i; setp.ne.u64 q, b, c;> @q bra L; st.global.f32 [a+16], t;`,
  'the order of a sum whose rival comes from the trip before':
    'mov.b32 t, y; L: ELEMENT mul.f32 u, z, y; add.f32 r, <t, u|u, t>; mul.f32 t, r, x; AGAIN st.global.f32 [a+16], t;',
  'a product that is halved': 'MUL st.global.f32 [a+20], t; <|MUL> mul.f32 r, t, 0f3F000000; OUT',
  'what the arms of a branch calculate':
    'MUL <@p bra L; mov.b32 u, z; bra M; L: mov.b32 u, z; M:|mov.b32 u, z; @p bra L; xor.b32 r, z, n; xor.b32 u, r, n; L:> add.f32 r, t, u; OUT',
};

/** With one thread, so that nothing races. */
function behavioursOf(code) {
  const sides = textsOf(code).map((text) => ({ file: 'k.ptx', text: kernel(text, '.maxntid 1') }));
  return [sides, sides.toReversed()].map((pair) => diffTexts(...pair).functions[0].behaviour?.kind);
}

test.each(Object.entries({ ...FUSED_ON_ONE_SIDE, ...FUSED_OTHERWISE }))(
  'a fusion that turns on %s is neither proved nor tested',
  (_, code) => {
    expect(bothWays(code)).toEqual([false, false]);
    expect(behavioursOf(code)).not.toContain('tested');
  },
);

const hasAssembler = has('ptxas', 'cuobjdump', 'nvdisasm');

function machineCodeOf(text) {
  const cwd = scratchFolder();
  writeFiles(cwd, { 'k.ptx': kernel(text) });
  execFileSync('ptxas', ['-arch=sm_80', 'k.ptx', '-o', 'k.o'], { cwd });
  return execFileSync('cuobjdump', ['-sass', 'k.o'], { cwd, encoding: 'utf8' });
}

test.skipIf(!hasAssembler)('ptxas does fuse those pairs differently', () => {
  const fusions = (text) => String([...new Set(machineCodeOf(text).match(/\b(?:FFMA|FMUL)\b/g))].sort());
  const alike = Object.entries(FUSED_ON_ONE_SIDE).filter(([, code]) => new Set(textsOf(code).map(fusions)).size === 1);
  expect(alike.map(([name]) => name)).toEqual([]);
});

test("a function's own pragma is tuning only where no product passes a loop", () => {
  const withPragma = (code) => isProved(kernel(code), kernel(code, WORDS.ROLLED));
  expect([withPragma(`MUL L: ${PAST_LOOP}`), withPragma(`L: MUL ${PAST_LOOP}`)]).toEqual([false, true]);
});

test('runs that agree are only `rounding` where the sides may be unrolled otherwise', () => {
  expect(behavioursOf(FUSED_OTHERWISE['the width of a counter'])).toEqual(['rounding', 'rounding']);
});

test.each([
  'MUL <abs.f32 u, t;|> ADD OUT BRANCH',
  'MUL <BRANCH|@!p bra L; st.global.f32 [a+12], x; L:> ADD OUT',
  'MUL <BRANCH ADD|ADD BRANCH> OUT st.global.f32 [a+20], t;',
  'L: <|ROLLED> ELEMENT mul.f32 t, x, z; ADD st.global.f32 [b+64], r; AGAIN',
  'MUL L: <|ROLLED> ELEMENT mul.rn.f32 r, t, z; add.f32 r, r, x; st.global.f32 [b+64], r; AGAIN',
  'mov.<f32|b32> t, y; <|abs.f32 u, y;> L: ELEMENT ADD mul.f32 t, r, x; AGAIN st.global.f32 [a+16], t;',
  'mov.b32 t, y; L: ROLLED ELEMENT ADD mul.f32 t, r, x; add.u32 i, i, 1; <setp.ne.u32 q, i, n; @q|setp.eq.u32 q, i, n; @!q> bra L; st.global.f32 [a+16], t;',
  'L: <|ROLLED> ELEMENT mul.f32 t, x, z; max.f32 y, y, t; ADD st.global.f32 [b+64], r; AGAIN st.global.f32 [a+16], y;',
  'L: <|ROLLED> ELEMENT mul.f32 t, x, z; BRANCH ADD st.global.f32 [b+64], r; AGAIN',
])('%s is proved', (code) => {
  expect(bothWays(code)).toEqual([true, true]);
});

const COUNTED = 'cvt.rn.f32.u32 s, i; add.rn.f32 s, s, 0f40400000;';
const KEPT = 'st.global.f32 [b+64], r;';

/** ptxas works out the approximation on one side, and leaves it to the hardware on the other. */
const FOLDED_ON_ONE_SIDE = {
  'a pragma': `L: <|ROLLED> ELEMENT ${COUNTED} rsqrt.approx.f32 r, s; ${KEPT} AGAIN`,
  'a divisor that counts': `L: <|ROLLED> ELEMENT ${COUNTED} div.full.f32 r, z, s; ${KEPT} AGAIN`,
  'a loop that is written out': `<mov.f32 s, 0f40400000; sin.approx.f32 r, s; st.global.f32 [a+64], r;
      mov.f32 s, 0f40800000; sin.approx.f32 r, s; st.global.f32 [a+68], r;|L: ROLLED mad.wide.u32 b, i, 4, a;
      ${COUNTED} sin.approx.f32 r, s; ${KEPT} add.u32 i, i, 1; setp.lt.u32 q, i, 2; @q bra L;>`,
  'a value that a loop works out':
    'mov.f32 t, 0f40400000; L: <|ROLLED> add.rn.f32 t, t, 0f40400000; AGAIN lg2.approx.f32 r, t; OUT',
  'a constant in disguise': `<mov.b32 u, 0;|and.b32 u, n, 240; and.b32 t, n, 15; add.u32 u, u, t; and.b32 t, n, 255;
      sub.u32 u, u, t;> add.u32 u, u, 0x40400000; ex2.approx.f32 r, u; OUT`,
};

test.each(Object.entries(FOLDED_ON_ONE_SIDE))('an approximation that turns on %s is at best `rounding`', (_, code) => {
  expect(behavioursOf(code)).toEqual(['rounding', 'rounding']);
});

test.skipIf(!hasAssembler)('ptxas does work out one side of those', () => {
  const approximates = (text) => machineCodeOf(text).includes('MUFU');
  for (const [name, code] of Object.entries(FOLDED_ON_ONE_SIDE))
    expect(textsOf(code).map(approximates), name).toEqual([false, true]);
});

test.each([
  '<mov.f32 s, 0f40400000;|mov.b32 u, 0x40400000; mov.b32 s, u;> div.approx.f32 r, x, s; OUT',
  `L: <|ROLLED> ELEMENT rsqrt.approx.f32 r, z; ${KEPT} AGAIN`,
  `mov.f32 t, 0f40400000; L: <|ROLLED> ELEMENT div.full.f32 r, z, t; ${KEPT} AGAIN`,
  'mov.f32 t, 0f00000000; L: <|ROLLED> ELEMENT add.rn.f32 t, t, z; AGAIN rcp.approx.f32 r, t; OUT',
])('%s is proved, as ptxas knows as much on both sides', (code) => {
  expect(bothWays(code)).toEqual([true, true]);
});
