// The assemblers say whether two programs differ. Where they do, so must their listings.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { normalize } from '../../src/index.js';
import { outcomes, sample, verdictOf } from '../readers/support.js';
import { assembled, has, OBJDUMP, run, scratch } from './tools.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? 6);
const SETTINGS = { seed: 1, numRuns: RUNS };
const LONG = { timeout: 30_000 + 1000 * RUNS };
const mc = (options) => `llvm-mc-19 -filetype=obj ${options}`;

// Each group holds lines that are easily taken for one another. `9` is a label at the function's start.
const X86 = [
  ['add %eax, %ebx', '.byte 0x03, 0xd8', '.byte 0x40, 0x01, 0xc3'],
  ['movq $far, (%r13)', 'movq $0, far(%r13)', 'movq $far+1, (%r13)', 'movq $near, (%r13)'],
  ['call far', 'call near', 'call f0', 'call f1', 'call .+5'],
  ['jne 9b', '.byte 0x0f, 0x85; .long 9b-.-4', 'jne f0+1', 'jne f1', 'jne .+2'],
  ['lea f0(%rip), %rax', 'lea f1(%rip), %rax', 'lea f1+1(%rip), %rax', 'lea 9b(%rip), %rax', 'lea far(%rip), %rax'],
  ['.zero 16', '.zero 32', '.zero 17', '.quad far, 0', '.quad 0, far', '.quad 9b, 0'],
  ['hlt', 'int3', 'nop', 'xchg %ax, %ax', '.byte 0x0f, 0x1f, 0xc0', '.byte 0x06', '.byte 0x07'],
];
const AARCH64 = [
  ['fadd s0, s0, s1', 'fabd s0, s0, s1', '.word 0x1e212800', '.inst 0xffffffff'],
  ['and w0, w0, #0x55555555', '.inst 0x1202f000', '.inst 0x1204f000'],
  ['bl far', 'bl far+4', 'bl f0', 'bl f1', 'b.ne 9b', 'b.ne .+4', 'cbz x0, 9b'],
  ['adr x0, f0', 'adr x0, f1', 'adrp x0, far', 'ldr x0, 9b', 'add x0, x0, :lo12:far'],
  ['.zero 16', '.zero 32', '.quad far', '.quad near', 'brk #0'],
];
const RISCV = [
  ['addi a0, a0, 1', '.insn 4, 0x00150513', 'addi a0, a0, 2'],
  ['call far', 'call near', 'jal f0', 'jal f1', 'beqz a0, 9b', 'bnez a0, 9b', 'beqz a0, .+4'],
  ['la a0, far', 'la a0, f0', 'lui a0, %hi(far)', '.zero 16', '.zero 32'],
];
const THUMB = [
  ['adds r0, #1', 'adds r0, r0, #1', 'adds.w r0, r0, #1', '.inst.n 0x1c40'],
  ['bl far', 'bl far+4', 'bl f0', 'bl f1', 'bne 9b', 'bne.w 9b'],
  ['.word far', '.word far+4', '.word f0', '.word f1', '.zero 16', '.zero 32'],
];
const AMD = [
  ['v_add_f32_e32 v1, v1, v0', 'v_add_f32_e64 v1, v1, v0', 'v_mov_b32 v1, 1.0', '.long 0x7e0202ff, 0x3f800000'],
  ['s_cbranch_execz 9b', 's_cbranch_execz 0', 's_cbranch_execz 1', 's_cbranch_vccz 9b'],
  ['s_add_u32 s4, s4, far@rel32@lo+4', 's_add_u32 s4, s4, far@rel32@lo+8', 's_add_u32 s4, s4, near@rel32@lo+4'],
];

