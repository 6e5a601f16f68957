// One edit that recurs in a function, as in an unrolled loop, is shown a few times and then counted.
import type { Hunk, Row, Segment } from '@asmgold/align';
import { groupBy, numbering } from '@asmgold/base';
import { markedRows } from './items.js';
import { isEdited, withPartnersAdjacent } from './shown-hunk.js';

const SHOWN = 2;
/** Fewer than this are read sooner than a note about them. */
const FEWEST_FOLDED = 4;
/** A hunk with fewer marked rows is too, or is folded edit by edit. */
const FEWEST_ROWS_OF_TWIN = 6;
const CONTEXT = 3;

export type Edit = [removed: Row, added: Row];

/** Parameters are local too, but their position matters. */
export const isRenumberable = ({ local, role }: Segment) => local === true && role !== 'symbol';
const isOperation = ({ role }: Segment) => role === 'opcode' || role === 'modifier';

/** That an operand became a register, or another one, says too little to call two edits the same. */
export function swapsRegister(rows: Row[]): boolean {
  const isEditedOperand = (each: Segment) => each.differs && !isOperation(each) && /[^\s,]/.test(each.text);
  const hasOne = (side: Row['mark']) =>
    rows.some(({ mark, segments }) => mark === side && segments.some(isEditedOperand));
  const isSwapped = (each: Segment) => isRenumberable(each) && isEditedOperand(each);
  return rows.some(({ segments }) => segments.some(isSwapped)) && hasOne('-') && hasOne('+');
}

/** `red.shared.add.u32` */
export const operationOf = ({ segments }: Row): string =>
  segments.reduce((whole, each) => (isOperation(each) ? whole + each.text : whole), '');

/** The statements that were edited in place, among rows whose partners are adjacent. */
export function editsIn(rows: Row[]): Edit[] {
  const edits: Edit[] = [];
  rows.forEach((row, index) => {
    if (row.mark !== '-' || rows[index + 1]?.mark !== '+') return;
    const edit: Edit = [row, rows[index + 1]!];
    if (edit.every(({ segments }) => segments.some(isOperation)) && edit.some(isEdited) && !swapsRegister(edit))
      edits.push(edit);
  });
  return edits;
}

const editKey = (edit: Edit) =>
  JSON.stringify(
    edit.map((row) => [
      operationOf(row),
      row.why,
      row.segments.filter(({ differs }) => differs).map((each) => (isRenumberable(each) ? '' : each.text)),
    ]),
  );

/** The stretches between hidden rows that still have a marked row. */
function remainder(hunk: Hunk, hidden: Set<Row>): Hunk[] {
  if (!hunk.rows.some((row) => hidden.has(row))) return [hunk];
  const stretches: Row[][] = [[]];
  for (const row of hunk.rows) {
    if (hidden.has(row)) stretches.push([]);
    else stretches.at(-1)!.push(row);
  }
  const isMarked = ({ mark }: Row) => mark !== ' ';
  return stretches
    .filter((rows) => rows.some(isMarked))
    .map((rows, index) => ({
      ...hunk,
      rows: rows.slice(Math.max(0, rows.findIndex(isMarked) - CONTEXT), rows.findLastIndex(isMarked) + 1 + CONTEXT),
      changes: index === 0 ? hunk.changes : [],
    }));
}

/** Edits are the same if their operations and their differing parts are, whatever the operands that they keep. */
export function withoutRepeats(all: readonly Hunk[]): { hunks: Hunk[]; repeats: Edit[][] } {
  const hunks = all.map((hunk) => ({ ...hunk, rows: withPartnersAdjacent(hunk.rows) }));
  const edits = hunks.flatMap(({ rows }) => editsIn(rows));
  const repeats = Array.from(groupBy(edits, editKey).values(), (alike) => alike.slice(SHOWN)).filter(
    ({ length }) => length >= FEWEST_FOLDED,
  );
  const hidden = new Set(repeats.flat(2));
  return { hunks: hunks.flatMap((hunk) => remainder(hunk, hidden)), repeats };
}

/** Hunks are twins if their marked rows are the same but for the names of registers and labels. */
export function withoutTwins(all: readonly Hunk[]): { hunks: Hunk[]; twins: Hunk[][] } {
  const keyOf = (hunk: Hunk) => {
    const rows = markedRows([hunk]);
    if (all.length === 1 || rows.length < FEWEST_ROWS_OF_TWIN || swapsRegister(rows) || rows.some(({ feeds }) => feeds))
      return hunk;
    const numberOf = numbering<string>();
    const spell = (segment: Segment) => (isRenumberable(segment) ? numberOf(segment.text) : segment.text);
    return JSON.stringify(rows.map(({ mark, segments }) => [mark, segments.map(spell)]));
  };
  const groups = [...groupBy(all, keyOf).values()];
  return { hunks: groups.map(([first]) => first!), twins: groups.filter(({ length }) => length > 1) };
}
