import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { cached, InputError } from '@asmgold/base';
import { CommandError } from '@asmgold/host/command';
import { type ReadOptions, readBytes } from '@asmgold/host/files';
import { demanglerFor, demangleWithin } from '@asmgold/report/names';
import type { DiffLimits } from '../compare/code.js';
import { fingerprint } from '../store/golden-file.js';
import type { Case } from './cases.js';
import type { Judgement } from './job.js';
import { inLanes, type Judge } from './pool.js';
import { type Produced, type ProduceOptions, produce } from './produce.js';
import { hasWitness } from './witnesses.js';

/** The next cases are judged while this many wait for the disk. */
const MOST_UNFINISHED = 8;

export interface RunOptions extends ProduceOptions, DiffLimits {
  /** How many cases run at once. By default, one for each core. */
  jobs?: number;
  /** Called as each case starts, and with no name once all are done. */
  onProgress?: (done: number, total: number, name: string) => void;
}

export interface Outcome extends Judgement {
  item: Case;
  log?: string;
  unseen?: Produced['unseen'];
  /** Kept only for replaying a witness. */
  assembly?: string;
  /** Of the fixture, before the case ran. Taken only where an approval may follow. */
  stamp?: string;
}

export function stampOf({ root, fixture }: Case, options: ReadOptions): string {
  return fingerprint(readBytes(join(root, fixture), options));
}

async function demangledNames(text: string): Promise<Map<string, string>> {
  const [demangle, names] = [await demanglerFor([text]), new Map<string, string>()];
  demangleWithin(text, (name) => cached(names, name, () => demangle(name)));
  return names;
}

async function runCase(
  item: Case,
  approving: boolean,
  judge: Judge,
  options: RunOptions & { raw?: boolean },
): Promise<Outcome> {
  try {
    const stamp = approving ? stampOf(item, options) : undefined;
    const produced = await produce(item, options);
    const { maxFileMb, maxScopeDepth, proofBudget, run, runBudget, raw } = options;
    const limits = { maxScopeDepth, proofBudget, run, runBudget, raw };
    const demangled = item.expectations.some((rule) => rule.functions)
      ? await demangledNames(produced.assembly)
      : undefined;
    const judgement = await judge({ item, approving, demangled, maxFileMb, limits, ...produced });
    const assembly = judgement.goldens.some(hasWitness) ? produced.assembly : undefined;
    return { item, stamp, ...judgement, assembly, unseen: produced.unseen };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const log = error instanceof CommandError ? error.log : undefined;
    return { item, goldens: [], violations: [], error: error.message, log };
  }
}

/** Runs the cases, and gives what `finish` makes of each, in their order. */
export async function runCases<T>(
  cases: Case[],
  approving: boolean,
  options: RunOptions,
  finish: (outcome: Outcome) => Promise<T>,
): Promise<T[]> {
  const { jobs = availableParallelism(), signal, onProgress } = options;
  if (!(jobs >= 1)) throw new InputError('jobs must be 1 or more');
  const finished = new Map<Case, Promise<T>>();
  const unfinished: Promise<unknown>[] = [];
  const runsPrograms = cases.some(({ build, suite }) => build ?? suite.filter);
  try {
    await inLanes(cases, { jobs, runsPrograms, signal }, async (item, judge) => {
      onProgress?.(finished.size, cases.length, item.name);
      const outcome = await runCase(item, approving, judge, options);
      signal?.throwIfAborted();
      const finishing = finish(outcome);
      finished.set(item, finishing);
      // Its fault is thrown with the results.
      if (unfinished.push(finishing.catch(() => {})) > MOST_UNFINISHED) await unfinished.shift();
    });
  } finally {
    await Promise.all(unfinished);
  }
  onProgress?.(cases.length, cases.length, '');
  return Promise.all(cases.map((item) => finished.get(item)!));
}
