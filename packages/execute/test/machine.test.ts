import { parsePtx } from '@asmgold/ptx';
import { describe, expect, test } from 'vitest';
import { differingElements, Executable, runPtx, UnsupportedInstruction } from '../src/index.js';
import { elements, kernel, outcome, range, run } from './support.js';

const KEEP = 'st.global.u32 [%own], %r0;';
const ODD = 'and.b32 %r9, %t, 1; setp.eq.u32 %p0, %r9, 1;';

describe('endings', () => {
  test.each([
    [
      'ld.global.u32 %r0, [%own+3972];',
      'fault out-of-bounds',
      'an access of 4 bytes at global out+4096 is outside its 4096 bytes',
    ],
    [
      'st.global.u8 [%own+-1], 0;',
      'fault out-of-bounds',
      'an access of 1 byte at global out-1 is outside its 4096 bytes',
    ],
    [
      'ld.u32 %r0, [0];',
      'fault out-of-bounds',
      'an access of 4 bytes at global address 0x0 is in no buffer or variable',
    ],
    ['st.shared.u32 [%cell+4000], 0;', 'fault out-of-bounds', 'shared tile+4096 is outside'],
    [
      '.local .b32 own[2]; st.local.u32 [own], 0; st.local.u32 [own+8], 0;',
      'fault out-of-bounds',
      "outside the thread's stack",
    ],
    ['cvta.shared.u64 %d0, tile; st.u32 [%d0], 0; st.global.u32 [%d0], 0;', 'fault out-of-bounds', 'in no buffer'],
    ['ld.global.u32 %r0, [%out]; ld.global.u64 %d0, [%own];', 'fault misaligned', 'global out+4 is misaligned'],
    ['cvta.const.u64 %d0, table; st.u32 [%d0], 0;', 'fault illegal', 'writes read-only memory'],
    ['call deeper;', 'fault illegal', 'the stack overflows'],
    ['ld.const.u32 %r0, [table+8];', 'finished overrun', 'const table+8 is outside its 8 bytes'],
    ['ld.shared.u32 %r0, [%cell];', 'finished uninitialized', 'a read of shared tile+0, which nothing has written'],
    ['trap;', 'trap trap', 'it runs trap'],
    [
      `${ODD} @%p0 bra A; bar.sync 0; ret; A: bar.sync 0;`,
      'finished divergent-barrier',
      'different barrier statements',
    ],
    [`${ODD} @%p0 bra A; bar.sync 0; ret; A: bar.sync 1;`, 'deadlock divergent-barrier deadlock', 'different barriers'],
    [`${ODD} @%p0 shfl.sync.bfly.b32 %r0, %t, 2, 31, -1; bar.sync 0;`, 'deadlock deadlock', 'every thread waits'],
    ['bar.sync 1, 64;', 'deadlock deadlock', 'every thread waits'],
    [
      'mbarrier.init.shared.b64 [ready], 1; bar.sync 0; W: mbarrier.try_wait.parity.shared.b64 %p1, [ready], 0; @!%p1 bra W;',
      'deadlock deadlock',
      '',
    ],
    [
      'W: ld.volatile.global.u32 %r0, [%out]; setp.eq.u32 %p0, %r0, 0; @%p0 bra W;',
      'deadlock deadlock',
      'spin on memory',
    ],
    ['W: add.u32 %r0, %r0, 1; bra W;', 'limit step-limit', 'after 1,000,000 instructions'],
  ])('%s', (body, expected, message) => {
    const result = run(body, { before: '.const .u32 table[2]; .func deeper() { call deeper; }', maxSteps: 1e6 });
    expect(outcome(result)).toBe(expected);
    expect(result.problems.at(-1).message).toContain(message);
    expect(result.problems.at(-1).threads[0].line).toBe(message.includes('overflows') ? 4 : 10);
  });

  test('a limit costs no more than it', () => {
    expect(run('W: bra W;', { maxSteps: 5000 }).instructions).toBeLessThan(5100);
    expect(run('', { blocks: 2 ** 31 - 1, maxSteps: 5000 }).instructions).toBeLessThan(5500);
    const streaming = 'W: ld.global.u32 %r0, [%own]; add.u64 %own, %own, 512; bra W;';
    expect(outcome(run(streaming, { out: { length: 2 ** 34 }, maxMemory: 2 ** 22 }))).toBe('limit memory-limit');
  });

  test('what cannot be run stops only a run that reaches it', () => {
    const body = 'setp.eq.u32 %p0, %t, 40; @%p0 tcgen05.fence::before_thread_sync;';
    expect(run(body).status).toBe('finished');
    expect(() => run(body, { threads: 64, file: 'k.ptx' })).toThrow(
      'k.ptx:10: cannot run tcgen05.fence::before_thread_sync',
    );
    expect(() => run('call elsewhere;', { before: '.extern .func elsewhere();' })).toThrow(UnsupportedInstruction);
    expect(() => run('ld.global.newer.u32 %r0, [%out];')).toThrow('.newer is not supported');
  });
});

