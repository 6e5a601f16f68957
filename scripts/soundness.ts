// The long form of test/soundness: npm run soundness -- [--mutants N] [--seed N] [FILE or FOLDER...]
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CONJECTURE_NAMES } from '../test/soundness/conjectures.js';
import { randomProgram } from '../test/soundness/programs.js';
import { Random } from '../test/soundness/random.js';
import { SHUFFLES } from '../test/soundness/shuffle.js';
import { isReadable, ptxFilesAt, subjectsIn, TENSOR_CORES } from '../test/soundness/subjects.js';
import {
  describeFailure,
  type Report,
  tryConjectures,
  tryMutants,
  trySelf,
  tryShuffles,
} from '../test/soundness/trials.js';

const FAILURES = '.cache/soundness';
const LAUNCHES = 4;
/** Mutants are tried this many at a time, so that a long run reports as it goes. */
const BATCH = 500;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { mutants: { type: 'string', default: '2000' }, seed: { type: 'string', default: '1' } },
});
const [mutants, seed] = [Number(values.mutants), Number(values.seed)];
if (!Number.isInteger(mutants) || !Number.isInteger(seed)) throw new Error('--mutants and --seed take whole numbers');

let saved = 0;

function show(title: string, { pairs, cleared, compared, failures }: Report): void {
  console.log(`${title}: ${pairs} pairs, ${cleared} cleared, ${compared} of those run, ${failures.length} failures`);
  for (const failure of failures) {
    const folder = join(FAILURES, String(++saved));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'old.ptx'), failure.old.text);
    writeFileSync(join(folder, 'new.ptx'), failure.changed.text);
    console.log(`  ${folder}: ${describeFailure(failure)}`);
    process.exitCode = 1;
  }
}

const found = (positionals.length > 0 ? positionals : ['fixtures/ptx', TENSOR_CORES]).flatMap(ptxFilesAt);
const files = found.filter(isReadable);
for (const file of found) if (!files.includes(file)) console.error(`skipped ${file}, which does not parse`);
const subjects = files.flatMap(subjectsIn);
if (subjects.length === 0) throw new Error('found no PTX function');
const options = { mutants, seed, launches: LAUNCHES };

rmSync(FAILURES, { recursive: true, force: true });
const self = trySelf(files);
console.log(`Each function against itself: ${self.functions} pairs, ${self.failures.length} failures`);
for (const failure of self.failures) console.log(`  ${failure}`);
if (self.failures.length > 0) process.exitCode = 1;
show('Each function against a shuffle', tryShuffles(subjects, SHUFFLES, 2, seed));
for (let done = 0; done < mutants; done += BATCH) {
  const count = Math.min(BATCH, mutants - done);
  const batch = { ...options, mutants: count, seed: seed * 1_000_000 + done / BATCH };
  show(`Mutants ${done + 1} to ${done + count} of these functions`, tryMutants(subjects, batch));
}
if (positionals.length === 0) {
  const random = new Random(seed);
  // Random programs take longer to judge and to run, so there are fewer.
  const fewer = Math.ceil(mutants / 5);
  const programs = Array.from({ length: fewer / 10 }, () => randomProgram(random));
  show('Random programs against a shuffle', tryShuffles(programs, SHUFFLES, 2, seed));
  show(`${fewer} mutants of random programs`, tryMutants([], { ...options, mutants: fewer }));
  show('Random conjectures', tryConjectures(CONJECTURE_NAMES, fewer, LAUNCHES, seed));
}
