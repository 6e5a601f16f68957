import { join } from 'node:path';
import { diskSource } from '@asmgold/host';
import { expect, test } from 'vitest';
import { launchHints } from '../packages/host/src/triton/hints.js';
import { scratchFolder } from './support/cli.js';
import { diffIn, repository } from './support/git.js';
import { BASE, kernel } from './support/kernel.js';

const ttir = (block, line = 7) => `#loc = loc("k.py":${line}:0)
module {
  tt.func public @k(%x: !tt.ptr<f32, 1> {tt.divisibility = 16 : i32} loc("x, ("(#loc)), %a: f32, %n: i32 {tt.divisibility = 8 : i32}) attributes {noinline = false} {
    %0 = arith.constant ${block} : i32 loc(#loc)
    tt.return
  }
}
`;

/** The files of one entry of a cache. */
function entry(folder, { ptx = BASE, block = 64, line, ...options } = {}) {
  const target = { backend: 'cuda', arch: 80, warp_size: 32 };
  const files = {
    'k.json': JSON.stringify({
      hash: folder,
      name: 'k',
      target,
      num_warps: 4,
      shared: 512,
      enable_fp_fusion: true,
      ...options,
    }),
    '__grp__k.json': JSON.stringify({ child_paths: { 'k.ptx': `${folder}/k.ptx` } }),
    'k.ttir': ttir(block, line),
    'k.ttgir': ttir(folder.length),
    'k.cubin': `\x7fELF\0${folder}`,
    'k.ptx': ptx,
  };
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
}

const diffCaches = (...entries) => diffIn(scratchFolder(Object.assign({}, ...entries)), ['old', 'new', '--no-run']);

test('entries pair by their options and TTIR, however alike their code, and each is one row', () => {
  const run = diffCaches(
    entry('old/A', { num_warps: 4, ptx: kernel({ addend: 1 }) }),
    entry('old/B', { num_warps: 8, ptx: kernel({ addend: 2 }) }),
    entry('old/C', { num_warps: 8, block: 128, ptx: kernel({ addend: 3 }) }),
    entry('new/XX', { num_warps: 8, block: 128, line: 9, ptx: kernel({ addend: 2 }) }),
    entry('new/YY', { num_warps: 8, ptx: kernel({ addend: 1 }) }),
    entry('new/ZZ', { num_warps: 4, ptx: kernel({ addend: 3 }) }),
    { 'old/S/__triton_launcher.cpython-312.so': '\x7fELF\0a', 'new/T/__triton_launcher.cpython-313.so': '\x7fELF\0b' },
  );
  expect(run.files).toEqual([
    'old/C/k.ptx -> new/XX/k.ptx: changed',
    'old/B/k.ptx -> new/YY/k.ptx: changed',
    'old/A/k.ptx -> new/ZZ/k.ptx: changed',
  ]);
  expect(run.result.files[0]).toMatchObject({ ttir: 'same', unseen: ['machine-code'] });
});

test('an edit shows in the TTIR, and a retuning in the notes', () => {
  const run = diffCaches(entry('old/A'), entry('new/B', { block: 128, num_warps: 8, ptx: kernel({ first: 9 }) }));
  expect(run).toMatchObject({ status: 0, result: { files: [{ ttir: 'changed' }] } });
  expect(run.result.files[0].notes).toEqual(['num_warps 4 to 8', expect.stringContaining('the TTIR differs')]);
});

test('an option that goes to ptxas is a change, though the PTX is the same', () => {
  const run = diffCaches(entry('old/A'), entry('new/B', { enable_fp_fusion: false }));
  expect(run.status).toBe(1);
  expect(run.result.files[0].items[0].reasons[0].detail).toBe('enable_fp_fusion true to false');
});

test('an entry in git is read with the files beside it, changed or not', () => {
  const repo = repository(entry('cache'));
  repo.write({ 'cache/k.ptx': kernel({ first: 9 }) });
  repo.git('add', '-A');
  const ttirs = (...args) => diffIn(repo.folder, args).result.files.map((file) => file.ttir);
  expect([ttirs('--staged'), ttirs('--git', 'HEAD')]).toEqual([['same'], ['same']]);
  repo.commit({ 'cache/k.ttir': ttir(1) });
  expect(ttirs('--git', 'HEAD^!')).toEqual(['changed']);
});

test('hints for runs come from the metadata and from the TTIR of the same kernel', () => {
  const folder = scratchFolder({ ...entry('cache'), 'alone/k.ptx': BASE, 'alone/k.ttir': ttir(1) });
  const hints = (file, text = BASE) => launchHints(diskSource(join(folder, file), {}), text);
  expect(hints('cache/k.ptx')).toEqual({ block: [128], sharedBytes: 512, multiples: [16, undefined, 8] });
  expect(hints('alone/k.ptx')).toEqual({ multiples: [16, undefined, 8] });
  expect(hints('alone/k.ptx', kernel({ name: 'other' }))).toEqual({});
});
