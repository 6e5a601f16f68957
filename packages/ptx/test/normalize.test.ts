import { describe, expect, test } from 'vitest';
import { isCompilerNamed, normalizePtx, parsePtx, stemOf } from '../src/index.js';
import { HEADER, kernel, normalize } from './support.js';

const REGISTERS = '.reg .b32 a; .reg .f32 f; .reg .b64 d;';

describe('spelling', () => {
  test.each([
    ['ld.u32 a, [ d + 0 ];', 'ld.u32 a, [d];'],
    ['ld.u32 a, [d+16*2];', 'ld.u32 a, [d+0x20];'],
    ['ld.b32 { a }, [d];', 'ld.b32 a, [d];'],
    ['and.b32 a, a, 0xFFFFFFF0;', 'and.b32 a, a, -16;'],
    ['add.f32 f, f, 0.5;', 'add.f32 f, f, 0f3f000000;'],
    ['mov.b32 a, 1065353216;', 'mov.b32 a, 0f3F800000;'],
    ['{ .reg .b32 t; mov.b32 t, a; } unused: ret;', '.reg .b32 u; mov.b32 u, a; ret;'],
  ])('%s is %s', (one, other) => expect(normalize(kernel(REGISTERS + one))).toBe(normalize(kernel(REGISTERS + other))));

  test.each([
    ['and.b64 d, d, 0xFFFFFFF0;', 'and.b64 d, d, -16;'],
    ['add.f32 f, f, 0.0;', 'add.f32 f, f, -0.0;'],
    ['mov.f32 f, 0f7FC00000;', 'mov.f32 f, 0f7FC00001;'],
    ['future.b32 a, 0xFFFFFFFF;', 'future.b32 a, -1;'],
    ['.extern .shared .b8 x[]; mov.b64 d, x;', '.extern .shared .b8 y[]; mov.b64 d, y;'],
  ])('%s is not %s', (one, other) => {
    expect(normalize(kernel(REGISTERS + one))).not.toBe(normalize(kernel(REGISTERS + other)));
  });

  test.each([
    ['.entry k() .maxntid 128 {}', '.maxntid 128, 1, 1'],
    ['.entry k(.param .u64 .ptr .align 1 p) {}', '.param .u64 param_0'],
    ['.entry k(.param .u64 .ptr.global p) {}', '.param .u64 .ptr .global .align 4 param_0'],
    ['.global .b8 s[4] = {-1, 0, 0};', '.global .b8 s[4] = {255};'],
    ['.global .b8 s[] = {1, 0};', '.global .b8 s[] = {1, 0};'],
    ['.global .f32 s[2] = {0.0, -0.0};', '.global .f32 s[2] = {0f00000000, 0f80000000};'],
    ['.global .u32 z = 0;', '.global .u32 z;'],
    ['.entry k { .reg .f32 f; st.v2.b32 [8], {0f3F800000, f}; }', 'st.v2.b32 [8], {0f3F800000, %f0};'],
    ['.target debug', '.section .debug_info'],
  ])('%s gives %s', (text, line) => expect(normalize(HEADER + text).split(/\n\t?/)).toContain(line));
});

describe('naming', () => {
  test('the normal form', () => {
    const text = kernel(
      `.reg .b64 %rd<9>; .reg .pred p; .local .b8 __local_depot3[8];
       LBB3_1: mov.u64 %rd7, $str$4; { .param .b64 param0; st.param.b64 [param0+0], %rd7; call puts,(param0); } @p bra LBB3_1;`,
      '.global .b8 $str[1]; .global .b8 $str$4[2] = {65, 0};',
    );
    expect(normalize(text)).toBe(`${HEADER}
.global .b8 $str$0[2] = {65};

.visible .entry k(
\t.param .u64 param_0
)
{
\t.reg .b64 %rd<1>;
\t.reg .pred %p<1>;
\t.local .b8 __local_depot0[8];
$L0:
\tmov.u64 %rd0, $str$0;
\t{
\t\t.param .b64 arg0;
\t\tst.param.b64 [arg0], %rd0;
\t\tcall puts, (arg0);
\t}
\t@%p0 bra $L0;
}
`);
  });

  const named = (text: string, wishes: Record<string, string>) =>
    normalizePtx(parsePtx(text), { names: ({ name }) => wishes[name] });

  test('a range is not used where it would take in another name', () => {
    const text = kernel('.reg .b32 a, b; .reg .b64 c; cvt.u64.u32 c, a; add.u32 b, a, 1;');
    expect(named(text, { a: '%r1', b: '%r7' })).toContain('.reg .b32 %r<8>;');
    expect(named(text, { a: '%r1', b: '%r7', c: '%r3' })).toContain('.reg .b32 %r1, %r7;\n\t.reg .b64 %r3;');
  });

  test('a wish that would capture another name is passed over', () => {
    const text = kernel('.reg .b32 a, b, c; ld.u32 a, [table]; add.u32 b, a, c;', '.global .u32 table;');
    expect(named(text, { a: 'table', b: '%laneid', c: '1st', table: 'other' })).toBe(normalize(text));
  });
});

