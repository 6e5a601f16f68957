// Which pairs of items refer to which, on either side.
import { append, SIDES } from '@asmgold/base';
import type { Item } from '@asmgold/languages';
import type { Pair, Pairing } from './pairing.js';

type Links = Map<Pair<Item>, Pair<Item>[]>;

function closure(starts: Iterable<Pair<Item>>, links: Links): Set<Pair<Item>> {
  const reached = new Set(starts);
  for (const pair of reached) for (const next of links.get(pair) ?? []) reached.add(next);
  return reached;
}

export class References {
  private readonly targets: Links = new Map();
  private readonly users: Links = new Map();

  constructor({ pairs, referencesOf }: Pairing) {
    const pairOf = new Map(pairs.flatMap((pair) => SIDES.map((side) => [pair[side], pair] as const)));
    for (const pair of pairs) {
      const items = SIDES.flatMap((side) => (pair[side] ? referencesOf(pair[side]) : []));
      const targets = [...new Set(items.map((item) => pairOf.get(item)!))];
      this.targets.set(pair, targets);
      for (const target of targets) append(this.users, target, pair);
    }
  }

  targetsOf(pair: Pair<Item>): readonly Pair<Item>[] {
    return this.targets.get(pair)!;
  }

  usersOf(pair: Pair<Item>): readonly Pair<Item>[] {
    return this.users.get(pair) ?? [];
  }

  /** These, and all that they reach. */
  below(pairs: Iterable<Pair<Item>>): Set<Pair<Item>> {
    return closure(pairs, this.targets);
  }

  /** These, and all that reach them. */
  above(pairs: Iterable<Pair<Item>>): Set<Pair<Item>> {
    return closure(pairs, this.users);
  }
}
