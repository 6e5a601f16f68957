// `run` on a tiled matrix product, beside the same sums in plain JavaScript and the test interpreter; and small launches.
import { readFileSync } from 'node:fs';
import { parsePtx } from '@asmgold/ptx';
import { CASES } from '../../../test/execute/hardware.js';
import { runBlock } from '../../../test/soundness/interpreter/index.js';
import { asmgold, type Bench, library } from '../bench.js';
import { fromRoot, written } from '../inputs.js';

const [SIZE, DEPTH] = [64, 4096];
const eight = (line: (at: number) => string) => Array.from({ length: 8 }, (_, at) => line(at)).join('\n');

// Each of 512 threads has eight sums of one column, and the block goes through shared memory eight terms at a time.
const PRODUCT = `.version 8.0
.target sm_80
.address_size 64
.visible .entry product(.param .u64 a, .param .u64 b, .param .u64 c) {
.reg .b64 %a, %b, %c; .reg .b32 %t, %low, %high, %to, %row, %column, %x, %y, %k, %done; .reg .f32 %sum<8>, %f<2>; .reg .pred %p;
.shared .align 4 .b8 xs[2048]; .shared .align 4 .b8 ys[2048];
ld.param.u64 %a, [a]; ld.param.u64 %b, [b]; ld.param.u64 %c, [c]; mov.u32 %t, %tid.x; shl.b32 %to, %t, 2;
and.b32 %low, %t, 7; shr.u32 %high, %t, 3; mad.lo.u32 %low, %high, ${DEPTH}, %low; mad.wide.u32 %a, %low, 4, %a;
mad.wide.u32 %b, %t, 4, %b; and.b32 %column, %to, 252; and.b32 %row, %to, -256; mov.u32 %done, 0;
${eight((at) => `mov.f32 %sum${at}, 0.0;`)}
TILE: ld.global.f32 %f0, [%a]; mov.u32 %x, xs; add.u32 %low, %x, %to; st.shared.f32 [%low], %f0;
ld.global.f32 %f0, [%b]; mov.u32 %y, ys; add.u32 %low, %y, %to; st.shared.f32 [%low], %f0;
bar.sync 0; add.u32 %x, %x, %row; add.u32 %y, %y, %column; mov.u32 %k, 0;
TERM: ld.shared.f32 %f1, [%y];
${eight((at) => `ld.shared.f32 %f0, [%x+${32 * at}]; fma.rn.f32 %sum${at}, %f0, %f1, %sum${at};`)}
add.u32 %x, %x, 4; add.u32 %y, %y, 256; add.u32 %k, %k, 1; setp.lt.u32 %p, %k, 8; @%p bra TERM;
bar.sync 0; add.u64 %a, %a, 32; add.u64 %b, %b, 2048; add.u32 %done, %done, 8; setp.lt.u32 %p, %done, ${DEPTH}; @%p bra TILE;
mad.lo.u32 %low, %row, 8, %column; mad.wide.u32 %c, %low, 1, %c;
${eight((at) => `st.global.f32 [%c+${256 * at}], %sum${at};`)}
ret;
}
`;

const PLAIN_LOOP = `const filled = () => new Float32Array(${SIZE * DEPTH}).map((_, at) => (at % 61) / 16);
const [a, b, c] = [filled(), filled(), new Float32Array(${SIZE * SIZE})];
for (let i = 0; i < ${SIZE}; i++) for (let j = 0; j < ${SIZE}; j++) {
  let sum = 0;
  for (let k = 0; k < ${DEPTH}; k++) sum = Math.fround(sum + a[i * ${DEPTH} + k] * b[k * ${SIZE} + j]);
  c[i * ${SIZE} + j] = sum;
}
console.log(c[1]);
`;

const factor = (seed: number) => ({ type: 'f32', length: SIZE * DEPTH, random: { seed } }) as const;
const LAUNCH = {
  grid: [1],
  block: [512],
  args: [{ buffer: 'a' }, { buffer: 'b' }, { buffer: 'c' }],
  buffers: { a: factor(1), b: factor(2), c: { type: 'f32', length: SIZE * SIZE } as const },
};

const INTERPRETED_STEPS = 200_000;

function interpret(): void {
  const [module] = parsePtx(PRODUCT);
  const memory = {
    parameters: [1n << 36n, 2n << 36n, 3n << 36n],
    contents: () => 0x3f1234563f654321n,
    junk: 0n,
    contended: false,
    addresses: new Map(),
  };
  runBlock(
    module!,
    'product',
    { ...memory, ntid: [512, 1, 1], ctaid: [0, 0, 0], nctaid: [1, 1, 1], threads: 512, firstWarp: 0 },
    INTERPRETED_STEPS,
  );
}

/** `--input` takes a PTX file and then its launch, for another product of 64 by 64 by 4,096. */
export async function run(bench: Bench): Promise<void> {
  const [ptx = written('run/product.ptx', PRODUCT), launch = written('run/product.json', JSON.stringify(LAUNCH))] =
    bench.inputs;
  await bench.compare('a product of 64 by 64 by 4,096: whole process', {
    ours: { ...asmgold('run', ptx, '--launch', launch), statuses: [0] },
    baselines: [{ name: 'a plain JavaScript loop', command: [process.execPath, written('run/plain.mjs', PLAIN_LOOP)] }],
    peerInputs: [ptx, launch],
    target: 'at most 3 ×',
  });
  if (bench.inputs.length > 0) return;

  const { instructions } = library.runPtx(PRODUCT, LAUNCH);
  const [ours, slow] = await bench.compare(
    `its ${instructions} instructions, and the first ${INTERPRETED_STEPS} in the test interpreter`,
    {
      ours: { name: 'runPtx', call: () => library.runPtx(PRODUCT, LAUNCH) },
      baselines: [{ name: 'the interpreter', call: interpret }],
      maxRuns: 3,
    },
  );
  const [rate, slowRate] = [instructions / ours!.wallMs / 1000, INTERPRETED_STEPS / slow!.wallMs / 1000];
  console.log(
    `  ${rate.toFixed(0)} million a second, which is ${(rate / slowRate).toFixed(0)} × the interpreter's rate (target: 500 ×)`,
  );

  const cases = CASES.map((each) => ({ ...each, text: readFileSync(each.file, 'utf8') }));
  await bench.compare(`${cases.length} small launches of the fixtures, each parsed, compiled and run`, {
    ours: { name: 'runPtx', call: () => cases.map((each) => library.runPtx(each.text, each.launch)) },
    baselines: [{ name: 'parsing alone', call: () => cases.map(({ text }) => parsePtx(text)) }],
  });
  await bench.compare('saxpy on 200 elements: whole process', {
    ours: asmgold(
      'run',
      fromRoot('fixtures/ptx/clang-19/showcase.ptx'),
      '--launch',
      fromRoot('fixtures/run/saxpy.json'),
    ),
    baselines: [{ name: 'node alone', command: [process.execPath, '-e', '0'] }],
  });
}
