// A library of 240 kernels before and after an edit, beside the vendor's tools that must read it in any case.
import { asmgold, type Bench } from '../bench.js';
import { compiled, hasProgram } from '../inputs.js';

const BUILD = ['nvcc', '-arch=sm_80', '-shared', '-Xcompiler', '-fPIC'];

export async function run(bench: Bench): Promise<void> {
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
}
