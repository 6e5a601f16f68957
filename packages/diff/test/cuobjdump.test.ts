import { expect, test } from 'vitest';
import { diffTexts, normalize } from '../src/index.js';

const banner = (kind) => `\nFatbin ${kind} code:\n================\narch = sm_80\ncode version = [1,7]\n\n`;
const sass = (length) => `\tcode for sm_80\n\t\tFunction : k\n${'  /*0000*/  MOV R1, c[0x0][0x28] ;\n'.repeat(length)}`;
const PTX = '.version 8.0\n.target sm_80\n.address_size 64\n.visible .entry k()\n{\nret;\n}\n';

test.each([
  ['SASS first', banner('elf') + sass(1) + banner('ptx') + PTX],
  ['long SASS first', banner('elf') + sass(10_000) + banner('ptx') + PTX],
  ['PTX first', banner('ptx') + PTX + banner('elf') + sass(1)],
])('a dump of both SASS and PTX is refused with that cause: %s', (_, text) => {
  expect(() => normalize(text, { file: 'dump' })).toThrow(/^dump:\d+:1: holds both SASS and PTX; run cuobjdump with/);
});

test("either alone is read, despite the other's empty banner", () => {
  expect(normalize(banner('elf') + sass(1) + banner('ptx'))).toContain('MOV');
  expect(normalize(banner('elf') + banner('ptx') + PTX)).toContain('ret;');
});

test.each([
  ['', '--fmad=false', 'changed'],
  ['-O3', '-O1', 'changed'],
  ['--fmad=false ', ' -v --fmad=false  --generate-line-info', 'renamed'],
])('the options stored with the PTX count where they steer the code: "%s" to "%s"', (old, now, verdict) => {
  const dump = (options) => `${banner('elf')}${banner('ptx')}ptxasOptions = ${options}\n${PTX}`;
  const source = (text) => ({ file: 'dump', text });
  expect(diffTexts(source(dump(old)), source(dump(now))).verdict).toBe(verdict);
  expect(diffTexts(source(dump(old)), source(normalize(dump(now)))).verdict === 'changed').toBe(verdict === 'changed');
});

test.each([
  ['7weightsE[4] = {1, 2, 3, 4}', '7weightsE[4] = {1, 2, 3, 5}', 'changed'],
  ['4flagE[1]', '4flagE[2]', 'changed'],
  ['4cuda3__414invalid_streamE', '4cuda3std3__45__cpo3endE[1]', 'renamed'],
  ['4cuda3std3__45__cpo5beginE[1]', '4cuda3std3__45__cpo3endE[1]', 'identical'],
])("an internal variable that no code names counts unless it is the toolkit's: %s", (old, now, verdict) => {
  const source = (rest) => ({
    file: 'a.ptx',
    text: `${PTX}.global .align 1 .b8 _ZN37_INTERNAL_17e7f08b_7_unit_cu_23bf7155${rest};\n`,
  });
  expect(diffTexts(source(old), source(now)).verdict).toBe(verdict);
});