describe('divergence', () => {
  test.each([
    [
      'lanes meet again after a loop',
      'mov.u32 %r1, %t; L: setp.eq.u32 %p0, %r1, 0; @%p0 bra E; sub.u32 %r1, %r1, 1; bra L; E: activemask.b32 %r0;',
      () => 2 ** 32 - 1,
    ],
    [
      'the active mask in a branch',
      `${ODD} mov.u32 %r0, 0; @!%p0 bra E; activemask.b32 %r0; E:`,
      (t) => (t % 2) * 0xaaaaaaaa,
    ],
    [
      'shuffles at two statements meet',
      `${ODD} add.u32 %r1, %t, 100; @%p0 bra A; shfl.sync.bfly.b32 %r0, %t, 1, 31, -1; bra E; A: shfl.sync.bfly.b32 %r2, %r1, 1, 31, -1; mov.u32 %r0, %r2; E:`,
      (t) => (t % 2 ? t - 1 : t + 101),
    ],
    [
      'each half votes for itself',
      'and.b32 %r2, %t, 16; shl.b32 %r2, 65535, %r2; setp.lt.u32 %p1, %t, 20; vote.sync.ballot.b32 %r0, %p1, %r2;',
      (t) => (t < 16 ? 0xffff : 0xf0000),
    ],
    [
      'a loop with two entries',
      `${ODD} mov.u32 %r0, 0; @%p0 bra B; A: add.u32 %r0, %r0, 10; B: add.u32 %r0, %r0, 1; setp.lt.u32 %p1, %r0, 20; @%p1 bra A;`,
      (t) => (t % 2 ? 23 : 22),
    ],
    [
      'a table of branches',
      'and.b32 %r1, %t, 1; T: .branchtargets A, B; brx.idx %r1, T; A: mov.u32 %r0, 5; bra E; B: mov.u32 %r0, 6; E:',
      (t) => 5 + (t % 2),
    ],
    [
      'a lock that lanes of one warp take in turn',
      `L: atom.acquire.gpu.global.cas.b32 %r1, [%in], 0, 1; setp.ne.u32 %p0, %r1, 0; @%p0 bra L;
      ld.global.u32 %r0, [%in+4]; add.u32 %r2, %r0, 1; st.global.u32 [%in+4], %r2; atom.release.gpu.global.exch.b32 %r1, [%in], 0;`,
      (t) => t + 1,
    ],
    ['a count at a barrier', `${ODD} bar.red.popc.u32 %r0, 0, %p0;`, () => 16],
    [
      'a transposed matrix',
      'movmatrix.sync.aligned.m8n8.trans.b16 %r1, %t; and.b32 %r0, %r1, 65535;',
      (t) => (t & 4 ? 0 : 8 * (t & 3) + (t >> 3)),
    ],
    ['a stack allocation', 'alloca.u64 %d0, 64; st.local.u32 [%d0+60], %t; ld.local.u32 %r0, [%d0+60];', (t) => t],
  ])('%s', (_, body, expected) => {
    const result = run(`${body} ${KEEP}`);
    expect([outcome(result), elements(result, 32)]).toEqual(['finished', range(32, expected)]);
  });
});

