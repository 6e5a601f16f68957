import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { check } from '@asmgold/approve';
import { decodeText } from '@asmgold/base';
import { normalize } from '@asmgold/diff';
import { filterAssembly, goldenJson } from '@asmgold/filters';
import { describe, expect, test } from 'vitest';
import { asmgold, ROOT, scratchFolder, writeFiles } from './support/cli.js';

const SAMPLES = [
  'fixtures/ptx/clang-19/line-info.ptx',
  'fixtures/asm/gcc-14/shapes-debug.s',
  ...['clang-base.ll', 'cuobjdump-base.sass', 'nvdisasm-base.sass', 'gcc-base.objdump', 'lowered.mlir'].map(
    (name) => `packages/diff/test/readers/samples/${name}`,
  ),
].map((path) => `${readFileSync(join(ROOT, path), 'utf8').trimEnd()}\n`);
const [PTX, GNU, , , SASS, OBJDUMP] = SAMPLES;

const filtered = (text, options?) => goldenJson(filterAssembly(text, options));

describe.each(
  Object.entries({
    CRLF: (text) => text.replaceAll('\n', '\r\n'),
    'CRLF converted twice': (text) => text.replaceAll('\n', '\r\r\n'),
    CR: (text) => text.replaceAll('\n', '\r'),
    'a byte-order mark': (text) => `\uFEFF${text}`,
    'UTF-16': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'no final newline': (text) => text.trimEnd(),
  }),
)('saved with %s', (_, save) => {
  test('every language filters and normalizes as before', () => {
    for (const clean of SAMPLES) {
      const text = decodeText(Buffer.from(save(clean)));
      expect(filtered(text)).toBe(filtered(clean));
      expect(normalize(text)).toBe(normalize(clean));
    }
  });

  test('fixtures, goldens and the config still pass', async () => {
    const config = `${JSON.stringify({ suites: [{ fixtures: ['fixtures/**/*.{s,ptx}'] }] }, null, 2)}\n`;
    const cwd = scratchFolder({ 'fixtures/é 核/K 1.PTX': PTX, 'fixtures/f.s': GNU, 'asmgold.config.json': config });
    expect(asmgold(['approve'], { cwd }).status).toBe(0);
    for (const name of readdirSync(cwd, { recursive: true }).filter((each) => each.includes('.'))) {
      writeFiles(cwd, { [name]: save(readFileSync(join(cwd, name), 'utf8')) });
    }
    expect((await check({ cwd })).cases.map(({ status }) => status)).toEqual(['passed', 'passed']);
  });
});

test('an indent of no-break spaces is an indent', () => {
  const texts = (text) => filterAssembly(text).asm.map((line) => line.text.replace(/\s+/g, ' '));
  expect(texts(GNU.replace(/^\t/gm, '\u00a0\u00a0'))).toEqual(texts(GNU));
});

test('blanks after a header do not lose it from a disassembly', () => {
  const labels = (text) => filterAssembly(text, { filters: ['binary'] }).labelDefinitions;
  for (const text of [OBJDUMP, SASS]) expect(labels(text.replaceAll('\n', ' \n'))).toEqual(labels(text));
});
