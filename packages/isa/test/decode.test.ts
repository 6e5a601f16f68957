import { expect, test } from 'vitest';
import { instructions, kernel } from '../../ptx/test/support.js';
import { decode, OPCODES, semanticsOf } from '../src/index.js';

const REGISTERS = '.reg .pred %p<4>; .reg .b16 %h<4>; .reg .b32 %r<9>; .reg .b64 %d<4>; .reg .v2 .b32 %v;';
const decoded = (statement) => decode(instructions(kernel(`${REGISTERS} ${statement};`))[0]);
const names = (symbols) => symbols.map(({ name }) => name).join(' ');

test.each([
  ['@%p1 mad.wide.s32 %d2, %r1, 4, %d1', '%p1 %r1 %d1', '%d2'],
  ['st.global.v2.b32 [%d1+8], {%r1, %r2}', '%d1 %r1 %r2', ''],
  ['setp.lt.and.s32 %p1|%p2, %r1, 0, !%p3', '%r1 %p3', '%p1 %p2'],
  ['mov.b32 %v.x, %r1', '%v %r1', '%v'],
  ['red.global.add.u32 [%d1], %r1', '%d1 %r1', ''],
  [
    'wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {%r1, %r2}, %d1, %d2, 1, 1, 1, 0, 0',
    '%r1 %r2 %d1 %d2',
    '%r1 %r2',
  ],
  ['newer.b32 %r1, %r2', '%r1 %r2', '%r1 %r2'],
])('%s reads "%s" and writes "%s"', (statement, reads, writes) => {
  expect([names(decoded(statement).reads), names(decoded(statement).writes)]).toEqual([reads, writes]);
});

test.each([
  ['add.s32 %r1, %r2, 1', 'open'],
  ['fma.ftz.rn.f16x2 %r1, %r2, %r3, %r4', 'open'],
  ['shr.s16 %h1, %h2, 15', 'open'],
  ['shr.s16 %h1, %h2, 65537', 'sealed'],
  ['bfe.u64 %d1, %d2, 4, 8', 'open'],
  ['bfe.u64 %d1, %d2, %r1, 8', 'sealed'],
  ['add.newer.s32 %r1, %r2, 1', 'unknown'],
  ['add.constructor.s32 %r1, %r2, 1', 'unknown'],
  ['add.s32 %r1, %r2', 'unknown'],
])('the meaning of %s is %s', (statement, kind) => {
  const { meaning } = decoded(statement);
  expect(meaning ? (meaning.isSealed ? 'sealed' : 'open') : 'unknown').toBe(kind);
});

test('modifiers are read in any order, and a newer one makes an access ordered', () => {
  const spelled = (text) => semanticsOf({ opcode: 'ld', modifiers: text.split('.') });
  expect(spelled('v4.gpu.global.acquire.f32')).toMatchObject({
    effect: 'ordered',
    order: 'acquire',
    scope: 'gpu',
    space: 'global',
    lanes: 4,
  });
  expect([spelled('global.nc.L2::128B.f32').effect, spelled('global.newer.f32').effect]).toEqual(['load', 'ordered']);
  expect(OPCODES).not.toContain('newer');
});

test('a copy with other operands is decoded afresh', () => {
  const { instruction } = decoded('add.s32 %r1, %r2, %r3');
  expect(names(decode({ ...instruction, operands: instruction.operands.toReversed() }).writes)).toBe('%r3');
});
