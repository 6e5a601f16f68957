import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { occupancyOf } from '@asmgold/census/ptxas';
import { describe, expect, test } from 'vitest';
import { asmgold, has, scratchFolder, writeFiles } from './support/cli.js';

const HEAD = '.version 8.0\n.target sm_80\n.address_size 64\n';
const each = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

/** It holds `count` values at once. */
const crowded = (name, count, tuning = '') => `.visible .entry ${name}(.param .u64 p) ${tuning}
{
.reg .b32 %r<99>; .reg .b64 %rd1;
ld.param.u64 %rd1, [p];
${each(count, (index) => `ld.volatile.global.u32 %r${index}, [%rd1];`)}
${each(count, (index) => `st.volatile.global.u32 [%rd1], %r${index};`)}
ret;
}\n`;
const banner = (options) =>
  `Fatbin ptx code:\n================\narch = sm_80\ncode version = [8,0]\ncompressed\nptxasOptions = ${options}\n\n`;

describe.skipIf(!has('ptxas'))('with ptxas', { timeout: 60_000 }, () => {
  const inFolder = (files) => {
    const cwd = scratchFolder(files);
    return Object.assign((line) => asmgold(line.split(' '), { cwd }), { cwd });
  };

  test('a diff gives both sides, for churn too, and says where the machine code is the same', () => {
    const run = inFolder({
      'old.ptx': HEAD + crowded('grown', 10) + crowded('kept', 4),
      'new.ptx': HEAD + crowded('grown', 60) + crowded('kept', 4).replaceAll('%r', '%t'),
    });
    const [grown, kept] = JSON.parse(run('diff old.ptx new.ptx --ptxas --no-run --format json').stdout).files[0]
      .functions;
    expect(grown.ptxas).toMatchObject({ old: { occupancy: 100, threads: 256 }, sameMachineCode: false });
    expect(grown.ptxas.new.registers).toBeGreaterThan(60);
    expect(kept).toMatchObject({ verdict: 'renamed', ptxas: { new: kept.ptxas.old, sameMachineCode: true } });
    const { stdout } = run('diff old.ptx new.ptx --ptxas --no-run');
    expect(stdout).toMatch(/ptxas: registers \d+ to \d+, occupancy 100% to \d\d% at 256 threads/);
    expect(stdout).toContain('ptxas gives other figures for 1 function and the same machine code for 1 function');
  });

  test("each module of cuobjdump's output is built with its own options, but never told where to write", () => {
    const module = HEAD + crowded('k', 60);
    const run = inFolder({ 'dump.ptx': `${banner('') + module + banner('-maxrregcount=32 -o stolen')}${module}` });
    const [free, scarce] = JSON.parse(run('stats dump.ptx --ptxas --format json').stdout).functions.map(
      ({ ptxas }) => ptxas,
    );
    expect([free.spillStoreBytes, scarce.registers]).toEqual([0, 32]);
    expect(() => readFileSync(join(run.cwd, 'stolen'))).toThrow();
  });

  test("a complaint about a later module has the file's line", () => {
    const text =
      banner('') + HEAD + crowded('a', 1) + banner('') + HEAD + crowded('b', 1).replace('ret;', 'add.u32 %r1, %r1;');
    const line = text.split('\n').indexOf('add.u32 %r1, %r1;') + 1;
    expect(inFolder({ 'dump.ptx': text })('stats dump.ptx --ptxas').stderr).toContain(`dump.ptx:${line}: ptxas failed`);
  });

  test('expectations bound the figures, of functions that are found by their demangled names', () => {
    const expectations = [
      { functions: '^fill\\(int\\*\\)', ptxas: 'registers', atMost: 40 },
      { ptxas: 'occupancy', sameAs: 'old' },
    ];
    const run = inFolder({
      'asmgold.config.json': JSON.stringify({
        suites: [{ fixtures: ['*.ptx'], goldens: ['normalized'], expect: expectations }],
      }),
      'k.ptx': HEAD + crowded('_Z4fillPi', 10, '.maxntid 128'),
    });
    expect([run('approve').status, run('check').status]).toEqual([0, 0]);
    writeFiles(run.cwd, { 'k.ptx': HEAD + crowded('_Z4fillPi', 60, '.maxntid 128') });
    const { status, stdout } = run('approve --no-run');
    expect(status).toBe(1);
    expect(stdout).toMatch(/expectation failed: at most 40 registers in .*: found \d+ in/);
    expect(stdout).toMatch(/expectation failed: the same occupancy as before: found \d+ in \S+ instead of 100/);
  });
});

