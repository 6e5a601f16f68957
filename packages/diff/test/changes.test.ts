import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decimalOf } from '../../languages/src/ptx/floats.js';
import { diff, edited, fixture, kernel, markedLines, markedRows, ptxModule } from './support.js';

const PROGRAM = ptxModule(
  kernel(
    'k',
    `.shared .align 4 .b8 tile[256]; ld.global.f32 %f1, [%rd1]; ld.acquire.gpu.global.f32 %f2, [%rd1+4];
     mul.rn.f32 %f3, %f1, 0f3F800000; add.f32 %f4, %f3, %f2; st.shared.f32 [tile], %f4; bar.sync 0;
     ld.shared.u32 %r1, [tile+4]; mov.u32 %r2, %tid.x; setp.lt.s32 %p1, %r1, %r2; @%p1 st.global.u32 [%rd1+8], %r1;`,
    '.maxntid 128',
  ),
);

test.each([
  ['mul.rn', 'mul.rz', 'rounding: .rn to .rz'],
  ['mul.rn', 'mul', 'fusion: now allowed'],
  ['mul.rn', 'mul.rn.ftz', 'subnormals: kept to .ftz'],
  ['add.f32 %f4, %f3,', 'fma.rn.f32 %f4, %f1, 0f3F800000,', 'fusion: add to fma'],
  ['acquire', 'relaxed', 'memory order: .acquire to .relaxed'],
  ['.gpu', '.cta', 'memory scope: .gpu to .cta'],
  ['ld.global', 'ld', 'address space: .global to generic'],
  ['ld.global', 'ld.global.nc', 'caching: default to .nc'],
  ['st.global.u32', 'st.global.u16', 'access width: 32 bits to 16 bits'],
  ['bar.sync 0;', '', 'barrier removed'],
  ['bar.sync 0', 'bar.sync 1', 'barrier: 0 to 1'],
  ['128', '256', 'launch bounds: .maxntid 128, 1, 1 to .maxntid 256, 1, 1'],
  ['tile[256]', 'tile[512]', 'shared size: 256 bytes to 512 bytes'],
  ['setp.lt', 'setp.le', 'comparison: .lt to .le'],
  ['lt.s32', 'lt.u32', 'signedness: .s32 to .u32'],
  ['%tid.x', '%tid.y', 'special register: %tid.x to %tid.y'],
  ['0f3F800000', '0f3F800001', 'constant: 1.0 to 1.0000001'],
])('%s to %s is named', (from, to, change) => {
  const { hunks } = diff(PROGRAM, edited(PROGRAM, from, to)).functions[0];
  expect(hunks.flatMap(({ changes }) => changes)).toContain(change);
});

const titles = (oldCode, newCode) => {
  const program = (code) =>
    ptxModule(kernel('k', `ld.global.v2.u32 {%r1, %r2}, [%rd1]; ld.global.f32 %f1, [%rd1+8]; ${code}`));
  return diff(program(oldCode), program(newCode), { run: false }).functions[0].hunks.flatMap(({ changes }) => changes);
};
const stored = (code, register = '%r9') => `${code} st.global.b32 [%rd1], ${register};`;

