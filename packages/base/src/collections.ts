export function append<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/** For a list that is kept. In V8, one that has grown has room for at least seventeen, and a copy has none to spare. */
export const fitted = <V>(list: V[]): V[] => list.slice();

/** Leaves out the values whose key is `undefined`. */
export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K | undefined): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) {
    const key = keyOf(value);
    if (key !== undefined) append(groups, key, value);
  }
  return groups;
}

/** Splits the values wherever the key changes. */
export function runsOf<V>(values: Iterable<V>, keyOf: (value: V) => unknown): V[][] {
  const runs: V[][] = [];
  for (const value of values) {
    const run = runs.at(-1);
    if (run && keyOf(run[0]!) === keyOf(value)) run.push(value);
    else runs.push([value]);
  }
  return runs;
}

export function cached<K, V>(
  cache: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  let value = cache.get(key);
  if (value === undefined) {
    value = make();
    cache.set(key, value);
  }
  return value;
}

/** Gives equal keys equal numbers, from 1. */
export function numbering<K>(): (key: K) => number {
  const numbers = new Map<K, number>();
  return (key) => {
    let number = numbers.get(key);
    if (number === undefined) {
      number = numbers.size + 1;
      numbers.set(key, number);
    }
    return number;
  };
}

/** Pairs the k-th of one side with the k-th of the other among the values that share a key. */
export function pairsByKey<K, V>(old: Iterable<V>, now: Iterable<V>, keyOf: (value: V) => K | undefined): [V, V][] {
  const waiting = groupBy(now, keyOf);
  for (const group of waiting.values()) group.reverse();
  const pairs: [V, V][] = [];
  for (const value of old) {
    const key = keyOf(value);
    const partner = key === undefined ? undefined : waiting.get(key)?.pop();
    if (partner !== undefined) pairs.push([value, partner]);
  }
  return pairs;
}
