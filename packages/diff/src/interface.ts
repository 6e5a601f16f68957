// How two items differ in their names and headers.
import { type Both, both } from '@asmgold/base';
import type { InterfaceChanges, Item, Language, Statement } from '@asmgold/languages';
import { isFunction, textOf } from '@asmgold/languages';

const MAX_QUOTE = 80;

function quote(statement: Statement | undefined): string {
  const text = statement ? textOf(statement).trim().replace(/[,;]$/, '') : 'nothing';
  return text.length > MAX_QUOTE ? `${text.slice(0, MAX_QUOTE)}…` : text;
}

/** In more than a compiler-made part. */
export function hasNewName({ old, new: now }: Both<Item>): boolean {
  return old.name !== now.name && (old.stem === undefined || old.stem !== now.stem);
}

function firstChange(items: Both<Item>, parting: number): string {
  const rest = both((side) => items[side].header.slice(parting).map(quote));
  const growth = rest.new.length - rest.old.length;
  // Past the statements that both end with, what is left on one side only came or went.
  if (growth > 0 && String(rest.old) === String(rest.new.slice(growth))) return `gained ${rest.new[0]}`;
  if (growth < 0 && String(rest.old.slice(-growth)) === String(rest.new)) return `lost ${rest.old[0]}`;
  return `${rest.old[0] ?? quote(undefined)} became ${rest.new[0] ?? quote(undefined)}`;
}

/** `parting` is the index at which the headers part, if they do. */
export function compareInterfaces(
  items: Both<Item>,
  parting: number | undefined,
  language: Language,
): InterfaceChanges {
  const name = hasNewName(items) ? [`its name was ${items.old.name}`] : [];
  if (parting === undefined) return { changes: name, allowsProof: true };
  const known = language.compareInterfaces?.(items);
  if (known?.changes.length) return { ...known, changes: name.concat(known.changes) };
  const detail = firstChange(items, parting);
  return {
    changes: [...name, isFunction(items.old) ? detail : `its declaration differs: ${detail}`],
    allowsProof: false,
  };
}
