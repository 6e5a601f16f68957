// The search must try what real callers pass, and must not take for a witness what none does.
import { describe, expect, test } from 'vitest';
import { diff, edited, ptxModule } from './support.js';

/** `x` is in %rd1, `y` in %rd2, `n` in %r1 and the thread's index in %r2. Each thread stores %r9 to its place in `y`. */
const kernel = (statements, { above = '', extra = '', threads = 32 } = {}) =>
  ptxModule(
    above,
    `.visible .entry k(.param .u64 x, .param .u64 y, .param .u32 n${extra}) .reqntid ${threads}`,
    `{ .reg .pred %p<4>; .reg .b16 %h<3>; .reg .b32 %r<10>; .reg .b64 %rd<10>;
    ld.param.u64 %rd1, [x]; ld.param.u64 %rd2, [y]; ld.param.u32 %r1, [n]; mov.u32 %r2, %tid.x;
    ${statements};
    mad.wide.u32 %rd9, %r2, 4, %rd2; st.global.b32 [%rd9], %r9; ret; }`.replace(/; */g, ';\n'),
  );

const behaviourOf = (old, now) => diff(old, now, { proofBudget: 1 }).functions[0].behaviour;
const afterEdit = (old, from, to) => behaviourOf(old, edited(old, from, to));

const LOAD = 'mad.wide.u32 %rd3, %r2, 4, %rd1; ld.global.b32 %r3, [%rd3]';
/** Leaves %r9 as it was. */
const TURNED = 'brev.b32 %r9, %r9;\nbrev.b32 %r9, %r9;\nst.global';

describe('data', () => {
  test('the high bits of a key count, though its digit is an index', () => {
    const old = kernel(`${LOAD}; bfe.u32 %r4, %r3, 20, 4; mad.wide.u32 %rd4, %r4, 4, %rd1; ld.global.b32 %r9, [%rd4]`);
    expect(afterEdit(old, '20, 4', '21, 4')).toMatchObject({ kind: 'differs', needs: ['very large data'] });
  });

  test.each([
    ['16 bits', 'cvt.s32.s16 %r3, %r3; mul.wide.s32 %rd4, %r3, 16'],
    ['32 bits, once it is scaled', 'shl.b32 %r3, %r3, 4; cvt.s64.s32 %rd4, %r3'],
  ])('an index in the data may pass %s', (_, narrow) => {
    const row = (offset) =>
      kernel(
        `${LOAD}; setp.ge.u32 %p1, %r3, %r1; @%p1 ret; ${offset}; add.s64 %rd4, %rd4, %rd2; ld.global.b32 %r9, [%rd4+128]`,
      );
    expect(behaviourOf(row('mul.wide.s32 %rd4, %r3, 16'), row(narrow)).kind).toBe('differs');
  });

  test('a byte whose sign is tested is no flag', () => {
    const old = kernel(
      'mad.wide.u32 %rd3, %r2, 1, %rd1; ld.global.s8 %h1, [%rd3]; setp.gt.s16 %p1, %h1, -65; selp.b32 %r9, 1, 0, %p1',
    );
    expect(afterEdit(old, '-65', '-1').kind).toBe('differs');
  });

  test('an array of structs may hold pointers', () => {
    const old = kernel(
      'mad.wide.u32 %rd3, %r2, 16, %rd1; ld.global.u64 %rd4, [%rd3]; ld.global.v2.u32 {%r3, %r4}, [%rd3+8]; mad.wide.s32 %rd4, %r3, 4, %rd4; ld.b32 %r5, [%rd4]; mul.rn.f32 %r9, %r4, %r5',
    );
    expect(afterEdit(old, 'mul.rn', 'add.rn').kind).toBe('differs');
    expect(afterEdit(old, 'st.global', TURNED).kind).toBe('tested');
  });

  test('each case of a switch is tried', () => {
    const cases = Array.from(
      { length: 20 },
      (_, at) => `setp.eq.s32 %p1, %r1, ${1000 + 7 * at}; @%p1 add.s32 %r9, %r9, ${at}`,
    );
    expect(afterEdit(kernel(`mov.b32 %r9, 0; ${cases.join('; ')}`), '%r9, 19', '%r9, 20').kind).toBe('differs');
  });

  test('every kind fits bytes that are computed with', () => {
    const old = kernel('mad.wide.u32 %rd3, %r2, 1, %rd1; ld.global.u8 %r3, [%rd3]; add.s32 %r9, %r3, %r1');
    expect(afterEdit(old, 'st.global', TURNED).kind).toBe('tested');
  });

  test('what an atomic adds as a float is one', () => {
    const old = kernel(`${LOAD}; mad.wide.u32 %rd4, %r2, 4, %rd2; atom.global.add.f32 %r9, [%rd4+128], %r3`);
    expect(afterEdit(old, '+128', '+132').launches.old.buffers.arg0.type).toBe('f32');
  });

  test('a parameter may hold an array of pointers and one of sizes', () => {
    const old = kernel(
      `mov.u32 %r4, %ctaid.x; and.b32 %r4, %r4, 3; mov.b64 %rd4, lists; mad.wide.u32 %rd5, %r4, 8, %rd4; ld.param.u64 %rd6, [%rd5];
      add.s64 %rd7, %rd4, 32; mad.wide.u32 %rd7, %r4, 4, %rd7; ld.param.u32 %r5, [%rd7]; ld.global.b32 %r6, [%rd6];
      min.s32 %r9, %r5, %r6; mad.wide.u32 %rd2, %r4, 128, %rd2`,
      { extra: ', .param .align 8 .b8 lists[48]' },
    );
    expect(afterEdit(old, 'min.s32', 'max.s32').kind).toBe('differs');
    expect(afterEdit(old, 'st.global', TURNED).kind).toBe('tested');
  });
});

