import { judgeExpectations } from '@asmgold/census/expectations';
import { filterAssembly, goldenText } from '@asmgold/filters';
import { describe, expect, test } from 'vitest';
import { normalize } from '../../src/index.js';
import { stats, subjectsOf } from '../../src/stats.js';
import { diff, markedLines, verdictsOf } from '../support.js';
import { compare, edited, outcomes, sample, verdictOf } from './support.js';

const filtered = (text) => goldenText(filterAssembly(text, { filters: ['binary'] }));
const reasonsOf = (old, now) =>
  compare(old, now).functions.flatMap(({ reasons }) => reasons.map(({ detail }) => detail));

describe('SASS', () => {
  const base = sample('cuobjdump-base.sass');
  const whole = sample('nvdisasm-whole.sass');

  test.each([
    ['a barrier that is not waited for', '0x004fda0003f06270', '0x000fda0003f06270', 'only its scheduling bits differ'],
    ['a bit that the text does not show', '0x0000000602027981', '0x0000000402027981', 'only its encodings differ'],
    ["a branch's other bits", '0x0000009000008947', '0x0000009100008947', 'only its encodings differ'],
    ['a distance that the text belies', '0x0000009000008947', '0x000000a000008947', 'only its encodings differ'],
  ])('%s is a change, in the normal form too', (_, from, to, reason) => {
    const now = edited(base, from, to);
    expect(reasonsOf(base, now)).toEqual([reason]);
    expect(verdictOf(normalize(base), normalize(now))).toBe('changed');
  });

  test('an encoding is shown only where nothing else differs', () => {
    expect(markedLines(diff(base, edited(base, 'S2R R0, SR_TID.X', 'S2R R0, SR_TID.Y')))).toEqual([
      '-S2R R0, SR_TID.X',
      '+S2R R0, SR_TID.Y',
    ]);
    expect(markedLines(diff(base, edited(base, '0x000e240000002100', '0x000e640000002100')))[1]).toContain(
      '--:-:1:-:2',
    );
  });

  test('a slot in the table of addresses is told as just that', () => {
    const slot = (offset) => edited(base, 'c[0x0][0x118]', `c[0x4][${offset}]`);
    expect(reasonsOf(slot('RZ'), slot('0x8'))).toEqual(['only offsets in bank 4, the table of addresses, differ']);
    expect(reasonsOf(slot('R2'), slot('R3'))).toEqual(['its statements differ']);
  });

  test.each(['L1', 'LBB0', 'R0'])('a kernel called %s is found by its name', (name) => {
    expect(verdictOf(base.replace('walk', name), base.replace('walk', `${name}1`))).toBe('changed');
  });

  test("a number in a name is the user's, outside Julia's modules", () => {
    expect(verdictOf(base.replace('walk', 'julia_set_100'), base.replace('walk', 'julia_set_200'))).toBe('changed');
  });

  test('the flags of the module are reported once', () => {
    const more = sample('cuobjdump-more.sass');
    const verdicts = verdictsOf(
      compare(more, more.replaceAll('@"EF_CUDA_SM80', '@"EF_CUDA_TEXMODE_UNIFIED EF_CUDA_SM80')),
    );
    expect(verdicts).toEqual({
      '.headerflags': 'changed',
      walk: 'identical',
      more: 'identical',
      still_more: 'identical',
    });
    expect(verdictOf(more, edited(more, '@"EF_CUDA_SM80', '@"EF_CUDA_SM86'))).toBe('changed');
  });

  test.each([
    ['a constant that it reads', '0xdb, 0x0f, 0x49, 0x40', '0xdb, 0x0f, 0x49, 0x41', 'scaled'],
    ['its launch bounds', /(MAX_THREADS[\s\S]*?)0x00000080/, '$10x00000100', 'bounded'],
    ['its shared memory', /(\.nv\.shared\.bounded:\s+\.zero\s+)512/, '$11024', 'bounded'],
  ])('a kernel owns %s', (_, from, to, name) => {
    expect(outcomes(whole, edited(whole, from, to))).toEqual({ scaled: 'churn', bounded: 'churn', [name]: 'changed' });
  });

  test("the toolkit's versions are reported once, and other attributes apart from the instructions", () => {
    const newer = whole
      .replaceAll('0x00000082', '0x00000083')
      .replace(/(0x03, 0x5f\s+\S+\s+\.short\s+)0x0000/g, '$10x0001');
    const changed = Object.entries(verdictsOf(compare(whole, newer))).filter(([, verdict]) => verdict === 'changed');
    expect(changed.map(([name]) => name)).toEqual(['(CUDA version)', '(Mercury version)']);
    expect(reasonsOf(whole, edited(whole, /(0x02, 0x4c\s+\S+\s+\.byte\s+)0x01/, '$10x02'))).toEqual([
      'its instructions are the same',
    ]);
  });

  test("ptxas's release is churn", () => {
    const file = compare(whole, edited(whole, /release 13\.0/, 'release 13.1'));
    expect([file.verdict, file.notes]).toEqual(['renamed', ['ptxas 13.0 to 13.1']]);
  });

  test("Triton's layout has functions, labels and scheduling bits", () => {
    const text = 'Function:put\nLBB0:\n--:-:0:-:2\tS2R R0, SR_TID.X;\n01:-:-:Y:5\t@P0 BRA LBB0;\n--:-:-:-:5\tEXIT;\n';
    expect(stats(text).functions).toMatchObject([{ name: 'put', census: { instructions: 3 } }]);
    expect(verdictOf(text, text.replaceAll('LBB0', 'LBB3'))).toBe('renamed');
    expect(verdictOf(text, normalize(text))).toBe('renamed');
    expect(reasonsOf(text, edited(text, '01:', '--:'))).toEqual(['only its scheduling bits differ']);
    expect(filtered(text)).toBe('put:\nLBB0:\n S2R R0, SR_TID.X\n @P0 BRA LBB0\n EXIT\n');
  });

  test('two listings are compared on what both show, and the result says what that leaves out', () => {
    const bare = whole.replace(/\/\* 0x\w+ \*\//g, '');
    expect(compare(whole, whole).unseen).toBeUndefined();
    expect(compare(base, base).unseen).toEqual(['constant-banks']);
    expect(compare(whole, bare)).toMatchObject({ verdict: 'renamed', unseen: ['scheduling', 'encodings'] });
  });
});

describe('objdump', () => {
  /** Each symbol is its name and its rows, each row its bytes and its text. */
  function listing(symbols, start = 0) {
    let address = start;
    const lines = Object.entries(symbols).flatMap(([name, rows]) => [
      `\n${address.toString(16).padStart(16, '0')} <${name}>:`,
      ...rows.map((row) => {
        if (typeof row === 'string') return row;
        const line = `  ${address.toString(16)}:\t${row[0]} \t${row[1]}`;
        address += row[0].split(' ').length;
        return line;
      }),
    ]);
    return `a.o:     file format elf64-x86-64\n\nDisassembly of section .text:\n${lines.join('\n')}\n`;
  }
  const [RET, NOP] = [
    ['c3', 'ret'],
    ['90', 'nop'],
  ];
  const [one, two] = [1, 2].map((value) => [[`b0 0${value}`, `mov $0x${value},%al`], RET]);

  test.each([
    ['code that runs on after a halt', [['f4', 'hlt']], 0, 'changed'],
    [
      'a function that is known by a bare address',
      [['bf 00 10 40 00', 'mov $0x401000,%edi'], RET],
      0x401000,
      'changed',
    ],
    [
      'a relocation that counts from the section',
      [['e8 00 00 00 00', 'call 5 <f+0x5>'], '\t\t\t1: R_X86_64_PC32\t.text+0x2', RET],
      0,
      'changed',
    ],
    ['nothing', [RET], 0x401000, 'renamed'],
  ])('the order of symbols counts for %s', (_, f, start, verdict) => {
    const [old, now] = [listing({ f, one, two }, start), listing({ f, two, one }, start)];
    expect([verdictOf(old, now), verdictOf(normalize(old), normalize(now)) === 'changed']).toEqual([
      verdict,
      verdict === 'changed',
    ]);
  });

  test('padding is churn, unless it is read or is more than alignment needs', () => {
    const padded = (f, ...padding) => listing({ f, g: [RET, ...padding], one });
    const reader = [['8a 05 01 00 00 00', 'mov 0x1(%rip),%al # 7 <g>'], RET];
    const filler = [['31 c0', 'xor %eax,%eax'], RET];
    expect(outcomes(padded([NOP, NOP, RET]), padded([NOP, RET], NOP)).g).toBe('churn');
    expect(outcomes(padded(filler), padded(filler, NOP)).g).toBe('changed');
    expect(outcomes(padded(reader), padded(reader, ...Array(8).fill(NOP))).g).toBe('changed');
  });

  test('a label that another symbol uses keeps its name', () => {
    const text = '<f>:\n\tnop\n.L1:\n\tnop\n.L2:\n\tret\n<g>:\n\tj <.L1>\n';
    expect(verdictOf(text, edited(text, /\.L1:([\s\S]*)\.L2:/, '.L2:$1.L1:'))).toBe('changed');
  });

  test('the result says what the listing leaves out', () => {
    const unseen = (text) => compare(text, text).unseen;
    const data = '\nContents of section .rodata:\n 2000 68690a00                             hi..            \n';
    const linked = listing({ one }, 0x1000);
    expect(unseen(listing({ one }))).toEqual(['data', 'relocations']);
    expect(unseen(linked)).toEqual(['data']);
    expect(unseen(normalize(linked))).toEqual(['data']);
    expect(unseen(listing({ one: [...one, '\t...'] }, 0x1000))).toEqual(['data', 'zeros']);
    expect(unseen(linked + data)).toEqual(['symbols']);
    expect(verdictsOf(compare(linked + data, linked + edited(data, '690a', '6909')))['.rodata']).toBe('changed');
  });

  test("a section's contents count where only a part of it is disassembled", () => {
    const dump = (bytes) => `\nContents of section .text:\n 0000 ${bytes.padEnd(35)}  ....\n`;
    expect(verdictOf(listing({ one }) + dump('b001c3'), listing({ one }))).not.toBe('changed');
    expect(verdictOf(listing({ one }) + dump('b001c390'), listing({ one }) + dump('b001c3cc'))).toBe('changed');
  });

  test('an AMD GPU listing has its addresses and encodings in comments', () => {
    const text = `k.o:\tfile format elf64-amdgpu\n\nDisassembly of section .text:\n\n0000000000000000 <put>:
\ts_cbranch_execz 2            // 000000000000: BF880002 <put+0xc>
\tglobal_store_dword v0, v1, s[0:1] // 000000000004: DC708000 00000100
\ts_endpgm                     // 00000000000C: BF810000\n`;
    expect(filtered(text)).toBe('put:\n s_cbranch_execz 2 <put+0xc>\n global_store_dword v0, v1, s[0:1]\n s_endpgm\n');
    expect(normalize(text)).toContain('s_cbranch_execz <.L0> /* ________ */');
    expect(reasonsOf(text, edited(text, '00000100', '00800100'))).toEqual(['only its encodings differ']);
  });
});

describe('LLVM IR', () => {
  const branch = (yes, no) =>
    `define i8 @f(i1 %c) {\n  br i1 %c, label %"yes", label %"n\\6F"\n${yes}:\n  ret i8 1\n${no}: ret i8 2\n}\n`;

  test('quotes and escapes are only a spelling', () => {
    expect(verdictOf(branch('yes', 'no'), branch('no', 'yes'))).toBe('changed');
    expect(verdictOf(branch('yes', 'no'), branch('"yes"', '"no"'))).toBe('renamed');
  });

  test.each([
    ['after a string that ends in a backslash', '@a = global {[1 x i8], [2 x i8]} {[1 x i8] c"\\", [2 x i8] c";1"}\n'],
    ['in a string that runs over lines', '@a = global [3 x i8] c"\n;1"\n'],
    ['after a block comment', '@a = global /* ; */ i8 1\n'],
    ['on the line of an unused constant', '@a = private constant i8 0 @b = global i8 1\n'],
    ['on the line of the file name', 'source_filename = "a.c" @b = global i8 1\n'],
    ['on the line of a debug record', 'define i8 @f() {\n  #dbg_label(!0, !0) ret i8 1\n}\n'],
    ['in a constant that only assembly names', '@s = private constant i8 1\nmodule asm "mov .Ls, %al"\n'],
  ])('a change %s is seen', (_, text) => {
    expect(verdictOf(text, edited(text, /1(?=\D*$)/, '2'), 'llvm')).toBe('changed');
  });
});

describe('MLIR', () => {
  const swapped = (text, a, b) => text.replace(a, '\0').replace(b, a).replace('\0', b);

  test.each([
    ['aliases', '#a =\n  1 : i8\n#b =\n  2 : i8\nfunc.func @f() {\n  x.y #a\n}\n', '#a =', '#b ='],
    ['the types of aliases', '#a = 1\n  : i8\n#b = 1\n  : i9\nfunc.func @f() {\n  x.y #a\n}\n', '#a =', '#b ='],
    ['functions', 'func.func @f()\n  -> i8 {\n  x.one\n}\nfunc.func @g()\n  -> i8 {\n  x.two\n}\n', '@f', '@g'],
    ['the operands of an excerpt', '%0 = arith.subi %a, %b : i8\n', '%a', '%b'],
  ])('%s that trade places are a change, wherever the lines break', (_, text, a, b) => {
    expect(verdictOf(text, swapped(text, a, b), 'mlir')).toBe('changed');
  });

  test.each([
    ['subtracted from a numbered value', 'func.func @f(%0: index) {\n  x.load [%0-1]\n}\n'],
    ['in a location that an attribute names', '#loc = loc("a":7:1)\nfunc.func @f() {\n  x.y {at = #loc}\n}\n'],
    ['on the line of an unused alias', '#a = 0 x.y 1\nx.z\n'],
  ])('a number %s counts', (_, text) => {
    expect(verdictOf(text, edited(text, /1(?=\D*$)/, '2'), 'mlir')).toBe('changed');
  });

  test('a quoted symbol is the same symbol', () => {
    const text = 'func.func @"g"() {\n  x.one\n}\nfunc.func @f() {\n  func.call @g()\n}\n';
    expect(outcomes(text, edited(text, 'x.one', 'x.two'))).toEqual({ f: 'changed', g: 'changed' });
  });
});

test.each([
  ['global_load_dwordx4', 128, false],
  ['global_load_ushort', 16, false],
  ['buffer_store_short_d16_hi', 16, false],
  ['s_load_b256', 256, false],
  ['ds_read2_b64', 64, false],
  ['ds_load_u8', 8, false],
  ['v_mfma_f32_16x16x16f16', undefined, true],
])('expectations see the width and the product of %s', (name, bits, tensorCores) => {
  const subjects = subjectsOf(`<k>:\n\t${name} v0, v1\n`, {});
  const rules = [{ operation: name, bits, exactly: 1 }, { tensorCores: true }];
  expect(judgeExpectations(rules, subjects, () => []).map(({ status }) => status)).toEqual([
    'held',
    tensorCores ? 'held' : 'failed',
  ]);
});