describe('stems', () => {
  const symbol = (name: string, linkage = '', runtime = '.func gpu_report_exception();') =>
    parsePtx(
      HEADER + (name.includes('julia') ? `.func ${name}(); ${runtime}` : `${linkage} .global .b8 ${name}[2] = {101};`),
    )[0].items[0].symbol;

  test.each([
    ['_ZN1a1f17h0123456789abcdefE', '_ZN1a1f17hfedcba9876543210E'],
    ['julia_kern_1234', 'julia_kern_98'],
    ['_Z13julia_bb_35795Int32', '_Z11julia_bb_125Int32'],
    ['_ZN8__main__5f$241Ef', '_ZN8__main__6f$2417Ef'],
    ['_ZN8__main__3addB2v1B10cw51cXTLSUEf', '_ZN8__main__3addB3v12B10cw51cXTLSUEf'],
    ['_ZN32_INTERNAL_4bf1c5b7_4_a_cu__Z1uPi2sfEi', '_ZN33_INTERNAL_0a0a0a0a_5_ab_cu__Z1uPi2sfEi'],
    ['_ZN3ns234_GLOBAL__N__4bf1c5b7_4_a_cu__Z1uPi1vE', '_ZN3ns234_GLOBAL__N__00c0ffee_4_a_cu__Z1uPi1vE'],
    ['__nv_static_23__4bf1c5b7_4_a_cu__Z1uPi_sv', '__nv_static_24__0a0a0a0a_5_ab_cu__Z1uPi_sv'],
    ['_RNvCs9ibxFgsnAmv_3lib4cube', '_RNvCs7Y8PQUPshRp_3lib4cube'],
    // A shorter hash moves the offsets after it.
    ['_RINvCs9ibxFgsnAmv_3lib4swapNtB2_5PointBp_EB2_', '_RINvCsibxFgsnAmv_3lib4swapNtB2_5PointBo_EB2_'],
    [
      '_Z65__device_stub__ZN40_GLOBAL__N__1a2b3c4d_4_k_cu_5e6f7a8b_1002goEPiPi',
      '_Z66__device_stub__ZN41_GLOBAL__N__9c8d7e6f_4_k_cu_0f1e2d3c_20002goEPiPi',
    ],
    ['__hip_cuid_0a1b2c3d4e5f6071', '__hip_cuid_f8e7d6c5b4a3928'],
    ['__conststring__$at_200x7f01', '__conststring__$at_200x7f92'],
    ['$str', '$str$12'],
    ['_$_str_$_1', '$str3'],
    ['exception1', 'exception1931'],
  ])('%s and %s share one, which is its own stem', (one, other) => {
    const stem = stemOf(symbol(one));
    expect([stemOf(symbol(other)), stemOf(symbol(stem))]).toEqual([stem, stem]);
  });

  test.each([
    ['kernel_128', 'kernel_256'],
    ['julia_128', 'julia_256'],
    ['_RNvCs9ibxFgsnAmv_3lib4cube', '_RNvCs9ibxFgsnAmv_3lib4cubf'],
    ['_RNvMs0_Cs1a_3libs1f', '_RNvMs1_Cs1a_3libs1f'],
    ['_RINvCs1a_3lib1fNtCs2b_4rand1ANtCs3c_4rand1AE', '_RINvCs1a_3lib1fNtCs2b_4rand1ANtCs2b_4rand1AE'],
    ['_RNvCs1a_3lib8fCs1a_3x', '_RNvCs1a_3lib8fCs1b_3x'],
    ['__shared_mem_3', '__shared_mem_4'],
    ['_Z10kernel_128Pf', '_Z10kernel_256Pf'],
    ['_ZN32_INTERNAL_4bf1c5b7_4_a_cu__Z1uPi2f1Ei', '_ZN32_INTERNAL_4bf1c5b7_4_a_cu__Z1uPi2f2Ei'],
    ['_ZN14MY_INTERNAL_121fEv', '_ZN14MY_INTERNAL_131fEv'],
  ])('%s and %s do not', (one, other) => expect(stemOf(symbol(one))).not.toBe(stemOf(symbol(other))));

  test('a name like Julia’s is the user’s where Julia did not make the module', () => {
    expect(stemOf(symbol('julia_set_3', '', ''))).toBe('julia_set_3');
  });

  test('a numbered shared variable is the compiler’s, unless it is linked', () => {
    const stem = (declaration: string) => stemOf(parsePtx(HEADER + declaration)[0].items[0].symbol);
    const stems = ['.shared .b8 __shared_mem_3[4];', '.visible .shared .b8 tile_3[4];', '.shared .b8 tile32[4];'];
    expect(stems.map(stem)).toEqual(['__shared_mem_0', 'tile_3', 'tile32']);
  });

  test('a variable that the host can name is not the compiler’s', () => {
    const names = [
      symbol('$str'),
      symbol('exception1'),
      symbol('exception1', '.visible'),
      symbol('__nv_static_3_abc_table'),
    ];
    expect(names.map(isCompilerNamed)).toEqual([true, true, false, false]);
  });
});
