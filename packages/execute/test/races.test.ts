import { describe, expect, test } from 'vitest';
import { elements, outcome, run } from './support.js';

const WRITE = 'st.shared.u32 [%cell], %t;';
/** Reads the word of the thread whose number differs in `bits`. */
const readOther = (bits) => `xor.b32 %r0, %cell, ${4 * bits}; ld.shared.u32 %r1, [%r0];`;
const FIRST = 'setp.eq.u32 %p0, %t, 0;';
const WARP_0 = 'setp.lt.u32 %p0, %t, 32;';
const INIT = (count) => `${FIRST} @%p0 mbarrier.init.shared.b64 [ready], ${count}; bar.sync 0;`;
const WAIT = 'W: mbarrier.try_wait.parity.shared.b64 %p1, [ready], 0; @!%p1 bra W;';
const COPY = 'mad.wide.u32 %d0, %t, 4, %in; cp.async.ca.shared.global [%cell], [%d0], 4; cp.async.commit_group;';
const BULK = `${INIT(1)} @%p0 mbarrier.arrive.expect_tx.shared.b64 _, [ready], 256;
  @%p0 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [%in], 256, [ready];`;
const handOver = (
  release,
  acquire,
) => `setp.eq.u32 %p0, %b, 0; @%p0 bra TAKE; st.global.u32 [%out+4], 7; ${release} ret;
  TAKE: ${acquire} setp.eq.u32 %p1, %r0, 0; @%p1 bra TAKE; ld.global.u32 %r1, [%out+4]; st.global.u32 [%out+8], %r1;`;
const MULTIPLY = `st.shared.u32 [%cell], 0; bar.sync 0; mov.u32 %r0, tile; shr.u32 %r0, %r0, 4; cvt.u64.u32 %d0, %r0;
  wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 <%r4, %r5, %r6, %r7>, %d0, %d0, 0, 1, 1, 0, 0;
  wgmma.commit_group.sync.aligned;`;

// Vectors are written in angle brackets here.
describe('what stands in braces is what keeps a kernel from racing', () => {
  test.each([
    ['a read after a write', `${WRITE} {bar.sync 0;} ${readOther(32)}`],
    ['a write after a read', `${WRITE} bar.sync 0; ${readOther(32)} {bar.sync 0;} st.shared.u32 [%cell], 99;`],
    ['two writes', `${WRITE} {bar.sync 0;} xor.b32 %r0, %cell, 128; st.shared.u32 [%r0], 99;`],
    ['within a warp', `${WRITE} {bar.warp.sync -1;} ${readOther(1)}`],
    ['a warp barrier does not reach other warps', `${WRITE} bar.warp.sync -1; {bar.sync 0;} ${readOther(32)}`],
    [
      'half a warp',
      `${WRITE} and.b32 %r2, %t, 16; shl.b32 %r2, 65535, %r2; setp.lt.u32 %p0, %r2, 65536; @%p0 bar.warp.sync %r2; {@!%p0 bar.warp.sync %r2;} ${readOther(1)}`,
    ],
    ['a warp that reads one word', `${FIRST} @%p0 ${WRITE} {bar.sync 0;} ld.shared.u32 %r0, [tile];`, { threads: 32 }],
    [
      'a write after a warp has read one word',
      `${FIRST} @%p0 ${WRITE} bar.sync 0; ld.shared.u32 %r0, [tile]; {bar.sync 0;} @%p0 st.shared.u32 [tile], 9;`,
      { threads: 32 },
    ],
    [
      'a named barrier',
      `${WARP_0} @%p0 ${WRITE} {@%p0 bar.arrive 1, 64; @!%p0 bar.sync 1, 64;} @%p0 ret; ${readOther(32)}`,
    ],
    [
      'an arrival learns nothing',
      `${WARP_0} ${WRITE} @%p0 bar.arrive 1, 64; @!%p0 bar.sync 1, 64; {bar.sync 2;} ${readOther(32)}`,
    ],
    ['one byte of a word', `${FIRST} @%p0 st.global.u32 [%out], 1; {bar.sync 0;} @!%p0 ld.global.u8 %r0, [%out+3];`],
    [
      'the last word of a vector',
      `${FIRST} @%p0 st.global.u32 [%out+12], 1; {bar.sync 0;} @!%p0 ld.global.v4.u32 <%r0, %r1, %r2, %r3>, [%out];`,
    ],
    ['an atomic and a plain read', 'atom.global.add.u32 %r0, [%out], 1; {bar.sync 0;} ld.global.u32 %r1, [%out];'],
    ['an mbarrier', `${INIT(64)} ${WRITE} mbarrier.arrive.shared.b64 _, [ready]; {${WAIT}} ${readOther(32)}`],
    [
      'the init of an mbarrier',
      `${FIRST} @%p0 mbarrier.init.shared.b64 [ready], 64; {bar.sync 0;} mbarrier.arrive.shared.b64 _, [ready];`,
    ],
    ['a copy in flight', `${COPY} {cp.async.wait_group 0;} ld.shared.u32 %r0, [%cell];`],
    [
      'a barrier does not wait for a copy',
      `${COPY} cp.async.wait_group 1; {cp.async.wait_all;} bar.sync 0; ${readOther(1)}`,
    ],
    ["another thread's copy", `${COPY} cp.async.wait_all; {bar.sync 0;} ${readOther(32)}`],
    ['a bulk copy', `${BULK} bar.sync 0; {${WAIT}} ld.shared.u32 %r0, [%cell];`],
    [
      'the source of a bulk store',
      `${WRITE} bar.sync 0; ${FIRST} @!%p0 ret; cp.async.bulk.global.shared::cta.bulk_group [%out], [tile], 256;
      cp.async.bulk.commit_group; {cp.async.bulk.wait_group.read 0;} st.shared.u32 [tile], 5;`,
    ],
    [
      'a fence before a flag',
      handOver('{membar.gl;} st.volatile.global.u32 [%out], 1;', 'ld.volatile.global.u32 %r0, [%out];'),
      { threads: 1, blocks: 2 },
    ],
    [
      'a release',
      handOver('red{.release}.gpu.global.add.u32 [%out], 1;', 'ld.acquire.gpu.global.u32 %r0, [%out];'),
      { threads: 1, blocks: 2 },
    ],
    [
      'the operands of a multiply',
      `${MULTIPLY} {wgmma.wait_group.sync.aligned 0;} bar.sync 0; ${WRITE}`,
      { threads: 128 },
    ],
    [
      'the sums of a multiply',
      `${MULTIPLY} mov.b32 %r8, %r4; {wgmma.wait_group.sync.aligned 0;} st.global.u32 [%own], %r8;`,
      { threads: 128 },
    ],
  ])('%s', (_, template, options = {}) => {
    const statusOf = (replacement, noise) =>
      run(template.replace(/{(.*?)}/gs, replacement).replace(/<(.*?)>/g, '{$1}'), { threads: 64, noise, ...options })
        .status;
    expect([statusOf('$1'), statusOf('$1', 1), statusOf('$1', 2), statusOf('')]).toEqual([
      'finished',
      'finished',
      'finished',
      'race',
    ]);
  });
});

