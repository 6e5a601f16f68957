import { type Both, cached, groupBy, numbering } from '@asmgold/base';
import type { Item, Statement } from '@asmgold/languages';
import { isFunction, type KeyOf, statementsOf } from '@asmgold/languages';
import { type BaseNames, baseNames } from './base-names.js';
import { Inventory, shapeOf, steadyName } from './inventory.js';
import { type Likeness, overlap, type Pair, Rounds } from './rounds.js';

/** Rounds in which an item's fingerprint takes in those of the items that it refers to. */
const FINGERPRINT_DEPTH = 4;
/** The share of statements that two functions of different names must have in common. */
export const MOSTLY = 0.7;
/** The same for namesakes in different namespaces, since `run` or `kernel` alone says little. */
const PARTLY = 0.3;

type InventoryOf = (item: Item) => Inventory;

/** Gives the likeness of functions that have at least a share of their statements in common. */
function functionLikeness(inventoryOf: InventoryOf): (least: number) => Likeness<Item> {
  const number = numbering<string>();
  const known = new Map<Item, { fingerprint: number; shapes: Int32Array }>();
  const contentOf = (item: Item) =>
    cached(known, item, () => {
      const shapes = (statements: Statement[]) =>
        Int32Array.from(statements, (it) => number(shapeOf(it, item, inventoryOf(item).byName)));
      const body = shapes(item.body);
      return { fingerprint: number(`${shapes(item.header)};${body}`), shapes: body.sort() };
    });
  return (least) => ({
    nameOf: (item) => item.name,
    cluesOf: (item) => contentOf(item).shapes,
    fingerprintOf: (item) => contentOf(item).fingerprint,
    score(old, now) {
      const share = overlap(contentOf(old).shapes, contentOf(now).shapes);
      return share >= least ? share : undefined;
    },
  });
}

/** Pairs the items with one stem by their content, with what they reach, and by their user. */
function pairCompilerNamed(rounds: Rounds<Item>, inventoryOf: InventoryOf): void {
  const { old, new: now } = rounds.leftovers();
  const leftovers = old.concat(now).filter((item) => item.stem !== undefined);
  const number = numbering<string>();
  const shallow = new Map(
    leftovers.map((item) => {
      const shapes = statementsOf(item).map((statement) => shapeOf(statement, item, inventoryOf(item).byName));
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
  // Data that changed pairs in the order in which its user mentions it.
  const stemOfData = (item: Item) => (isFunction(item) ? undefined : item.stem);
  for (const keyOf of [(item: Item) => deep.get(item), (item: Item) => shallow.get(item), stemOfData]) {
    rounds.by((item) =>
      keyOf(item) === undefined ? undefined : `${keyOf(item)} ${inventoryOf(item).users.get(item)}`,
    );
    rounds.by(keyOf);
  }
}

function pairFunctions(rounds: Rounds<Item>, inventoryOf: InventoryOf): void {
  const likeness = functionLikeness(inventoryOf);
  const known = new Map<Item, BaseNames>();
  const namesOf = (item: Item) => cached(known, item, () => baseNames(steadyName(item)));
  const ofFunction = (nameOf: (item: Item) => string) => (item: Item) =>
    isFunction(item) ? `${item.kind} ${nameOf(item)}` : undefined;

  const telling: ((item: Item) => string)[] = [
    (item) => `${steadyName(item)} ${inventoryOf(item).users.get(item)}`,
    steadyName,
    (item) => namesOf(item).instance,
    (item) => namesOf(item).qualified,
  ];
  for (const keyOf of telling.map(ofFunction)) {
    rounds.byUnique(keyOf);
    rounds.byContent(keyOf, likeness(0));
  }
  const [bareName, kindAlone] = [ofFunction((item) => namesOf(item).bare), ofFunction(() => '')];
  rounds.byContent(bareName, likeness(PARTLY));
  rounds.byContent(kindAlone, likeness(MOSTLY));
}

export interface Pairing {
  pairs: Pair<Item>[];
  keyOf: KeyOf;
  referencesOf(item: Item): Item[];
  /** What nothing refers to, and so does not count. */
  unused: Both<Item[]>;
}

/** A wrong pairing can only make things look changed, since every verdict is checked under it. */
export function pairItems(oldItems: Item[], newItems: Item[]): Pairing {
  const [old, now] = [new Inventory(oldItems), new Inventory(newItems)];
  const inventoryOf = (item: Item) => (old.references.has(item) ? old : now);
  const rounds = new Rounds({ old: [...old.references.keys()], new: [...now.references.keys()] });
  rounds.by((item) => (item.stem === undefined || isFunction(item) ? `${isFunction(item)} ${item.name}` : undefined));
  pairCompilerNamed(rounds, inventoryOf);
  pairFunctions(rounds, inventoryOf);

  const live = groupBy(newItems, (item) => now.references.has(item));
  const pairs = rounds.result(live.get(true) ?? []);
  const oldNames = new Map(pairs.flatMap((pair) => (pair.old && pair.new ? [[pair.new.name, pair.old.name]] : [])));
  const isTaken = (name: string) => old.references.has(old.byName.get(name)!);
  return {
    pairs,
    keyOf: (name, side) => (side === 'old' ? name : (oldNames.get(name) ?? (isTaken(name) ? `${name}'` : name))),
    referencesOf: (item) => inventoryOf(item).references.get(item)!,
    unused: { old: oldItems.filter((item) => !old.references.has(item)), new: live.get(false) ?? [] },
  };
}
