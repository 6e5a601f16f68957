// Whole folders of kernels under two compilers, with runs and without.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { asmgold, type Bench } from '../bench.js';
import { fromRoot, hasProgram } from '../inputs.js';
import { ptxasOn } from '../ptxas.js';

interface Upgrade {
  name: string;
  old: string;
  new: string;
}

function corpusUpgrades(): Upgrade[] {
  const root = fromRoot('../shared/corpus/upgrades');
  if (!existsSync(root))
    return [{ name: 'fixtures', old: fromRoot('fixtures/ptx/nvrtc-12.0'), new: fromRoot('fixtures/ptx/nvrtc-13.3') }];
  const sets: Upgrade[] = JSON.parse(readFileSync(join(root, 'sets.json'), 'utf8'));
  // The forms are written by hand, and no compiler's upgrade.
  return sets
    .filter(({ name }) => name !== 'forms')
    .map(({ name, old, new: now }) => ({ name, old: join(root, old), new: join(root, now) }));
}

const ptxFilesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ptx'))
    .map((name) => join(folder, name));

/** `--input` takes folders that hold the folders `old` and `new`. */
export async function run(bench: Bench): Promise<void> {
  const hasPtxas = hasProgram('ptxas', 'the ptxas baseline');
  const given = bench.inputs.map((path) => ({ name: basename(path), old: join(path, 'old'), new: join(path, 'new') }));
  for (const { name, old, new: now } of given.length > 0 ? given : corpusUpgrades()) {
    const baselines = hasPtxas ? [ptxasOn([old, now].flatMap(ptxFilesIn))] : [];
    const peerInputs = [old, now];
    const withoutRuns = asmgold('diff', '--no-run', old, now);
    await bench.compare(`${name}: --no-run`, { ours: withoutRuns, baselines, peerInputs, target: 'at most 0.5 ×' });
    await bench.compare(name, { ours: asmgold('diff', old, now), baselines, peerInputs, target: 'at most 1.5 ×' });
  }
}
