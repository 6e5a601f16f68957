import { expect, test } from 'vitest';
import { kernel, proveSides } from './support.js';

const repeat = (count, statement) => Array.from({ length: count }, (_, index) => statement(index)).join('; ');

/** The opcodes of the new side's statements that compute something which no old statement does. */
function lone(template) {
  const { outcome, values } = proveSides(template);
  expect(outcome).toBe('unproved');
  const { body } = kernel(template.replace(/<([^|<>]*)\|([^|<>]*)>/g, '$2'));
  const olds = new Set(values.old);
  return body.flatMap(({ opcode }, position) => (olds.has(values.new[position]) ? [] : opcode));
}

const CHURN = '<shl.b32 t, r, 3|mul.lo.s32 t, r, 8>';

test.each([
  ['mixes', `${CHURN}; xor.b32 r, t, b; shr.u32 u, r, 7; add.s32 r, r, u`],
  ['is linear', `${CHURN}; sub.s32 r, t, r; add.s32 r, r, b`],
  ['goes through memory', `${CHURN}; mad.wide.u32 d, t, 4, in; ld.global.u32 r, [d]; st.global.u32 [d+4], r`],
  ['branches', `${CHURN}; setp.lt.s32 p, t, b; @p bra over#; xor.b32 r, t, c; add.s32 r, r, #; over#:`],
  ['loops', `mov.b32 i, 0; again#: ${CHURN}; xor.b32 r, t, i; add.s32 i, i, 1; setp.lt.s32 p, i, r; @p bra again#`],
])('one edited constant leaves the values equal in later code that %s', (_, block) => {
  const blocks = repeat(20, (index) => block.replaceAll('#', index));
  expect(lone(`add.s32 r, a, <1|2>; ${blocks}`)).toEqual(['add']);
});

test('a second edit is not taken for churn', () => {
  const blocks = repeat(12, () => `${CHURN}; xor.b32 r, t, b; shr.u32 u, r, 7; add.s32 r, r, u`);
  expect(lone(`add.s32 r, a, <1|2>; ${blocks}; <min|max>.s32 r, r, c; ${blocks}; sub.s32 r, r, <b|c>`)).toEqual([
    'add',
    'max',
    'sub',
  ]);
});

test('a statement of an unrolled loop equals another only if it does in every trip', () => {
  const body = (factor) => `mul.lo.s32 t, i, ${factor}; add.s32 r, r, t; add.s32 i, i, 1`;
  const template = `mov.b32 i, 0; <${repeat(3, () => body(2))}|again: ${body(5)}; setp.lt.s32 p, i, 3; @p bra again>`;
  expect(lone(template)).toContain('mul');
});
