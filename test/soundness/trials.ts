// Sets asmgold's verdicts against runs: compiled functions on the executor, and random programs on the interpreter.
import { groupBy } from '@asmgold/base';
import { diffTexts, isAccepted, type Level } from '@asmgold/diff';
import { prove } from '@asmgold/prove';
import { type Comparison, compareRuns } from './compare.js';
import { conjecture } from './conjectures.js';
import { compareExecuted, type Pair } from './executed.js';
import { MUTATIONS, mutate } from './mutate.js';
import { randomProgram } from './programs.js';
import { Random } from './random.js';
import { SHUFFLES, shuffle } from './shuffle.js';
import { functionsIn, type Subject } from './subjects.js';

export interface Failure {
  problem: string;
  old: Subject;
  changed: Subject;
}

export interface Report {
  /** How many pairs were judged. */
  pairs: number;
  /** Of those, how many asmgold called churn or proved. */
  cleared: number;
  /** Of those, how many could be run to the end on some launch. */
  compared: number;
  failures: Failure[];
}

function judge(old: Subject, changed: Subject) {
  const { functions } = diffTexts(old, changed, { language: 'ptx', review: false });
  const item = functions.find(({ name }) => name === changed.fn.symbol.name)!;
  return { item, assumes: item.reasons.some(({ kind }) => kind === 'assumption') };
}

/** Whether the pair is called churn, or proved to differ in its tuning alone. A proof on an assumption does not count. */
export function asmgoldClears(old: Subject, changed: Subject, level: Level = 'proved'): boolean {
  const { item, assumes } = judge(old, changed);
  return isAccepted(item, level) && !assumes;
}

/** Runs the pair if it is cleared. */
type Oracle = (pair: Pair, launches: number, seed: number) => Comparison | undefined;

/** The interpreter also compares the atomics, fences and barriers that each thread runs, in which tuning would show. */
const interpreted: Oracle = ({ old, changed }, launches, seed) =>
  asmgoldClears(old, changed, 'equivalent') ? compareRuns(old, changed, launches, seed) : undefined;

/** On a tame launch, no index of a function that is not a mutant overflows. */
const executed: Oracle = (pair, launches) => {
  const { item, assumes } = judge(pair.old, pair.changed);
  if (!isAccepted(item, 'proved') || (assumes && pair.old.isMutant)) return undefined;
  return compareExecuted(pair, launches, assumes);
};

const emptyReport = (): Report => ({ pairs: 0, cleared: 0, compared: 0, failures: [] });

/** False where the pair was not cleared. */
function record(report: Report, what: string, pair: Pair, oracle: Oracle, launches: number): boolean {
  const comparison = oracle(pair, launches, ++report.pairs);
  if (comparison === undefined) return false;
  report.cleared++;
  if (comparison.launches > 0) report.compared++;
  if (comparison.differ) report.failures.push({ problem: `${what} was cleared, but ${comparison.differ}`, ...pair });
  return true;
}

export interface MutationOptions {
  mutants: number;
  launches: number;
  seed: number;
  mutations?: string[];
}

/**
 * Judges each mutant against its original, and against either another compiler's version of the
 * function or a shuffle of it. With no subjects, it mutates random programs.
 */
export function tryMutants(
  subjects: Subject[],
  { mutants, launches, seed, mutations = MUTATIONS }: MutationOptions,
): Report {
  const random = new Random(seed);
  const report = emptyReport();
  const byName = groupBy(subjects, ({ fn }) => fn.symbol.name);
  for (let made = 0; made < mutants; ) {
    const original = subjects.length > 0 ? random.pick(subjects) : randomProgram(random);
    const mutation = random.pick(mutations);
    const mutant = mutate(original, mutation, random);
    if (!mutant) continue;
    made++;
    const versions = byName.get(original.fn.symbol.name)?.filter((other) => other !== original) ?? [];
    const other = versions.length > 0 && !random.oneIn(4) ? random.pick(versions) : shuffle(original, SHUFFLES, random);
    for (const partner of [original, other]) {
      const [old, changed] = random.permute([partner, mutant]) as [Subject, Subject];
      record(
        report,
        `a mutant (${mutation})`,
        { old, changed, original },
        subjects.length > 0 ? executed : interpreted,
        launches,
      );
    }
  }
  return report;
}

/** Judges random instances of the named conjectures, in turn. */
export function tryConjectures(names: string[], count: number, launches: number, seed: number): Report {
  const random = new Random(seed);
  const report = emptyReport();
  for (let made = 0; made < count; made++) {
    const name = names[made % names.length]!;
    const [old, changed] = random.permute(conjecture(name, random)) as [Subject, Subject];
    record(report, `that ${name}`, { old, changed, original: old }, interpreted, launches);
  }
  return report;
}

/** Each subject must be cleared against each shuffle of it. */
export function tryShuffles(subjects: Subject[], shuffles: string[], launches: number, seed: number): Report {
  const random = new Random(seed);
  const report = emptyReport();
  // The rest of a pasted function would have to be renamed with it.
  for (const old of subjects.filter(({ fn }) => !fn.headless)) {
    const changed = shuffle(old, shuffles, random);
    const cleared = record(report, 'a shuffle', { old, changed, original: old }, interpreted, launches);
    if (!cleared) report.failures.push({ problem: `a shuffle (${shuffles.join(', ')}) was not cleared`, old, changed });
  }
  return report;
}

/** Goes to the prover itself, as the diff would stop at `identical`. Gives what it could not prove. */
export function trySelf(files: string[]): { functions: number; failures: string[] } {
  const pairs = files.flatMap((file) => {
    const copies = functionsIn(file);
    return functionsIn(file).map((fn, index) => ({ file, fn, copy: copies[index]! }));
  });
  const failures = pairs.flatMap(({ file, fn, copy }) => {
    const proof = prove(fn, copy);
    return proof.outcome === 'equivalent' ? [] : `${fn.symbol.name} in ${file}: ${proof.detail}`;
  });
  return { functions: pairs.length, failures };
}

export const describeFailure = ({ problem, old }: Failure) => `${old.fn.symbol.name} in ${old.file}: ${problem}`;