test.each([
  ['vadd.s32.u32.s32.sat %r0, %r1.b3, %r2.h1', 0xf0 - 0x7f00],
  ['vsub.u32.u32.u32.sat %r0.b1, %r1.b0, %r2.b1, %r2', 0x81000003],
  ['vshr.u32.u32.u32.clamp.add %r0, %r1, %r2.b0, %r2', (0xf0200110 >>> 3) + 0x81002003],
  ['vmad.u32.u32.u32.po.shr7 %r0, %r1.h1, %r2.b1, %r3', (0xf020 * 0x20 + 6) >>> 7],
  ['vabsdiff4.u32.u32.u32.add %r0, %r1, %r2, %r3', 0x6f + 0x20 + 0x1f + 0x0d + 5],
  ['vadd4.u32.u32.u32.sat %r0.b30, %r1, %r2, %r3', 0xff000013],
  ['vavrg2.s32.s32.s32 %r0, %r1.h01, %r2, %r3', 0xc1080812],
  ['vset4.u32.u32.gt %r0, %r1, %r2, %r3', 0x01010001],
  ['add.u32 %r0, %r3+1, %r3+-2', 9],
  ['mov.b16 %h0, 0x4000; fma.rn.f32.f16 %r0, %h0, %h0, 0f3F800000', 0x40a00000],
  ['.reg .b8 %c; cvt.rn.satfinite.e2m1x2.f32 %c, 2.6, -100.0; cvt.rn.f16x2.e2m1x2 %r0, %c', 0x4200c600],
  ['cvt.rn.satfinite.e2m3x2.f32 %h0, 7.4, 0.13; cvt.rn.f16x2.e2m3x2 %r0, %h0', 0x47803000],
  ['cvt.rn.satfinite.e3m2x2.f32 %h0, 99.0, -0.07; cvt.rn.f16x2.e3m2x2 %r0, %h0', 0x4f00ac00],
  ['cvt.rp.ue8m0x2.f32 %h0, 3.0, 0.5; cvt.rn.bf16x2.ue8m0x2 %r0, %h0', 0x40803f00],
  ['mov.b64 %d1, {0f3F800000, 0f40000000}; mul.f32x2 %d1, %d1, %d1; mov.b64 {_, %r0}, %d1', 0x40800000],
  ['cvt.rna.tf32.f32 %r0, 0f3F801000', 0x3f802000],
  ['cvt.rn.satfinite.e4m3x2.f32 %h0, 1e9, -0.002; cvt.u32.u16 %r0, %h0', 0x7e81],
  ['cvt.rn.relu.bf16x2.f32 %r0, -1.0, 1.00390625', 0x00003f80],
  ['fma.rn.f32 %r0, 0f3F800800, 0f3F800800, 0f00000001', 0x3f801001],
  [
    '.reg .b128 %q<3>; mov.b128 %q0, {%d1, %d1}; atom.global.exch.b128 %q1, [%in], %q0; atom.global.cas.b128 %q2, [%in], %q0, %q1; ld.global.u32 %r0, [%in+12]',
    3,
  ],
])('%s', (code, expected) => {
  const start = 'mov.u32 %r1, 0xf0200110; mov.u32 %r2, 0x81002003; mov.u32 %r3, 5; mov.u64 %d1, 9;';
  expect(elements(run(`${start} ${code}; ${KEEP}`, { threads: code.includes('atom') ? 1 : 32 }), 1)).toEqual([
    expected >>> 0,
  ]);
});

