// Splits a module's items among workers. Each works out the same split by itself.
import { type Item, isSameAsWritten, textOf } from '@asmgold/languages';
import type { Share } from './options.js';
import type { Pair, Pairing } from './pairing.js';
import type { References } from './references.js';

const sizeOf = ({ old, new: now }: Pair<Item>) =>
  [old, now].reduce((size, item) => size + (item ? item.lines[1] - item.lines[0] + 1 : 0), 0);

/** It may hold a remark from a prototype, which is no part of the item's own text. */
const headerOf = ({ header }: Item) => header.map((statement) => textOf(statement)).join();

/** Items that may differ stay with all that reach them, since their answers hang together. The rest go to the first share. */
export function pairsInShare({ pairs, keyOf }: Pairing, references: References, { index, count }: Share): Pair<Item>[] {
  if (count === 1) return pairs;
  const mayDiffer = references.above(
    pairs.filter(
      ({ old, new: now }) => !old || !now || !isSameAsWritten(old, now, keyOf) || headerOf(old) !== headerOf(now),
    ),
  );
  const waiting = new Set(mayDiffer);
  const groups: { members: Set<Pair<Item>>; size: number }[] = [];
  for (const first of waiting) {
    const group = { members: new Set([first]), size: 0 };
    for (const pair of group.members) {
      waiting.delete(pair);
      group.size += sizeOf(pair);
      for (const other of references.usersOf(pair).concat(references.targetsOf(pair)))
        if (waiting.has(other)) group.members.add(other);
    }
    groups.push(group);
  }
  const loads = new Array<number>(count).fill(0);
  const own = new Set<Pair<Item>>();
  for (const { members, size } of groups.sort((a, b) => b.size - a.size)) {
    const lightest = loads.indexOf(Math.min(...loads));
    loads[lightest]! += size;
    if (lightest === index) for (const pair of members) own.add(pair);
  }
  return pairs.filter((pair) => (mayDiffer.has(pair) ? own.has(pair) : index === 0));
}
