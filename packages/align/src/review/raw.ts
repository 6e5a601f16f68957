import { commonSubsequence } from '../sequence.js';
import { hunksOf } from './hunks.js';
import type { Hunk, Row } from './rows.js';

/** A side's lines, and the 1-based numbers of those to compare. */
export interface Excerpt {
  lines: string[];
  numbers: number[];
  /** A line that a reason points at, which is shown whether or not it differs. */
  cited?: number;
}

/** A plain line diff, to show what the review diff spares its reader. */
export function rawHunks(oldExcerpt: Excerpt, newExcerpt: Excerpt): Hunk[] {
  const textsOf = ({ lines, numbers }: Excerpt) => numbers.map((number) => lines[number - 1]!);
  const entries: (Omit<Row, 'segments'> & { cited?: boolean })[] = [];
  const [olds, news] = [oldExcerpt.numbers, newExcerpt.numbers];
  const at = { old: 0, new: 0 };
  for (const match of [...commonSubsequence(textsOf(oldExcerpt), textsOf(newExcerpt)), undefined]) {
    while (at.old < (match?.old ?? olds.length)) entries.push({ mark: '-', oldLine: olds[at.old++] });
    while (at.new < (match?.new ?? news.length)) entries.push({ mark: '+', newLine: news[at.new++] });
    if (!match) break;
    const [oldLine, newLine] = [olds[at.old++], news[at.new++]];
    entries.push({ mark: ' ', oldLine, newLine, cited: oldLine === oldExcerpt.cited || newLine === newExcerpt.cited });
  }
  return hunksOf(entries, ({ cited: _, ...row }) => {
    const text = row.mark === '+' ? newExcerpt.lines[row.newLine! - 1]! : oldExcerpt.lines[row.oldLine! - 1]!;
    return { ...row, segments: [{ text, role: 'plain' }] };
  });
}