test.each([
  [
    'a comparison whose operands also changed places',
    'setp.ge.s32 %p1, %r1, %r2; @%p1 st.global.u32 [%rd1], 1;',
    'setp.lt.s32 %p1, %r2, %r1; @%p1 st.global.u32 [%rd1], 1;',
    ['comparison: .ge to .gt'],
  ],
  ['another computation of a register', stored('popc.b32 %r9, %r1;'), stored('mul.lo.s32 %r9, %r2, 3;'), []],
  ['another constant for another operand', stored('and.b32 %r9, %r1, 56;'), stored('and.b32 %r9, %r2, 7;'), []],
  [
    'a conversion that was added',
    stored('cvt.rn.f32.s32 %f2, %r1;', '%f2'),
    stored('cvt.rn.f32.s32 %f3, %r1; cvt.rzi.f32.f32 %f2, %f3;', '%f2'),
    [],
  ],
  [
    'a polynomial that became an approximation',
    stored('mul.f32 %f2, %f1, %f1; fma.rn.f32 %f3, %f2, %f1, %f1; ex2.approx.f32 %f4, %f3;', '%f4'),
    stored('tanh.approx.f32 %f4, %f1;', '%f4'),
    ['tanh.approx added', 'ex2.approx removed'],
  ],
  [
    'a store that was split',
    'st.global.v2.u32 [%rd1], {%r1, %r2};',
    'st.global.u32 [%rd1], %r2; st.global.u32 [%rd1+4], %r1;',
    ['global stores: 1 of 64 bits to 2 of 32 bits'],
  ],
  ['an offset', 'st.global.u32 [%rd1], %r1;', 'st.global.u32 [%rd1+4], %r1;', ['offset: 0 to 4']],
  ['another operation', stored('min.u32 %r9, %r1, %r2;'), stored('max.u32 %r9, %r1, %r2;'), ['operation: min to max']],
])('the title of %s', (_, oldCode, newCode, expected) => expect(titles(oldCode, newCode)).toEqual(expected));

test("a matrix descriptor's constant is told by its fields, and no other constant is", () => {
  const program = (constant) =>
    ptxModule(
      kernel(
        'k',
        `or.b64 %rd2, %rd1, ${constant}; wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%f1, %f2, %f3, %f4}, %rd2, %rd2, 1, 1, 1, 0, 0;
         xor.b64 %rd3, %rd1, ${constant}; st.global.u64 [%rd1], %rd3;`,
      ),
    );
  const file = diff(program('0x4000004002000000'), program('0x8000004000000000'));
  expect(file.functions[0].hunks.flatMap(({ changes }) => changes)).toEqual([
    "descriptor's leading offset: 8192 bytes to 0 bytes",
    "descriptor's swizzle: 128 bytes to 64 bytes",
    'constant: 4611686293338849280 to -9223371761976868864',
  ]);
  expect(markedRows(file).flatMap(({ segments }) => segments.flatMap(({ note }) => note ?? []))).toEqual([
    'descriptor with leading offset 8192 bytes, stride 1024 bytes, swizzle 128 bytes',
    'descriptor with stride 1024 bytes, swizzle 64 bytes',
  ]);
});

test.each([
  ['a comment', '.loc 2 263 15 // standard.py:263:15 @[ standard.py:293:36 @[ k.py:76:19 ] ]', '/src/k.py:76:19'],
  [
    'inlined_at',
    '.loc 2 293 36, function_name $f, inlined_at 1 76 19\n.loc 2 263 15, function_name $g, inlined_at 2 293 36',
    '/src/k.py:76:19',
  ],
  ["inlined_at, in the user's own function", '.loc 1 5 3, function_name $f, inlined_at 1 76 19', '/src/k.py:5:3'],
  ['nothing', '.loc 2 263 15', '/site-packages/triton/language/standard.py:263:15'],
])("the source is the user's line where the caller is given by %s", (_, location, source) => {
  const files = '.file 1 "/src/k.py"\n.file 2 "/site-packages/triton/language/standard.py"';
  const program = (value) => ptxModule(kernel('k', `${location}\nst.global.u32 [%rd1], ${value};`), files);
  expect(markedRows(diff(program(1), program(2))).map((row) => row.source)).toEqual([source, source]);
});

test('the edit is flagged in its statement, which is printed in the old names', () => {
  const file = diff(
    PROGRAM,
    edited(PROGRAM, 'mul.rn', 'mul.rz').replace(/%f(\d)/g, (_, n) => `%f${8 - n}`),
  );
  expect(markedLines(file)).toEqual(['-mul.rn.f32 %f3, %f1, 0f3F800000;', '+mul.rz.f32 %f3, %f1, 0f3F800000;']);
  const { segments } = markedRows(file)[1];
  expect(segments.filter(({ differs }) => differs)).toMatchObject([{ text: '.rz' }]);
  expect(segments.filter(({ note }) => note)).toMatchObject([{ text: '0f3F800000', note: '1.0' }]);
});

