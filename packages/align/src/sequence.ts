import { type Both, groupBy } from '@asmgold/base';
import { diffArrays } from 'diff';

/** Myers' algorithm takes the square of this in steps. */
const MAX_EDITS = 64;

/** An index into each sequence. */
type Match = Both<number>;

/** The longest subsequence whose ranks rise. */
export function longestRising<T>(values: readonly T[], rankOf: (value: T) => number): T[] {
  const ranks = values.map(rankOf);
  const previous = new Int32Array(values.length);
  const tails: number[] = [];
  ranks.forEach((rank, index) => {
    // Most values carry on the longest subsequence so far.
    let low = tails.length > 0 && ranks[tails[tails.length - 1]!]! < rank ? tails.length : 0;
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

function shortestEdit<K>(olds: K[], news: K[]): Match[] | undefined {
  if (Math.abs(olds.length - news.length) > MAX_EDITS) return undefined;
  // Most calls are for a few keys, where the sides are the same, have none in common, or one has a single key.
  if (olds.length === news.length && olds.every((key, at) => key === news[at]))
    return olds.map((_, at) => ({ old: at, new: at }));
  const first = olds.length <= MAX_EDITS ? olds.findIndex((key) => news.includes(key)) : undefined;
  if (first === -1) return [];
  if (first !== undefined && (olds.length === 1 || news.length === 1))
    return [{ old: first, new: news.indexOf(olds[first]!) }];
  const changes = diffArrays(olds, news, { maxEditLength: MAX_EDITS });
  if (changes === undefined) return undefined;
  const matches: Match[] = [];
  const at = { old: 0, new: 0 };
  for (const { count, added, removed } of changes) {
    if (!added && !removed)
      for (let step = 0; step < count; step++) matches.push({ old: at.old + step, new: at.new + step });
    if (!added) at.old += count;
    if (!removed) at.new += count;
  }
  return matches;
}

/** Matches that are likely right: of keys that both sides have equally often, or else of any key. */
function landmarks<K>(olds: K[], news: K[]): Match[] {
  const newPlaces = groupBy(news.keys(), (index) => news[index]);
  const [even, uneven] = [[] as Match[], [] as Match[]];
  for (const [key, places] of groupBy(olds.keys(), (index) => olds[index])) {
    const rivals = newPlaces.get(key) ?? [];
    const matches = rivals.length === places.length ? even : uneven;
    places.slice(0, rivals.length).forEach((place, nth) => void matches.push({ old: place, new: rivals[nth]! }));
  }
  const inOrder = (even.length > 0 ? even : uneven).sort((a, b) => a.old - b.old);
  return longestRising(inOrder, (match) => match.new);
}

/** A common subsequence in near-linear time: the longest where the sides are close, and a good one elsewhere. */
export function commonSubsequence<K>(olds: K[], news: K[], depth = 3): Match[] {
  if (olds.length === 0 || news.length === 0) return [];
  const exact = shortestEdit(olds, news);
  if (exact) return exact;
  const fixed = landmarks(olds, news);
  if (depth === 0 || fixed.length === 0) return fixed;
  const matches: Match[] = [];
  let start = { old: 0, new: 0 };
  for (const end of [...fixed, { old: olds.length, new: news.length }]) {
    for (const match of commonSubsequence(olds.slice(start.old, end.old), news.slice(start.new, end.new), depth - 1)) {
      matches.push({ old: start.old + match.old, new: start.new + match.new });
    }
    matches.push(end);
    start = { old: end.old + 1, new: end.new + 1 };
  }
  return matches.slice(0, -1);
}
