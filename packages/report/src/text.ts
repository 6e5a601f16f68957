import { counted, grouped, printable, runsOf } from '@asmgold/base';
import type { DiffResult, FileDiff, ItemDiff } from '@asmgold/diff';
import { factsOf } from './explain.js';
import { type Fact, factText } from './fact.js';
import { diffStat, fileTitle, isOneSided, isQuiet, isShown, isWholeFile, type Status, statusOf } from './items.js';
import { listing } from './listing.js';
import { asWritten, labelOf } from './names.js';
import type { RenderOptions } from './options.js';
import { type Entry, type Outline, outline, worstFilesFirst, worstFirst } from './outline.js';
import { palette } from './palette.js';
import { type Section, sectionsOf, sharedNotesOf } from './sections.js';
import { foldedCounts, summarize, summarizeBehaviours } from './summary.js';
import { Wording } from './wording.js';

/** With more added and removed items than this in a file, each gets just its heading. */
const MOST_BODIES = 8;
/** The most lines of hunks for one item. A change of rounding has been told in words already. */
const MOST_LINES = 60;
const MOST_LINES_OF_ROUNDING = 30;
const LONGEST_GIST = 300;

const BRIEF_HINT = '--verbose, --format patch and --format html show the hunks of what takes one line here';

type Paragraph = string[];

const indent = (line: string) => `  ${line}`;

const joined = (paragraphs: Paragraph[]) =>
  paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');

class TextReport {
  readonly outline: Outline;
  private readonly wording: Wording;
  private readonly colours;

  constructor(
    files: readonly FileDiff[],
    private readonly options: RenderOptions,
  ) {
    this.outline = outline(files, options);
    this.wording = new Wording(files, this.outline, options);
    this.colours = palette(options);
  }

  section({ file, entries, notes }: Section): Paragraph[] {
    const paragraphs = [this.error(file), ...this.entries(entries), ...(notes ? this.churn(file, notes) : [])];
    const [first = [], ...rest] = paragraphs.filter(({ length }) => length > 0);
    return [[this.colours.underline(`=== ${printable(fileTitle(file))}`), ...first], ...rest];
  }

  /** Neighbouring entries of one file. */
  entries(entries: Entry[]): Paragraph[] {
    const oneSided = entries.filter(({ item }) => isOneSided(item));
    const byNameOnly = (entry: Entry) =>
      !this.options.verbose && isOneSided(entry.item) && (isWholeFile(entry.file) || oneSided.length > MOST_BODIES);
    const paragraphs: Paragraph[] = [];
    let wasOneLine = false;
    for (const entry of entries) {
      const isOneLine = entry.isBrief || byNameOnly(entry);
      if (!isOneLine || !wasOneLine) paragraphs.push([]);
      const lines = entry.isBrief ? [this.briefLine(entry)] : isOneLine ? [this.title(entry.item)] : this.entry(entry);
      for (const line of lines) paragraphs.at(-1)!.push(line);
      wasOneLine = isOneLine;
    }
    return paragraphs;
  }

  error({ error }: FileDiff): Paragraph {
    return error === undefined ? [] : [this.colours.red(`could not be read: ${printable(error)}`)];
  }

  /** What closes a file: its churn. */
  churn(file: FileDiff, notes = file.notes): Paragraph[] {
    const { options } = this;
    const folded = options.verbose ? worstFirst([file], (item) => !isShown(item, options)) : [];
    return [
      folded.flatMap((each) => this.heading(each.item, factsOf(each, options))),
      [foldedCounts(file, options), ...notes].filter(Boolean).map((line) => this.colours.dim(printable(line))),
    ];
  }

  repeated(): Paragraph {
    return this.outline.repeated.flatMap((each) => [
      printable(each.cause.title),
      indent(this.colours.dim(printable(this.wording.spread(each)))),
    ]);
  }

