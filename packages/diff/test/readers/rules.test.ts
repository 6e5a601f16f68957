// Pairs that differ by their format's own rules, each beside the like pair that a compiler writes, which is churn.
import { describe, expect, test } from 'vitest';
import { normalize } from '../../src/index.js';
import { compare, edited, verdictOf } from './support.js';

const isChurn = (verdict: string) => verdict === 'identical' || verdict === 'renamed';
/** Whether `first` and `second` may trade places. */
const maySwap = (start: string, first: string, second: string, language?: string, end = '') =>
  isChurn(verdictOf(start + first + second + end, start + second + first + end, language));

describe('GNU assembly', () => {
  const object = (name: string, data: string, size = 4) =>
    `.type ${name}, @object\n${name}:\n${data}\n.size ${name}, ${size}\n`;

  test.each([
    ['movl a+2*4(%rip), %eax', false],
    ['movl a+4+4(%rip), %eax', false],
    ['movl a+(8)(%rip), %eax', false],
    ['movl (a+4)+4, %eax', false],
    ['movl 2*4+a, %eax', false],
    ['movl a+EIGHT(%rip), %eax', false],
    ['movl EIGHT+a(%rip), %eax', false],
    ['movl a@GOTOFF+8(%ebx), %eax', false],
    ['mov eax, DWORD PTR a[rip+8]', false],
    ['mov eax, DWORD PTR a[8]', false],
    ['movl alias+8(%rip), %eax', false],
    ['movl middle+4(%rip), %eax', false],
    ['movl .Linner+4(%rip), %eax', false],
    ['movl $b-alias, %eax', false],
    ['movl a+4(%rip), %eax', true],
    ['movl alias+4(%rip), %eax', true],
    ['movl .Linner+2(%rip), %eax', true],
    ['mov eax, DWORD PTR a[rip+4]', true],
    ['mov eax, DWORD PTR a[0+rax*8]', true],
    ['mov eax, dword ptr [8*rax + a]', true],
    ['movl $a-(.Lhere+8), %eax', true],
    ['global_load_dwordx2 a[8:9], v0, off', true],
    ['s_addc_u32 s1, s1, a@rel32@hi+12', true],
  ])('after %s, the variables behind `a` may move: %s', (instruction, expected) => {
    const names = 'EIGHT = 8\n.set alias, a\n.set middle, a+4\n';
    const start = `${names}.text\nf:\n.Lhere:\n${instruction}\nret\n.data\n${object('a', '.long 1\n.Linner:\n.long 1', 8)}`;
    expect(maySwap(start, object('b', '.long 2'), object('c', '.long 3'))).toBe(expected);
  });

  test.each([
    ['AVR skips it', 'sbrc r24, 7\nret', false],
    ['AVR does not', 'lsl r24\nret', true],
    ['Z80 gives it a condition', 'ret nz', false],
    ['a branch enters its delay slot', 'beqz $4, .L1\njr $31\n.L1:\nli $4, 1', false],
    ['its delay slot is filled', '.set noreorder\njr $31\nli $4, 1\n.set reorder', true],
    ['its delay slot is the next instruction in the section', '.set noreorder\njr $31\n.set reorder', false],
    ['the assembler fills its delay slot', 'jr $31', true],
  ])('a final return, where %s', (_, code, expected) => {
    expect(maySwap(`.text\nf:\n${code}\n`, 'g:\nli 1\nret\n', 'h:\nli 2\nret\n')).toBe(expected);
  });

  test.each(['', '.L'])('labels such as %sstart mark a range of code', (prefix) => {
    const fn = (name: string) => `.globl ${name}\n${name}:\njmp real_${name}\n`;
    const text = (inner: string, outer: string) =>
      `.text\nm:\nleaq ${prefix}start(%rip), %rsi\nleaq ${prefix}end(%rip), %rdx\njmp copy\n` +
      `${prefix}start:\n${fn('f')}${fn(inner)}${prefix}end:\n${fn('h')}${fn(outer)}`;
    expect(verdictOf(text('g', 'k'), text('k', 'g'))).toBe('changed');
  });

  test.each([
    ['.amdgcn.next_free_vgpr', false],
    ['41', true],
  ])('a descriptor that asks for %s registers may move past code: %s', (count, expected) => {
    const descriptor = `.rodata\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr ${count}\n.end_amdhsa_kernel\n`;
    expect(maySwap('.text\nk:\ns_endpgm\n', '.text\ng:\nv_mov_b32 v40, 0\ns_endpgm\n', descriptor)).toBe(expected);
  });

  test.each([
    ['an alias whose name has an @', '.text\n_g:\nretl\n_h:\nretl\n.globl _f@8\n.set _f@8, _g\n', '8, _g', '8, _h'],
    ['an operand after a comment of two lines', '.text\nf:\nadd x0, x0, /* the\nstep */ #1\nret\n', '#1', '#2'],
    ['code after a carriage return', '.text\nf:\n# one\rmovl $1, %eax\nret\n', '$1', '$2'],
    ['the blank line that ends a definition', '#define X \\\n\nnop\n.text\nret\n', '\n\n', '\n'],
    ['a statement before a link', '.text\nf:\n; movl $1, %eax # https://a\nret\n', '$1', '$2'],
  ])('%s counts', (_, text, from, to) => expect(verdictOf(text, edited(text, from, to))).toBe('changed'));

  test('a link after a semicolon is a comment on any target, and so is what follows a label with no blank', () => {
    const code = '.text\nf:\nmovl $1, %eax\nret\n';
    expect(normalize(`; https://example.org/z/1\n${code}`)).toBe(normalize(code));
    expect(normalize(edited(code, 'f:', 'e: f://one'))).toBe(normalize(`${edited(code, 'f:', 'e: f:')}`));
  });
});

