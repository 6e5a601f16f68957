import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { CLI, has, scratchFolder, writeFiles } from './support/cli.js';
import { diffIn, ENV, repository } from './support/git.js';
import { BASE } from './support/kernel.js';

/** A C compiler that notes each source which it compiles, and a cache of its own. */
function toolchain(flags = '') {
  const folder = scratchFolder({
    'my-cc': `#!/bin/sh\ncase "$*" in *-S*) echo "$*" | grep -o '[a-z]*\\.c\\b' >> "$0.log";; esac\nexec cc ${flags} "$@"\n`,
  });
  const cc = join(folder, 'my-cc');
  chmodSync(cc, 0o755);
  return {
    cc,
    cache: join(folder, 'cache'),
    diff: (cwd, ...args) => diffIn(cwd, args, { env: { ...ENV, ASMGOLD_CACHE: join(folder, 'cache') } }),
    compiled() {
      const log = existsSync(`${cc}.log`) ? readFileSync(`${cc}.log`, 'utf8') : '';
      rmSync(`${cc}.log`, { force: true });
      return log.split('\n').filter(Boolean).sort();
    },
  };
}

const config = (...build) => JSON.stringify({ suites: [{ fixtures: ['*.c'], build }] });
const compiling = (cc, ...flags) => config(cc, '-O2', ...flags, '-S', '-o', '{output}', '{fixture}');
const SOURCES = {
  'a.c': '#include "n.h"\nint a(int x) { return x * N; }\n',
  'b.c': 'const char *b(void) { return __FILE__; }\n',
  'n.h': '#ifndef N\n#define N 11\n#endif\n',
};

