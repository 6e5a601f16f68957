// What compiles sources, beside the compiler alone, and a large compile_commands.json beside a tenth of it.
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { asmgold, type Bench } from '../bench.js';
import { cachePath, emptyFolder, fromRoot, hasProgram, written } from '../inputs.js';

/** A repository of `count` sources, whose last commit edits one. */
function library(count: number): string {
  const folder = emptyFolder('builds/library');
  const source = readFileSync(fromRoot('examples/cmake/src/scale.cu'), 'utf8');
  const commit = () => {
    for (const args of [['init'], ['add', '.'], ['commit', '--no-gpg-sign', '-m', 'edit']]) {
      spawnSync('git', ['-C', folder, '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args]);
    }
  };
  written('builds/library/bounds.cuh', readFileSync(fromRoot('examples/cmake/include/bounds.cuh'), 'utf8'));
  for (let index = 0; index < count; index++) written(`builds/library/${index}.cu`, source);
  commit();
  written('builds/library/0.cu', source.replace('*=', '+='));
  commit();
  return folder;
}

function database(count: number) {
  const directory = emptyFolder(`builds/database-${count}`);
  const entries = Array.from({ length: count }, (_, index) => {
    const file = written(
      `builds/database-${count}/src/${index % 50}/${index}.c`,
      `int f${index}(void) { return 1; }\n`,
    );
    return { directory, file, command: `gcc -O2 -Iinclude -DUNIT=${index} -o ${index}.o -c ${file}` };
  });
  written(`builds/database-${count}/compile_commands.json`, JSON.stringify(entries));
  const run = (...args: string[]) => ({ ...asmgold(...args), name: `${count} sources`, cwd: directory });
  const prepare = () => rmSync(join(directory, 'asmgold.config.json'), { force: true });
  return { init: { ...run('init'), prepare }, checkOne: run('check', 'src/0/0.c') };
}

async function compileCommands(bench: Bench): Promise<void> {
  if (!hasProgram('gcc', 'compile_commands.json')) return;
  const [many, few] = [database(5000), database(500)];
  const limits = { target: 'at most 10 ×', maxRuns: 3 };
  await bench.compare('init from compile_commands.json', { ours: many.init, baselines: [few.init], ...limits });
  await bench.compare('check on one of its sources', { ours: many.checkOne, baselines: [few.checkOne], ...limits });
}

export async function run(bench: Bench): Promise<void> {
  await compileCommands(bench);
  if (!hasProgram('nvcc', 'the builds')) return;
  const cwd = library(10);
  const compile =
    'for side in old new; do for source in *.cu; do nvcc -ptx -arch=sm_80 -o /dev/null "$source"; done; done';
  const baselines = [{ name: 'nvcc on both sides', command: ['sh', '-c', compile], cwd }];
  process.env.ASMGOLD_CACHE = cachePath('builds/cache');
  const prepare = () => void emptyFolder('builds/cache');
  const revisions = { ...asmgold('diff', '--git', 'HEAD^!', '--build'), cwd };
  const compilers = { ...asmgold('diff', '--compilers', 'nvcc', 'nvcc -lineinfo'), cwd };
  for (const [title, ours] of [
    ['--build on 10 sources, of which one changed, with no cache', { ...revisions, prepare }],
    ['the same with a warm cache', revisions],
    ['--compilers on them, with no cache', { ...compilers, prepare }],
    ['the same with a warm cache', compilers],
  ] as const)
    await bench.compare(`${title}: whole process`, { ours, baselines, maxRuns: 3 });
}
