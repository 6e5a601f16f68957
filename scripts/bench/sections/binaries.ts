// Binaries before and after an edit, beside the vendors' tools that must read them in any case.
import { asmgold, type Bench } from '../bench.js';
import { compiled, describeFile, hasProgram } from '../inputs.js';

const BUILD = ['nvcc', '-arch=sm_80', '-shared', '-Xcompiler', '-fPIC'];

async function hostCode(bench: Bench): Promise<void> {
  if (!hasProgram('objdump', 'a library of CPU code')) return;
  const build = ['g++', '-std=c++17', '-O0', '-shared', '-fPIC'];
  const [old, now] = ['-fno-stack-protector', '-fstack-protector'].map((flag) =>
    compiled('example.so', 'example.cpp', [...build, flag]),
  );
  if (!old || !now) return;
  await bench.compare(`${describeFile(old)} of CPU code: whole process`, {
    ours: asmgold('diff', old, now),
    baselines: [{ name: 'objdump -drzts', command: ['objdump', '-drzts', old, now] }],
    maxRuns: 3,
  });
}

export async function run(bench: Bench): Promise<void> {
  await hostCode(bench);
  if (!['cuobjdump', 'nvdisasm', 'ptxas'].every((tool) => hasProgram(tool, 'binaries'))) return;
  const [old, now] = [0, 1].map((edit) => compiled('library.so', 'library.cu', [...BUILD, `-DEDIT=${edit}`]));
  if (!old || !now) return;
  const onEach = (name: string, script: string) => ({
    name,
    command: ['sh', '-c', `for f; do ${script}; done`, 'sh', old, now],
  });
  const assemble =
    'cuobjdump -ptx "$f" | sed -n "/^.version/,\\$p" > "$f.ptx" && ptxas -v -arch=sm_80 "$f.ptx" -o "$f.cubin"';
  const cases = [
    ['its PTX', [], onEach('cuobjdump -ptx', 'cuobjdump -ptx "$f"')],
    ['its SASS', ['--language', 'sass'], onEach('cuobjdump -sass', 'cuobjdump -sass "$f"')],
    ['its PTX with --ptxas', ['--ptxas'], onEach('cuobjdump and ptxas', assemble)],
  ] as const;
  for (const [title, options, baseline] of cases) {
    await bench.compare(`a library of 240 kernels, ${title}, with no runs: whole process`, {
      ours: asmgold('diff', old, now, '--no-run', ...options),
      baselines: [baseline],
      maxRuns: 3,
    });
  }
  await bench.compare('stats --ptxas on it: whole process', {
    ours: asmgold('stats', old, now, '--ptxas'),
    baselines: [onEach('cuobjdump and ptxas', assemble)],
    maxRuns: 3,
  });
}