describe.skipIf(!has('cc'))('--git --build', () => {
  test('compiles what a header reaches, once, and leaves the repository as it was', () => {
    const tools = toolchain();
    const repo = repository({ ...SOURCES, 'asmgold.config.json': compiling(tools.cc), 'unused.h': '' });
    repo.commit({ 'n.h': '#define N 13\n', 'unused.h': '// more\n' });
    repo.write({ 'a.c': 'not C' });
    const state = () => [readFileSync(join(repo.folder, '.git/index')), readdirSync(repo.folder, { recursive: true })];
    const before = state();
    const run = () => tools.diff(repo.folder, '--git', 'HEAD^!', '--build');
    const skipped = [{ file: 'unused.h', kind: 'source' }];
    expect(run()).toMatchObject({ status: 1, files: ['a.c: changed', 'b.c: identical'], result: { skipped } });
    expect(tools.compiled()).toEqual(['a.c', 'a.c']);
    expect(run().status).toBe(1);
    expect(tools.compiled()).toEqual([]);
    expect(state()).toEqual(before);
    expect(readdirSync(join(tools.cache, 'checkouts'))).toEqual([]);
  });

  test('a header that comes to hide another, and a new compiler, are not served from the cache', () => {
    const tools = toolchain();
    const files = {
      'a.c': SOURCES['a.c'],
      'far/n.h': SOURCES['n.h'],
      'asmgold.config.json': compiling(tools.cc, '-Ifar'),
    };
    const repo = repository(files);
    const run = () => tools.diff(repo.folder, '--git', 'HEAD', '--build').files;
    expect(run()).toEqual(['a.c: identical']);
    repo.write({ 'n.h': '#define N 13\n' });
    expect(run()).toEqual(['a.c: changed']);
    tools.compiled();
    spawnSync('sh', ['-c', 'echo "# patched" >> "$0"', tools.cc]);
    run();
    expect(tools.compiled()).toEqual(['a.c', 'a.c']);
  });

  test('each side has its own config, and the index is a side', () => {
    const tools = toolchain();
    const repo = repository({ ...SOURCES, 'asmgold.config.json': compiling(tools.cc) });
    repo.write({ 'asmgold.config.json': compiling(tools.cc, '-DN=13') });
    expect(tools.diff(repo.folder, '--staged', '--build').status).toBe(0);
    repo.git('add', '-A');
    const run = tools.diff(repo.folder, '--staged', '--build');
    expect(run.files).toEqual(['a.c: changed', 'b.c: identical']);
    expect(run.result.files[0].notes).toContain('flags: gained -DN=13');
    expect(tools.diff(repo.folder, '--staged', '--build', 'b.c').files).toEqual(['b.c: identical']);
  });

  test('a config that is not committed serves both sides, and a source that moved is followed', () => {
    const tools = toolchain();
    const repo = repository(SOURCES);
    repo.git('mv', 'a.c', 'c.c');
    const build = [tools.cc, '-S', '-o', '{output}', '{fixture}'];
    repo.write({ 'asmgold.config.json': JSON.stringify({ suites: [{ fixtures: ['c.c', '[ab].c'], build }] }) });
    const run = tools.diff(repo.folder, '--git', 'HEAD', '--build');
    expect(run).toMatchObject({ status: 0, files: ['b.c: identical', expect.stringMatching(/^a\.c -> c\.c: /)] });
  });

  test("a build that fails shows the compiler's message", () => {
    const tools = toolchain();
    const repo = repository({ ...SOURCES, 'asmgold.config.json': compiling(tools.cc) });
    repo.write({ 'b.c': 'int b(void) { return gone; }\n' });
    expect(tools.diff(repo.folder, '--git', 'HEAD', '--build')).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/^asmgold: cannot build b\.c in the working tree: .*\n[\s\S]*b\.c:1:\d+: error/),
    });
  });

  test('a database from another tool serves both sides, through links, and stays as it was', () => {
    const [tools, elsewhere] = [toolchain(), scratchFolder()];
    const repo = repository({ 'src/a.c': SOURCES['a.c'], 'include/n.h': SOURCES['n.h'] });
    const alias = join(elsewhere, 'alias');
    symlinkSync(repo.folder, alias);
    const command = `${tools.cc} -I${alias}/include -c ${alias}/src/a.c`;
    const database = JSON.stringify([{ directory: alias, file: `${alias}/src/a.c`, command }]);
    writeFiles(elsewhere, { 'build/compile_commands.json': database });
    symlinkSync(join(elsewhere, 'build'), join(repo.folder, 'build'));
    const suites = [{ fixtures: ['src/*.c'], compileCommands: 'build/compile_commands.json' }];
    repo.write({ 'include/n.h': '#define N 13\n', 'asmgold.config.json': JSON.stringify({ suites }) });
    expect(tools.diff(repo.folder, '--git', 'HEAD', '--build').files).toEqual(['src/a.c: changed']);
    expect(readFileSync(join(elsewhere, 'build/compile_commands.json'), 'utf8')).toBe(database);
  });

  test('shards build a part each', () => {
    const tools = toolchain();
    const repo = repository({ ...SOURCES, 'asmgold.config.json': compiling(tools.cc) });
    repo.commit({ 'n.h': '#define N 13\n', 'b.c': 'int b;\n' });
    const [out, args] = [scratchFolder(), ['--git', 'HEAD^!', '--build']];
    for (const [index, source] of ['a.c', 'b.c'].entries()) {
      tools.diff(repo.folder, ...args, `--shard=${index + 1}/2`, '-o', join(out, `${index}.json`));
      expect(tools.compiled()).toEqual([source, source]);
    }
    expect(tools.diff(out, '--merge', '.').result).toEqual(tools.diff(repo.folder, ...args).result);
  });

  test.skipIf(!has('cmake'))("CMake's defaults are each revision's own, and the user's choices are for both", () => {
    const lists = (fast) => `cmake_minimum_required(VERSION 3.16)
project(p C)
option(FAST "" ${fast})
option(WITH_B "" OFF)
add_library(a a.c)
target_compile_definitions(a PRIVATE $<$<BOOL:\${FAST}>:N=13>)
if(WITH_B)
  add_library(b b.c)
endif()
`;
    const repo = repository({ ...SOURCES, 'CMakeLists.txt': lists('OFF'), '.gitignore': 'build\n' });
    spawnSync('cmake', ['-B', 'build', '-DWITH_B=ON', '-DCMAKE_EXPORT_COMPILE_COMMANDS=ON'], { cwd: repo.folder });
    repo.commit({ 'CMakeLists.txt': lists('ON') });
    const run = toolchain().diff(repo.folder, '--git', 'HEAD^!', '--build');
    expect(run.files).toEqual(['c/a.c: changed', 'c/b.c: identical']);
    expect(run.result.skipped).toBeUndefined();
  });
});

