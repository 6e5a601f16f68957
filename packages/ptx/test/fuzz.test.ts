import { readdirSync, readFileSync } from 'node:fs';
import { InputError } from '@asmgold/base';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { globalsOf, normalizePtx, parsePtx } from '../src/index.js';
import { kernel, normalize } from './support.js';

const folder = new URL('../../../fixtures/ptx/', import.meta.url);
const fixtures = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.ptx'))
  .sort()
  .map((path) => readFileSync(new URL(path, folder), 'utf8'));
const SPLINTERS = [
  '',
  ...'{}[]();,:@!|<>-+"#._%\n\0',
  '/*',
  '//',
  '.reg',
  '.func',
  '.version 1.0',
  '0f',
  '1e',
  '%r1',
  'x',
];
const SETTINGS = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 400) };

test('a damaged fixture gives a stable normal form or an error with its place', () => {
  const edit = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom(...SPLINTERS));
  const damage = fc.property(
    fc.constantFrom(...fixtures),
    fc.boolean(),
    fc.array(edit, { minLength: 1, maxLength: 3 }),
    (text, isPaste, edits) => {
      const pieces = (isPaste ? text.replace(/^\s*\.(?:version|reg).*/gm, '') : text).split(/\b/);
      for (const [at, count, splinter] of edits) pieces.splice(at % pieces.length, count, splinter);
      let normal: string;
      try {
        normal = normalize(pieces.join(''));
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect(error).toMatchObject({ line: expect.any(Number), column: expect.any(Number) });
        return;
      }
      expect(normalize(normal)).toBe(normal);
    },
  );
  fc.assert(damage, SETTINGS);
});

test('no wished names change what a module means', () => {
  const names = ['%r1', '%r01', '%r2', '%rd1', '%p0', '$L0', 'arg0', 'param_0', 'saxpy', '%tid', '_', '$str$1', 'a'];
  const wished = fc.property(
    fc.constantFrom(...fixtures),
    fc.func(fc.option(fc.constantFrom(...names), { nil: undefined })),
    (text, wish) => {
      expect(normalize(normalizePtx(parsePtx(text), { names: ({ id }) => wish(id % 40) }))).toBe(normalize(text));
    },
  );
  fc.assert(wished, { ...SETTINGS, numRuns: SETTINGS.numRuns / 8 });
});

test('a body that is parsed on demand is the same, and a damaged one fails at once in the same way', () => {
  const texts = ['clang-19/showcase', 'edited/showcase'].map((name) =>
    readFileSync(new URL(`../../../fixtures/ptx/${name}.ptx`, import.meta.url), 'utf8'),
  );
  texts.push(
    kernel(
      '.reg .b32 %r<4>; .reg .b32 t; mov.u32 t, shadowed; { .local .b32 shadowed; ld.local.u32 %r1, [shadowed]; L: } L: call f, (); @%p1 bra L;',
      '.global .b32 shadowed; .func f();',
    ),
  );
  const outcome = (text, isLazy) => {
    let modules;
    try {
      modules = parsePtx(text, { isLazy });
    } catch (error) {
      return error.message;
    }
    const declared = (item) => globalsOf(item).flatMap(({ kind, name }) => (kind === 'external' ? [] : name));
    return [modules.flatMap(({ items }) => items.map(declared)), normalizePtx(modules)];
  };
  expect(
    texts
      .flatMap((text) => parsePtx(text, { isLazy: true })[0].items)
      .filter((it) => it.kind === 'function' && it.skimmed),
  ).toHaveLength(11);
  const damage = fc.tuple(
    fc.nat(),
    fc.nat(3),
    fc.constantFrom('', ...'{}[](),;:@!|+-.%09xf \n"/', 'L:', 'bra ', '.reg'),
  );
  fc.assert(
    fc.property(fc.constantFrom(...texts), damage, (text, [place, length, insert]) => {
      const at = place % text.length;
      const damaged = text.slice(0, at) + insert + text.slice(at + length);
      expect(outcome(damaged, true)).toEqual(outcome(damaged, false));
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 400) },
  );
});
