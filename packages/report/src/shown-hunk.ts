// The rows of a hunk, made fit to read.
import type { Hunk, Row, Segment } from '@asmgold/align';
import { counted, printable } from '@asmgold/base';
import { describeChanges } from './explain.js';
import { rowText } from './items.js';
import { asWritten, type Demangle, shorten, shortSource } from './names.js';
import type { RenderOptions } from './options.js';

const LONG_ROW = 600;
const KEPT_AROUND_EDIT = 40;
const MOST_NOTES = 4;

const gap = (length: number): Segment => ({ text: ` [... ${counted(length, 'character')} ...] `, role: 'plain' });

/** Keeps the ends of a long row, such as a table's initializer, and the surroundings of its first edits. */
function clip(segments: Segment[]): Segment[] {
  const runs: Segment[] = [];
  for (const { text, differs = false } of segments) {
    const last = runs.at(-1);
    if (last?.differs === differs) last.text += text;
    else runs.push({ text, differs, role: 'plain' });
  }
  const kept: Segment[] = [];
  let room = LONG_ROW;
  let dropped = 0;
  for (const run of runs) {
    const { length } = run.text;
    const edge = runs.length === 1 ? LONG_ROW / 4 : KEPT_AROUND_EDIT;
    if (room <= 0) dropped += length;
    else if (length <= 3 * edge) kept.push(run);
    else
      kept.push({ ...run, text: run.text.slice(0, edge) }, gap(length - 2 * edge), {
        ...run,
        text: run.text.slice(-edge),
      });
    room -= Math.min(length, 3 * edge);
  }
  return dropped > 0 ? [...kept, gap(dropped)] : kept;
}

/** A parameter is named after its function, which in C++ can fill several lines. */
const LONG_PARAMETER = /^[\w$]{32,}(?=_param_\d+$)/;
const NEEDS_CARE = /[^ -~]|_param_/;

/** The row's segments, of bounded length and with nothing that a terminal would obey. */
function displaySegments(row: Row): Segment[] {
  const text = rowText(row);
  if (text.length <= LONG_ROW && !NEEDS_CARE.test(text)) return row.segments;
  const short = row.segments.map((each) =>
    each.differs ? each : { ...each, text: each.text.replace(LONG_PARAMETER, '...') },
  );
  const length = short.reduce((sum, { text }) => sum + text.length, 0);
  return (length > LONG_ROW ? clip(short) : short).map((segment) => ({
    ...segment,
    text: printable(segment.text).replaceAll('\t', ' ').toWellFormed(),
  }));
}

/** Reading aids for a row: why it is marked, the values of its float literals and its symbols' readable names. */
function rowNotes({ segments, why }: Row, demangle: Demangle): string[] {
  const notes = new Set<string>(why === undefined ? [] : [why]);
  const telling = segments.filter(({ role, note }) => note !== undefined || role === 'symbol');
  for (const { text, role, note } of telling.filter(({ differs }) => differs).concat(telling)) {
    if (notes.size === MOST_NOTES) break;
    if (note !== undefined) notes.add(`${text} = ${note}`);
    else if (role === 'symbol' && demangle(text) !== text) notes.add(shorten(demangle(text), 80));
  }
  return [...notes];
}

export const isEdited = ({ segments }: Row): boolean => segments.some(({ differs }) => differs);

/**
 * In a run of marked rows, the k-th edited removal and the k-th edited addition are partners. This brings them
 * together, and keeps each side's order.
 */
export function withPartnersAdjacent(rows: Row[]): Row[] {
  let run = 0;
  let editsSoFar = { '-': 0, '+': 0 };
  const placed = rows.map((row) => {
    if (row.mark === ' ') {
      editsSoFar = { '-': 0, '+': 0 };
      return { row, run: ++run, step: -1 };
    }
    return { row, run, step: isEdited(row) ? editsSoFar[row.mark]++ + 0.5 : editsSoFar[row.mark] };
  });
  return placed.sort((a, b) => a.run - b.run || a.step - b.step).map(({ row }) => row);
}

/** The two sides may have been compiled in different folders. */
const lastPart = (source = '') => source.split(/[/\\]/).at(-1);

export interface ShownRow extends Row {
  /** Reading aids, and the source position where it changes. */
  note: string;
}

export function showHunk(hunk: Hunk, options: RenderOptions): { title: string; rows: ShownRow[] } {
  const { demangle = asWritten } = options;
  const ordered = withPartnersAdjacent(hunk.rows);
  let source = ordered.find((row) => row.mark !== ' ' && row.source)?.source;
  const title = [source && shortSource(source), describeChanges([hunk], options)].filter(Boolean).join('  ');
  const rows = ordered.map((row) => {
    const notes = row.mark === ' ' ? [] : rowNotes(row, demangle);
    if (row.mark !== ' ' && row.source && lastPart(row.source) !== lastPart(source)) {
      source = row.source;
      notes.push(shortSource(source));
    }
    const { mark, oldLine, newLine } = row;
    return { mark, oldLine, newLine, segments: displaySegments(row), note: printable(notes.join(', ')) };
  });
  return { title: printable(title), rows };
}