  private paint(status: Status): (text: string) => string {
    const { blue, dim, green, red, yellow } = this.colours;
    const tones: Partial<Record<Status, typeof red>> = { differs: red, removed: red, added: green, identical: dim };
    return tones[status] ?? (['changed', 'unknown', 'rounding'].includes(status) ? yellow : blue);
  }

  private title(item: ItemDiff, status: Status = item.verdict, name?: string): string {
    const label = name ?? labelOf(item, this.options.verbose ? Infinity : 100, this.options);
    const stat = diffStat(item.hunks);
    return `${this.paint(status)(status)} ${item.kind} ${this.colours.bold(printable(label))}${stat && `  ${this.colours.dim(stat)}`}`;
  }

  private briefLine(entry: Entry): string {
    const gist = this.wording.gist(entry);
    const brief = gist.length > LONGEST_GIST ? `${gist.slice(0, LONGEST_GIST).toWellFormed()}...` : gist;
    return `${this.title(entry.item, statusOf(entry.item), this.wording.shortName(entry.item))}  ${printable(brief)}`.trimEnd();
  }

  private heading(item: ItemDiff, facts: Fact[]): Paragraph {
    const { verbose, demangle = asWritten } = this.options;
    const symbol = verbose && demangle(item.name) !== item.name ? [printable(`symbol ${item.name}`)] : [];
    const sentences = facts.map((fact) =>
      (fact.leads ? this.paint(statusOf(item)) : String)(printable(factText(fact))),
    );
    return [this.title(item), ...symbol.concat(sentences).map(indent)];
  }

  private entry(entry: Entry): Paragraph {
    const { file, item, repeats } = entry;
    const lines = this.heading(item, this.wording.facts(entry));
    if (repeats.length > 0)
      lines.push(
        indent(printable(`the same in ${grouped(repeats.length)} more: ${this.wording.places(repeats, file)}`)),
      );
    const mostLines = statusOf(item) === 'rounding' ? MOST_LINES_OF_ROUNDING : MOST_LINES;
    return lines.concat(listing(item, this.options, mostLines).map(indent));
  }
}

/** One file's report, without the file's name. */
export function renderFileText(file: FileDiff, options: RenderOptions = {}): string {
  const report = new TextReport([file], options);
  return joined([
    report.error(file),
    ...report.entries(report.outline.entries),
    report.repeated(),
    ...report.churn(file),
  ]);
}

export function renderText({ files, skipped }: DiffResult, options: RenderOptions): string {
  const { bold, dim, underline } = palette(options);
  const shown = worstFilesFirst(options.verbose ? files : files.filter((file) => !isQuiet(file)));
  const report = new TextReport(shown, options);
  const { entries } = report.outline;
  const sharedNotes = sharedNotesOf(options.verbose ? [] : shown);
  // Sections of one-liners stand close together.
  const isDense = (section: Section) =>
    !options.verbose && !section.file.error && section.entries.every((it) => it.isBrief);
  const body = runsOf(sectionsOf(shown, entries, sharedNotes), isDense).flatMap((run) => {
    const paragraphs = run.flatMap((section) => report.section(section));
    return isDense(run[0]!) ? [paragraphs.flat()] : paragraphs;
  });

  const repeated = report.repeated();
  const quiet = files.length > 1 ? files.length - shown.length : 0;
  return joined([
    [bold(printable(summarize(files, skipped))), summarizeBehaviours(files)].filter(Boolean),
    ...body,
    repeated.length > 0 ? [underline('=== in several places'), ...repeated] : [],
    [
      ...Array.from(sharedNotes, ([note, count]) => printable(`${note}, in ${counted(count, 'file')}`)),
      ...(quiet > 0 ? [counted(quiet, 'identical file')] : []),
      ...(entries.some(({ isBrief, item }) => isBrief && item.hunks.length > 0) ? [BRIEF_HINT] : []),
    ].map(dim),
  ]);
}
