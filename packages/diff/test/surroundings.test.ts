// Changes that look harmless within one function, and are not because of its callees, its callers or its launch.
import { expect, test } from 'vitest';
import { levelOf } from '../src/index.js';
import { bothSidesOf, diff } from './support.js';

const HEADER = '.version 8.0\n.target sm_90a\n.address_size 64\n';

const kernel = (
  body,
  tuning = '',
) => `.visible .entry k(.param .u64 p0, .param .u32 p1, .param .align 4 .b8 pair[8]) ${tuning} {
  .reg .pred p; .reg .b32 n, r, s, t, d<4>, e<4>; .reg .b64 out, a;
  ld.param.u64 out, [p0]; ld.param.u32 n, [p1]; mov.u32 t, %tid.x; mad.wide.u32 out, t, 16, out; mov.b32 r, 0;
  ${body}
  st.global.u32 [out], r; ret;
}`;

function kernelOf(template, header = HEADER) {
  const { functions } = diff(...bothSidesOf(header + template));
  return functions.find(({ name }) => name === 'k') ?? functions[0];
}

const swapped = (first, second) => `<${first} ${second}|${second} ${first}>`;

const TABLE = '.const .align 4 .b8 table[64];';
const LOOK_UP = 'mov.u64 a, table; mad.wide.u32 a, n, 4, a; ld.const.u32 r, [a];';
const checker = (name, action) =>
  `.func ${name}(.reg .b32 x) { .reg .pred q; setp.ge.u32 q, x, 16; @q ${action}; ret; }`;
const CHECKED = kernel(swapped('call check, (n);', LOOK_UP));
const NOW = '.func (.reg .b32 c) now() { mov.u32 c, %clock; ret; }';
const POOL = `setp.lt.u32 p, t, 128; @p bra few; setmaxnreg.inc.sync.aligned.u32 232; bra on;
  few: setmaxnreg.dec.sync.aligned.u32 40; on:`;
const product = (into) => `wgmma.fence.sync.aligned;
  wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {${[0, 1, 2, 3].map((at) => into + at)}}, a, a, 1, 1, 1, 0, 0;
  wgmma.commit_group.sync.aligned;`;
const WAIT = 'wgmma.wait_group.sync.aligned 0;';

const NEVER_PASS = {
  'a load before a callee that exits': `${TABLE} ${checker('check', 'exit')} ${CHECKED}`,
  'a load before a callee whose callee exits': `${TABLE} ${checker('inner', 'exit')}
    .func check(.reg .b32 x) { call inner, (x); ret; } ${CHECKED}`,
  "a load before the module's own free": `${TABLE} ${checker('free', 'exit')} ${CHECKED.replaceAll('check', 'free')}`,
  'a branch that gains .uni': kernel('setp.lt.u32 p, t, 16; @p bra<|.uni> on; mov.b32 r, 9; on:'),
  'work that passes a callee which reads the clock': `${NOW}
    ${kernel(`${swapped('call (d0), now;', 'div.u32 r, t, n;')} call (d1), now; st.global.v2.u32 [out+8], {d0, d1};`)}`,
  'work that passes an indirect call': `${NOW}
    ${kernel(`mov.u64 a, now; like: .callprototype (.reg .b32 _) _ (); ${swapped('call (d0), a, (), like;', 'div.u32 r, t, n;')} st.global.u32 [out+8], d0;`)}`,
  'work that passes an alias which reads the clock': `${NOW} .func (.reg .b32 c) tick(); .alias tick, now;
    ${kernel(`${swapped('call (d0), tick;', 'div.u32 r, t, n;')} st.global.u32 [out+8], d0;`)}`,
  "work that passes another module's function": `.extern .func tick(); ${kernel(swapped('call tick;', 'div.u32 r, t, n;'))}`,
  'a smaller pool for an alias': `.func resize() { setmaxnreg.inc.sync.aligned.u32 232; ret; } .func other();
    .alias other, resize; ${kernel('call other;', '.reqntid 128 .maxnreg <232|128>')}`,
  'a read before the callee that waits for it': `.func wait() { tcgen05.wait::ld.sync.aligned; ret; }
    ${kernel(`tcgen05.ld.sync.aligned.32x32b.x1.b32 {s}, [n]; ${swapped('call wait;', 'add.s32 r, s, 1;')}`)}`,
  'a smaller pool of registers': kernel(POOL, '.reqntid 384 .maxnreg <168|128>'),
  'a pool for more threads': kernel(POOL, '.maxntid <384|512>'),
  'a smaller pool for a callee': `.func resize() { setmaxnreg.inc.sync.aligned.u32 232; ret; }
    ${kernel('call resize;', '.reqntid 128 .maxnreg <232|128>')}`,
  'a larger request for registers': kernel(POOL.replace('232', '<232|240>'), '.reqntid 384 .maxnreg 168'),
  'a parameter read wider than it is aligned': kernel(
    '<ld.param.u32 r, [pair]; ld.param.u32 s, [pair+4]; mov.b64 a, {r, s};|ld.param.u64 a, [pair]; cvt.u32.u64 r, a;> st.global.u64 [out+8], a;',
  ),
  'a literal that a callee reads at another type': `.func (.reg .b32 y) same(.reg .<f32|b32> x) { mov.b32 y, x; ret; }
    ${kernel('call (r), same, (1.5);')}`,
  'launch bounds on a kernel that this one launches': `.extern .func launch(.reg .b64 which);
    .visible .entry child() <|.maxntid 64> { ret; } ${kernel('mov.u64 a, child; call launch, (a);')}`,
  'an accumulator copied early into that of the next product': `.shared .align 128 .b8 tile[4096];
    ${kernel(
      `mov.u64 a, tile; shr.u64 a, a, 4; or.b64 a, a, 0x1000080000; mov.b32 d0, 0; mov.b32 d1, 0; mov.b32 d2, 0; mov.b32 d3, 0;
      ${product('d')} ${swapped(WAIT, 'add.s32 e0, d0, 0; add.s32 e1, d1, 0; add.s32 e2, d2, 0; add.s32 e3, d3, 0;')}
      ${product('e')} ${WAIT} mov.b32 r, e0;`,
      '.reqntid 128',
    )}`,
};

