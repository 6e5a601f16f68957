import { describe, expect, test } from 'vitest';
import { normalize } from '../../src/index.js';
import { stats, subjectsOf } from '../../src/stats.js';
import { compare, edited, outcomes, verdictOf } from './support.js';

const fn = (name: string, body: string) =>
  `.globl ${name}\n.type ${name},@function\n${name}:\n${body}\n.size ${name},.-${name}\n`;
const object = (name: string, value: number) => `.type ${name},@object\n.size ${name},4\n${name}:\n.long ${value}\n`;
const [F, G] = [fn('f', 'incl %eax\nret'), fn('g', 'decl %eax\nret')];
const [A, B] = [object('a', 1), object('b', 2)];

test.each([
  [
    'exported functions named like labels',
    `.text\n${fn('L1', 'ret')}${fn('L2', 'ud2')}`,
    /L([12])/g,
    (_, n) => `L${3 - n}`,
  ],
  ['an exported array named like a constant', '.data\n.globl .LC0\n.LC0: .long 1\n', /LC0/g, 'LC1'],
  ['a constant that nothing names', '.section .rodata\n.LC0: .long 1\n', 'long 1', 'long 2'],
  ['a loaded section named like a debug one', '.section .debug_info,"a"\nx: .long 1\n', 'long 1', 'long 2'],
  ['a shift on AArch64', '.text\nf:\nadd x0, x1, x2, lsl # 1\n', '# 1', '# 2'],
  [
    'a second statement, whatever a string says',
    '.text\n.string "; -- Begin function"\nf:\nnop; addl $1, %eax\n',
    '$1',
    '$2',
  ],
  ['code after what may open a comment', '.text\nf:\nnop ! /*\ninc r1\nnop ! */\n', 'r1', 'r2'],
  ['the second line of a string', '.data\ns: .ascii "a\n# b\n"\n', '# b', '# c'],
  ['an immediate on the 6502', '.text\nf:\nsta $20,x\nlda #1\n', '#1', '#2'],
  ['a Thumb function’s mode', '.text\n.thumb\nf:\nbx lr\n', '.thumb\nf:', 'f:\n.thumb'],
  ['the assignment of a COFF feature', '.text\n@feat.00 = 1\n', '= 1', '= 0'],
  ['the name of a function like Julia’s', `.text\n${fn('julia_set_3', 'ret')}`, /_3/g, '_5'],
  [
    'exported namesakes that trade values',
    `.data\n${[1, 2].map((n) => `.globl _ZN1a17h${`${n}`.repeat(16)}E\n${object(`_ZN1a17h${`${n}`.repeat(16)}E`, n)}`).join('')}`,
    /long (\d)/g,
    (_, n) => `long ${3 - n}`,
  ],
])('%s: a change', (_, text, from, to) => expect(verdictOf(text, edited(text, from, to), 'gnu')).toBe('changed'));

test.each([
  ['functions that end', '.text\n', F, G, 'renamed'],
  ['sized data', '.data\n', A, B, 'renamed'],
  ['functions after one that runs on', `.text\n${fn('e', 'movl $5, %edi')}`, F, G, 'changed'],
  ['functions after a call that may return', `.text\n${fn('e', 'call worker_terminate')}`, F, G, 'changed'],
  ['functions after a halt', `.text\n${fn('e', 'hlt')}`, F, G, 'changed'],
  [
    'functions after a call with a frame',
    `.text\n${fn('e', '.cfi_startproc\npushq %rax\n.cfi_def_cfa_offset 16\ncall die\n.cfi_endproc')}`,
    F,
    G,
    'renamed',
  ],
  ['functions around a mode', `.text\n${fn('e', 'ret')}`, F, `${G}.code32\n`, 'changed'],
  [
    'functions after a directive that is not known',
    `.text\n${fn('e', 'ret')}.bundle_align_mode 5\n${fn('h', 'ret')}`,
    F,
    G,
    'changed',
  ],
  ['a constant and its use', '.intel_syntax noprefix\n.text\n', 'N = 4\n', fn('f', 'mov eax, N\nret'), 'changed'],
  ['an alias and its use', `.text\n${G}`, '.set h, g\n', fn('f', 'jmp h'), 'renamed'],
  [
    'storage that code reaches past',
    `.text\n${fn('e', 'movl a+4, %eax\nret')}`,
    '.lcomm a,4\n',
    '.lcomm b,4\n',
    'changed',
  ],
  ['storage that code stays in', `.text\n${fn('e', 'movl a+4, %eax\nret')}`, '.lcomm a,8\n', '.lcomm b,4\n', 'renamed'],
  [
    'functions after a call to the file’s own exit',
    `.text\n${fn('exit', 'ret')}${fn('e', 'call exit')}`,
    F,
    G,
    'changed',
  ],
  ['functions after a short jump', `.text\n${fn('e', 'jmp .+2')}`, F, G, 'changed'],
  [
    'sections after one that runs on',
    `.section .text.e\n${fn('e', 'nop')}`,
    `.section .text.f\n${F}`,
    `.section .text.g\n${G}`,
    'changed',
  ],
  ['a table of vectors', '.section .vectors,"ax"\n', F, G, 'changed'],
  ['the entries of a section of one’s own', '.section .initcall.init,"aw"\n', A, B, 'changed'],
  ['data that code reaches past', `.text\n${fn('e', 'movl a+4(%rip), %eax\nret')}.data\n`, A, B, 'changed'],
  ['data after a marker', '.data\n.globl start\nstart:\n', `${object('z', 0)}${A}`, B, 'changed'],
])('the order of %s', (_, start, one, other, verdict) => {
  expect(verdictOf(start + one + other, start + other + one, 'gnu').replace('identical', 'renamed')).toBe(verdict);
});

