// Single pairs of files against ptxas, and a pull request of many.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { asmgold, type Bench } from '../bench.js';
import { cachePath, describeFile, fromRoot, hasProgram, written } from '../inputs.js';
import { ptxasOn } from '../ptxas.js';

type Sides = [old: string, new: string];

const fixtures = (before: string, after: string, name: string): Sides => [
  fromRoot(`fixtures/ptx/${before}/${name}.ptx`),
  fromRoot(`fixtures/ptx/${after}/${name}.ptx`),
];
const sidesIn = (folder: string): Sides => [join(folder, 'old.ptx'), join(folder, 'new.ptx')];
const SHOWCASE = fixtures('clang-19', 'edited', 'showcase');

function defaultPairs(): Sides[] {
  const corpus = ['systemml', 'cub-radix-scan-reduce'].map((name) => fromRoot(`../shared/corpus/pairs/${name}`));
  return [SHOWCASE, fixtures('nvrtc-12.0', 'nvrtc-13.3', 'control'), ...corpus.filter(existsSync).map(sidesIn)];
}

/** A repository whose last commit upgrades the compiler under `count` files. */
function pullRequest(count: number): string {
  const folder = cachePath(`diff/repository-${count}`);
  rmSync(folder, { recursive: true, force: true });
  const git = (...args: string[]) =>
    spawnSync('git', ['-C', folder, '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args]);
  for (const path of SHOWCASE) {
    const text = readFileSync(path, 'utf8');
    for (let index = 0; index < count; index++) {
      written(`diff/repository-${count}/${index}.ptx`, text.replaceAll('clamp', `clamp${index}`));
    }
    for (const args of [['init'], ['add', '.'], ['commit', '--no-gpg-sign', '-m', 'compile']]) git(...args);
  }
  return folder;
}

/** `--input` takes folders that hold old.ptx and new.ptx. */
export async function run(bench: Bench): Promise<void> {
  const hasPtxas = hasProgram('ptxas', 'the ptxas baseline');
  for (const sides of bench.inputs.length > 0 ? bench.inputs.map(sidesIn) : defaultPairs()) {
    await bench.compare(`${basename(dirname(sides[1]))}/${describeFile(sides[1])}: whole process`, {
      ours: asmgold('diff', ...sides),
      baselines: hasPtxas ? [ptxasOn(sides)] : [],
      peerInputs: sides,
    });
  }
  if (bench.inputs.length > 0) return;

  const review = (count: number) => ({
    ...asmgold('diff', '--git', 'HEAD^!'),
    name: `${count} files`,
    cwd: pullRequest(count),
  });
  await bench.compare('a pull request: whole process', {
    ours: review(200),
    baselines: [review(20)],
    target: 'at most 10 ×',
  });
}