describe('counts', () => {
  const strided = (stride, access) =>
    run(`mad.wide.u32 %d0, %t, ${stride}, %in; mov.u32 %r0, tile; mad.lo.u32 %r0, %t, ${stride}, %r0; ${access}`)
      .counts;

  test.each([
    [0, 0, 1, 4],
    [4, 0, 4, 128],
    [4, 4, 5, 128],
    [8, 0, 8, 128],
    [128, 0, 32, 128],
  ])('a global stride of %i from %i', (stride, offset, globalSectors, globalBytes) => {
    expect(strided(stride, `ld.global.u32 %r1, [%d0+${offset}];`)).toMatchObject({ globalSectors, globalBytes });
  });

  test.each([
    [0, 'u32 [%r0], 0', 0],
    [2, 'u16 [%r0], 0', 0],
    [12, 'u32 [%r0], 0', 0],
    [8, 'u32 [%r0], 0', 1],
    [128, 'u32 [%r0], 0', 31],
    [16, 'v4.u32 [%r0], {0, 0, 0, 0}', 0],
    [32, 'v4.u32 [%r0], {0, 0, 0, 0}', 4],
  ])('a shared stride of %i, %s', (stride, store, bankConflicts) => {
    expect(strided(stride, `st.shared.${store};`)).toMatchObject({ sharedRequests: 1, bankConflicts });
  });

  test('a statement has run where its guard was true', () => {
    const result = run(
      'setp.lt.u32 %p0, %t, 5;\n@%p0 mov.u32 %r0, 1;\nsetp.gt.u32 %p1, %t, 99; \n@%p1 mov.u32 %r0, 2;',
    );
    expect([result.lines().has(11), result.lines().has(13)]).toEqual([true, false]);
    expect(result.statements().find(({ line }) => line === 11).executed).toBe(5);
  });
});

describe('seeds and noise', () => {
  const input = { type: 'f32', length: 32, random: { seed: 1, min: 1, max: 2 } };
  const bits = (code, options = {}) =>
    elements(
      run(`mad.wide.u32 %d0, %t, 4, %in; ld.global.b32 %r1, [%d0]; ${code}; ${KEEP}`, { input, ...options }),
      32,
    );
  const distance = (a, b) => Math.max(...a.map((value, at) => Math.abs(value - b[at])));

  test.each(['mov.b32 %r0, %r30', 'ld.shared.u32 %r0, [%cell]', 'mov.u32 %r0, %clock'])(
    '%s depends on the seed alone',
    (code) => {
      expect(bits(code)).toEqual(bits(code));
      expect(bits(code, { seed: 1 })).not.toEqual(bits(code));
    },
  );

  test('an approximation is a neighbour of the rounded result', () => {
    expect(distance(bits('div.approx.f32 %r0, 3.0, %r1'), bits('div.rn.f32 %r0, 3.0, %r1'))).toBe(1);
  });

  test.each([
    ['mul.f32 %r0, %r1, %r1', 1],
    ['fma.rn.f32 %r0, %r1, %r1, %r1', 1],
    ['cvt.rn.f16x2.f32 %r0, 0.0, %r1', 1],
    ['cvt.f64.f32 %d1, %r1; div.rn.f64 %d1, %d1, 7.0; cvt.u32.u64 %r0, %d1', 1],
    ['add.f32 %r0, %r1, %r1', 0],
    ['mul.rz.f32 %r0, %r1, %r1', 0],
  ])('noise moves %s by %i in the last place', (code, most) => {
    expect(distance(bits(code, { noise: 1 }), bits(code))).toBe(most);
    expect(bits(code, { noise: 1 })).toEqual(bits(code, { noise: 1 }));
  });

  test('threads that work out one value still agree under noise', () => {
    const sum = 'shfl.sync.bfly.b32 %r2, %r1, 1, 31, -1; mul.f32 %r0, %r1, %r2';
    const values = bits(sum, { noise: 3 });
    expect(values).toEqual(range(32, (at) => values[at ^ 1]));
  });

  test('noise reorders atomics', () => {
    const tickets = (noise) =>
      elements(run(`atom.global.add.u32 %r0, [%in], 1; ${KEEP}`, { threads: 128, noise }), 128);
    expect(tickets(undefined)).toEqual(range(128));
    expect(tickets(1)).not.toEqual(range(128));
    expect(tickets(1).sort((a, b) => a - b)).toEqual(range(128));
  });
});

test('outputs tell what was touched and by whom, after other runs too', () => {
  const body = (value) =>
    `setp.lt.u32 %p0, %t, 2; @%p0 st.global.u16 [%own+1024], ${value}; ld.global.u8 %r0, [%in+5];\nst.global.u32 [%out+8], 1;`;
  const [a, b] = [run(body('%t')), run(body('1'))].map(({ outputs }) => outputs);
  expect(a.get('in')).toMatchObject({ read: { start: 5, end: 6 }, written: undefined });
  expect(a.get('out').writtenExtents()).toEqual([
    { start: 8, end: 12 },
    { start: 1024, end: 1026 },
    { start: 1028, end: 1030 },
  ]);
  expect([a.get('out').storedBy(257), a.get('out').storedBy(3)]).toMatchObject([
    { line: 10, thread: [1, 0, 0] },
    undefined,
  ]);
  expect([...differingElements(a.get('out'), b.get('out'))]).toEqual([256]);
});

