import { InputError, listed } from '@asmgold/base';
import type { Share, Skipped } from '@asmgold/diff';
import { metadataOf } from '../triton/metadata.js';
import { compareBinaries } from './binaries.js';
import { type CompareOptions, hasSameBytes, sizeOf, sourcesOf, wholeFileDiff } from './pair.js';
import type { Plan, PlannedPair } from './plan.js';
import { dealOut, type Part, type Shard, type ShardResult, shardResult } from './shards.js';
import { ifReadable } from './source.js';
import { fileDiffOf, startShares, withWorkers } from './texts.js';

/** A pair, or one machine's part of its functions, with its place in the report. */
export interface Task {
  place: number;
  pair: PlannedPair;
  part?: Share;
}

function start({ place, pair, part }: Task, options: CompareOptions, position: string): () => Part {
  if (pair.known) return () => ({ place, files: [pair.known!] });
  if (pair.kind === 'binary') {
    const skipped: Skipped[] = [];
    return () => ({ place, files: compareBinaries(pair, options, skipped), skipped });
  }
  const wait = startShares(pair, options, position, part);
  return () => (part ? { place, shares: wait() } : { place, files: [fileDiffOf(pair, wait())] });
}

/** A file that cannot be read is reported as such, and does not hide the rest. */
function failure({ place, pair }: Task, error: unknown): Part {
  if (!(error instanceof InputError)) throw error;
  return { place, files: [{ ...wholeFileDiff(pair, 'unknown', 'changed'), error: error.message }] };
}

const workOf = (pair: PlannedPair) => (pair.known || hasSameBytes(pair) ? 0 : sizeOf(pair));

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

export function doTasks(tasks: Task[], options: CompareOptions): Part[] {
  function attempt<T>(task: Task, work: () => T): T | Part {
    try {
      return work();
    } catch (error) {
      if (task.pair.isAlone) throw error;
      return failure(task, error);
    }
  }
  return withWorkers(sum(tasks.map(({ pair }) => workOf(pair))), options, () =>
    tasks
      .map((task, index) =>
        attempt(task, () => start(task, options, tasks.length > 1 ? `[${index + 1}/${tasks.length}] ` : '')),
      )
      .map((started, index) => (typeof started === 'function' ? attempt(tasks[index]!, started) : started)),
  );
}

/** Whole files go to one shard each. One that is more than a shard's worth is split among them all, by its functions. */
function tasksOfShard(tasks: Task[], shard: Shard): { own: Task[]; identity: unknown } {
  const sizes = tasks.map(({ pair }) => workOf(pair));
  const fair = sum(sizes) / shard.count;
  const isSplit = tasks.map(({ pair }, at) => sizes[at]! > fair && pair.kind === 'assembly' && !metadataOf(pair.new));
  const owners = dealOut(
    sizes.map((size, at) => (isSplit[at] ? 0 : size)),
    shard,
  );
  const part = { index: shard.index - 1, count: shard.count };
  return {
    own: tasks.flatMap((task, at) => (isSplit[at] ? { ...task, part } : owners[at] === shard.index ? task : [])),
    identity: tasks.map(({ pair }) => sourcesOf(pair).map((source) => [source.file, ifReadable(source.digest)])),
  };
}

export function carryOut({ pairs, skipped }: Plan, options: CompareOptions): ShardResult {
  const tasks = pairs.map((pair, place) => ({ place, pair }));
  const { own, identity } = options.shard ? tasksOfShard(tasks, options.shard) : { own: tasks, identity: undefined };
  return shardResult(doTasks(own, options), skipped, options.shard, identity);
}

/** For a comparison that found nothing to compare, where the user would otherwise take silence for a pass. */
export function nothingToCompare(fault: string, { skipped }: Plan, remedy: string): InputError {
  const sources = skipped.filter(({ kind }) => kind === 'source').map(({ file }) => file);
  if (sources.length === 0) return new InputError(fault);
  return new InputError(`${fault}; sources that differ were not compiled (${listed(sources, 3)}): ${remedy}`);
}
