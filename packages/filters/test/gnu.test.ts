import { describe, expect, test } from 'vitest';
import { ALL, run, texts } from './support.js';

const sources = (filters, lines) =>
  run(filters, lines).asm.flatMap(({ text, source }) => (text.includes('nop') ? [source] : []));
const mentioned = (line) =>
  run('none', ['f:', '.L1:', '"q.1":', ' jmp f, .L1, "q.1"', line]).asm[4].labels.map(({ name }) => name);

describe('lines', () => {
  test('blank lines collapse, and none starts the output', () => {
    expect(texts(ALL, ['', ' nop', '\t', '# c', '', ' ret', ''])).toEqual([' nop', '', ' ret', '']);
  });

  test('a tab is as wide as its drift makes it', () => {
    expect(texts('none', ['\tmov\ta, b\t\t# c'])).toEqual([`        mov     a, b${' '.repeat(6)}${' '.repeat(4)}# c`]);
  });

  test('only instructions have a source', () => {
    const lines = [
      '.file 1 "a.c"',
      '.loc 1 2 0',
      'a: nop',
      '%x = add y',
      'x = 1',
      '.inst 0x1',
      '.size a.instance, 4',
      '.p2align 4',
      '(b)',
    ];
    const placed = run('none', lines).asm.filter((line) => line.source !== null);
    expect(placed.map((line) => line.text)).toEqual(['a: nop', '%x = add y', '.inst 0x1', '.size a.instance, 4']);
  });

  test('text outside ASCII keeps its columns', () => {
    const { asm } = run(ALL, ['f:', ' lea é😀,\tf']);
    expect(asm[1]).toMatchObject({ text: ' lea é😀,       f', labels: [{ range: { startCol: 17, endCol: 18 } }] });
  });
});

describe('mentions', () => {
  test('carry a range, and a target when they have a suffix', () => {
    expect(run(ALL, ['f:', ' call f@PLT']).asm[1].labels).toEqual([
      { name: 'f@PLT', range: { startCol: 7, endCol: 12 }, target: 'f' },
    ]);
  });

  test.each([
    [' mov $.L1, $f', ['.L1']],
    [' call "q.1"', ['"q.1"']],
    [' f f # f', ['f']],
    [' add f; f', ['f']],
    ['g: jmp f', []],
  ])('%s mentions %j', (line, names) => expect(mentioned(line)).toEqual(names));

  test('properties of objects are names like any other', () => {
    const { asm, labelDefinitions } = run(ALL, ['constructor:', '__proto__:', ' call __proto__, toString']);
    expect(Object.entries(labelDefinitions)).toEqual([['__proto__', 1]]);
    expect(asm[1].labels.map(({ name }) => name)).toEqual(['__proto__']);
  });
});

