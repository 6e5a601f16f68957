import { InputError } from '@asmgold/base';
import { detectLanguage } from '@asmgold/languages';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { normalize } from '../../src/index.js';
import { sample, verdictOf } from './support.js';

const SETTINGS = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 25) };
const SPLINTERS = ['', ...'{}[]()<>;,:@!#%^"\'=.\n ', '/*', '//', '.L1', '%0', '.section', 'define', 'x:'];

/** The outcome, where refusing the input is one. */
function attempt<Result>(action: () => Result): Result | 'refused' {
  try {
    return action();
  } catch (error) {
    if (error instanceof InputError && error.line !== undefined) return 'refused';
    throw error;
  }
}

describe.each([
  ['gcc-more.s', 'gnu'],
  ['clang-more.s', 'gnu'],
  ['apple-base.s', 'gnu'],
  ['nvdisasm-more.sass', 'sass'],
  ['cuobjdump-base.sass', 'sass'],
  ['nvdisasm-whole.sass', 'sass'],
  ['gcc-more.objdump', 'objdump'],
  ['clang-more.ll', 'llvm'],
  ['printed.mlir', 'mlir'],
  ['generic.mlir', 'mlir'],
  ['lowered.mlir', 'mlir'],
])('%s', (name, language) => {
  const text = sample(name);
  const normal = normalize(text);

  test('its normal form is stable, in the same language, and only a renaming', () => {
    expect([detectLanguage(text), detectLanguage(normal)]).toEqual([language, language]);
    expect([normalize(normal), normalize(text, { like: normal })]).toEqual([normal, normal]);
    expect(verdictOf(text, normal)).toBe('renamed');
  });

  test('the way that it was saved does not count', () => {
    expect(normalize(`\ufeff${text.replaceAll('\t', '    ').replaceAll('\n', '\r\n').trimEnd()}`)).toBe(normal);
  });

  // The normal form has no comments or debug data, so each word counts, except a name that stands only once.
  test('no word can be changed unseen', () => {
    const pieces = normal.split(/([%^!#]?[\w.$]+)/);
    const isLoneName = (word: string) =>
      /^(?:[%^]?(?:v|bb|\d)\d*)$/.test(word) &&
      pieces.filter((it) => it.replace('%', '') === word.replace('%', '')).length === 1;
    const places = pieces.flatMap((word, at) => (at % 2 === 1 && !isLoneName(word) ? [at] : []));
    const mutation = fc.property(fc.constantFrom(...places), fc.constantFrom(...places), (at, from) => {
      fc.pre(pieces[at] !== pieces[from]);
      const mutant = pieces.with(at, pieces[from]).join('');
      expect(['changed', 'refused']).toContain(attempt(() => verdictOf(normal, mutant, language)));
    });
    fc.assert(mutation, SETTINGS);
  });

  test('damage gives a result or an error with its place', () => {
    const edit = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom(...SPLINTERS));
    const damage = fc.property(fc.array(edit, { minLength: 1, maxLength: 8 }), (edits) => {
      const pieces = text.split(/\b/);
      for (const [at, count, splinter] of edits) pieces.splice(at % pieces.length, count, splinter);
      const damaged = pieces.join('');
      expect(['identical', 'refused']).toContain(attempt(() => verdictOf(damaged, damaged, language)));
      attempt(() => normalize(damaged, { language, like: text }));
    });
    fc.assert(damage, SETTINGS);
  });
});

test.each([
  ['a split global', '@tab.0 = internal global i32 2\ndefine ptr @f() {\n  ret ptr @tab.0\n}\n'],
  ['a Thumb jump table', '\t.text\n\t.globl f\nf:\n\ttbb [pc, r0]\n.LJTI0_0:\n\t.byte 1, 2\n\tbx lr\n'],
])('the normal form of %s is only a renaming', (_, text) => {
  expect(['identical', 'renamed']).toContain(verdictOf(normalize(text), text));
});
