// A long table of numbers is read as rows, since a statement for each value would take ten times the memory:
//
//   .long 1
//   .long 2      is read as      .long 1, 2; .byte 3
//   .byte 3
//
// The rows depend on the values alone, so it does not matter how the text spread them over lines.

import { VALUE_BYTES } from '@asmgold/filters/syntax/gnu';
import { BLANK, type SplitLine } from '../listing/split.js';

/** A table with fewer values keeps its lines. */
export const LONG_TABLE = 4096;
const ROW_LENGTH = 32;
/** Stands between two directives of a row. No line splits into such a piece. */
export const ROW_BREAK = '; ';
const COMMA = ', ';

const isDigit = (code: number) => code >= 48 && code <= 57;
/** `1f` and `1b` name labels. */
const isNumber = (piece = '') => isDigit(piece.charCodeAt(0)) && !/^\d+[bf]$/.test(piece);

/** Calls `visit` with each value, if the line is a list of plain numbers. Gives their count, or else 0. */
function eachValue({ pieces }: SplitLine, visit?: (value: string) => void): number {
  if (!isNumber(pieces[pieces[2] === '-' ? 3 : 2])) return 0;
  if (!VALUE_BYTES.has(pieces[0]!) && !(pieces[0] === '.zero' && pieces.length === 3)) return 0;
  let count = 0;
  for (let at = 1; at < pieces.length; at += 2, count++) {
    if (pieces[at++] !== BLANK) return 0;
    const isNegative = pieces[at] === '-';
    if (isNegative) at++;
    if (!isNumber(pieces[at]) || (at + 1 < pieces.length && pieces[at + 1] !== ',')) return 0;
    visit?.(isNegative ? `-${pieces[at]}` : pieces[at]!);
  }
  return pieces.at(-1) === ',' ? 0 : count;
}

export function withRows(lines: Iterable<SplitLine>): SplitLine[] {
  const result: SplitLine[] = [];
  let [tableStart, count] = [0, 0];
  let row: SplitLine | undefined;
  let [rowLength, rowDirective] = [0, ''];
  const closeRow = () => {
    if (row) result.push({ line: row.line, pieces: row.pieces.slice() });
    row = undefined;
  };
  const addToRows = (each: SplitLine) =>
    eachValue(each, (value) => {
      const directive = each.pieces[0]!;
      if (!row) [row, rowLength] = [{ line: each.line, pieces: [directive, BLANK, value] }, 0];
      else if (directive === rowDirective && directive !== '.zero') row.pieces.push(COMMA, value);
      else row.pieces.push(ROW_BREAK, directive, BLANK, value);
      rowDirective = directive;
      if (++rowLength === ROW_LENGTH) closeRow();
    });

  for (const each of lines) {
    const values = eachValue(each);
    if (values === 0) {
      closeRow();
      [tableStart, count] = [result.push(each), 0];
    } else if (count + values < LONG_TABLE) result.push(each);
    else {
      if (count < LONG_TABLE) result.splice(tableStart).forEach(addToRows);
      addToRows(each);
    }
    count += values;
  }
  closeRow();
  return result;
}

export const isComma = (piece: string) => piece === ',' || piece === COMMA;
