// The assembler is the oracle: what asmgold takes for churn must assemble to the same object.
// FUZZ_RUNS sets the number of edits for each text, and above 100 adds more targets and options.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '@asmgold/base';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { normalize } from '../../src/index.js';
import { compare, outcomes } from '../readers/support.js';
import { mutantsOf } from './mutations.js';
import { assembled, has, OBJDUMP, run, scratch } from './tools.js';

const SETTINGS = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 20) };
const SOURCES = new URL('sources', import.meta.url);
const GAS = {
  x86: 'x86_64-linux-gnu-as',
  aarch64: 'aarch64-linux-gnu-as',
  arm: 'arm-linux-gnueabihf-as',
  riscv: 'riscv64-linux-gnu-as',
};

const clang = (target: string, options: string): [string, string] => [
  `clang-19 --target=${target} ${options}`,
  `clang-19 --target=${target} -c`,
];
const HIP = 'clang-19 -x hip --offload-arch=gfx90a --cuda-device-only -nogpulib -nogpuinc -O2 unit.hip';
const RUST = 'rustc --crate-type lib --emit asm -O';
const BUILDS: [compiler: string, assembler: string][] = [
  ['gcc -O2 unit.c', GAS.x86],
  clang('aarch64-linux-gnu', '-O2 unit.cpp'),
  clang('arm64-apple-macos', '-O2 unit.c'),
  [HIP, 'clang-19 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -c'],
];
if (SETTINGS.numRuns > 100) {
  for (const options of [
    '-O0',
    '-O2 -g',
    '-O2 -fverbose-asm -masm=intel',
    '-Os -fPIC -ffunction-sections -fdata-sections',
  ]) {
    BUILDS.push([`gcc ${options} unit.c`, GAS.x86], [`gcc ${options} unit.cpp`, GAS.x86]);
  }
  const targets =
    'x86_64-linux-gnu i686-linux-gnu aarch64-linux-gnu armv7-linux-gnueabihf thumbv7m-none-eabi riscv64-linux-gnu mips-linux-gnu ' +
    'powerpc64le-linux-gnu s390x-linux-gnu x86_64-apple-macos arm64-apple-macos x86_64-pc-windows-msvc x86_64-w64-mingw32';
  // Debug data moves the addresses of a Mach-O object, and adds symbols to a RISC-V one.
  for (const target of targets.split(' '))
    BUILDS.push(clang(target, `-O1 ${/apple|riscv/.test(target) ? '' : '-g '}unit.c`), clang(target, '-O2 unit.cpp'));
  for (const mangling of ['', ' -Csymbol-mangling-version=v0'])
    BUILDS.push([`${RUST}${mangling} unit.rs`, 'clang-19 -c']);
}

function compiled(compiler: string, folder: string, more = false): string {
  const cwd = join(scratch, folder);
  cpSync(SOURCES, cwd, { recursive: true });
  const options = compiler.startsWith('rustc')
    ? `-Cmetadata=${folder}${more ? ' --cfg more' : ''}`
    : `-S${more ? ' -DMORE' : ''}`;
  return run(`${compiler} ${options} -o -`, cwd)!;
}

function isChurn(old: string, now: string): boolean {
  try {
    return compare(old, now, 'gnu').verdict !== 'changed';
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function testAgainstAssembler(source: () => string, assembler: string): void {
  test('its normal form assembles to the same object', () => {
    const normal = normalize(source(), { like: source() });
    expect(isChurn(source(), normal)).toBe(true);
    expect(assembled(normal, assembler)).toBe(assembled(source(), assembler) ?? 'an object');
  });

  test('an edit that changes the object is a change', { timeout: 600_000 }, () => {
    const [text, object] = [source(), assembled(source(), assembler)];
    const missed: string[] = [];
    const property = fc.property(mutantsOf(text), (mutant) => {
      if (mutant === text || !isChurn(text, mutant)) return;
      const other = assembled(mutant, assembler);
      if (other !== undefined && other !== object) missed.push(editOf(text, mutant));
    });
    fc.assert(property, SETTINGS);
    expect(missed).toEqual([]);
  });
}

/** The first and the last line that differ, on each side. */
function editOf(...texts: [string, string]): string {
  const [old, now] = texts.map((text) => text.split('\n'));
  const start = now.findIndex((line, at) => line !== old[at]);
  const end = now.findLastIndex((line, at) => line !== old[at + old.length - now.length]);
  return JSON.stringify([start + 1, old[start], now[start], end + 1, old[end + old.length - now.length], now[end]]);
}

describe.each(BUILDS)('%s', (compiler, assembler) => {
  describe.skipIf(![compiler, assembler, OBJDUMP].every(has))('compiled afresh', () => {
    let text: string | undefined;
    const source = () => (text ??= compiled(compiler, 'here'));
    testAgainstAssembler(source, assembler);

    test('another folder is churn', () => expect(isChurn(source(), compiled(compiler, 'elsewhere'))).toBe(true));

    test('another function changes no other', () => {
      const verdicts = Object.entries(outcomes(source(), compiled(compiler, 'here', true)));
      expect(verdicts.filter(([, verdict]) => verdict === 'changed' || verdict === 'removed')).toEqual([]);
      expect(verdicts.filter(([, verdict]) => verdict === 'churn').length).toBeGreaterThan(2);
    });
  });
});

describe.each(Object.entries(GAS))('written for %s', (target, assembler) => {
  describe.skipIf(![assembler, OBJDUMP].every(has))('in its own syntax', () => {
    testAgainstAssembler(
      () => readFileSync(new URL(`sources/written-${target}.s`, import.meta.url), 'utf8'),
      assembler,
    );
  });
});