describe('no witness', () => {
  test('is a division by zero, unless only the new side makes it', () => {
    const [direct, spelled] = [
      'rem.u32 %r9, %r2, %r1',
      'div.u32 %r3, %r2, %r1; mul.lo.s32 %r3, %r3, %r1; sub.s32 %r9, %r2, %r3',
    ];
    expect(behaviourOf(kernel(direct), kernel(spelled)).kind).toBe('tested');
    expect(behaviourOf(kernel(`max.u32 %r1, %r1, 1; ${direct}`), kernel(direct)).kind).toBe('differs');
  });

  test('is a division by zero in the data, though the sides are then not known to agree', () => {
    const now = kernel(`${LOAD}; div.u32 %r4, %r1, %r3; mul.lo.s32 %r4, %r4, %r3; sub.s32 %r9, %r1, %r4`);
    expect(behaviourOf(kernel(`${LOAD}; rem.u32 %r9, %r1, %r3`), now).why).toMatch(/divides by zero, at line/);
  });

  test('is an early load of a member of the last struct, but one of the next struct is', () => {
    const old = kernel(
      'mad.wide.u32 %rd3, %r2, 40, %rd1; ld.global.b32 %r9, [%rd3]; setp.eq.s32 %p1, %r9, 3; @%p1 ld.global.b32 %r3, [%rd3+36]; selp.b32 %r9, %r3, %r9, %p1',
    );
    expect(afterEdit(old, '@%p1 ld', 'ld').kind).toBe('tested');
    expect(afterEdit(old, 'selp', 'ld.global.b32 %r4, [%rd3+40];\nselp').difference.status).toBe('fault');
  });

  test('is an index in the data that overflows on the old side', () => {
    const page = (offset) =>
      kernel(`${LOAD}; ${offset}; add.s64 %rd4, %rd4, %rd2; ld.global.b32 %r9, [%rd4+128]`, { threads: 1 });
    const old = page('shl.b32 %r3, %r3, 19; cvt.s64.s32 %rd4, %r3');
    expect(behaviourOf(old, page('mul.wide.s32 %rd4, %r3, 524288'))).toMatchObject({
      kind: 'tested',
      assumes: [expect.stringMatching(/overflow/)],
    });
  });

  test('is a pointer into the middle of a struct', () => {
    const pair = (load) => kernel(`mad.wide.u32 %rd3, %r2, 8, %rd1; ${load}; add.s32 %r9, %r3, %r4`, { threads: 1 });
    const old = pair('ld.global.b32 %r3, [%rd3]; ld.global.b32 %r4, [%rd3+4]');
    expect(behaviourOf(old, pair('ld.global.v2.b32 {%r3, %r4}, [%rd3]')).kind).toBe('tested');
  });

  test('is an array of floats that overlaps one of integers', () => {
    const [load, store] = ['ld.global.b32 %r3, [%rd1]', 'st.global.b32 [%rd2], %r1'];
    const inOrder = (first, second, use) =>
      kernel(`ld.global.b32 %r4, [%rd2+4]; add.s32 %r1, %r1, %r4; ${first}; ${second}; ${use}`, { threads: 1 });
    const kindWith = (use) => behaviourOf(inOrder(load, store, use), inOrder(store, load, use)).kind;
    expect(kindWith('cvt.rzi.s32.f32 %r9, %r3')).toBe('tested');
    expect(kindWith('neg.s32 %r9, %r3')).toBe('differs');
  });

  test('is a fused product that cancels, however many elements there are', () => {
    const error = (last) => kernel(`${LOAD}; mul.rn.f32 %r4, %r3, -0.5; ${last}`, { threads: 1024 });
    const old = error('mul.rn.f32 %r5, %r3, 0.50005; add.rn.f32 %r9, %r5, %r4');
    const fused = error('fma.rn.f32 %r9, %r3, 0.50005, %r4');
    expect(behaviourOf(old, fused).kind).toBe('rounding');
  });
});

