import { counted, grouped } from '@asmgold/base';
import type { DiffResult, FileDiff } from '@asmgold/diff';
import { describeChanges, factsOf } from '../explain.js';
import { type Fact, factText } from '../fact.js';
import { diffStat, fileTitle, isQuiet, statusOf } from '../items.js';
import { listing } from '../listing.js';
import type { RenderOptions } from '../options.js';
import { type Entry, outline, worstFilesFirst } from '../outline.js';
import { foldedCounts, summarize, summarizeBehaviours } from '../summary.js';
import { Wording } from '../wording.js';
import { markdownCode, markdownDetails, markdownFence, markdownText } from './escape.js';
import { COMMENT_LIMIT, fitMarkdown } from './fit.js';

/** The part of the comment that each of the two tables may take; the hunks get what is left. */
const TABLE_SHARE = 0.2;
/** A section with less room than this would show nothing of use. */
const SMALLEST_SECTION = 1200;
const ROOM_FOR_NOTE = 300;
/** With no more than this to read, the sections start open. */
const SHORT_REPORT = 3000;

interface Context {
  wording: Wording;
  options: RenderOptions;
  hasSeveralFiles: boolean;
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

function title({ file, item, repeats }: Entry, { wording, hasSeveralFiles }: Context): string {
  const others = repeats.length > 0 && `and ${grouped(repeats.length)} more`;
  const place = hasSeveralFiles && `in ${pathCode(wording.fileName(file))}`;
  return [markdownCode(wording.shortName(item)), place, others].filter(Boolean).join(' ');
}

function gistOf(entry: Entry, { wording, options }: Context): string {
  if (entry.isBrief) return wording.gist(entry);
  const facts = factsOf({ ...entry, item: { ...entry.item, hunks: [] } }, options);
  const changes = describeChanges(entry.item.hunks, options);
  const status = statusOf(entry.item);
  // The next cell names the behaviour.
  if (status === 'differs' || status === 'rounding') return facts[0]!.text.slice(`${status}: `.length);
  return changes || facts.map(factText).join('; ');
}

function changeRow(entry: Entry, context: Context): string[] {
  const { item } = entry;
  const status = statusOf(item);
  const behaviour = status === item.verdict ? '' : `: ${status === 'differs' ? '**differs**' : status}`;
  const gist = markdownText(brief(gistOf(entry, context), 160));
  return [title(entry, context), `${item.verdict} ${item.kind}${behaviour}`, diffStat(item.hunks), gist];
}

const factMarkdown = ({ text, code }: Fact) => markdownText(brief(text, 300)) + (code ? ` ${markdownCode(code)}` : '');

/** Renders an entry's collapsible section with its first `shown` lines. */
function section(entry: Entry, context: Context) {
  const { file, item, repeats } = entry;
  const facts = context.wording.facts(entry).map(factMarkdown);
  if (repeats.length > 0) facts.push(`the same in ${context.wording.places(repeats, file, markdownCode)}`);
  const summary = `${title(entry, context)}: ${statusOf(item)} ${diffStat(item.hunks)}`.trimEnd();
  const lines = listing(item, { ...context.options, color: false });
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
function sections(entries: Entry[], room: number, context: Context): string[] {
  const parts = entries.map((entry) => section(entry, context));
  const sizes = parts.map(({ lines, render }) => render(lines.length, true).length + 2);
  const share = Math.max(SMALLEST_SECTION, fairShare(sizes, room));
  const isShort = sizes.reduce((sum, size) => sum + size, 0) <= SHORT_REPORT;
  return parts.map(({ lines, render }, index) => {
    const open = isShort && !entries[index]!.isBrief;
    if (sizes[index]! <= share) return render(lines.length, open);
    let left = share - render(0, open).length - '\n\n```diff\n```\n\n'.length;
    const shown = lines.findIndex((line) => {
      left -= line.length + 1;
      return left < 0;
    });
    return render(shown === -1 ? lines.length : shown, open);
  });
}

export function renderMarkdown(result: DiffResult, options: RenderOptions): string {
  const { maxLength = COMMENT_LIMIT } = options;
  const files = worstFilesFirst(result.files);
  const outlined = outline(files, options);
  const { entries, repeated } = outlined;
  const context = { wording: new Wording(files, outlined, options), options, hasSeveralFiles: files.length > 1 };
  const differing = files.filter((file) => !isQuiet(file));
  const tableRoom = maxLength * TABLE_SHARE;

  const head = [`### ${markdownText(summarize(files, result.skipped))}`];
  const behaviours = summarizeBehaviours(files);
  if (behaviours) head.push(behaviours);
  if (entries.length > 0) {
    const rows = entries.map((entry) => changeRow(entry, context));
    head.push(table(['Name', 'Verdict', 'Lines', 'What changed'], rows, tableRoom));
  }
  if (repeated.length > 0) {
    const rows = repeated.map((each) => [
      markdownText(brief(each.cause.title, 160)),
      context.wording.spread(each, markdownCode),
    ]);
    head.push(table(['In several places', 'Where'], rows, tableRoom / 2));
  }
  if (differing.length > 0) {
    const rows = differing.map((file) => fileRow(file, options));
    head.push(table(['File', 'Verdict', 'Notes'], rows, tableRoom));
  }
  const opening = head.join('\n\n');
  // What gives the same results gets only the room that the rest leaves.
  const room = maxLength - opening.length - ROOM_FOR_NOTE;
  const [unsettled, settled] = [false, true].map((wanted) => entries.filter(({ isBrief }) => isBrief === wanted));
  const first = sections(unsettled!, room, context);
  const blocks = first.concat(sections(settled!, room - first.join('\n\n').length, context));
  const cutNote = (count: number) =>
    `_Cut to fit: the details of ${counted(count, 'more change')}. The text and html formats have them all._`;
  return fitMarkdown(opening, blocks, { maxLength, cutNote });
}