test('a script is run on both sides, and an option for ptxas is a change', () => {
  const script = ['sh', '-c', 'cat "$0"', '{fixture}'];
  const repo = repository({ 'k.c': BASE, 'asmgold.config.json': config(...script, '-Xptxas', '-v') });
  const run = () => toolchain().diff(repo.folder, '--git', 'HEAD', '--build');
  repo.write({ 'asmgold.config.json': config(...script) });
  expect(run()).toMatchObject({ status: 0, result: { files: [{ functions: [{ verdict: 'identical' }] }] } });
  repo.write({ 'asmgold.config.json': config(...script, '-maxrregcount', '32') });
  expect(run().result.files[0].items[0].reasons[0].detail).toBe('flags for ptxas: gained -maxrregcount 32');
});

test('Ctrl-C stops the build and removes the copies', async () => {
  const cache = scratchFolder();
  const started = join(cache, 'pid');
  const repo = repository({
    'k.c': '',
    'asmgold.config.json': config('sh', '-c', 'echo $$ > "$0"; exec sleep 100', started),
  });
  const child = spawn(process.execPath, [CLI, 'diff', '--git', 'HEAD', '--build'], {
    cwd: repo.folder,
    env: { ...ENV, ASMGOLD_CACHE: cache },
  });
  await vi.waitFor(() => expect(readFileSync(started, 'utf8')).toMatch(/\n/), { timeout: 60_000 });
  child.kill('SIGINT');
  expect(await once(child, 'close')).toEqual([null, 'SIGINT']);
  expect(() => process.kill(Number(readFileSync(started, 'utf8')), 0)).toThrow();
  expect(readdirSync(join(cache, 'checkouts'))).toEqual([]);
});

test.skipIf(!has('nvcc'))('an edit that only the GPU sees is compiled, with no config', () => {
  const source = (value) => `__global__ void k(int *x) {\n#if __CUDA_ARCH__ >= 800\n  *x = ${value};\n#endif\n}\n`;
  const repo = repository({ 'k.cu': source(1) });
  repo.write({ 'k.cu': source(2) });
  expect(toolchain().diff(repo.folder, '--git', 'HEAD', '--build', '--no-run').files).toEqual(['cu/k.cu: changed']);
});

describe.skipIf(!has('cc'))('--compilers', () => {
  test("replaces the compiler of the project's builds", () => {
    const [tools, upgraded] = [toolchain(), toolchain('-DN=13')];
    const cwd = scratchFolder({ ...SOURCES, 'asmgold.config.json': compiling('cc') });
    expect(tools.diff(cwd, '--compilers', tools.cc, upgraded.cc)).toMatchObject({
      status: 1,
      files: ['a.c: changed', 'b.c: identical'],
    });
    expect([tools.compiled(), upgraded.compiled()]).toEqual([
      ['a.c', 'b.c'],
      ['a.c', 'b.c'],
    ]);
  });

  test('takes flags, and sources that no project lists', () => {
    const [tools, cwd] = [toolchain(), scratchFolder(SOURCES)];
    expect(tools.diff(cwd, '--compilers', 'cc', 'cc -DN=13').files).toEqual(['a.c: changed', 'b.c: identical']);
    expect(tools.diff(cwd, '--compilers', 'cc', 'cc -g', 'a.c').status).toBe(0);
    expect(tools.diff(cwd, '--compilers', 'cc', 'cc', 'n.h').stderr).toContain(
      'n.h: found no source that cc can compile',
    );
    expect(tools.diff(cwd, '--compilers', 'cc', './gone-cc').stderr).toMatch(/cannot run .*gone-cc: no such file/);
  });
});
