import type { Item, Statement } from '@asmgold/languages';
import { referencesOf, textOf } from '@asmgold/languages';
import { byText } from './rounds.js';

/** Without the part that a compiler chose. */
export const steadyName = (item: Item): string => item.stem ?? item.name;

/** A statement's text without any name that a compiler may choose. */
export function shapeOf(statement: Statement, owner: Item, byName: ReadonlyMap<string, Item>): string {
  return textOf(statement, ({ text, local, refers }) => {
    if (local || (refers && text === owner.name)) return '%';
    return (refers && byName.get(text)?.stem) || text;
  });
}

/** The items that count, with what each refers to. */
export class Inventory {
  readonly byName: Map<string, Item>;
  /** Its keys are the live items, in an order that no compiler-made number decides. */
  readonly references = new Map<Item, Item[]>();
  /** For a compiler-named item, the first item that leads to it. */
  readonly users = new Map<Item, string>();

  constructor(items: Item[]) {
    this.byName = new Map(items.map((item) => [item.name, item]));
    const roots = items.filter((item) => !item.incidental).sort((a, b) => byText(steadyName(a), steadyName(b)));
    for (const root of roots) {
      const reached = new Set([root]);
      for (const item of reached) {
        if (this.references.has(item)) continue;
        const targets = referencesOf(item).flatMap((name) => this.byName.get(name) ?? []);
        this.references.set(item, targets);
        this.users.set(item, steadyName(root));
        for (const target of targets) if (target.incidental || target.stem !== undefined) reached.add(target);
      }
    }
  }
}