test('a device function can be launched', () => {
  const text =
    '.func (.param .f32 r) scale(.param .f32 x, .reg .u16 n) { .reg .f32 %f<2>; ld.param.f32 %f0, [x]; cvt.rn.f32.u16 %f1, n; mul.f32 %f0, %f0, %f1; st.param.f32 [r], %f0; ret; }';
  const result = runPtx(text, { kernel: 'scale', grid: [2], block: [3], args: [{ f32: 1.5 }, { u16: 3 }] });
  expect(elements(result, 6, 'return')).toEqual(range(6, () => 4.5));
});

test('initializers may hold addresses, and a launch may replace them', () => {
  const before = '.global .u32 grid[2][3] = {{1}, {4, 5}}; .const .f32 gain = 2.5; .global .u64 at = generic(grid)+16;';
  const body =
    'ld.global.u64 %d0, [at]; ld.u32 %r0, [%d0]; ld.const.b32 %r1, [gain]; st.global.v2.u32 [%out], {%r0, %r1};';
  expect(elements(run(body, { before }), 2)).toEqual([5, 0x40200000]);
  expect(elements(run(body, { before, launch: { variables: { gain: { type: 'u32', values: [7] } } } }), 2)).toEqual([
    5, 7,
  ]);
});

test('launches of one executable do not affect each other', () => {
  const executable = new Executable(
    parsePtx(kernel(`atom.global.add.u32 %r0, [count], 1; ${KEEP}`, '.global .u32 count = 7;'))[0],
  );
  const launch = {
    grid: [1],
    block: [1],
    args: [{ buffer: 'out' }, { buffer: null }],
    buffers: { out: { type: 'u32', length: 1 } },
  };
  expect(range(2, () => elements(executable.run(launch), 1)[0])).toEqual([7, 7]);
});

test("Volta's mma makes four products, as the ISA lays them out", () => {
  const input = { type: 'f16', length: 256, random: { seed: 2, choices: [-2, -1, 0, 1, 3] } };
  const body = `mad.wide.u32 %d0, %t, 16, %in; ld.global.v4.b32 {%r0, %r1, %r2, %r3}, [%d0]; mov.b32 %r4, 0;
    mma.sync.aligned.m8n8k4.row.row.f32.f16.f16.f32 {${range(8, (at) => `%r${10 + at}`)}}, {%r0, %r1}, {%r2, %r3}, {${range(8, () => '%r4')}};
    mad.wide.u32 %d0, %t, 32, %out; st.global.v8.b32 [%d0], {${range(8, (at) => `%r${10 + at}`)}};`;
  const result = run(body, { input, out: { type: 'f32' } });
  const held = elements(result, 256, 'in');
  const expected = range(256, (index) => {
    const [lane, at] = [index >> 3, index & 7];
    const [row, column] = [(lane & 1) + (at & 2) + (lane >> 4) * 4, (at & 4) + (lane & 2) + (at & 1)];
    const laneWith = (low, high) => (lane & 12) + low + (high >> 2) * 16;
    const term = (k) => held[8 * laneWith(row & 3, row) + k] * held[8 * laneWith(k, column) + 4 + (column & 3)];
    return range(4, term).reduce((sum, each) => sum + each, 0);
  });
  expect(elements(result, 256)).toEqual(expected);
});

test.each(['e4m3', 'e5m2'])('every %s widens to the value that its format gives it', (type) => {
  const input = { type, hex: range(256, (at) => at.toString(16).padStart(2, '0')).join('') };
  const body = `mad.wide.u32 %d0, %t, 2, %in; ld.global.b16 %h0, [%d0]; cvt.rn.f16x2.${type}x2 %r0, %h0; ${KEEP}`;
  const result = run(body, { threads: 128, input, out: { type: 'f16' } });
  expect(elements(result, 256)).toEqual(elements(result, 256, 'in'));
});