describe('LLVM IR', () => {
  test.each([
    [', section ".initcall1.init"', false],
    [', section "__DATA,__mod_init_func"', false],
    [' #0', false],
    [', section "__TEXT,__literal4,4byte_literals"', true],
    [', align 4', true],
  ])('globals with `%s` may move: %s', (place, expected) => {
    const [a, b] = ['a', 'b'].map((name) => `@${name} = global i32 1${place}\n`);
    expect(maySwap('', a, b, 'llvm', 'attributes #0 = { "data-section"="table" }\n')).toBe(expected);
  });

  const hashed = (digit: number) => `@_ZN1a17h${digit}123456789abcdefE`;

  test.each([
    ['extern_weak global i32', 'changed'],
    ['available_externally global i32 1', 'changed'],
    ['global i32 1', 'renamed'],
  ])('another hash for an %s is %s', (definition, expected) => {
    const text = (name: string) => `${name} = ${definition}\ndefine ptr @f() {\n  ret ptr ${name}\n}\n`;
    expect(verdictOf(text(hashed(0)), text(hashed(9)))).toBe(expected);
  });

  test('exported variables that only their hashes tell apart cannot trade values', () => {
    const text = (a: number, b: number) => `${hashed(0)} = global i32 ${a}\n${hashed(9)} = global i32 ${b}\n`;
    expect(verdictOf(text(1, 2), text(2, 1))).toBe('changed');
  });

  test('a parameter with no name has a number', () => {
    const text = (parameters: string, result: string) => `define i32 @f(${parameters}) {\n  ret i32 ${result}\n}\n`;
    expect(verdictOf(text('i32, i32, i32 %2', '%1'), text('i32, i32, i32 %x', '%0'))).toBe('changed');
    expect(verdictOf(text('{ i8, i8 }, i32, ...', '%1'), text('{ i8, i8 } %a, i32 %b, ...', '%b'))).toBe('renamed');
  });

  test.each([
    ['a node that only looks like a debug flag', '!own = !{!0}\n!0 = !{i32 1, !"CodeView", i32 5}\n'],
    ['code after a carriage return', '; one\r@a = global i32 5\n@b = global i8 0\n'],
  ])('%s counts', (_, text) => expect(verdictOf(text, edited(text, 'i32 5', 'i32 6'), 'llvm')).toBe('changed'));
});

describe('MLIR', () => {
  const global = (name: string, attributes: string) =>
    `llvm.mlir.global external @${name}(1 : i32) ${attributes} : i32\n`;

  test.each([
    ['globals in a section', global('a', '{section = "table"}'), global('b', '{section = "table"}'), false],
    ['other globals', global('a', '{}'), global('b', '{}'), true],
    ['calls of two lines', 'func.call @a()\n  : () -> ()\n', 'func.call @b()\n  : () -> ()\n', false],
    ['launches', 'gpu.launch_func @a::@k\n', 'gpu.launch_func @b::@k\n', false],
    ['a function and a pragma', 'emitc.verbatim "#pragma pack(1)"\n', 'emitc.func @f() {\nemitc.return\n}\n', false],
  ])('%s', (_, first, second, expected) => expect(maySwap('', first, second, 'mlir')).toBe(expected));

  test.each([
    [
      'the value of a store',
      'ml_program.global_store @g = %a : i8\nml_program.global_store @h = %a : i8\n',
      'h = %a',
      'h = %b',
    ],
    ["two slashes in a dialect's text", '#u = #x<a//b>\nfunc.func private @f() attributes {b = #u}\n', '//b', '//c'],
  ])('%s counts', (_, text, from, to) => expect(verdictOf(text, edited(text, from, to), 'mlir')).toBe('changed'));
});

test.each([
  ['', false],
  ['\tEXIT ;\n\tNOP ;\n', true],
])('blocks of a SASS excerpt that end with %j may move: %s', (end, expected) => {
  const block = (label: string, operation: string) => `${label}:\n\t${operation} R1, R1, 0x1 ;\n${end}`;
  expect(maySwap(block('first', 'IADD'), block('second', 'SHL'), block('third', 'SHR'), 'sass')).toBe(expected);
});

