import { describe, expect, test, vi } from 'vitest';
import { filterAssembly } from '../src/index.js';
import { ALL, run, texts } from './support.js';

describe('objdump', () => {
  const LISTING = [
    'a.o:     file format elf64-x86-64',
    '0000000000000000 <_start>:',
    '   0:\t90                   \tnop',
    '',
    '0000000000000010 <f>:',
    'f():',
    '/app/example.c:5 (discriminator 1)',
    '  10:\te9 00 00 00 00       \tjmp    15 <f+0x5>',
    '\t\t\t11: R_X86_64_PLT32\tg-0x4',
    '  15:\te8 00 00 00 00       \tcall   0 <_start>',
  ];

  test('gives headers, instructions and relocations', () => {
    const source = { file: null, line: 5, mainsource: true };
    const labels = [{ name: 'f', range: { startCol: 13, endCol: 14 } }];
    expect(run('binary', LISTING, { hideFunctions: '^_' })).toEqual({
      asm: [
        { text: 'f:', source: null, labels: [] },
        { text: ' jmp    15 <f+0x5>', source, labels, address: 16, opcodes: ['e9', '00', '00', '00', '00'] },
        { text: '   R_X86_64_PLT32 g-0x4', address: 17 },
        { text: ' call   0 <_start>', source, labels: [], address: 21, opcodes: ['e8', '00', '00', '00', '00'] },
      ],
      labelDefinitions: { f: 1 },
    });
  });

  test('library drops code with no position, and its label but not the definition', () => {
    const { asm, labelDefinitions } = run('binary,library,dontMaskFilenames', LISTING);
    expect(asm.slice(0, 2)).toMatchObject([{ text: 'f:' }, { source: { file: 'example.c' } }]);
    expect(labelDefinitions).toEqual({ _start: 1, f: 1 });
  });

  test('a global regex hides every match', () => {
    expect(texts('binary', ['0 <a>:', '1 <a2>:', '2 <b>:'], { hideFunctions: /a/g })).toEqual(['b:']);
  });

  test('demangled headers, words of bytes and excerpts are read', () => {
    const { asm } = run('binary,trim', ['   0:\tf000 f800 \tbl\t8', '0008 <v<int>::size() const>:']);
    expect(asm).toMatchObject([{ text: ' bl 8', opcodes: ['f000', 'f800'] }, { text: 'v<int>::size() const:' }]);
  });

  test('with no bytes shown, a mnemonic is not taken for them', () => {
    const lines = ['00 <f>:', '   0:\tfadd   %st', '   2:\tadd    %eax,%eax', '   4:\tret'];
    expect(texts('binary', lines)).toEqual(['f:', ' fadd   %st', ' add    %eax,%eax', ' ret']);
  });

  test('a long listing is not cut', () => {
    expect(run('binary', ['0 <f>:', ...Array(6000).fill('  0:\t90 \tnop')]).asm).toHaveLength(6001);
  });

  test('assembler source gives nothing, with a warning', () => {
    const onWarning = vi.fn();
    expect(texts('binary', ['f:', '1: ret'], { onWarning })).toEqual([]);
    expect(onWarning).toHaveBeenCalledWith(expect.stringContaining('left nothing'));
  });
});

