import { counted, grouped, listed, printable } from '@asmgold/base';
import type { DiffResult, FileDiff, ItemDiff } from '@asmgold/diff';
import { explain } from './explain.js';
import { diffStat, fileTitle, isOneSided, isQuiet, isShown, isWholeFile, itemsOf } from './items.js';
import { listing } from './listing.js';
import { asWritten, labelOf } from './names.js';
import type { RenderOptions } from './options.js';
import { type Entry, outline, worstFilesFirst, worstFirst } from './outline.js';
import { palette } from './palette.js';
import { foldedCounts, summarize } from './summary.js';

/** With more added and removed items than this in a file, each gets just its heading. */
const MOST_BODIES = 8;

const indent = (line: string) => `  ${line}`;

function heading(item: ItemDiff, options: RenderOptions): string[] {
  const { verbose, demangle = asWritten } = options;
  const { bold, blue, dim, green, red, yellow } = palette(options);
  const paint = { changed: yellow, added: green, removed: red, equivalent: blue, renamed: blue, identical: dim };
  const name = printable(labelOf(item, verbose ? Infinity : 100, options));
  const stat = diffStat(item.hunks);
  const title = `${paint[item.verdict](item.verdict)} ${item.kind} ${bold(name)}`;
  const details = explain(item, options);
  if (verbose && demangle(item.name) !== item.name) details.unshift(`symbol ${item.name}`);
  return [stat === '' ? title : `${title}  ${dim(stat)}`, ...details.map(printable).map(indent)];
}

function entryLines({ item, repeats }: Entry, options: RenderOptions): string[] {
  const lines = heading(item, options);
  if (repeats.length > 0) {
    const names = repeats.map((repeat) => printable(labelOf(repeat, 50, options)));
    lines.push(indent(`the same in ${grouped(repeats.length)} more: ${listed(names, 5)}`));
  }
  return lines.concat(listing(item, options).map(indent));
}

/** One file's report, without the file's name. */
export function renderFileText(file: FileDiff, options: RenderOptions = {}): string {
  const { dim, red } = palette(options);
  const entries = outline(file, options);
  const oneSided = entries.filter(({ item }) => isOneSided(item));
  const byNameOnly = !options.verbose && (isWholeFile(file) || oneSided.length > MOST_BODIES);
  const paragraphs = entries.flatMap((entry) => {
    if (!byNameOnly || !isOneSided(entry.item)) return [entryLines(entry, options)];
    return entry === oneSided[0] ? [oneSided.flatMap(({ item }) => heading(item, options))] : [];
  });
  if (file.error !== undefined) paragraphs.unshift([red(`could not be read: ${printable(file.error)}`)]);
  if (options.verbose) {
    const folded = worstFirst(itemsOf(file).filter((item) => !isShown(item, options)));
    paragraphs.push(folded.flatMap((item) => heading(item, options)));
  }
  paragraphs.push([foldedCounts(file, options), ...file.notes].filter(Boolean).map((line) => dim(printable(line))));
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

export function renderText({ files, skipped }: DiffResult, options: RenderOptions): string {
  const { bold, dim, underline } = palette(options);
  const shown = options.verbose ? files : files.filter((file) => !isQuiet(file));
  const sections = worstFilesFirst(shown).map(
    (file) => `${underline(`=== ${printable(fileTitle(file))}`)}\n${renderFileText(file, options)}`,
  );
  const quiet = files.length - shown.length;
  if (quiet > 0 && files.length > 1) sections.push(`${dim(counted(quiet, 'identical file'))}\n`);
  return [`${bold(printable(summarize(files, skipped)))}\n`, ...sections].join('\n');
}