test.skipIf(process.platform === 'win32')('churn whose figures moved is shown, and still passes', () => {
  const cwd = scratchFolder({
    'old.ptx': HEAD + crowded('k', 2),
    'new.ptx': HEAD + crowded('k', 2).replaceAll('%r', '%t'),
    'bin/ptxas': `#!/bin/sh
case "$(cat "$3")" in *%t*) registers=28 ;; *) registers=20 ;; esac
echo "Compiling entry function 'k' for 'sm_80'\nUsed $registers registers" >&2\n`,
  });
  chmodSync(join(cwd, 'bin/ptxas'), 0o755);
  const { status, stdout } = asmgold(['diff', 'old.ptx', 'new.ptx', '--ptxas'], {
    cwd,
    env: { PATH: `${cwd}/bin:/usr/bin:/bin` },
  });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/renamed kernel k\n +ptxas: registers 20 to 28\n/)]);
});

test.skipIf(!has('nvcc'))("occupancy agrees with CUDA's own calculator", { timeout: 120_000 }, () => {
  const devices = [
    [75, 1024, 64],
    [80, 2048, 164],
    [86, 1536, 100],
    [89, 1536, 100],
    [90, 2048, 228],
    [100, 2048, 228],
    [120, 1536, 100],
  ];
  const cases = devices.flatMap((device) =>
    [32, 96, 256, 1024].flatMap((threads) =>
      [16, 33, 40, 72, 168, 255].flatMap((registers) =>
        [0, 3000, 20_000, 49_152].map((shared) => [...device, threads, registers, shared]),
      ),
    ),
  );
  const cwd = scratchFolder({
    'main.cpp': `#include <cstdio>
#include <cuda_occupancy.h>
int main() {
  for (int sm, most, kb, threads, registers, shared; scanf("%d %d %d %d %d %d", &sm, &most, &kb, &threads, &registers, &shared) == 6;) {
    cudaOccDeviceProp device;
    device.computeMajor = sm / 10, device.computeMinor = sm % 10, device.numSms = 1, device.warpSize = 32;
    device.maxThreadsPerBlock = 1024, device.maxThreadsPerMultiprocessor = most;
    device.regsPerBlock = device.regsPerMultiprocessor = 65536;
    device.sharedMemPerBlock = device.sharedMemPerBlockOptin = 49152, device.sharedMemPerMultiprocessor = kb * 1024;
    device.reservedSharedMemPerBlock = sm >= 80 ? 1024 : 0;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024, kernel.numRegs = registers, kernel.sharedSizeBytes = shared;
    cudaOccDeviceState state;
    cudaOccResult result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, 0)) return 1;
    printf("%d\\n", result.activeBlocksPerMultiprocessor);
  }
}\n`,
  });
  execFileSync('nvcc', ['--cudart=none', 'main.cpp', '-o', 'main'], { cwd });
  const blocks = execFileSync(join(cwd, 'main'), { input: cases.flat().join(' '), encoding: 'utf8' })
    .trim()
    .split('\n');
  const wrong = cases.filter(
    ([sm, most, , threads, registers, shared], index) =>
      occupancyOf(`sm_${sm}`, threads, registers, shared) !==
      Math.round((100 * Number(blocks[index]) * threads) / most),
  );
  expect(wrong).toEqual([]);
});
