import { append, Ballot, type Both, both, groupBy, pairsByKey } from '@asmgold/base';

/** At least one side is there. */
export type Pair<T> = Partial<Both<T>>;

/** How to tell which of several values belong together. */
export interface Likeness<T> {
  nameOf(value: T): string;
  /** A number for each of its statements and names, equal where those are. */
  cluesOf(value: T): ArrayLike<number> & Iterable<number>;
  /** Equal for values with the same content. */
  fingerprintOf(value: T): unknown;
  /** Higher is more alike. Values with no score do not pair. */
  score(old: T, now: T): number | undefined;
}

/** A value is scored against this many on either side of where its partner should be, which keeps the work linear. */
const REACH = 16;
/** A clue that more values hold points at none of them. */
const MAX_HOLDERS = 16;

export const byText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** From 0 to 1: how much two sorted lists have in common. */
export function overlap(old: ArrayLike<number>, now: ArrayLike<number>): number {
  let shared = 0;
  for (let oldAt = 0, newAt = 0; oldAt < old.length && newAt < now.length; ) {
    const order = old[oldAt]! - now[newAt]!;
    if (order === 0) shared++;
    if (order <= 0) oldAt++;
    if (order >= 0) newAt++;
  }
  return (2 * shared) / (old.length + now.length || 1);
}

/** From 0 to 1: how much of two names is a common start and end. */
function nameOverlap(old: string, now: string): number {
  const shortest = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < shortest && old[start] === now[start]) start++;
  while (start + end < shortest && old.at(-1 - end) === now.at(-1 - end)) end++;
  return (start + end) / Math.max(old.length, now.length, 1);
}

/** Gives the few of `values` that have most rare clues in common with another, wherever their sizes put them. */
function clueFinder<T>(values: T[], cluesOf: Likeness<T>['cluesOf']): (other: T) => T[] {
  const holders = new Map<number, T[]>();
  for (const value of values) for (const clue of new Set(cluesOf(value))) append(holders, clue, value);
  return (other) => {
    const weights = new Map<T, number>();
    for (const clue of new Set(cluesOf(other))) {
      const group = holders.get(clue) ?? [];
      if (group.length > MAX_HOLDERS) continue;
      for (const value of group) weights.set(value, (weights.get(value) ?? 0) + 1 / group.length);
    }
    return [...weights.keys()].sort((a, b) => weights.get(b)! - weights.get(a)!).slice(0, REACH);
  };
}

function mostAlike<T>(values: Both<T[]>, { nameOf, cluesOf, score }: Likeness<T>): Map<T, T> {
  const sizeOf = (value: T) => cluesOf(value).length;
  const { old, new: now } = both((side) => values[side].toSorted((a, b) => sizeOf(a) - sizeOf(b)));
  const around = (index: number) => now.slice(Math.max(0, index - REACH), index + REACH);
  const byClues = now.length > REACH ? clueFinder(now, cluesOf) : () => [];
  const ballot = new Ballot<T>();
  let sameSize = 0;
  for (const [rank, value] of old.entries()) {
    while (sameSize < now.length && sizeOf(now[sameSize]!) < sizeOf(value)) sameSize++;
    // Failing clues, its partner is of about its size or, where everything grew or shrank, of about its rank.
    const sameRank = Math.floor((rank * now.length) / old.length);
    for (const other of new Set([...byClues(value), ...around(sameSize), ...around(sameRank)])) {
      const likeness = score(value, other);
      if (likeness !== undefined) ballot.vote(value, other, likeness + nameOverlap(nameOf(value), nameOf(other)) / 1e6);
    }
  }
  return ballot.winners();
}

/** Pairs two lists in rounds, each of which sees what the earlier ones left. A key of `undefined` sits a round out. */
export class Rounds<T> {
  private readonly partners = new Map<T, T>();
  private left: Both<T[]>;

  constructor(private readonly values: Both<T[]>) {
    this.left = values;
  }

  leftovers(): Both<T[]> {
    this.left = this.unpaired(this.left);
    return this.left;
  }

  take(pairs: Iterable<[T, T]>): void {
    for (const [old, now] of pairs) this.partners.set(old, now).set(now, old);
  }

  /** Values that share a key pair in their order, so the key must leave nothing to choose between them. */
  by(keyOf: (value: T) => unknown): void {
    const { old, new: now } = this.leftovers();
    if (old.length > 0 && now.length > 0) this.take(pairsByKey(old, now, keyOf));
  }

  /** Pairs the values that are alone with their key on both sides. */
  byUnique(keyOf: (value: T) => unknown): void {
    for (const group of this.groups(keyOf)) {
      if (group.old.length === 1 && group.new.length === 1) this.take([[group.old[0]!, group.new[0]!]]);
    }
  }

  /** Among the values that share a key, pairs those with the same content, and then the most alike. */
  byContent(keyOf: (value: T) => unknown, likeness: Likeness<T>): void {
    const { nameOf, fingerprintOf } = likeness;
    for (const group of this.groups(keyOf)) {
      const sorted = both((side) => group[side].sort((a, b) => byText(nameOf(a), nameOf(b))));
      this.take(pairsByKey(sorted.old, sorted.new, fingerprintOf));
      this.take(mostAlike(this.unpaired(sorted), likeness));
    }
  }

  /** In the new side's order, and then what only the old side has. */
  result(order = this.values.new): Pair<T>[] {
    const present: Pair<T>[] = order.map((value) => ({ old: this.partners.get(value), new: value }));
    return present.concat(this.leftovers().old.map((old) => ({ old })));
  }

  private unpaired(values: Both<T[]>): Both<T[]> {
    return both((side) => values[side].filter((value) => !this.partners.has(value)));
  }

  /** The leftovers of each key that both sides have. */
  private groups(keyOf: (value: T) => unknown): Both<T[]>[] {
    const { old, new: now } = this.leftovers();
    if (old.length === 0 || now.length === 0) return [];
    const others = groupBy(now, keyOf);
    return [...groupBy(old, keyOf)].flatMap(([key, group]) =>
      others.has(key) ? [{ old: group, new: others.get(key)! }] : [],
    );
  }
}