test('a jump to the next line need not run', () => {
  const old = kernel(`${LOAD}; setp.ne.s64 %p1, %rd3, 0; @%p1 bra B; bra.uni A; A: bra.uni B; B: mov.b32 %r9, %r3`);
  expect(behaviourOf(old, kernel(`${LOAD}; mov.b32 %r9, %r3`)).kind).toBe('tested');
});

describe('a wait that backs off by the clock', () => {
  const waiting = (late) =>
    kernel(
      `mov.u64 %rd4, %globaltimer; ${LOAD}; add.s32 %r9, %r3, 1;
      POLL: ld.volatile.shared.u32 %r4, [flag]; setp.ne.u32 %p1, %r4, 0x12345; @%p1 bra DONE;
      mov.u64 %rd5, %globaltimer; sub.s64 %rd6, %rd5, %rd4; setp.lt.s64 %p2, %rd6, 40000; @%p2 bra POLL;
      nanosleep.u32 1000; ${late}; DONE: not.b32 %r9, %r9`,
      { above: '.shared .u32 flag;' },
    );

  test('hides no witness, and need not run', () => {
    const old = waiting('bra.uni POLL');
    expect(afterEdit(old, '%r3, 1;', '%r3, 2;').kind).toBe('differs');
    expect(afterEdit(old, 'nanosleep.u32 1000', 'nanosleep.u32 2000').kind).toBe('tested');
  });

  test.each([
    ['gives up', 'bra.uni DONE'],
    ['counts its sleeps', 'add.s32 %r9, %r9, 1; bra.uni POLL'],
    ['keeps the time', 'cvt.u32.u64 %r9, %rd6; bra.uni POLL'],
  ])('is a reading of the clock where it %s', (_, late) => {
    expect(afterEdit(waiting(late), '%r3, 1;', '%r3, 2;').why).toMatch(/reads a clock/);
  });
});

test.each([
  ['its size less two', 'add.s32 %r4, %r1, -2; setp.eq.s32 %p1, %r4, 16'],
  ['the number of blocks', 'mov.u32 %r4, %nctaid.x; and.b32 %r4, %r4, 15; setp.eq.s32 %p1, %r4, 15'],
])('a remainder that turns on %s is run', (_, test) => {
  const old = kernel(
    `${LOAD}; mov.u32 %r5, %ctaid.x; mad.wide.u32 %rd2, %r5, 128, %rd2; mov.b32 %r9, %r3; ${test}; @%p1 not.b32 %r9, %r9`,
  );
  expect(afterEdit(old, 'not.b32', 'brev.b32').kind).toBe('differs');
});
