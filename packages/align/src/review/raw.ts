import { commonSubsequence } from '../sequence.js';
import { type Entry, hunksOf } from './hunks.js';
import type { Hunk } from './rows.js';

/** A side's lines, and the 1-based numbers of those to compare. */
export interface Excerpt {
  lines: string[];
  numbers: number[];
  /** A line that a reason points at, which is shown whether or not it differs. */
  cited?: number;
}

/** A plain line diff, to show what the review diff spares its reader. */
export function rawHunks(before: Excerpt, after: Excerpt): Hunk[] {
  const textsOf = ({ lines, numbers }: Excerpt) => numbers.map((number) => lines[number - 1]!);
  const entries: Entry[] = [];
  let [left, right] = [0, 0];
  for (const match of [...commonSubsequence(textsOf(before), textsOf(after)), undefined]) {
    const [leftEnd, rightEnd] = match ?? [before.numbers.length, after.numbers.length];
    while (left < leftEnd) entries.push({ mark: '-', oldLine: before.numbers[left++] });
    while (right < rightEnd) entries.push({ mark: '+', newLine: after.numbers[right++] });
    if (match) entries.push({ mark: ' ', oldLine: before.numbers[left++], newLine: after.numbers[right++] });
  }
  for (const entry of entries) {
    entry.kept = (entry.oldLine ?? -1) === before.cited || (entry.newLine ?? -1) === after.cited;
  }
  return hunksOf(entries, ({ kept: _, ...entry }) => {
    const text = entry.mark === '+' ? after.lines[entry.newLine! - 1]! : before.lines[entry.oldLine! - 1]!;
    return Object.assign(entry, { segments: [{ text, role: 'plain' as const }] });
  });
}