test.each(Object.entries(NEVER_PASS))('%s never passes', (_, code) => {
  expect(levelOf(kernelOf(code))).toBe('changed');
});

test('a load before a callee that traps is not proved, though every clean launch agrees', () => {
  expect(levelOf(kernelOf(`${TABLE} ${checker('check', 'trap')} ${CHECKED}`))).toBe('tested');
});

test('a branch that is uniform once some threads have left is not proved to be so before', () => {
  const body = 'setp.lt.u32 p, t, 16; <call check, (t);|> @p bra.uni on; mov.b32 r, 9; on: <|call check, (t);>';
  const { reasons } = kernelOf(`${checker('check', 'exit')} ${kernel(body)}`);
  expect(reasons).toMatchObject([{ detail: 'a branch gains .uni' }]);
});

test.each(
  Object.entries({
    'a load before a callee that returns': [`${TABLE} ${checker('check', 'ret')} ${CHECKED}`, 'equivalent'],
    'work that passes a callee which reads no clock': [
      `${checker('check', 'ret')} ${kernel(swapped('call check, (n);', 'div.u32 r, t, n;'))}`,
      'equivalent',
    ],
    'the same pool in other words': [kernel(POOL, '.<maxntid 384, 1, 1|reqntid 384> .maxnreg 168'), 'proved'],
    'fewer registers where none are shared out': [kernel('', '.reqntid 384 .maxnreg <168|128>'), 'proved'],
  }),
)('%s is cleared', (_, [code, level]) => {
  expect(levelOf(kernelOf(code))).toBe(level);
});

test.each([
  ['a label', 'changed', '<|add.s32 %r2, %r2, 1;> @%p1 bra on; add.s32 %r1, %r1, 1; on: <add.s32 %r2, %r2, 1;|>'],
  ['a wait', 'changed', swapped(WAIT, 'cvt.rn.f16x2.f32 %r1, %f2, %f1;')],
  ['other work', 'equivalent', swapped('add.s32 %r2, %r2, 1;', 'add.s32 %r1, %r1, 1;')],
])('work that passes %s in a part of a function is %s', (_, level, code) => {
  expect(levelOf(kernelOf(`${code} st.global.b32 [%rd1], %r1;`, ''))).toBe(level);
});
