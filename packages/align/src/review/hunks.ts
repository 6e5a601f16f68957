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
  const ordered: Row[] = [];
  let additions: Row[] = [];
  const flush = () => {
    for (const row of additions) ordered.push(row);
    additions = [];
  };
  for (const row of rows) {
    if (row.mark === ' ' && additions.length > 0) flush();
    (row.mark === '+' ? additions : ordered).push(row);
  }
  flush();
  return ordered;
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
