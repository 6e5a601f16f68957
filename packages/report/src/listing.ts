// Hunks as lines of fixed-width text, for the terminal and for markdown's code blocks.

import type { Hunk, Row, Segment } from '@asmgold/align';
import { counted, listed, printable } from '@asmgold/base';
import type { ItemDiff } from '@asmgold/diff';
import { isOneSided, markedRows } from './items.js';
import type { RenderOptions } from './options.js';
import { palette } from './palette.js';
import { type Edit, operationOf, withoutRepeats } from './repeated-edits.js';
import { type ShownRow, showHunk } from './shown-hunk.js';

/** An added or removed body longer than this shows only its opening lines. */
const LONG_BODY = 16;
const OPENING_LINES = 6;
const MOST_PLACES = 8;

/** Context has no number: it stands on both sides, often at different lines. */
const lineNumber = ({ mark, oldLine, newLine }: Row) => String({ ' ': '', '-': oldLine, '+': newLine }[mark] ?? '');

function carets(segments: Segment[]): string {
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
    edits.map(([, after]) => lineNumber(after)),
    MOST_PLACES,
  );
  return printable(
    `@@ the same edit ${counted(edits.length, 'more time')}, not shown: ${operations}, at new lines ${places}`,
  );
}

/** An item's hunks. Each line opens with its mark, as in a unified diff. */
export function listing(item: ItemDiff, options: RenderOptions): string[] {
  const numberWidth = markedRows(item.hunks).reduce((width, row) => Math.max(width, lineNumber(row).length), 0);
  const { hunks, repeats } = options.verbose ? { hunks: item.hunks, repeats: [] } : withoutRepeats(item.hunks);
  const lines = hunks.flatMap((hunk, index) => {
    if (isOneSided(item) && !options.verbose && hunk.rows.length > LONG_BODY) return folded(hunk, numberWidth, options);
    const { title, rows } = showHunk(hunk, options);
    const heading = index > 0 || title !== '' ? [palette(options).cyan(`@@ ${title}`.trimEnd())] : [];
    return heading.concat(rowLines(rows, numberWidth, options));
  });
  return lines.concat(repeats.map((edits) => palette(options).cyan(repeatNote(edits))));
}
