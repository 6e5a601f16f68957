// What `tested` is worth: npm run tested -- [--mutants N] [--seed N] [--clang PROGRAM] FILE or FOLDER...
// A mutant that is let through is saved for reading. With --retry it is also tried by a far longer search, and on
// launches that another generator makes. Kernels of more than --statements are left out, as proofs are slow on them.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { InputError } from '@asmgold/base';
import { type DiffOptions, diffTexts, isAccepted } from '@asmgold/diff';
import { DEFAULT_RUN_BUDGET } from '@asmgold/witness';
import { compareExecuted } from '../../test/soundness/executed.js';
import { MUTATIONS, mutate } from '../../test/soundness/mutate.js';
import { Random } from '../../test/soundness/random.js';
import { isReadable, ptxFilesAt, subjectsIn } from '../../test/soundness/subjects.js';
import { compile, slip } from './source-mutants.js';

const LONGER = 8;
const OTHER_LAUNCHES = 8;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    mutants: { type: 'string', default: '500' },
    seed: { type: 'string', default: '1' },
    clang: { type: 'string', default: 'clang' },
    statements: { type: 'string', default: '500' },
    retry: { type: 'boolean', default: false },
  },
});
const survivors = `.cache/tested/${values.seed}`;
const random = new Random(Number(values.seed));

interface Mutant {
  old: string;
  new: string;
  edit: string;
  /** Whether the other generator's launches tell the sides apart. */
  differsElsewhere?(): string | undefined;
}

const sources = new Map(
  positionals.filter((path) => path.endsWith('.cu')).map((file) => [file, compile(values.clang, file)]),
);
const subjects = positionals
  .filter((path) => !sources.has(path))
  .flatMap(ptxFilesAt)
  .filter(isReadable)
  .flatMap(subjectsIn)
  .filter(({ fn }) => fn.entry && fn.body!.length <= Number(values.statements));
console.log(`${subjects.length} kernels and ${sources.size} sources`);

function sourceMutant(): Mutant | undefined {
  const [file, old] = random.pick([...sources]);
  const { source, edit = '' } = slip(file, random) ?? {};
  const now = source && compile(values.clang, file, source);
  return old && now && now !== old ? { old, new: now, edit } : undefined;
}

function ptxMutant(): Mutant | undefined {
  const old = random.pick(subjects);
  const changed = mutate(old, random.pick(MUTATIONS), random);
  if (!changed) return undefined;
  const lines = [old, changed].map(({ text }) => text.split('\n')) as [string[], string[]];
  const code = (line = '') => (line.trim().startsWith('.reg') ? '' : line);
  const at = lines[0].findIndex((line, index) => code(line) !== code(lines[1][index]));
  return {
    old: old.text,
    new: changed.text,
    edit: `${old.file} ${old.fn.symbol.name}:${at + 1}\n- ${lines[0][at]?.trim()}\n+ ${lines[1][at]?.trim()}`,
    differsElsewhere: () => compareExecuted({ old, changed, original: old }, OTHER_LAUNCHES).differ,
  };
}

function answerTo(mutant: Mutant, options: DiffOptions = {}): string {
  const file = diffTexts(
    { file: 'old.ptx', text: mutant.old },
    { file: 'new.ptx', text: mutant.new },
    { census: false, ...options },
  );
  if (file.functions.some(({ behaviour }) => behaviour?.kind === 'differs')) return 'differs';
  return (['proved', 'tested', 'rounding'] as const).find((level) => isAccepted(file, level)) ?? 'unknown';
}

rmSync(survivors, { recursive: true, force: true });
const counts: Record<string, number> = {};
for (let made = 0; made < Number(values.mutants); ) {
  const mutant = sources.size > 0 && (subjects.length === 0 || random.oneIn(2)) ? sourceMutant() : ptxMutant();
  if (!mutant) continue;
  let answer: string;
  try {
    answer = answerTo(mutant);
  } catch (error) {
    if (error instanceof InputError) continue;
    throw error;
  }
  made++;
  if (answer === 'tested' || answer === 'rounding') {
    const isFound = values.retry && answerTo(mutant, { runBudget: LONGER * DEFAULT_RUN_BUDGET }) === 'differs';
    // The other generator has no notion of rounding.
    const elsewhere = values.retry && answer === 'tested' && !isFound ? mutant.differsElsewhere?.() : undefined;
    if (isFound || elsewhere) answer += ', but differs';
    const folder = join(survivors, String(made));
    mkdirSync(folder, { recursive: true });
    for (const side of ['old', 'new'] as const) writeFileSync(join(folder, `${side}.ptx`), mutant[side]);
    console.log(`${folder}: ${answer}${elsewhere ? ` (${elsewhere})` : ''}: ${mutant.edit}`);
  }
  counts[answer] = (counts[answer] ?? 0) + 1;
  if (made % 25 === 0 || made === Number(values.mutants)) console.log(`After ${made}:`, JSON.stringify(counts));
}
