import type { Hunk, Row } from './rows.js';

const CONTEXT = 3;

/** A row to be. Most are never shown, so they are printed on demand. */
export interface Entry {
  mark: Row['mark'];
  oldLine?: number;
  newLine?: number;
  /** It is in a hunk even if nothing near it is marked. */
  kept?: boolean;
}

/** Groups the marked entries into hunks with some context, and lists removals before additions as git does. */
export function hunksOf<E extends Entry>(
  entries: E[],
  rowOf: (entry: E) => Row,
  changesOf: (entry: E) => string[] = () => [],
): Hunk[] {
  const spans: [start: number, end: number][] = [];
  entries.forEach(({ mark, kept }, index) => {
    if (mark === ' ' && !kept) return;
    const last = spans.at(-1);
    if (last && index - last[1] <= CONTEXT) last[1] = index + 1 + CONTEXT;
    else spans.push([Math.max(0, index - CONTEXT), index + 1 + CONTEXT]);
  });
  return spans.map(([start, end]) => {
    const shown = entries.slice(start, end);
    const rows: Row[] = [];
    let added: Row[] = [];
    for (const entry of [...shown, undefined]) {
      if (!entry || entry.mark === ' ') {
        for (const row of added) rows.push(row);
        added = [];
      }
      if (entry) (entry.mark === '+' ? added : rows).push(rowOf(entry));
    }
    return {
      oldStart: shown.find((entry) => entry.oldLine !== undefined)?.oldLine ?? 0,
      newStart: shown.find((entry) => entry.newLine !== undefined)?.newLine ?? 0,
      rows,
      changes: [...new Set(shown.flatMap(changesOf))],
    };
  });
}
