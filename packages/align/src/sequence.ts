import { groupBy, pairsByKey } from '@asmgold/base';
import { diffArrays } from 'diff';

/** Myers' algorithm takes the square of this in steps. */
const MAX_EDITS = 64;

type Match = [before: number, after: number];

/** The longest subsequence whose ranks rise. */
export function longestRising<T>(values: readonly T[], rankOf: (value: T) => number): T[] {
  const ranks = values.map(rankOf);
  const previous = new Int32Array(values.length);
  const tails: number[] = [];
  ranks.forEach((rank, index) => {
    let low = 0;
    for (let high = tails.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (ranks[tails[middle]!]! < rank) low = middle + 1;
      else high = middle;
    }
    previous[index] = low > 0 ? tails[low - 1]! : -1;
    tails[low] = index;
  });
  const rising: T[] = [];
  for (let index = tails.at(-1) ?? -1; index >= 0; index = previous[index]!) rising.push(values[index]!);
  return rising.reverse();
}

function shortestEdit<K>(before: K[], after: K[]): Match[] | undefined {
  if (Math.abs(before.length - after.length) > MAX_EDITS) return undefined;
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDITS });
  if (changes === undefined) return undefined;
  const matches: Match[] = [];
  let [left, right] = [0, 0];
  for (const { count, added, removed } of changes) {
    if (!added && !removed) for (let step = 0; step < count; step++) matches.push([left + step, right + step]);
    if (!added) left += count;
    if (!removed) right += count;
  }
  return matches;
}

/** Matches that are likely right: of keys that both sides have equally often, or else of any key. */
function landmarks<K>(before: K[], after: K[]): Match[] {
  const places = groupBy(after.keys(), (index) => after[index]);
  const matches: Match[] = [];
  for (const [key, lefts] of groupBy(before.keys(), (index) => before[index])) {
    const rights = places.get(key);
    if (rights?.length === lefts.length) lefts.forEach((left, nth) => void matches.push([left, rights[nth]!]));
  }
  if (matches.length === 0) {
    const entries = (keys: K[]) => keys.map((key, index) => ({ key, index }));
    for (const [left, right] of pairsByKey(entries(before), entries(after), (entry) => entry.key)) {
      matches.push([left.index, right.index]);
    }
  }
  return longestRising(
    matches.sort((a, b) => a[0] - b[0]),
    (match) => match[1],
  );
}

/** A common subsequence in near-linear time: the longest where the sides are close, and a good one elsewhere. */
export function commonSubsequence<K>(before: K[], after: K[], depth = 3): Match[] {
  if (before.length === 0 || after.length === 0) return [];
  const exact = shortestEdit(before, after);
  if (exact) return exact;
  const fixed = landmarks(before, after);
  if (depth === 0 || fixed.length === 0) return fixed;
  const matches: Match[] = [];
  let [left, right] = [0, 0];
  for (const end of [...fixed, [before.length, after.length] satisfies Match]) {
    for (const [a, b] of commonSubsequence(before.slice(left, end[0]), after.slice(right, end[1]), depth - 1)) {
      matches.push([left + a, right + b]);
    }
    matches.push(end);
    [left, right] = [end[0] + 1, end[1] + 1];
  }
  return matches.slice(0, -1);
}