test.each([
  'setp.ne.s64 !%p1, 1, !%p1;',
  'neg.f32 %d1, %r1|%p1;',
  'min.s32 %r1, {%h1, %h2}, %r1;',
  'shf.r.wrap.u64 %d2, %h1, %h1, %h1;',
  'sqrt.rn.e2m1x2 %h1, %h1;',
  'mov.u32 5, %r1;',
  'ld.global.u64 %r1, [%out];',
])('%s is refused, and later kernels still run', (statement) => {
  expect(() => run(statement)).toThrow(UnsupportedInstruction);
  expect(elements(run(`mad.hi.u32 %r0, %t, -1, 7; ${KEEP}`), 3)).toEqual([7, 7, 8]);
});

test.each([
  [
    'a multicast',
    '@%p0 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [tile], [%in], 128, [ready], 3;',
    'and.pred %p0, %p0, %p2;',
    (t) => t % 32,
  ],
  [
    'a store that signals',
    'mapa.shared::cluster.u32 %r2, %cell, %r1; mov.u32 %r3, ready; mapa.shared::cluster.u32 %r3, %r3, %r1; st.async.shared::cluster.mbarrier::complete_tx::bytes.u32 [%r2], %b, [%r3];',
    '',
    (t) => 1 - (t >> 5),
  ],
])('%s reaches the other block of a cluster', (_, send, choose, expected) => {
  const body = `setp.eq.u32 %p0, %t, 0; setp.eq.u32 %p2, %b, 0; xor.b32 %r1, %b, 1;
    @%p0 mbarrier.init.shared.b64 [ready], 1; @%p0 mbarrier.arrive.expect_tx.shared.b64 _, [ready], 128;
    barrier.cluster.arrive; barrier.cluster.wait; ${choose} ${send}
    W: mbarrier.try_wait.parity.shared.b64 %p1, [ready], 0; @!%p1 bra W;
    ld.shared.u32 %r0, [%cell]; mad.wide.u32 %own, %b, 128, %own; ${KEEP}`;
  const result = run(body, { blocks: 2, launch: { cluster: [2] } });
  expect([outcome(result), elements(result, 64)]).toEqual(['finished', range(64, expected)]);
});

test('only the chosen blocks run', () => {
  const result = run('mad.wide.u32 %d0, %b, 4, %out; st.global.u32 [%d0], %b;', { blocks: 8, only: [2, 7] });
  expect(elements(result, 8)).toEqual([0, 0, 2, 0, 0, 0, 0, 7]);
});

// A parameter that is only moved whole is kept like a register, and any other lies on the stack.
describe.each([
  ['whole', 'st.param.b64 [x], %d0;', 'ld.param.b32 %r0, [y];'],
  ['in parts', 'st.param.b32 [x], %t; st.param.b32 [x+4], 3;', 'ld.param.u16 %r0, [y];'],
])('a caller that moves its parameters %s', (_, pass, take) => {
  test.each([
    ['whole', 'ld.param.b64 w, [a]; mov.b64 {l, h}, w;'],
    ['in parts', 'ld.param.b32 l, [a]; ld.param.b32 h, [a+4];'],
    ['by address', 'mov.u64 w, a; ld.local.v2.b32 {l, h}, [w];'],
  ])('fits a function that reads them %s', (_, read) => {
    const before = `.func (.param .b32 r) f(.param .align 8 .b8 a[8]) { .reg .b32 l, h; .reg .b64 w; ${read}
      mul.lo.u32 l, l, h; st.param.b32 [r], l; ret; }`;
    const call = `{ .param .align 8 .b8 x[8]; .param .b32 y; ${pass} call (y), f, (x); ${take} }`;
    const result = run(`${ODD} mov.b64 %d0, {%t, 3}; mov.u32 %r0, 7; @!%p0 bra E; ${call} E: ${KEEP}`, { before });
    expect([outcome(result), elements(result, 32)]).toEqual(['finished', range(32, (t) => (t % 2 ? 3 * t : 7))]);
  });
});
