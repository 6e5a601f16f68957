import { Ballot, cached, groupBy, numbering, pairsByKey } from '@asmgold/base';
import type { Item, Module, Statement } from '@asmgold/languages';
import { isFunction, type KeyOf, referencesOf, statementsOf, textOf } from '@asmgold/languages';

/** At least one side is there. */
export interface Pair<T> {
  before?: T;
  after?: T;
}

/** Rounds in which an item's fingerprint takes in those of the items that it refers to. */
const FINGERPRINT_DEPTH = 4;
/** The share of statements that two functions of different names must have in common. */
const MOSTLY = 0.7;
/** How many functions of about its size a leftover is compared with. */
const CANDIDATES = 32;

/** Pairs two lists in rounds, each of which sees what the earlier ones left. */
class Rounds<T> {
  private readonly partners = new Map<T, T>();

  constructor(
    private readonly before: T[],
    private readonly after: T[],
  ) {}

  leftovers(): [T[], T[]] {
    const isLeft = (value: T) => !this.partners.has(value);
    return [this.before.filter(isLeft), this.after.filter(isLeft)];
  }

  take(pairs: Iterable<[T, T]>): void {
    for (const [before, after] of pairs) this.partners.set(before, after).set(after, before);
  }

  by(keyOf: (value: T) => unknown): void {
    this.take(pairsByKey(...this.leftovers(), keyOf));
  }

  /** In the new side's order, and then what only the old side has. */
  result(order = this.after): Pair<T>[] {
    const present: Pair<T>[] = order.map((after) => ({ before: this.partners.get(after), after }));
    return present.concat(this.leftovers()[0].map((before) => ({ before })));
  }
}

export function pairModules(before: Module[], after: Module[]): Pair<Module>[] {
  const functionNames = (module: Module) => module.items.filter(isFunction).map((item) => item.stem ?? item.name);
  const rounds = new Rounds(before, after);
  rounds.by((module) => `${module.name} ${functionNames(module).sort()}`);

  const [lefts, rights] = rounds.leftovers();
  const entries = (modules: Module[]) =>
    modules.flatMap((module) => functionNames(module).map((name) => ({ module, name })));
  const ballot = new Ballot<Module>();
  for (const [left, right] of pairsByKey(entries(lefts), entries(rights), (it) => `${it.module.name} ${it.name}`)) {
    ballot.vote(left.module, right.module);
  }
  rounds.take(ballot.winners());
  rounds.by((module) => `${functionNames(module).sort()}`);
  rounds.by((module) => module.name);
  rounds.by(() => true);
  return rounds.result();
}

/** The items that count, with what each refers to. */
class Inventory {
  readonly byName: Map<string, Item>;
  /** Its keys are the live items, in an order that no compiler-made number decides. */
  readonly references = new Map<Item, Item[]>();
  /** For a compiler-named item, the first item that leads to it. */
  readonly users = new Map<Item, string>();

  constructor(readonly items: Item[]) {
    this.byName = new Map(items.map((item) => [item.name, item]));
    const nameOf = (item: Item) => item.stem ?? item.name;
    const roots = items.filter((item) => !item.incidental);
    roots.sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : Number(nameOf(a) > nameOf(b))));
    for (const root of roots) {
      const reached = new Set([root]);
      for (const item of reached) {
        if (this.references.has(item)) continue;
        const targets = referencesOf(item).flatMap((name) => this.byName.get(name) ?? []);
        this.references.set(item, targets);
        this.users.set(item, nameOf(root));
        for (const target of targets) if (target.incidental || target.stem !== undefined) reached.add(target);
      }
    }
  }

  /** A statement's text without any name that a compiler may choose. */
  shapeOf(statement: Statement, owner: Item): string {
    return textOf(statement, ({ text, local, refers }) => {
      if (local || (refers && text === owner.name)) return '%';
      return (refers && this.byName.get(text)?.stem) || text;
    });
  }
}

