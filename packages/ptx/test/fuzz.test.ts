import { readdirSync, readFileSync } from 'node:fs';
import { InputError } from '@asmgold/base';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { normalizePtx, parsePtx } from '../src/index.js';
import { normalize } from './support.js';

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
