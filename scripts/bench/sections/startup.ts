import { asmgold, type Bench } from '../bench.js';
import { written } from '../inputs.js';

function kernel(addend: number): string {
  const body = `ld.param.u64 %rd1, [out];\nmov.u32 %r1, %tid.x;\nadd.s32 %r2, %r1, ${addend};\nst.global.u32 [%rd1], %r2;\nret;`;
  return `.version 8.0\n.target sm_80\n.entry k(.param .u64 out)\n{\n.reg .b32 %r<3>;\n.reg .b64 %rd<2>;\n${body}\n}\n`;
}

export async function run(bench: Bench): Promise<void> {
  const commands = [
    asmgold('filter', written('small.s', '\t.globl\tf\nf:\n\tleal\t1(%rdi), %eax\n\tret\n')),
    asmgold('diff', written('small-old.ptx', kernel(1)), written('small-new.ptx', kernel(2))),
  ];
  for (const ours of commands) {
    await bench.compare(`${ours.name} on a small file: whole process`, {
      ours,
      baselines: [{ name: 'node -e 0', command: [process.execPath, '-e', '0'] }],
    });
  }
}
