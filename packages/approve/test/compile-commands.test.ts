import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { has } from '../../../test/support/cli.js';
import { init } from '../src/index.js';
import { planner } from '../src/planner.js';
import { gnu, project, ptx, statuses } from './support.js';

/** Stands for every compiler: it copies the source, with the architecture and the value that it was given. */
const COMPILER = `#!${process.execPath}
const fs = require('fs'), args = process.argv.slice(2), flag = (name) => args.find((it) => it.startsWith(name))?.slice(name.length);
const text = fs.readFileSync(args.at(-3), 'utf8').replace('sm_80', flag('-arch=')).replace(', 7;', ', ' + flag('-DN=') + ';');
fs.writeFileSync(args.at(-1), text);`;

const FILES = {
  'src/a.cu': ptx(),
  'src/deep/b.cu': ptx(),
  'src/unused.cu': ptx(),
  'src/host.c': gnu(),
  'src/start.S': gnu(),
  'cmake-out/generated.cu': ptx(),
  'cmake-out/probe.ptx': ptx(),
};

function configured(value = 1) {
  const p = project({ ...FILES, 'bin/nvcc': COMPILER, 'bin/cc': COMPILER });
  for (const name of ['nvcc', 'cc']) chmodSync(p.path(`bin/${name}`), 0o755);
  const entry = (compiler, file, target, flags = '') => ({
    directory: p.path('cmake-out'),
    file: p.path(file),
    command: `${p.path(`bin/${compiler}`)} ${flags} -c ${p.path(file)} -o CMakeFiles/${target}.dir/${file}.o`,
  });
  const both = '--generate-code=arch=compute_80,code=sm_80 --generate-code=arch=compute_90,code=sm_90';
  const configure = (n) =>
    p.write({
      'cmake-out/compile_commands.json': JSON.stringify([
        entry('nvcc', 'src/a.cu', 'lib', `-DN=${n} ${both}`),
        entry('nvcc', 'src/deep/b.cu', 'fast', '-DN=2 -arch=sm_80'),
        entry('nvcc', 'src/deep/b.cu', 'exact', '-DN=3 -arch=sm_80'),
        entry('nvcc', 'cmake-out/generated.cu', 'lib', '-DN=1 -arch=sm_80'),
        entry('cc', 'src/host.c', 'static'),
        entry('cc', 'src/host.c', 'shared'),
        entry('cc', 'src/start.S', 'lib'),
      ]),
    });
  configure(value);
  return { ...p, configure, config: init({ cwd: p.root, compileCommands: 'cmake-out/compile_commands.json' }).config };
}

describe.skipIf(process.platform === 'win32')('a suite with compileCommands', () => {
  test("is written by init for each language of the project's own sources", () => {
    const shared = { compileCommands: 'cmake-out/compile_commands.json', goldens: ['normalized'] };
    expect(configured().config.suites).toEqual([
      { name: 'cuda', fixtures: ['src/**/*.cu', '!src/unused.cu'], ...shared },
      { name: 'c', fixtures: ['src/**/*.c'], ...shared },
    ]);
  });

  test('has a case for each architecture and target, and follows the flags', async () => {
    const p = configured();
    expect(planner.builds({ folder: p.root, config: p.path('asmgold.config.json') })[1].words.slice(-5)).toEqual([
      '-arch=sm_90',
      '-ptx',
      p.path('src/a.cu'),
      '-o',
      '{output}',
    ]);
    await p.approve();
    expect(p.read('approved/cuda/src/a.cu.sm_90.approved.ptx')).toContain('.target sm_90');
    p.configure(9);
    const result = await p.check();
    expect(statuses(result)).toEqual({
      'cuda/src/a.cu.sm_80': 'failed',
      'cuda/src/a.cu.sm_90': 'failed',
      'cuda/src/deep/b.cu.fast.sm_80': 'passed',
      'cuda/src/deep/b.cu.exact.sm_80': 'passed',
      'c/src/host.c': 'passed',
    });
    expect(result.orphans).toEqual([]);
  });

  test('passes over no source, and says how to get a missing file', async () => {
    const p = configured();
    p.write({ 'src/new.cu': ptx() });
    expect((await p.check({ patterns: ['new.cu'] })).cases[0].error).toContain('has no command');
    const config = { suites: [{ fixtures: ['src/*.cu'], compileCommands: 'none.json' }] };
    await expect(p.check({ config })).rejects.toThrow(/none\.json: .*CMAKE_EXPORT_COMPILE_COMMANDS/);
  });
});

test.skipIf(!has('cmake') || !has('nvcc'))('the goldens of a CMake project pass in another checkout', async () => {
  const p = project({
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES 80)
project(p C CUDA)
add_library(p src/k.cu src/f.c)
target_compile_options(p PRIVATE -g $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)`,
    'src/k.cu':
      '#include <assert.h>\nnamespace { __device__ int t[4]; }\n__global__ void k(int* p) { assert(p); *p = t[*p]; }',
    'src/f.c': '#include <assert.h>\nint f(int* p) { assert(p); return *p; }',
  });
  const other = project();
  const cwd = other.path('with blank');
  cpSync(p.root, cwd, { recursive: true });
  for (const root of [p.root, cwd])
    expect(spawnSync('cmake', ['-B', 'build', '-DCMAKE_EXPORT_COMPILE_COMMANDS=ON'], { cwd: root }).status).toBe(0);
  init({ cwd: p.root });
  await p.approve();
  for (const name of ['approved', 'asmgold.config.json']) cpSync(p.path(name), `${cwd}/${name}`, { recursive: true });
  expect(statuses(await other.check({ cwd }))).toEqual({ 'cuda/src/k.cu.sm_80': 'passed', 'c/src/f.c': 'passed' });
});
