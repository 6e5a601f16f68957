import type { Hunk, Row } from './rows.js';

const CONTEXT = 3;

/** A row to be. Most are never shown, so they are printed on demand. */
interface Unprinted {
  mark: Row['mark'];
  /** It is in a hunk even if nothing near it is marked. */
  cited?: boolean;
}

/** Lists each run's removals before its additions, as git does. */
function removalsFirst(rows: Row[]): Row[] {
  let run = 0;
  const placed = rows.map((row) => {
    if (row.mark === ' ') run += 3;
    return { row, place: run + ' -+'.indexOf(row.mark) };
  });
  return placed.sort((a, b) => a.place - b.place).map(({ row }) => row);
}

/** Groups what is marked into hunks with some context. */
export function hunksOf<Entry extends Unprinted>(
  entries: Entry[],
  rowOf: (entry: Entry) => Row,
  changesOf: (shown: Entry[]) => string[] = () => [],
): Hunk[] {
  const spans: [start: number, end: number][] = [];
  entries.forEach(({ mark, cited }, index) => {
    if (mark === ' ' && !cited) return;
    const last = spans.at(-1);
    if (last && index - last[1] <= CONTEXT) last[1] = index + 1 + CONTEXT;
    else spans.push([Math.max(0, index - CONTEXT), index + 1 + CONTEXT]);
  });
  return spans.map(([start, end]) => {
    const shown = entries.slice(start, end);
    const rows = removalsFirst(shown.map(rowOf));
    return {
      oldStart: rows.find((row) => row.oldLine !== undefined)?.oldLine ?? 0,
      newStart: rows.find((row) => row.newLine !== undefined)?.newLine ?? 0,
      rows,
      changes: [...new Set(changesOf(shown))],
    };
  });
}
