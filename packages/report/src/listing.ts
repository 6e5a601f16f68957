// Hunks as lines of fixed-width text, for the terminal and for markdown's code blocks.

import type { Hunk, Row, Segment } from '@asmgold/align';
import { counted, listed, printable } from '@asmgold/base';
import type { ItemDiff } from '@asmgold/diff';
import { excerptOf, inReadingOrder, withoutInterface } from './excerpt.js';
import { isOneSided, markedRows } from './items.js';
import type { RenderOptions } from './options.js';
import { palette } from './palette.js';
import { type Edit, operationOf, withoutRepeats, withoutTwins } from './repeated-edits.js';
import { type ShownRow, showHunk } from './shown-hunk.js';

/** An added or removed body longer than this shows only its opening lines. */
const LONG_BODY = 16;
const OPENING_LINES = 6;
const MOST_PLACES = 8;
const MOST_REPEAT_NOTES = 4;

/** Context has no number: it stands on both sides, often at different lines. */
const lineNumber = ({ mark, oldLine, newLine }: Row) => String({ ' ': '', '-': oldLine, '+': newLine }[mark] ?? '');

/** None where most of the statement differs, since they would point at nothing. */
function carets(segments: Segment[]): string {
  const length = (some: Segment[]) => some.reduce((sum, { text }) => sum + text.length, 0);
  const edits = segments.filter(({ differs }) => differs);
  if (edits.some(({ role }) => role === 'opcode') && 2 * length(edits) > length(segments)) return '';
  return segments
    .map(({ text, differs }) => (differs ? '^' : ' ').repeat(text.length))
    .join('')
    .trimEnd();
}

function rowLines(rows: ShownRow[], numberWidth: number, options: RenderOptions): string[] {
  const { dim, green, inverse, red } = palette(options);
  const paint = { ' ': String, '-': red, '+': green };
  const underlines = options.color ? [] : rows.map(({ segments }) => carets(segments));
  return rows.flatMap((row, index) => {
    const { mark, segments, note } = row;
    const code = segments.map(({ text, differs }) => (differs ? inverse(text) : text)).join('');
    const line =
      paint[mark](`${mark} ${lineNumber(row).padStart(numberWidth)}  ${code}`) + (note && dim(`  // ${note}`));
    const underline = underlines[index];
    // One line of carets serves a statement and its replacement when the edit keeps its place.
    const shared = mark === '-' && rows[index + 1]?.mark === '+' && underlines[index + 1] === underline;
    return underline && !shared ? [line, ' '.repeat(numberWidth + 4) + underline] : [line];
  });
}

function folded(hunk: Hunk, numberWidth: number, options: RenderOptions): string[] {
  const rows = hunk.rows.slice(0, OPENING_LINES);
  const rest = `${' '.repeat(numberWidth + 4)}... ${counted(hunk.rows.length - rows.length, 'more line')}`;
  return [...rowLines(showHunk({ ...hunk, rows }, options).rows, numberWidth, options), palette(options).dim(rest)];
}

function repeatNote(edits: Edit[]): string {
  const operations = [...new Set(edits[0]!.map(operationOf))].join(' to ');
  const places = listed(
    edits.map(([, added]) => lineNumber(added)),
    MOST_PLACES,
  );
  return printable(
    `@@ the same edit ${counted(edits.length, 'more time')}, not shown: ${operations}, at new lines ${places}`,
  );
}

function twinNote([first, ...others]: Hunk[]): string {
  const startOf = (hunk: Hunk) => String(hunk.oldStart);
  const times = counted(others.length, 'more time');
  return `@@ the hunk at old line ${startOf(first!)} recurs ${times}, not shown: at old lines ${listed(others.map(startOf), MOST_PLACES)}`;
}

function hunkLines(hunk: Hunk, isFirst: boolean, numberWidth: number, options: RenderOptions): string[] {
  const { title, rows } = showHunk(hunk, options);
  const heading = !isFirst || title !== '' ? [palette(options).cyan(`@@ ${title}`.trimEnd())] : [];
  return heading.concat(rowLines(rows, numberWidth, options));
}

/** An item's hunks, in about `mostLines`. Each line opens with its mark, as in a unified diff. */
export function listing(item: ItemDiff, options: RenderOptions, mostLines = Infinity): string[] {
  const { cyan, dim } = palette(options);
  const numberWidth = markedRows(item.hunks).reduce((width, row) => Math.max(width, lineNumber(row).length), 0);
  const linesOf = (hunks: Hunk[]) => hunks.flatMap((hunk, index) => hunkLines(hunk, index === 0, numberWidth, options));
  if (options.verbose) return linesOf(inReadingOrder(item.hunks));
  if (isOneSided(item)) {
    return item.hunks.flatMap((hunk) =>
      hunk.rows.length > LONG_BODY ? folded(hunk, numberWidth, options) : linesOf([hunk]),
    );
  }
  const distinct = withoutTwins(withoutInterface(item));
  const { hunks, repeats } = withoutRepeats(distinct.hunks);
  const { shown, hiddenRows } = excerptOf(item, hunks, mostLines);
  const folds = [
    ...distinct.twins.map((twins) => ({ note: twinNote(twins), rows: markedRows(twins.slice(1)).length })),
    ...repeats.map((edits) => ({ note: repeatNote(edits), rows: 2 * edits.length })),
  ];
  const notes = folds.slice(0, mostLines === Infinity ? Infinity : MOST_REPEAT_NOTES).map(({ note }) => cyan(note));
  const hidden = folds.slice(notes.length).reduce((sum, { rows }) => sum + rows, hiddenRows);
  const rest = `... ${counted(hidden, 'more marked line')}; --verbose, --format patch and --format html show them all`;
  return [...linesOf(shown), ...notes, ...(hidden > 0 ? [dim(rest)] : [])];
}
