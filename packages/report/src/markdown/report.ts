import { counted, groupBy, grouped, listed } from '@asmgold/base';
import type { DiffResult, FileDiff } from '@asmgold/diff';
import { describeChanges, explain } from '../explain.js';
import { diffStat, fileTitle, isQuiet } from '../items.js';
import { listing } from '../listing.js';
import { labelOf } from '../names.js';
import type { RenderOptions } from '../options.js';
import { type Entry, outline, worstFilesFirst } from '../outline.js';
import { foldedCounts, summarize } from '../summary.js';
import { markdownCode, markdownDetails, markdownFence, markdownText } from './escape.js';
import { COMMENT_LIMIT, fitMarkdown } from './fit.js';

/** The part of the comment that each of the two tables may take; the hunks get what is left. */
const TABLE_SHARE = 0.2;
/** A section with less room than this would show nothing of use. */
const SMALLEST_SECTION = 1200;
const ROOM_FOR_NOTE = 300;
/** With no more than this to read, the sections start open. */
const SHORT_REPORT = 3000;

interface PlacedEntry extends Entry {
  /** The entry's file, in a report on several. */
  path: string | undefined;
}

const brief = (text: string, width: number) =>
  text.length > width ? `${text.slice(0, width).toWellFormed()}...` : text;
const pathCode = (name: string) => markdownCode(name.length > 100 ? `...${name.slice(-100).toWellFormed()}` : name);

/** As many rows as fit in `room`, and a count of the others. */
function table(header: string[], rows: string[][], room: number): string {
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  let text = `${line(header)}\n${line(header.map(() => '---'))}`;
  for (const [index, cells] of rows.entries()) {
    const row = line(cells);
    if (text.length + row.length > room) return `${text}\n| ${counted(rows.length - index, 'more row')} cut to fit |`;
    text += `\n${row}`;
  }
  return text;
}

function fileRow(file: FileDiff, options: RenderOptions): string[] {
  const remarks = [file.error ?? foldedCounts(file, options), ...file.notes].filter(Boolean).join('; ');
  const verdict = file.error !== undefined ? '**could not be read**' : file.verdict;
  return [pathCode(fileTitle(file)), verdict, markdownText(brief(remarks, 300))];
}

function title({ item, repeats, path }: PlacedEntry, options: RenderOptions): string {
  const others = repeats.length > 0 && `and ${grouped(repeats.length)} more`;
  return [markdownCode(labelOf(item, 70, options)), others, path && `in ${pathCode(path)}`].filter(Boolean).join(' ');
}

function changeRow(entry: PlacedEntry, options: RenderOptions): string[] {
  const { item } = entry;
  const reasons = () => explain({ ...item, hunks: [] }, options);
  const gist = describeChanges(item.hunks, options) || reasons().join('; ');
  return [title(entry, options), `${item.verdict} ${item.kind}`, diffStat(item.hunks), markdownText(brief(gist, 160))];
}

/** Renders an entry's collapsible section with its first `shown` lines. */
function section(entry: PlacedEntry, options: RenderOptions) {
  const { item, repeats } = entry;
  const facts = explain(item, options).map((sentence) => markdownText(brief(sentence, 300)));
  const names = repeats.map((repeat) => markdownCode(labelOf(repeat, 50, options)));
  if (names.length > 0) facts.push(`the same in ${listed(names, 8)}`);
  const summary = `${title(entry, options)}: ${item.verdict} ${diffStat(item.hunks)}`.trimEnd();
  const lines = listing(item, { ...options, color: false });
  return {
    lines,
    render(shown: number, open: boolean): string {
      const cut = lines.length - shown;
      const body = [
        facts.map((fact) => `- ${fact}`).join('\n'),
        shown > 0 && markdownFence(lines.slice(0, shown), 'diff'),
        cut > 0 && `_${counted(cut, 'more line')} cut to fit._`,
      ];
      return markdownDetails(summary, body.filter(Boolean).join('\n\n'), { open });
    },
  };
}

/** The largest share such that the sizes, each capped at it, sum to at most `room`. */
function fairShare(sizes: number[], room: number): number {
  let left = room;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = left / (sizes.length - index);
    if (size > share) return share;
    left -= size;
  }
  return Infinity;
}

/** Long sections are cut before any is dropped, so that one huge function cannot crowd out a one-line change. */
function sections(entries: PlacedEntry[], room: number, options: RenderOptions): string[] {
  const parts = entries.map((entry) => section(entry, options));
  const sizes = parts.map(({ lines, render }) => render(lines.length, true).length + 2);
  const share = Math.max(SMALLEST_SECTION, fairShare(sizes, room));
  const open = sizes.reduce((sum, size) => sum + size, 0) <= SHORT_REPORT;
  return parts.map(({ lines, render }, index) => {
    if (sizes[index]! <= share) return render(lines.length, open);
    let left = share - render(0, open).length - '\n\n```diff\n```\n\n'.length;
    const shown = lines.findIndex((line) => {
      left -= line.length + 1;
      return left < 0;
    });
    return render(shown === -1 ? lines.length : shown, open);
  });
}

/** Names a file by its last part where that tells it from the others, and not at all where it is alone. */
function placeNamer(files: FileDiff[]): (file: FileDiff) => string | undefined {
  const pathOf = (file: FileDiff) => file.new ?? file.old ?? '';
  const lastPart = (file: FileDiff) => pathOf(file).split('/').at(-1)!;
  const namesakes = groupBy(files, lastPart);
  if (files.length === 1) return () => undefined;
  return (file) => (namesakes.get(lastPart(file))!.length === 1 ? lastPart(file) : pathOf(file));
}

export function renderMarkdown(result: DiffResult, options: RenderOptions): string {
  const { maxLength = COMMENT_LIMIT } = options;
  const files = worstFilesFirst(result.files);
  const pathOf = placeNamer(files);
  const entries = files.flatMap((file) => outline(file, options).map((entry) => ({ ...entry, path: pathOf(file) })));
  const differing = files.filter((file) => !isQuiet(file));
  const tableRoom = maxLength * TABLE_SHARE;

  const head = [`### ${markdownText(summarize(files, result.skipped))}`];
  if (entries.length > 0) {
    const rows = entries.map((entry) => changeRow(entry, options));
    head.push(table(['Name', 'Verdict', 'Lines', 'What changed'], rows, tableRoom));
  }
  if (differing.length > 0) {
    const rows = differing.map((file) => fileRow(file, options));
    head.push(table(['File', 'Verdict', 'Notes'], rows, tableRoom));
  }
  const opening = head.join('\n\n');
  const blocks = sections(entries, maxLength - opening.length - ROOM_FOR_NOTE, options);
  const cutNote = (count: number) =>
    `_Cut to fit: the details of ${counted(count, 'more change')}. The text and html formats have them all._`;
  return fitMarkdown(opening, blocks, { maxLength, cutNote });
}