describe('a mode that no instruction follows', () => {
  const code = (name: string, end = '') => `.p2align 2\n.globl ${name}\n${name}:\n\taddi a0, a0, 1\n\tret\n${end}`;

  test.each([
    ['', '.option rvc\n'],
    ['', '.option arch, +v\n'],
    ['', '.option push\n.option rvc\n.option pop\n'],
    ['.option push\n.option arch, +v\n.option pop\n', '.option push\n.option arch, +v\n'],
    ['', '.set mips16\n'],
    ['.p2align 4\n', '.code16\n.p2align 4\n'],
    ['.nops 8\n', '.code16\n.nops 8\n'],
    ['.p2align 4\n.option norelax\n', '.option norelax\n.p2align 4\n'],
  ])('changes the object: %j against %j', (...ends) => {
    const [old, now] = ends.map((end) => `.text\n${code('f', end)}`);
    expect(verdictOf(old, now)).toBe('changed');
    expect(isChurn(verdictOf(now, normalize(now)))).toBe(true);
  });

  test('stays last in the normal form', () => {
    const text = `.text\n${code('f')}.section .text.g,"ax"\n${code('g')}.text\n.option norvc\n`;
    expect(isChurn(verdictOf(text, normalize(text)))).toBe(true);
  });

  test('counts for the padding before a symbol only where that is run', () => {
    const text = (last: string, mode: string) => `.text\nf:\n\t${last}\n${mode}.p2align 4\n.code64\ng:\n\tret\n`;
    const verdicts = ['ret', 'incl %eax'].map((last) => isChurn(verdictOf(text(last, ''), text(last, '.code16\n'))));
    expect(verdicts).toEqual([true, false]);
  });
});

test('a comment after the end of a bundle is one on any target', () => {
  const text = (comment: string) => `.text\nf:\n\tlw $r1 = 16[$r10]\n\t;;${comment}\n\tret\n\t;;\n`;
  expect(isChurn(verdictOf(text(''), text('\t# (end cycle 3)')))).toBe(true);
});

describe('objdump -ds of an object file', () => {
  const listing = (...symbols: string[]) =>
    `a.o:     file format elf64-littleaarch64\n\nContents of section .data:\n 0000 01000000 02000000                    ........\n\n` +
    `Disassembly of section .text:\n\n${symbols.join('\n')}`;
  const symbol = (name: string, at: number, code: string, relocation = '') =>
    `${`${at}`.padStart(16, '0')} <${name}>:\n   ${at}:\t${code}\n${relocation}   ${(at + 4).toString(16)}:\td65f03c0 \tret\n`;

  test('a variable lies where the instruction that reaches it says', () => {
    const reading = (place: string) =>
      listing(symbol('f', 0, `90000008 \tadrp\tx8, ${place}`, '\t\t\t0: R_AARCH64_ADR_PREL_PG_HI21\ta\n'));
    expect(verdictOf(reading('0 <f>'), reading('4 <f+0x4>'))).toBe('changed');
    expect(isChurn(verdictOf(reading('4 <f+0x4>'), normalize(reading('4 <f+0x4>'))))).toBe(true);
  });

  test('with no relocations, functions that trade places may have traded variables', () => {
    const [f, g] = [
      (at: number) => symbol('f', at, 'b9400100 \tldr\tw0, [x8]'),
      (at: number) => symbol('g', at, 'b9000100 \tstr\tw0, [x8]'),
    ];
    expect(verdictOf(listing(f(0), g(8)), listing(g(0), f(8)))).toBe('changed');
  });
});

describe('objdump -ds', () => {
  const listing = (load: string, symbols = '') =>
    `a:     file format elf64-x86-64\n\n${symbols}Contents of section .data:\n 403000 01000000 02000000                    ........\n\n` +
    `Disassembly of section .text:\n\n0000000000401000 <f>:\n  401000:\t${load}\n  401006:\tc3\tret\n`;
  const first = '8b 05 fa 1f 00 00\tmov    0x1ffa(%rip),%eax        # 403000 <a>';
  const second = '8b 05 fe 1f 00 00\tmov    0x1ffe(%rip),%eax        # 403004 <a>';

  test('a variable that lies elsewhere in the same bytes has another value', () => {
    expect(verdictOf(listing(first), listing(second))).toBe('changed');
    expect(verdictOf(listing(second), normalize(listing(second)))).toBe('renamed');
  });

  test('without the symbols, it says that it cannot tell whose data it shows', () => {
    const table = 'SYMBOL TABLE:\n0000000000403000 g     O .data\t0000000000000004 a\n\n';
    const unseen = (text: string) => compare(text, `${text}\n`).unseen ?? [];
    expect([unseen(listing(first)), unseen(listing(first, table))]).toEqual([['symbols'], []]);
  });
});
