// What a reviewer is shown, and in which order.

import type { Segment } from '@asmgold/align';
import { groupBy, numbering } from '@asmgold/base';
import { type FileDiff, type ItemDiff, VERDICTS } from '@asmgold/diff';
import { censusKey } from './census.js';
import { isOneSided, isShown, isWholeFile, itemsOf, markedRows } from './items.js';
import { asWritten, type Demangle, templateOf } from './names.js';
import type { RenderOptions } from './options.js';
import { isRenumberable, swapsRegister } from './repeated-edits.js';

/** One change, and the other items in which it recurs. */
export interface Entry {
  item: ItemDiff;
  repeats: ItemDiff[];
}

const SEVERITY = ['interface', 'named', 'code', 'removed', 'added', 'budget', 'dependency', ...VERDICTS.toReversed()];

function severity(item: ItemDiff): number {
  if (item.verdict !== 'changed') return SEVERITY.indexOf(item.verdict);
  const causes: string[] = item.reasons.map(({ kind }) => kind);
  if (item.hunks.some(({ changes }) => changes.length > 0)) causes.push('named');
  return SEVERITY.findIndex((cause) => causes.includes(cause) || (cause === 'code' && causes.length === 0));
}

export function worstFirst(items: readonly ItemDiff[]): ItemDiff[] {
  return items
    .map((item) => ({ item, rank: severity(item) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/** Files that could not be read, then the edited, then those that came or went, then churn. */
export function worstFilesFirst(files: readonly FileDiff[]): FileDiff[] {
  const rank = (file: FileDiff) =>
    file.error !== undefined ? VERDICTS.length : VERDICTS.indexOf(file.verdict) - (isWholeFile(file) ? 0.5 : 0);
  return files.toSorted((a, b) => rank(b) - rank(a));
}

/**
 * Equal for two items whose marked statements are the same up to register and label names. Instances of one template
 * differ in their types and offsets anyway, so there an edited statement counts by its opcode and the edit alone.
 */
function changeKey(item: ItemDiff, demangle: Demangle): string | ItemDiff {
  const template = templateOf(demangle(item.name));
  const rows = markedRows(item.hunks);
  const swaps = swapsRegister(rows);
  if (swaps && template === undefined) return item;

  const numberOf = numbering<string>();
  const spell = (segment: Segment) => {
    if (isRenumberable(segment)) return numberOf(segment.text);
    return segment.local ? segment.text.replace(item.name, '') : segment.text;
  };
  const statements = rows.map(({ mark, segments }) => {
    const edits = segments.filter(({ differs }) => differs);
    const byEditAlone = template !== undefined && edits.length > 0 && !(swaps && edits.some(isRenumberable));
    return [mark, segments.filter((each) => !byEditAlone || each.differs || each.role === 'opcode').map(spell)];
  });
  const reasons = item.reasons.map(({ kind, detail }) => (kind === 'code' && rows.length > 0 ? kind : detail));
  return JSON.stringify([item.verdict, item.kind, template, reasons, item.rules, statements, censusKey(item.census)]);
}

/** The items of a file that need a look, worst first, with a recurring change shown once. */
export function outline(file: FileDiff, options: RenderOptions): Entry[] {
  const { verbose, demangle = asWritten } = options;
  const items = worstFirst(itemsOf(file).filter((item) => isShown(item, options)));
  const standsAlone = (item: ItemDiff) =>
    items.length === 1 || verbose || isOneSided(item) || item.oldName !== undefined;
  const groups = groupBy(items, (item) => (standsAlone(item) ? item : changeKey(item, demangle)));
  return Array.from(groups.values(), ([item, ...repeats]) => ({ item: item!, repeats }));
}
