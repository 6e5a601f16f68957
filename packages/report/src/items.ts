import type { Hunk, Row } from '@asmgold/align';
import { costsDiffer } from '@asmgold/census/ptxas';
import { type FileDiff, type ItemDiff, type ItemVerdict, isAccepted, isChange } from '@asmgold/diff';
import type { Behaviour } from '@asmgold/witness';
import type { RenderOptions } from './options.js';

export interface Located {
  file: FileDiff;
  item: ItemDiff;
}

/** The most that one word says of an item. */
export type Status = ItemVerdict | Behaviour['kind'];

export const statusOf = ({ behaviour, passesAt, verdict }: ItemDiff): Status => behaviour?.kind ?? passesAt ?? verdict;

export const isWholeFile = (file: FileDiff): boolean => file.old === null || file.new === null;

/** A file's functions and module-level items. That a new file brings its own `.target` goes without saying. */
export const itemsOf = (file: FileDiff): ItemDiff[] =>
  file.items.filter(({ kind }) => kind !== 'directive' || !isWholeFile(file)).concat(file.functions);

export const isOneSided = ({ verdict }: ItemDiff): boolean => verdict === 'added' || verdict === 'removed';

/** Whether a report gives the item an entry of its own. A real change always has one. */
export function needsLook({ verdict }: ItemDiff, { accept = 'equivalent' }: RenderOptions): boolean {
  return isChange(verdict) || !isAccepted(verdict, accept);
}

/** Churn has an entry too where its memory accesses or the figures of ptxas differ. */
export const isShown = (item: ItemDiff, options: RenderOptions): boolean =>
  needsLook(item, options) || item.census !== undefined || costsDiffer(item.ptxas);

export const hasChangedItem = (file: FileDiff): boolean => itemsOf(file).some((item) => needsLook(item, {}));

/** A file of which there is nothing to say. */
export const isQuiet = ({ verdict, notes }: FileDiff): boolean => verdict === 'identical' && notes.length === 0;

export function markedRows(hunks: readonly Hunk[]): Row[] {
  const marked: Row[] = [];
  for (const { rows } of hunks) for (const row of rows) if (row.mark !== ' ') marked.push(row);
  return marked;
}

export const rowText = (row: Row): string => row.segments.reduce((whole, { text }) => whole + text, '');

/** `+3 -1` */
export function diffStat(hunks: readonly Hunk[]): string {
  const rows = markedRows(hunks);
  const added = rows.filter(({ mark }) => mark === '+').length;
  const removed = rows.length - added;
  return [added && `+${added}`, removed && `-${removed}`].filter(Boolean).join(' ');
}

export function fileTitle(file: FileDiff): string {
  if (file.old === null) return `${file.new} (added)`;
  if (file.new === null) return `${file.old} (removed)`;
  return file.old === file.new ? file.new : `${file.old} -> ${file.new}`;
}