describe('sass', () => {
  const PLAIN = [
    '\t.elftype\t@"ET_EXEC"',
    '\t.global k',
    'k:',
    '.text.k:',
    '\t//## File "k.cu", line 2',
    '        /*0000*/                   DEPBAR.LE SB0, {1} ;',
    '\t//## File "a.h", line 9 inlined at "k.cu", line 3',
    '.L_x_0:',
    '        /*0010*/               @P0 BRA `(.L_x_0) ;',
    '        /*0020*/ \t.byte\t0x00',
  ];
  const WITH_ENCODINGS = PLAIN.map((line) => (line.endsWith(';') ? `${line} /* 0x0a */\n   /* 0x0b */` : line));

  test('binary reads instructions with and without an encoding', () => {
    const expected = ['k:', ' DEPBAR.LE SB0, {1} ', '.L_x_0:', ' @P0 BRA `(.L_x_0) '];
    expect(texts('binary', PLAIN)).toEqual(expected);
    expect(texts('binary', WITH_ENCODINGS)).toEqual(expected);
    expect(run('binary', WITH_ENCODINGS).asm[3]).toMatchObject({
      address: 16,
      opcodes: ['0a'],
      labels: [],
      source: { line: 2 },
    });
  });

  test('the second of a dual-issued pair ends at its brace', () => {
    expect(texts('binary', [' /*0008*/ {  MOV R0, R1 ;', ' /*0010*/ @P0 EXIT }'])).toEqual([
      ' MOV R0, R1 ',
      ' @P0 EXIT ',
    ]);
  });

  test('local labels are hidden with their function', () => {
    expect(texts('binary', PLAIN, { hideFunctions: '^k$' })).toEqual([]);
  });

  test('a guard is no comment', () => {
    expect(texts(ALL, PLAIN).slice(0, 4)).toEqual(['k:', 'DEPBAR.LE SB0, {1} ;', '.L_x_0:', '@P0 BRA `(.L_x_0) ;']);
  });

  test('the output of cuobjdump loses nothing', () => {
    const lines = ['\tcode for sm_80', '\t\tFunction : k', ...[5, 8].map((line) => WITH_ENCODINGS[line])];
    expect(texts('binary', lines)).toEqual(['k:', ' DEPBAR.LE SB0, {1} ', ' @P0 BRA `(.L_x_0) ']);
    expect(texts(ALL, lines).join()).toMatch(/DEPBAR.*@P0 BRA/);
  });

  test('a listing with encodings is read as binary by default, since comments would lose its instructions', () => {
    expect(filterAssembly(WITH_ENCODINGS.join('\n'))).toEqual(run('binary', WITH_ENCODINGS));
    const onWarning = vi.fn();
    expect(texts(ALL, WITH_ENCODINGS, { onWarning }).join()).not.toContain('BRA');
    expect(onWarning).toHaveBeenCalledWith(expect.stringContaining("add 'binary'"));
  });
});

test('ca65 lists bytes beside the source', () => {
  const lines = [
    'ca65 V2.19',
    '000000r 1               .proc f',
    '000000r 1               ',
    '00000Ar 1  AD rr rr         lda x',
  ];
  expect(run('binary', lines)).toEqual({
    asm: [{ text: `${' '.repeat(21)}.proc f` }, { text: '00000A: AD rr rr     lda x' }],
  });
});

test('da65 puts each label on a line of its own', () => {
  const lines = ['; da65 V2.19', 'L0010           := $0010', 'L8000:  jmp     L8000', 'L8003:  .byte   $01'];
  expect(run(`binary,${ALL}`, lines)).toEqual({
    asm: [
      { text: 'L0010 := $0010' },
      { text: 'L8000:', address: 0x8000 },
      { text: '  jmp     L8000', labels: [{ name: 'L8000', range: { startCol: 11, endCol: 16 } }] },
    ],
    labelDefinitions: { L0010: 2, L8000: 3 },
  });
  expect(texts('binary', lines).slice(-2)).toEqual(['L8003:', '  .byte   $01']);
});

test.each([
  [
    '--visualize-jumps',
    '00 <f>:\n   0:\t/-- 74 01  \tje 3 <f+0x3>\n   2:\t|   90     \tnop\n   3:\t\\-> c3     \tret\n',
  ],
  ['--prefix-addresses', '00000000 <f> je 3 <f+0x3>\n00000002 <f+0x2> nop\n00000003 <f+0x3> ret\n'],
])('objdump %s loses no instruction', (_, text) => {
  const { asm } = filterAssembly(text, { filters: ['binary'] });
  expect(asm.map((line) => line.text)).toEqual(['f:', ' je 3 <f+0x3>', ' nop', ' ret']);
});

test('library leaves no label without its code', () => {
  const stub = (name: string) => `0000000000001030 <${name}>:\n    1030:\tc3    \tret\n`;
  const text = `${stub('_init')}${stub('puts@plt')}${stub('_start')}0000000000001139 <main>:\nmain():\n/a/m.c:2\n    1139:\tc3    \tret\n`;
  const { asm } = filterAssembly(text, { filters: ['binary', 'library'] });
  expect(asm.map((line) => line.text)).toEqual(['main:', ' ret']);
});