describe.each([
  ['x86-64', 'as', 'objdump', 'ret', X86],
  ['x86-64', 'as', OBJDUMP, 'ret', X86],
  ['AArch64', 'aarch64-linux-gnu-as', 'aarch64-linux-gnu-objdump', 'ret', AARCH64],
  ['AArch64', mc('-triple=aarch64'), OBJDUMP, 'ret', AARCH64],
  ['RISC-V', 'riscv64-linux-gnu-as -march=rv64gc', 'riscv64-linux-gnu-objdump', 'ret', RISCV],
  ['Thumb', mc('-triple=thumbv7-linux-gnueabi'), OBJDUMP, 'bx lr', THUMB],
  ['AMD GPU', mc('-triple=amdgcn-amd-amdhsa -mcpu=gfx90a'), OBJDUMP, 's_endpgm', AMD],
])('%s, by %s and %s', (_, assembler, objdump, ending, groups) => {
  const line = fc
    .tuple(fc.constantFrom(...groups), fc.nat(99))
    .map(([group, at]) => ({ group, text: group[at % group.length] }));
  const program = fc.array(fc.array(line, { minLength: 1, maxLength: 4 }), { minLength: 2, maxLength: 3 });
  const symbol = (name, lines) => `.type ${name}, %function\n${name}:\n9:\n${[...lines, ending].join('\n')}\n`;
  const sourceOf = (functions) =>
    functions
      .map((lines, at) =>
        symbol(
          `f${at}`,
          lines.map(({ text }) => text),
        ),
      )
      .join('');
  function build(source) {
    const object = assembled(source, assembler);
    return object && { object, listing: run(`${objdump} -dr unit.o`) };
  }

  describe.skipIf(![assembler, objdump, OBJDUMP].every(has))('objdump', () => {
    test('other bytes or relocations are a change, in the normal form too', LONG, () => {
      const property = fc.property(program, fc.nat(99), fc.nat(99), fc.nat(99), (functions, which, where, what) => {
        const lines = functions[which % functions.length];
        const { group } = lines[where % lines.length];
        const edited = lines.with(where % lines.length, { group, text: group[what % group.length] });
        const [old, now] = [functions, functions.with(which % functions.length, edited)].map(sourceOf).map(build);
        fc.pre(Boolean(old && now && old.object !== now.object));
        expect(verdictOf(old.listing, now.listing)).toBe('changed');
        expect(verdictOf(normalize(old.listing), normalize(now.listing))).toBe('changed');
        expect(['identical', 'renamed']).toContain(verdictOf(old.listing, normalize(old.listing)));
      });
      fc.assert(property, SETTINGS);
    });

    test('code that only moves is churn', () => {
      const code = symbol('f', [groups[0][0], groups.flat().find((text) => /^\w.* 9b$/.test(text))]);
      const [old, now] = [code, symbol('extra', [groups[0][0]]) + code].map(build);
      expect(outcomes(old.listing, now.listing)).toEqual({ extra: 'added', f: 'churn' });
    });
  });
});

/** Edits that keep most texts valid: a word for another of its kind, quotes, and line breaks. */
function edits(text: string, word: RegExp, spellings: ((piece: string) => string)[]) {
  const pieces = text.split(word);
  const place = fc.constantFrom(...[...pieces.keys()].filter((at) => at % 2 === 1));
  const respelled = fc.array(fc.tuple(place, fc.constantFrom(...spellings)), { maxLength: 12 });
  return fc.tuple(respelled, place, fc.nat()).map(([respellings, at, nth]) => {
    const near = pieces.filter(
      (piece, other) => other % 2 === 1 && Math.abs(other - at) < 60 && piece[0] === pieces[at][0],
    );
    const sides = [[...pieces], pieces.with(at, near[nth % near.length])];
    for (const side of sides) for (const [index, spell] of respellings) side[index] = spell(side[index]);
    return sides.map((side) => side.join(''));
  });
}

const MLIR_OPT = ['mlir-opt-19', 'mlir-opt'].find(has) ?? 'mlir-opt';

describe.each([
  [
    'llvm',
    'opt-19 -passes=strip -S',
    readFileSync(new URL('sources/names.ll', import.meta.url), 'utf8'),
    /([%@][\w.]+)/,
    [(name) => name.replace(/^([%@])([\w.]+)$/, '$1"$2"'), (name) => `\n${name}`, (name) => `${name} ; "\n`],
  ],
  [
    'mlir',
    `${MLIR_OPT} --mlir-print-op-generic --mlir-print-local-scope`,
    sample('sample.mlir'),
    /([%@#][a-z]\w*|%\d+)/,
    [(name) => `\n${name}`, (name) => `${name}\n`, (name) => `${name} // {\n`],
  ],
])('%s', (language, printer, text, word, spellings) => {
  const printed = (source) => {
    writeFileSync(join(scratch, 'unit.ir'), source);
    return run(`${printer} unit.ir`);
  };

  test.skipIf(!has(printer))('what its own parser tells apart is a change, however it is spelled', LONG, () => {
    const property = fc.property(edits(text, word, spellings), ([old, now]) => {
      const meaning = old !== now && printed(now);
      fc.pre(Boolean(meaning) && meaning !== (printed(old) ?? meaning));
      expect(verdictOf(old, now, language)).toBe('changed');
    });
    fc.assert(property, SETTINGS);
  });
});
