// What is around the diff itself: threads, the pairing of files that moved, and the cache of builds.
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { asmgold, type Bench } from '../bench.js';
import { cachePath, fromRoot, hasProgram, written } from '../inputs.js';

const fixture = (compiler: string, name: string) =>
  readFileSync(fromRoot(`fixtures/ptx/${compiler}/${name}.ptx`), 'utf8');

/** Two folders of `count` files of one name, each in a hashed folder and told apart by a constant. */
function variants(name: string, count: number, texts: [old: string, new: string]): string[] {
  return texts.map((text, side) => {
    for (let index = 0; index < count; index++) {
      const folder = ((index + 1) * (side === 0 ? 7919 : 104_729)) % 65_537;
      const tag = `.visible .entry tag()\n{\nst.global.u32 [0], ${index};\n}\n`;
      written(`many-files/${name}-${count}/${side}/${side}${folder.toString(16)}/kernel.ptx`, text + tag);
    }
    return cachePath(`many-files/${name}-${count}/${side}`);
  });
}

/** A repository of `count` sources, whose last commit edits one. */
function library(count: number): string {
  const folder = cachePath('many-files/library');
  rmSync(folder, { recursive: true, force: true });
  const source = readFileSync(fromRoot('examples/cmake/src/scale.cu'), 'utf8');
  const commit = () => {
    for (const args of [['init'], ['add', '.'], ['commit', '--no-gpg-sign', '-m', 'edit']]) {
      spawnSync('git', ['-C', folder, '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args]);
    }
  };
  written('many-files/library/bounds.cuh', readFileSync(fromRoot('examples/cmake/include/bounds.cuh'), 'utf8'));
  for (let index = 0; index < count; index++) written(`many-files/library/${index}.cu`, source);
  commit();
  written('many-files/library/0.cu', source.replace('*=', '+='));
  commit();
  return folder;
}

export async function run(bench: Bench): Promise<void> {
  const upgrade = variants('upgrade', 40, [fixture('nvrtc-12.0', 'control'), fixture('nvrtc-13.3', 'control')]);
  await bench.compare('40 files under a compiler upgrade: whole process', {
    ours: asmgold('diff', ...upgrade),
    baselines: [{ ...asmgold('diff', ...upgrade, '--jobs', '1'), name: 'one thread' }],
    maxRuns: 3,
  });

  const header = '.version 8.0\n.target sm_80\n';
  const pairing = (count: number) => ({
    ...asmgold('diff', ...variants('moved', count, [header, `// again\n${header}`])),
    name: `${count} files`,
  });
  await bench.compare('pairing files of one name: whole process', {
    ours: pairing(2000),
    baselines: [pairing(200)],
    target: 'at most 10 ×',
  });

  if (!hasProgram('nvcc', 'the builds')) return;
  const cwd = library(10);
  const compile =
    'for side in old new; do for source in *.cu; do nvcc -ptx -arch=sm_80 -o /dev/null "$source"; done; done';
  process.env.ASMGOLD_CACHE = cachePath('many-files/cache');
  await bench.compare('--build on 10 sources, of which one changed, with a warm cache: whole process', {
    ours: { ...asmgold('diff', '--git', 'HEAD^!', '--build'), cwd },
    baselines: [{ name: 'nvcc on both sides', command: ['sh', '-c', compile], cwd }],
    maxRuns: 3,
  });
}
