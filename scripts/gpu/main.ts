// Runs the tests' launches on a real GPU and on the executor, and compares their buffers.
// usage: npm run gpu -- [--keep]     --keep saves the GPU's buffers, to which the tests then hold the executor.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { Values } from '../../packages/execute/src/launch/values.js';
import { CASES, type Case, differences, inputsOf, keptFile } from '../../test/execute/hardware.js';

const CANNOT_LOAD = 3;
const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

function onGpu({ file, launch }: Case): Record<string, string> | undefined {
  const { args = [], sharedBytes = 0 } = launch;
  const inputs = inputsOf(launch);
  const names = args.map((argument) => ('buffer' in argument ? argument.buffer : null));
  const given = args.map((argument, at) =>
    names[at]
      ? { buffer: hex(inputs.get(names[at])!.bytes()) }
      : { hex: hex(new Values({}).argument(argument, '').bytes) },
  );
  const job = {
    ...launch,
    ptx: readFileSync(file, 'utf8'),
    sharedBytes,
    args: given,
    isCooperative: launch.kernel === 'grid_reverse',
  };
  const driver = fileURLToPath(new URL('driver.py', import.meta.url));
  const { status, stdout, stderr, error } = spawnSync('python3', [driver], {
    input: JSON.stringify(job),
    encoding: 'utf8',
  });
  if (status === CANNOT_LOAD) return undefined;
  if (status !== 0) {
    console.error(error?.message ?? stderr.trim());
    process.exit(2);
  }
  const buffers: string[] = JSON.parse(stdout);
  return Object.fromEntries(names.flatMap((name, at) => (name ? [[name, buffers[at]!]] : [])));
}

const { values } = parseArgs({ options: { keep: { type: 'boolean' } } });
const tally = { agree: 0, differ: 0, 'need another GPU': 0 };
for (const each of CASES) {
  const buffers = onGpu(each);
  const found = buffers && differences(each, buffers);
  tally[found === undefined ? 'need another GPU' : found.length > 0 ? 'differ' : 'agree']++;
  for (const difference of found ?? []) console.log(`${each.name}: ${difference}`);
  if (buffers && values.keep) {
    mkdirSync(dirname(keptFile(each)), { recursive: true });
    writeFileSync(keptFile(each), `${JSON.stringify(buffers, null, 2)}\n`);
  }
}
console.log(
  Object.entries(tally)
    .map(([outcome, count]) => `${count} ${outcome}`)
    .join(', '),
);
process.exitCode = tally.differ > 0 || tally.agree === 0 ? 1 : 0;
