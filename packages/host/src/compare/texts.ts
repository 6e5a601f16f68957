// Compares pairs of text files, on as many threads as repay their start.
import { type Both, both, InputError } from '@asmgold/base';
import { type DiffShare, type FileDiff, mergeShares, type Share } from '@asmgold/diff';
import type { Source as Text } from '@asmgold/languages';
import { addPtxasCosts } from '../cost/diff.js';
import { contentsOf } from '../launches.js';
import { checkMemory, copiesInMemory } from '../memory.js';
import { withTritonFacts } from '../triton/facts.js';
import { launchHints } from '../triton/hints.js';
import { Pool } from '../workers/pool.js';
import { doShareJob, type ShareJob } from '../workers/share-job.js';
import { withOptionChanges } from './option-changes.js';
import { type CompareOptions, nameOf, type Pair } from './pair.js';
import { textOf } from './source.js';
import { noteUnsaved, saveWitnesses } from './witnesses.js';

/** In characters, both sides together. Less than this takes about as long as a worker does to start and warm up. */
const WORTH_WORKERS = 200_000;
const SMALLEST_SHARE = 30_000;
/**
 * A function's size tells little of what its runs cost, so two shares for each thread even them out. But each share
 * scans its file again, and past this many characters that costs more than it saves.
 */
const QUICK_TO_SCAN = 1_000_000;
const SHARES_PER_MACHINE = 4;
const WHOLE: Share = { index: 0, count: 1 };
const PTX_FUNCTION = /^(?:\.\w+\s+){0,2}\.(?:entry|func)\b/gm;

interface Team {
  pool: Pool<ShareJob, DiffShare>;
  /** The bytes of all the pairs to come. */
  size: number;
}

/** The team of the comparison in progress, which is synchronous and so the only one. */
let team: Team | undefined;

/** Lets the pairs that `work` compares share workers. `size` is their total, in bytes. */
export function withWorkers<T>(size: number, { jobs }: CompareOptions, work: () => T): T {
  if (team) return work();
  const threads = jobs ?? process.getBuiltinModule('os').availableParallelism();
  // The bundle puts the worker beside this code.
  team = { pool: new Pool(new URL('./diff-worker.js', import.meta.url), threads), size };
  try {
    return work();
  } finally {
    team.pool.close();
    team = undefined;
  }
}

function jobOf(pair: Pair, given: CompareOptions): Omit<ShareJob, 'share'> {
  const texts = both((side) => pair[side] && { file: pair[side].file, text: textOf(pair[side]) });
  checkMemory(nameOf(pair), texts.old?.text, texts.new?.text);
  const { language, review, census, run, runBudget, launches, raw, proofBudget, maxScopeDepth, scrub } = given;
  const hints = given.hints ?? both((side) => (pair[side] ? launchHints(pair[side], texts[side]!.text) : undefined));
  const files = (launches ?? []).flatMap(contentsOf).flatMap(({ file }) => file ?? []);
  const options = { language, review, census, run, runBudget, launches, raw, proofBudget, maxScopeDepth, scrub, hints };
  return {
    texts,
    options: options satisfies Record<keyof ShareJob['options'], unknown>,
    launchData: new Map(given.readLaunchFile ? files.map((file) => [file, given.readLaunchFile!(file)]) : []),
  };
}

const lengthOf = (texts: Both<Text | null>) => (texts.old?.text.length ?? 0) + (texts.new?.text.length ?? 0);

/** A file is split only where it is much of the whole. */
function shareCount({ texts, options }: Omit<ShareJob, 'share'>, { pool, size }: Team, part?: Share): number {
  const length = lengthOf(texts);
  if (length < 2 * SMALLEST_SHARE || !texts.old || !texts.new) return 1;
  const functions = texts.new.text.match(PTX_FUNCTION)?.length ?? 0;
  // All machines must split it alike, whatever their cores.
  if (part) return functions > part.count ? SHARES_PER_MACHINE : 1;
  const perThread = options.run !== false && length < QUICK_TO_SCAN ? 2 : 1;
  const fair = pool.size > 1 ? Math.round((pool.size * perThread * length) / Math.max(size, length)) : 1;
  return Math.max(1, Math.min(fair, functions, Math.floor(length / SMALLEST_SHARE)));
}

/**
 * Starts on a pair, or on this machine's `part` of its functions, and gives a function that waits for the shares. Only
 * within `withWorkers`. `position` opens its lines of progress.
 */
export function startShares(pair: Pair, options: CompareOptions, position = '', part?: Share): () => DiffShare[] {
  const { pool, size } = team!;
  const heading = position + nameOf(pair);
  const here = (job: ShareJob) => (tick?: () => void) =>
    doShareJob(job, ({ done, total }) => {
      const which = job.share.count > 1 ? `, part ${job.share.index + 1} of ${job.share.count}` : '';
      options.onStatus?.(`${heading}${which}: ${done} of ${total} functions`);
      tick?.();
    });

  function start(job: Omit<ShareJob, 'share'>): (() => DiffShare)[] {
    const length = lengthOf(job.texts);
    options.onStatus?.(heading, length);
    // Equal texts cost next to nothing, and a large one may leave no memory for another thread.
    const staysHere = job.texts.old?.text === job.texts.new?.text || copiesInMemory(length) < pool.size;
    const count = staysHere && !part ? 1 : shareCount(job, team!, part);
    if (Math.max(size, length) >= WORTH_WORKERS && (count > 1 || length < size / 2)) pool.expectMuch();
    const { index: machine, count: machines } = part ?? WHOLE;
    return Array.from({ length: count }, (_, index) => {
      const shared = { ...job, share: { index: index * machines + machine, count: count * machines } };
      if (!staysHere) return pool.submit(shared, here(shared));
      const share = here(shared)();
      return () => share;
    });
  }

  const waits = start(jobOf(pair, options));
  return () => {
    let shares: DiffShare[];
    try {
      shares = waits.map((wait) => wait());
    } catch (error) {
      // Which of several faults is told must not depend on the shares.
      if (waits.length > 1 && error instanceof InputError) here({ ...jobOf(pair, options), share: WHOLE })();
      throw error;
    }
    if (options.ptxas && shares[0]!.file.language === 'ptx') {
      const {
        texts,
        options: { hints },
      } = jobOf(pair, options);
      options.onStatus?.(`${heading}: running ptxas`, Infinity);
      addPtxasCosts(
        shares.flatMap(({ entries }) => entries.flatMap(({ isFunction, diff }) => (isFunction ? diff : []))),
        texts,
        { ...options, hints },
      );
    }
    if (options.witnesses === undefined) noteUnsaved(pair, shares);
    else saveWitnesses(options.witnesses, pair, shares);
    return shares;
  };
}

export const fileDiffOf = (pair: Pair, shares: DiffShare[]): FileDiff =>
  withTritonFacts(withOptionChanges(mergeShares(shares), pair.optionChanges), pair);

export function comparePair(pair: Pair, options: CompareOptions, position?: string): FileDiff {
  return withWorkers(0, options, () => fileDiffOf(pair, startShares(pair, options, position)()));
}