describe('labels', () => {
  test.each([
    [' .globl f', true],
    ['.weak f', true],
    ['.export f', true],
    [' .globl g, f', false],
    ['.type f, %function', true],
    [' .type f, @object', false],
    [' jmp f', true],
    [' nop # f', true],
    [' jmp g@f', true],
    ['.L3: jmp f', true],
    [' .size f, 4', false],
  ])('after %j, f is used: %s', (line, used) => {
    expect(texts('directives,labels', ['f:', line]).includes('f:')).toBe(used);
  });

  test('without directives, every line uses its names, save one that starts with a dot', () => {
    expect(texts('labels', ['f:', '.L1:', '.L2:', ' .quad .L2', '1:'])).toEqual(['f:', '.L2:', ' .quad .L2']);
  });

  test('a name may start with $ only if a label does', () => {
    expect(texts(ALL, ['$L2:', '$L3:', ' b $L2'])).toEqual(['$L2:', ' b $L2']);
    expect(texts(ALL, ['f:', ' mov $f, %eax'])).toContain('f:');
  });

  test('a label with anything after it stays and is recorded; a bare unused one is not recorded', () => {
    expect(run('directives', ['a: # note', 'b:']).labelDefinitions).toEqual({ a: 1 });
    expect(texts(ALL, ['a: # note', 'b:'])).toEqual(['a: # note']);
  });

  test('the last definition wins', () => {
    expect(run(ALL, ['f:', ' jmp f', 'f:']).labelDefinitions).toEqual({ f: 3 });
  });

  test('data is used through its owners, transitively', () => {
    const lines = [' lea b', ' .data', 'a:', 'b:', ' .quad c', 'c:', ' .quad e', 'd:', ' .quad a', 'e:', ' .long 1'];
    expect(texts(ALL, lines)).toEqual([' lea b', 'b:', ' .quad c', 'c:', ' .quad e', 'e:', ' .long 1']);
  });

  test('ownership ends with the block', () => {
    expect(texts(ALL, [' lea a', 'a:', ' .section x', ' .quad b', 'b:'])).toEqual([' lea a', 'a:']);
  });

  test('data within a function needs no owner', () => {
    expect(texts(ALL, [' .cfi_startproc', ' .word .L1', ' .cfi_endproc', '.L1:'])).toEqual(['.L1:']);
  });

  test('unused aliases go', () => {
    const lines = ['a = .', 'b = 4', ' .set c, d', ' .set e, .', ' .set f, . + 0', ' .set noreorder'];
    expect(texts(ALL, lines)).toEqual(['b = 4', ' .set f, . + 0']);
  });

  test('a used alias is recorded and mentions itself', () => {
    const { asm, labelDefinitions } = run(ALL, [' call a', ' .set a, b']);
    expect(labelDefinitions).toEqual({ a: 2 });
    expect(asm[1].labels.map(({ name }) => name)).toEqual(['a']);
  });

  test('an anchor passes its use to the next run of labels', () => {
    const lines = [' ldr .LA', ' .set .LA, . + 0', ' .size x, 4', 'x:', 'y:', ' .word 1', 'z:', ' .word 2'];
    expect(texts(ALL, lines)).toEqual([' ldr .LA', ' .set .LA, . + 0', 'x:', 'y:', ' .word 1']);
  });

  test.each([
    ['#APP', '#NO_APP'],
    ['# Begin ASM', '# End ASM'],
  ])('an indented label counts between %s and %s', (start, end) => {
    expect(texts(ALL, [start, '  a:', '  b:', ' jmp a', end, '  c:'])).toEqual(['a:', ' jmp a', '  c:']);
  });
});

describe('directives', () => {
  test('data stays only under a live label', () => {
    const lines = [' .long 0', ' .globl a', 'a:', ' .string16 "x"', ' .align 4', ' .dc.l 1', 'b:', ' .long 2'];
    expect(texts(ALL, lines)).toEqual(['a:', ' .string16 "x"', ' .dc.l 1']);
    expect(texts('directives', lines)).toEqual(['a:', ' .string16 "x"', ' .dc.l 1', 'b:', ' .long 2']);
  });

  test.each([' .text', ' nop # see .data', ' .stabn 100,0,0,a'])('%j ends the label', (line) => {
    expect(texts(ALL, [' .globl a', 'a:', line, ' .long 1'])).not.toContain(' .long 1');
  });

  test('a longer word does not end the block', () => {
    expect(texts(ALL, [' .globl a', 'a:', ' .textual', ' .long 1'])).toEqual(['a:', ' .long 1']);
  });
});

describe('comments', () => {
  test('each kind goes', () => {
    expect(texts('comments', [' # a', '// b', ' @ c', '; d', ';', ';; e', ' nop # f'])).toEqual([' nop # f']);
  });

  test('the end of a bundle and a label stay', () => {
    expect(texts('comments', [';;', ' ;; # a', '@f:'])).toEqual([';;', ' ;; # a', '@f:']);
  });

  test('a block comment takes the white space after it', () => {
    expect(texts('comments', [' /* a', 'b */', '', '  nop /* c */', '/* open'])).toEqual(['nop /* c */', '/* open']);
  });

  test('code between two block comments stays', () => {
    expect(texts('comments', ['/* a */', ' /* b */ nop /* c */'])).toEqual(['/* b */ nop /* c */']);
  });
});

