// The address names a function by its file and symbol, so a link still holds when the report is made again:
// `#file=new/k.ptx&name=_Z5scalePf`, and `&view=raw&old=85&new=52` for a view and a statement in it.
import type { Lines, Page, PageEntry } from '../model.js';
import { element } from './dom.js';

export interface Address {
  file: string;
  name: string;
  module?: string;
  raw?: boolean;
  at?: Lines;
}

export function addressOf({ files }: Page, { file, symbol, module }: PageEntry): Address {
  return { file: files[file]!.path, name: symbol, module };
}

export function hashOf({ file, name, module, raw, at }: Address): string {
  const fields = { file, name, module, view: raw ? 'raw' : undefined, old: at?.oldLine, new: at?.newLine };
  const given = Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
  return `#${new URLSearchParams(given).toString().replaceAll('%2F', '/')}`;
}

export function parseHash(hash: string): Address {
  const fields = new URLSearchParams(hash.slice(1));
  const [oldLine, newLine] = ['old', 'new'].map((side) => Number(fields.get(side)) || undefined);
  return {
    file: fields.get('file') ?? '',
    name: fields.get('name') ?? hash.slice(1),
    module: fields.get('module') ?? undefined,
    raw: fields.get('view') === 'raw',
    at: oldLine || newLine ? { oldLine, newLine } : undefined,
  };
}

export function entryAt({ entries, files }: Page, { file, name, module }: Address): PageEntry | undefined {
  return entries.find((entry) => entry.symbol === name && entry.module === module && files[entry.file]!.path === file);
}

export function linkTo(page: Page, entry: PageEntry, text = entry.shortName): HTMLAnchorElement {
  return element('a', { href: hashOf(addressOf(page, entry)) }, [text]);
}
