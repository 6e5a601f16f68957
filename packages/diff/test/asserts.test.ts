import { expect, test } from 'vitest';
import { diff, edited, itemsOf, kernel, ptxModule } from './support.js';

const string = (name, text) => `.global .align 1 .b8 ${name}[${text.length + 1}] = {${[...Buffer.from(text)]}};`;
const EXTERN = '.extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c, .param .b64 d, .param .b64 e);';

const moduleOf = ({ message = 'n > 0', path = 'k.cu', line = 'st.param.b32 [c], 8' }) =>
  ptxModule(
    EXTERN,
    string('$str', message),
    string('$str$1', path),
    kernel(
      'k',
      `mov.u64 %rd2, $str; cvta.global.u64 %rd3, %rd2; mov.u64 %rd4, $str$1; cvta.global.u64 %rd5, %rd4; st.u32 [%rd1], 1;
{ .param .b64 a; .param .b64 b; .param .b32 c; .param .b64 d; .param .b64 e;
st.param.b64 [a], %rd3; st.param.b64 [b], %rd5; ${line}; st.param.b64 [d], %rd3; st.param.b64 [e], 1;
call.uni __assertfail, (a, b, c, d, e); }`,
    ),
  );

const soleReasons = (old, now) => {
  const file = diff(old, now, { run: false });
  expect(file.verdict).toBe('changed');
  return itemsOf(file).flatMap(({ reasons }) => reasons.filter(({ sole }) => sole).map(({ detail }) => detail));
};
const through = (number, use = '') => ({ line: `mov.b32 %r1, ${number}; ${use}st.param.b32 [c], %r1` });

test.each([
  [{}, { line: 'st.param.b32 [c], 12' }, ["only an assert's line number differs: 8 to 12"]],
  [through(8), through(9), ["only an assert's line number differs: 8 to 9"]],
  [{}, { path: 'src/k.cu' }, ["only an assert's path differs: k.cu to src/k.cu"]],
  [{}, { message: 'n > 1' }, []],
  [through(8, 'st.u32 [%rd1], %r1; '), through(9, 'st.u32 [%rd1], %r1; '), []],
])('%j to %j', (old, now, reasons) => {
  expect(soleReasons(moduleOf(old), moduleOf(now))).toEqual(reasons);
});

test('a moved assert beside another change is not the only difference', () => {
  const now = edited(moduleOf({ line: 'st.param.b32 [c], 12' }), '[%rd1], 1', '[%rd1], 2');
  expect(soleReasons(moduleOf({}), now)).toEqual([]);
});