test('a changed element of a long initializer is named, and shown in its row alone', () => {
  const table = (values) => ptxModule(`.const .f32 taps[100] = {${values.join(', ')}};`);
  const values = Array.from({ length: 100 }, (_, index) => `${index}.5`);
  const file = diff(table(values), table(values.with(70, '0.1')));
  expect(file.items[0].hunks).toMatchObject([{ changes: ['initial value: 70.5 to 0.1'] }]);
  expect(markedLines(file)).toHaveLength(2);
});

test('a statement that only moved says why it is marked', () => {
  const [store, barrier] = ['st.shared.f32 [tile], %f4;', 'bar.sync 0;'];
  const rows = markedRows(diff(PROGRAM, edited(PROGRAM, `${store}\n${barrier}`, `${barrier}\n${store}`)));
  expect(rows.flatMap(({ why }) => why ?? [])).toEqual(['order: moved past other effects']);
});

test('a new statement is shown above its user, however the others were scheduled', () => {
  const program = (...statements) =>
    ptxModule(kernel('k', `${statements.join(' ')} st.global.v4.u32 [%rd1], {%r1, %r2, %r3, %r4};`));
  const reads = ['mov.u32 %r5, %tid.x;', 'shl.b32 %r2, %r5, 2;', 'shl.b32 %r3, %r5, 3;', 'shl.b32 %r4, %r5, 4;'];
  const before = program(reads[0], 'xor.b32 %r1, %r5, 9;', ...reads.slice(1));
  const after = program(...reads, 'popc.b32 %r6, %r5;', 'xor.b32 %r1, %r6, 8;');
  expect(markedLines(diff(before, after)).at(-1)).toBe('+xor.b32 %r1, %r6, 8;');
});

test('a marked line has its source position', () => {
  const text = fixture('nvrtc-13.3/line-info');
  const [row] = markedRows(diff(text, edited(text, '%tid.x', '%tid.y')));
  expect(row.source).toMatch(/example\.cu:\d+:\d+$/);
});

test.each([
  ['0f00000000', '0.0'],
  ['0f80000000', '-0.0'],
  ['0f3DCCCCCD', '0.1'],
  ['0f00000001', '1e-45'],
  ['0f7F7FFFFF', '3.4028235e+38'],
  ['0fFF800000', '-inf'],
  ['0f7FFFFFFF', 'nan(0x3fffff)'],
  ['0fFF800001', '-snan(0x1)'],
  ['0d3FB999999999999A', '0.1'],
  ['0d8000000000000001', '-5e-324'],
  ['0d7FF8000000000000', 'nan(0x0)'],
])('%s reads %s', (literal, decimal) => expect(decimalOf(literal)).toBe(decimal));

test.each([
  ['0f', 32, 23],
  ['0d', 64, 52],
])('the decimal of any %s literal parses back to its bits', (prefix, width, fractionWidth) => {
  const bitsOf = (decimal) => {
    const [, minus, word, payload] = /^(-?)(inf|s?nan)?(?:\((\w+)\))?/.exec(decimal);
    const sign = BigInt(minus.length) << BigInt(width - 1);
    const infinity = (1n << BigInt(width - 1)) - (1n << BigInt(fractionWidth));
    if (word) return sign | infinity | BigInt(payload ?? 0) | (word === 'nan' ? 1n << BigInt(fractionWidth - 1) : 0n);
    if (width === 32) return BigInt(new Uint32Array(Float32Array.of(Number(decimal)).buffer)[0]);
    return new BigUint64Array(Float64Array.of(Number(decimal)).buffer)[0];
  };
  // The parts are drawn apart, so that subnormals, infinities and NaNs come up often.
  const part = (size) => fc.bigInt(0n, (1n << BigInt(size)) - 1n);
  const parts = [part(1), part(width - 1 - fractionWidth), part(fractionWidth)];
  const roundTrip = fc.property(...parts, (sign, exponent, fraction) => {
    const bits = (sign << BigInt(width - 1)) | (exponent << BigInt(fractionWidth)) | fraction;
    expect(bitsOf(decimalOf(prefix + bits.toString(16).padStart(width / 4, '0')))).toBe(bits);
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 5000 });
});
