// What is around the diff itself: threads, the pairing of files that moved, Triton's caches, and shards.
import { readFileSync } from 'node:fs';
import { asmgold, type Bench } from '../bench.js';
import { cachePath, emptyFolder, fromRoot, written } from '../inputs.js';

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

/** Two caches of an autotuner's variants of one kernel, whose PTX differs only in a comment. */
function caches(count: number): string[] {
  const ptx = fixture('nvrtc-13.3', 'showcase');
  const steps = Array.from({ length: 100 }, (_, n) => `%${n + 1} = arith.addi %${n}, %n : i32`).join('\n');
  return ['old', 'new'].map((side) => {
    for (let index = 0; index < count; index++) {
      const entry = `many-files/triton-${count}/${side}/${side}${index}/k`;
      const target = { backend: 'cuda', arch: 80, warp_size: 32 };
      const body = `%0 = arith.constant ${index >> 2} : i32\n${steps}\ntt.return`;
      written(`${entry}.json`, JSON.stringify({ name: 'k', target, num_warps: 1 << (index & 3), shared: 0 }));
      written(`${entry}.ttir`, `module {\ntt.func public @k(%n: i32) {\n${body}\n}\n}\n`);
      written(`${entry}.ptx`, `// ${side} ${index}\n${ptx}`);
    }
    return cachePath(`many-files/triton-${count}/${side}`);
  });
}

async function tritonCaches(bench: Bench): Promise<void> {
  const sized = (count: number) => ({ ...asmgold('diff', ...caches(count)), name: `${count} entries` });
  await bench.compare("Triton's caches: whole process", {
    ours: sized(1000),
    baselines: [sized(100)],
    target: 'at most 10 ×',
    maxRuns: 3,
  });
}

async function shards(bench: Bench, sides: string[]): Promise<void> {
  const folder = emptyFolder('many-files/shards');
  const shard = (index: number) => ({
    ...asmgold('diff', ...sides, '--jobs', '1', '--shard', `${index}/4`, '-o', `${folder}/${index}.json`),
    name: `shard ${index} of 4`,
  });
  await bench.compare('the 40 files in shards, on one thread each: whole process', {
    ours: { ...asmgold('diff', ...sides, '--jobs', '1'), name: 'all' },
    baselines: [...[1, 2, 3, 4].map(shard), { ...asmgold('diff', '--merge', folder), name: 'merge' }],
    maxRuns: 3,
  });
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

  await tritonCaches(bench);
  await shards(bench, upgrade);
}