function pairCompilerNamed(rounds: Rounds<Item>, inventoryOf: (item: Item) => Inventory): void {
  const leftovers = rounds.leftovers().flatMap((items) => items.filter((item) => item.stem !== undefined));
  const number = numbering<string>();
  const shallow = new Map(
    leftovers.map((item) => {
      const shapes = statementsOf(item).map((statement) => inventoryOf(item).shapeOf(statement, item));
      return [item, number(`${item.stem}\n${shapes.join('\n')}`)];
    }),
  );
  let deep = shallow;
  for (let round = 0; round < FINGERPRINT_DEPTH; round++) {
    const known = deep;
    const reach = (item: Item) =>
      inventoryOf(item)
        .references.get(item)!
        .map((target) => known.get(target));
    deep = new Map(leftovers.map((item) => [item, number(`${known.get(item)} ${reach(item)}`)]));
  }
  for (const keyOf of [(item: Item) => deep.get(item), (item: Item) => shallow.get(item), (item: Item) => item.stem]) {
    rounds.by((item) => (item.stem === undefined ? undefined : `${keyOf(item)} ${inventoryOf(item).users.get(item)}`));
    rounds.by(keyOf);
  }
}

function overlap(before: number[], after: number[]): number {
  let shared = 0;
  for (let left = 0, right = 0; left < before.length && right < after.length; ) {
    const order = before[left]! - after[right]!;
    if (order === 0) shared++;
    if (order <= 0) left++;
    if (order >= 0) right++;
  }
  return (2 * shared) / (before.length + after.length);
}

function pairSimilar(rounds: Rounds<Item>, inventoryOf: (item: Item) => Inventory): void {
  if (rounds.leftovers().some((items) => !items.some(isFunction))) return;
  const number = numbering<string>();
  const known = new Map<Item, number[]>();
  const shapes = (item: Item) =>
    cached(known, item, () => item.body.map((it) => number(inventoryOf(item).shapeOf(it, item))).sort((a, b) => a - b));
  rounds.by((item) => (isFunction(item) ? `${item.kind} ${shapes(item)}` : undefined));

  const bySize = (items: Item[]) => items.filter(isFunction).sort((a, b) => a.body.length - b.body.length);
  const [lefts, rights] = rounds.leftovers().map(bySize) as [Item[], Item[]];
  const ballot = new Ballot<Item>();
  let middle = 0;
  for (const left of lefts) {
    while (middle < rights.length && rights[middle]!.body.length < left.body.length) middle++;
    for (const right of rights.slice(Math.max(0, middle - CANDIDATES / 2), middle + CANDIDATES / 2)) {
      if (left.kind !== right.kind || right.body.length > 2 * left.body.length) continue;
      const share = overlap(shapes(left), shapes(right));
      if (share >= MOSTLY) ballot.vote(left, right, share);
    }
  }
  rounds.take(ballot.winners());
}

export interface Pairing {
  pairs: Pair<Item>[];
  keyOf: KeyOf;
  referencesOf(item: Item): Item[];
  /** What nothing refers to, and so does not count. */
  unused: [before: Item[], after: Item[]];
}

/** A wrong pairing can only make things look changed, since every verdict is checked under it. */
export function pairItems(before: Item[], after: Item[]): Pairing {
  const [old, fresh] = [new Inventory(before), new Inventory(after)];
  const inventoryOf = (item: Item) => (old.references.has(item) ? old : fresh);
  const rounds = new Rounds([...old.references.keys()], [...fresh.references.keys()]);
  rounds.by((item) => (item.stem === undefined || isFunction(item) ? `${isFunction(item)} ${item.name}` : undefined));
  pairCompilerNamed(rounds, inventoryOf);
  pairSimilar(rounds, inventoryOf);

  const live = groupBy(after, (item) => fresh.references.has(item));
  const pairs = rounds.result(live.get(true) ?? []);
  const oldNames = new Map(
    pairs.flatMap((pair) => (pair.before && pair.after ? [[pair.after.name, pair.before.name]] : [])),
  );
  const isTaken = (name: string) => old.references.has(old.byName.get(name)!);
  return {
    pairs,
    keyOf: (name, side) => (side === 'old' ? name : (oldNames.get(name) ?? (isTaken(name) ? `${name}'` : name))),
    referencesOf: (item) => inventoryOf(item).references.get(item)!,
    unused: [before.filter((item) => !old.references.has(item)), live.get(false) ?? []],
  };
}