test.each([
  ['writes of one value', 'st.shared.u32 [tile], 5; ld.shared.u32 %r0, [tile]; st.global.u32 [%out], %r0;'],
  [
    'neighbouring bytes',
    'cvt.u64.u32 %d0, %t; add.u64 %d0, %d0, %out; ld.global.u8 %r0, [%d0]; st.global.u8 [%d0], %t;',
  ],
  [
    'two halves of a counted barrier, one of which exits',
    `${WRITE} ${WARP_0} @%p0 ret; bar.sync 0, 64; ${readOther(32)}`,
  ],
  ['volatile accesses', 'st.volatile.shared.u32 [tile], %t; ld.volatile.shared.u32 %r0, [tile];'],
  ['a barrier after threads have exited', `${WRITE} ${WARP_0} @%p0 ret; bar.sync 0; ${readOther(32)}`],
])('%s are no race', (_, body) => {
  expect(outcome(run(body, { threads: 64 }))).toBe('finished');
});

test("a block's barrier does not order other blocks", () => {
  expect(run('bar.sync 0; st.global.u32 [%own], %b; bar.sync 0;', { blocks: 2 }).status).toBe('race');
});

test('a race names both threads, the address and the statements, and the run goes on', () => {
  const result = run(`.file 1 "a.cu"\n.loc 1 7 3\n${WRITE}\n.loc 1 8 3\n${readOther(1)} st.global.u32 [%own], %r1;`);
  expect(result.problems).toMatchObject([
    {
      kind: 'race',
      count: 32,
      address: { space: 'shared', name: 'tile', offset: 4 },
      threads: [
        {
          thread: [1, 0, 0],
          block: [0, 0, 0],
          line: 12,
          text: 'st.shared.u32 [%cell], %t;',
          source: { file: 'a.cu', line: 7 },
        },
        { thread: [0, 0, 0], line: 14, source: { line: 8 } },
      ],
    },
  ]);
  expect(elements(result, 4)).toEqual([1, 0, 3, 2]);
});

describe('accesses of different sizes to one stretch of memory', () => {
  const WIDE = 'mov.u32 %r0, tile; mad.lo.u32 %r0, %t, 16, %r0; st.shared.v4.u32 [%r0], {%t, %t, %t, %t};';

  test.each(['u8 %h0', 'u16 %h0', 'u32 %r1', 'u64 %d0'])('race just where they overlap: %s', (load) => {
    const reading = (offset) => outcome(run(`${WIDE} ld.shared.${load}, [%r0+${offset}];`, { threads: 2 }));
    expect([reading(8), reading(16)]).toEqual(['finished', 'race race uninitialized']);
  });

  test('a wide store races with another that differs in one word', () => {
    const storing = (last) => outcome(run(`st.shared.v4.u32 [tile], {1, 2, 3, ${last}};`));
    expect([storing(4), storing('%t')]).toEqual(['finished', 'race race']);
  });
});
