import { groupBy } from '@asmgold/base';
import { assignNames } from '@asmgold/ptx';
import { isFunction, referencesOf } from '../statements.js';
import type { Document, Item, Local, Module, Token } from '../view.js';

export interface PrintedLine {
  item: Item;
  indent: string;
  tokens: Token[];
}

/** A module, with the lines of its normal form in their order. */
export interface Listing extends Module {
  lines: PrintedLine[];
  /** Printed first: it tells where the module starts. */
  heading?: string;
}

export interface Naming {
  /** An item's name with `number` for its compiler-made part. With 0, that is its stem. */
  item(name: string, number: number): string;
  /** `ordinal` counts the items that have locals. */
  local(local: Local, number: number, ordinal: number): string;
  /** Whether the text stays valid with this name for the local. */
  allows(local: Local, name: string): boolean;
  /** Locals share one namespace across the file, as an assembler's labels do. */
  isFileWide?: boolean;
  /** Nothing in the text tells a local from a name that is kept, so they must differ. */
  looksLikeItems?: boolean;
}

type Wishes = ReadonlyMap<Local | Item, string>;

/** Undefined for a name with no compiler-made part. */
export function stemOf(name: string, naming: Naming): string | undefined {
  const stem = naming.item(name, 0);
  return stem === naming.item(name, 1) ? undefined : stem;
}

/** Where only their hashes tell two exported variables apart, another file could not tell them by their values. */
export function keepNamesakesApart(exported: Item[]): void {
  const variables = exported.filter(({ kind }) => kind === 'variable');
  for (const namesakes of groupBy(variables, ({ stem }) => stem).values()) {
    if (namesakes.length > 1) for (const item of namesakes) item.stem = undefined;
  }
}

export function documentOf(listings: Listing[], naming: Naming): Document {
  return { modules: listings, print: (wanted) => listings.map((listing) => print(listing, naming, wanted)).join('\n') };
}

function print({ items, lines, heading }: Listing, naming: Naming, wanted: Wishes): string {
  const byName = new Map(items.map((item) => [item.name, item]));
  const reached = reachedItems(items, byName);
  const shown = lines.filter(({ item }) => !item.incidental || reached.has(item));
  const renameable = (token: Token): Local | Item | undefined => {
    const item = token.refers ? byName.get(token.text) : undefined;
    return token.local ?? (item?.stem === undefined ? undefined : item);
  };

  const kept = new Set<string>();
  const localsOf = new Map<Item, Set<Local>>();
  for (const { item, tokens } of shown) {
    for (const token of tokens) {
      if (token.local) localsOf.set(item, (localsOf.get(item) ?? new Set<Local>()).add(token.local));
      else if (token.refers && !renameable(token)) kept.add(token.text);
    }
  }
  const wishOf = (named: Local | Item) => wanted.get(named);
  const names: Map<Local | Item | undefined, string> = assignNames(
    [...reached].filter((item) => item.stem !== undefined),
    wishOf,
    {
      name: (item, number) => naming.item(item.name, number),
      allows: (item, name) => naming.item(name, 0) === item.stem,
    },
    (name) => kept.has(name),
  );
  for (const name of names.values()) kept.add(name);
  const groups = Array.from(localsOf.values(), (locals) => [...locals]);
  const ordinals = new Map(groups.flatMap((locals, ordinal) => locals.map((local) => [local, ordinal] as const)));
  const series = {
    name: (local: Local, number: number) => naming.local(local, number, ordinals.get(local)!),
    allows: naming.allows,
  };
  const isReserved = (name: string) => (naming.isFileWide || naming.looksLikeItems) === true && kept.has(name);
  for (const locals of naming.isFileWide ? [groups.flat()] : groups) {
    for (const [local, name] of assignNames(locals, wishOf, series, isReserved)) names.set(local, name);
  }

  const spell = (token: Token) => names.get(renameable(token)) ?? token.text;
  const text = shown.map(({ item, indent, tokens }, index) => {
    const previous = shown[index - 1]?.item ?? item;
    const gap = previous !== item && (isFunction(item) || isFunction(previous)) ? '\n' : '';
    return `${gap}${indent}${tokens.map(spell).join('')}\n`;
  });
  return (heading === undefined ? '' : `${heading}\n`) + text.join('');
}

/** The items that count, in order of first use. */
function reachedItems(items: Item[], byName: Map<string, Item>): Set<Item> {
  const reached = new Set(items.filter((item) => !item.incidental));
  for (const item of reached) {
    for (const name of referencesOf(item)) if (byName.has(name)) reached.add(byName.get(name)!);
  }
  return reached;
}