describe('trim', () => {
  test.each([
    ['\tmov\ta,   b  ', '  mov a, b '],
    [' nop', ' nop'],
    [' .ascii  "a   b"  "\\"  c"  ', ' .ascii "a   b""\\"  c"'],
    ['  "open   string', '  "open string'],
  ])('%j', (line, trimmed) => expect(texts('trim', [line])).toEqual([trimmed]));

  test('label columns refer to the trimmed text', () => {
    expect(run('trim', ['f:', '\tjmp\tf']).asm[1].labels[0].range).toEqual({ startCol: 7, endCol: 8 });
  });
});

describe('positions', () => {
  test.each([
    ['.file 1 "/app/example.c"', null],
    ['.file 1 "<stdin>"', null],
    ['.file 1 "-"', null],
    ['.file 1 "/example.d/a.h"', '/example.d/a.h'],
    ['.file 1 "/app" "a.h" md5 0x1', 'a.h'],
    ['.file 1 "/app" "/usr/a.h"', '/usr/a.h'],
    ['.file 1 "d" "C:\\\\a.h"', 'd/C:\\\\a.h'],
    ['.file 1 "/tmp/compiler-explorer-compiler12-x/lib/a.h"', 'lib/a.h'],
    ['.cv_file 1 "a.h" "0A1B" 1', 'a.h'],
  ])('%s, even after its use, is %j', (directive, file) => {
    expect(sources('none', [' .loc 1 7 3', ' nop', directive])).toEqual([{ file, line: 7, column: 3 }]);
  });

  test('dontMaskFilenames keeps the name', () => {
    const lines = ['.file 1 "/app/example.c"', '.file 2 "a.h"', '.loc 1 1 0', 'nop', '.loc 2 2 0', 'nop'];
    expect(sources('dontMaskFilenames', lines)).toEqual([
      { file: 'example.c', line: 1, mainsource: true },
      { file: 'a.h', line: 2, mainsource: false },
    ]);
  });

  test.each([
    [' .cv_loc 0 1 5 2', { file: 'a.h', line: 5, column: 2 }],
    [' .d2line 5', { file: null, line: 5 }],
    [' .dbg line, "b.c", 5', { file: 'b.c', line: 5 }],
    [' .stabn 68,0,5,x', { file: null, line: 5 }],
    [' .stabn 132,0,0,x', null],
    [' .cfi_endproc', null],
    [' .loc 9 5 0', { file: 'a.h', line: 1 }],
    [' .loc 1 5', { file: 'a.h', line: 1 }],
    [' .local 1 5 0', { file: 'a.h', line: 1 }],
  ])('%j', (line, source) => {
    expect(sources('none', ['.file 1 "a.h"', ' .loc 1 1 0', line, ' nop'])).toEqual([source]);
  });
});

describe('library', () => {
  const FILES = [' .file 1 "example.c"', ' .file 2 "lib.h"', ' .globl f', ' .globl g'];
  const library = (lines) => run(`${ALL},library`, [...FILES, ...lines]);
  const shown = (lines) => library(lines).asm.map((line) => line.text);

  test('a function from another file goes with its label', () => {
    const { asm, labelDefinitions } = library(['f:', ' .loc 2 1 0', ' a', ' .text', 'g:', ' .loc 1 1 0', ' call f']);
    expect(asm).toMatchObject([{ text: 'g:' }, { text: ' call f', labels: [] }]);
    expect(labelDefinitions).toEqual({ g: 1 });
  });

  test('inlined code stays, before and after main-source code', () => {
    const lines = ['f:', ' .loc 2 1 0', ' a', ' .loc 1 1 0', ' b', ' .loc 2 1 0', ' c'];
    expect(shown(lines)).toEqual(['f:', ' a', ' b', ' c']);
  });

  test('main-source code in a later block saves nothing', () => {
    expect(shown(['f:', ' .loc 2 1 0', ' a', ' .cfi_endproc', ' .loc 1 1 0', ' b'])).toEqual([' b']);
  });

  test.each([[' a'], ['']])('a stretch after %j stays', (line) => {
    expect(shown(['f:', line, ' .loc 2 1 0', ' b'])).toEqual(['f:', line, ' b']);
  });
});

