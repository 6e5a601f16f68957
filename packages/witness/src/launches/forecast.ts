// Which launches are likely to run out of steps, going by those before. Such a launch shows nothing, and costs the most.
//
//   n = 16: 185,000 steps;  n = 80: 271,000 steps;  so n = 66,576 would take some 90 million.
import type { RunResult } from '@asmgold/execute';
import type { Input } from '../roles/regions.js';
import { threadsIn } from './shapes.js';
import type { Trial } from './trial.js';

/** A launch that looks too long still gets this share of its steps, since its cost may level off. */
const DOUBTED_SHARE = 1 / 8;
/** Below this, a size may only be putting more threads to work. */
const LEAST_EXTRAPOLATED = 2 ** 14;
/** A number past this may be cut, and come out small. */
const GREATEST_SIZE = 2 ** 31;

interface Seen {
  trial: Trial;
  sizes: number[];
  steps: number;
  isCutShort: boolean;
}

export class Forecast {
  private readonly seen: Seen[] = [];

  constructor(private readonly integers: readonly Input[]) {}

  private sizesOf({ values }: Trial): number[] {
    return this.integers.map((input) => Number(values.get(input) ?? 0));
  }

  add(trial: Trial, { status, instructions }: RunResult): void {
    const isCutShort = status === 'limit';
    if (trial.sample || trial.given || trial.redirected || trial.data !== 'plain' || trial.exceptions.size > 0) return;
    if (isCutShort || status === 'finished')
      this.seen.push({ trial, sizes: this.sizesOf(trial), steps: instructions, isCutShort });
  }

  /** The steps that are worth giving to a launch which may have `most`. */
  allowance(trial: Trial, most: number): number {
    const sizes = this.sizesOf(trial);
    if (trial.sample || trial.given || sizes.some((size) => size >= GREATEST_SIZE)) return most;
    const smaller = this.seen.filter(
      (it) =>
        it.trial.block === trial.block &&
        threadsIn(it.trial.grid) <= threadsIn(trial.grid) &&
        it.sizes.every((size, at) => size >= 0 && size <= sizes[at]!),
    );
    const isDoubted =
      smaller.some(({ isCutShort, steps }) => isCutShort && steps >= most) ||
      sizes.some((size, at) => size >= LEAST_EXTRAPOLATED && extrapolated(smaller, at, size) > 4 * most);
    if (!isDoubted) return most;
    const longest = Math.max(0, ...smaller.map(({ isCutShort, steps }) => (isCutShort ? 0 : steps)));
    return Math.min(most, Math.max(DOUBTED_SHARE * most, 2 * longest));
  }
}

/** The steps at a size, on the line through the launch that had the greatest and the nearest that is like it otherwise. */
function extrapolated(seen: readonly Seen[], at: number, size: number): number {
  const [last, ...others] = seen.filter((it) => !it.isCutShort).sort((a, b) => b.sizes[at]! - a.sizes[at]!);
  const before = others.find(
    ({ trial, sizes }) =>
      threadsIn(trial.grid) === threadsIn(last!.trial.grid) &&
      sizes.every((each, index) => (each === last!.sizes[index]) !== (index === at)),
  );
  if (!last || !before) return 0;
  return last.steps + ((last.steps - before.steps) * (size - last.sizes[at]!)) / (last.sizes[at]! - before.sizes[at]!);
}