test('a function is changed with the string that its own runs on into', () => {
  const text = `.section .rodata\n.LC0: .ascii "mode: "\n.LC1: .string "fast"\n.text\n${fn('f', 'leaq .LC0(%rip), %rax\nret')}`;
  expect(outcomes(text, edited(text, 'fast', 'safe'))).toEqual({ f: 'changed' });
});

test.each([
  ['"?f@?A0x5B3FF31B@@YAHH@Z"', '"?f@?A0x1C0FFEE0@@YAHH@Z"'],
  ['__hip_cuid_0a1b2c3d4e5f6071', '__hip_cuid_9f8e7d6c5b4a3928'],
  ['_RNvCs9ibxFgsnAmv_3lib4cube', '_RNvCs7Y8PQUPshRp_3lib4cube'],
])('%s and %s are one name', (old, now) => {
  const text = (name: string) => `.text\n${fn(name, 'ret')}${fn('user', `jmp ${name}`)}`;
  expect(verdictOf(text(old), text(now))).toBe('renamed');
});

test('a long table is the same however its lines hold it, and no value changes unseen', () => {
  const values = Array.from({ length: 5000 }, (_, index) => `${index % 7 === 0 ? '.byte' : '.long'} ${100 - index}`);
  const text = `.data\nt:\n${values.join('\n')}\n`;
  expect(normalize(text).split('\n').length).toBeLessThan(2000);
  expect(verdictOf(text, normalize(text))).toBe('renamed');
  for (const [from, to] of [
    ['.long 99', '.long 9'],
    ['.long -4899', '.long 4899'],
    ['.byte -600', '.long -600'],
  ]) {
    expect(verdictOf(text, edited(text, from, to))).toBe('changed');
  }
});

describe('an AMD GPU kernel', () => {
  const kernel = (name: string) => `.text\n${fn(name, 's_endpgm ; done')}.set ${name}.num_vgpr, 2
.section .rodata,"a",@progbits\n.amdhsa_kernel ${name}\n.amdhsa_group_segment_fixed_size 256\n.end_amdhsa_kernel\n`;
  const entry = (name: string) =>
    `  - .args:\n      - .size: 8\n      - .size: 8\n    .name: ${name}\n    .vgpr_count: 2\n`;
  const text = `.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"\n${kernel('put')}${kernel('get')}.amdgpu_metadata
---\namdhsa.kernels:\n${entry('put')}${entry('get')}amdhsa.version:\n  - 1\n...\n.end_amdgpu_metadata\n`;

  test.each([
    ['descriptor', 'size 256', 'size 512'],
    ['metadata', 'count: 2', 'count: 3'],
    ['figures', 'vgpr, 2', 'vgpr, 3'],
  ])('owns its %s', (_, from, to) => {
    expect(outcomes(text, edited(text, from, to))).toEqual({ put: 'changed', get: 'churn' });
  });

  test('leaves the rest of the metadata to the file', () => {
    expect(compare(text, edited(text, '- 1', '- 2')).items).toMatchObject([{ name: '(metadata)', verdict: 'changed' }]);
  });

  test('has its resources counted', () => {
    const resources = { vectorRegisters: 2, ldsBytes: 256 };
    expect(stats(text).functions[0]).toMatchObject({ kind: 'kernel', census: { instructions: 1 }, resources });
  });

  test('is refused where its metadata is cut short', () => {
    expect(() => normalize(text.slice(0, -10))).toThrow(/never closed/);
  });
});

test('a file that is read as plain text says so, and meets no expectation', () => {
  const text = '.text\n.rept 2\nnop\n.endr\n';
  const [{ uncounted, notes }] = stats(text).functions;
  expect([uncounted, notes]).toEqual([true, [expect.stringMatching(/plain text.*it uses \.rept/)]]);
  expect(compare(text, '.text\nnop\n')).toMatchObject({ unseen: ['structure'], functions: [{ name: '(listing)' }] });
  expect(() => subjectsOf(text, {})).toThrow(/plain text/);
});

test('on Mach-O, a numeric label is churn and one that starts with a dot is a symbol', () => {
  const text = '.text\n_f:\n1: decl %eax\njnz 1b\nret\n.subsections_via_symbols\n';
  expect(verdictOf(text, normalize(text))).toBe('renamed');
  expect(normalize(text)).toContain('jnz LBB0_0');
  expect(verdictOf(text, edited(text, 'ret', '.L5: ret'))).toBe('changed');
});