test('an instruction that follows a directive in inline assembly is kept, with the label that it uses', () => {
  const text = '.L1:\n#APP\n\t.p2align 4; jmp .L1\n\t.ident "a; b"\n#NO_APP\n\t.p2align 2 ; a comment';
  expect(texts(ALL, [text]).map((line) => line.trim())).toEqual(['.L1:', '.p2align 4; jmp .L1']);
});

describe('a label that a kept line names stays', () => {
  test.each([
    ['a numeric one', ['1:', '\tjz 2f', '\tjmp 1b', '2:', '3:', '\tret'], ['1:', '2:'], '3:'],
    ['an indented one', ['\tloop a9, .Lend', '\t.Lend:', '\t.Lidle:', '\tret'], ['.Lend:'], '.Lidle:'],
    ['an indented one with code', ['\t.Lidle: ret', '.Lno:'], ['.Lidle: ret'], '.Lno:'],
    ['one that an alias names', ['\tjmp w', '\t.set w, .Lf', '.Lf:', '.Lno:', '\tret'], ['.Lf:'], '.Lno:'],
    ['one that an assignment names', ['\tmov $n, %eax', 'n = .Lend - 4', '.Lend:', '.Lno:'], ['.Lend:'], '.Lno:'],
    ['one in data that is not indented', ['\tjmp *t', 't:', '.quad .Lf', '.Lf:', '\tret', '.Lno:'], ['.Lf:'], '.Lno:'],
  ])('%s', (_, lines, kept, unused) => {
    const shown = texts('directives,labels', lines).map((line) => line.trim());
    expect(shown).toEqual(expect.arrayContaining(kept));
    expect(shown).not.toContain(unused);
  });
});

describe('library, on a source that is not called example', () => {
  const unit = (...files: string[]) =>
    files.flatMap((file, at) => [
      `\t.file ${at + 1} ${file}`,
      '\t.text',
      `\t.globl f${at}`,
      `f${at}:`,
      `\t.loc ${at + 1} 1 0`,
      '\tret',
    ]);
  const kept = (lines: string[]) => texts('directives,labels,library', lines).filter((line) => line.endsWith(':'));

  test.each([
    ['"unit.c"', '"/usr/include/stdio.h"'],
    ['"/home/a" "src/k.cpp"', '"/opt/gcc/include/c++/vector"'],
    ['"src/lib.rs"', '"/rustc/59807616e/library/core/src/cmp.rs"'],
    ['"/app/example.c"', '"/app/included.c"'],
  ])('keeps %s and drops %s', (own, other) => expect(kept(unit(own, other))).toEqual(['f0:']));

  test.each([
    ['(Debian 12.2.0-14) 12.2.0', ['f0:']],
    ['(GCC-Explorer-Build) 8.1.0', []],
  ])('of DWARF 4 for an absolute path from gcc %s, it keeps %j', (release, labels) => {
    const files = unit('"/tmp/foo.cc"', '"/usr/include/stdio.h"');
    expect(kept(['\t.file "foo.cc"', ...files, `\t.ident "GCC: ${release}"`])).toEqual(labels);
  });

  test('keeps all where only headers have code', () => expect(kept(unit('"a.h"', '"b.h"'))).toEqual(['f0:', 'f1:']));
});
