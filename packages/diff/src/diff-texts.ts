import { type Excerpt, rawHunks, wholeHunks } from '@asmgold/align';
import { both, tidy } from '@asmgold/base';
import type { Item, Module, Token } from '@asmgold/languages';
import { isFunction, languageFor, type Source, statementsOf, textOf } from '@asmgold/languages';
import { addCensus } from './census.js';
import { spreadVerdicts } from './dependencies.js';
import { type JudgeContext, judge } from './judge.js';
import { type Pair, type Pairing, pairItems, pairModules } from './pairing.js';
import { readSides } from './read-sides.js';
import { type DiffResult, type FileDiff, type ItemDiff, type Skipped, worstVerdict } from './result.js';
import { scrubNames } from './scrub.js';

export interface DiffOptions {
  /** Default: detected from the texts, or else from the files' extensions. */
  language?: string;
  /** `false` gives verdicts and reasons alone, with no hunks, which is quicker. */
  review?: boolean;
  /** `false` leaves out the census difference. By default it comes with the hunks. */
  census?: boolean;
  /** Adds the plain line diff, as `raw`. */
  raw?: boolean;
  /** The most steps that the proof of one function may take. */
  proofBudget?: number;
  maxScopeDepth?: number;
  /** Regular expressions for the parts of names that do not count, such as a generator's hash. */
  scrub?: readonly (string | RegExp)[];
  /** Called before a function that differs is proved and aligned, with the statements of both sides. It may throw. */
  beforeAnalysis?(name: string, statements: number): void;
  /** Called before each function is judged. */
  onProgress?(progress: { done: number; total: number; name: string }): void;
}

function lineNumbers(item: Item | undefined): number[] {
  return item ? Array.from({ length: item.lines[1] - item.lines[0] + 1 }, (_, index) => item.lines[0] + index) : [];
}

function outsideFunctions(lines: string[], modules: Module[]): Excerpt {
  const inside = new Uint8Array(lines.length + 1);
  for (const item of modules.flatMap(({ items }) => items.filter(isFunction)))
    inside.fill(1, item.lines[0], item.lines[1] + 1);
  const count = lines.at(-1) === '' ? lines.length - 1 : lines.length;
  return { lines, numbers: Array.from({ length: count }, (_, index) => index + 1).filter((number) => !inside[number]) };
}

/** `nvcc 12.9` and `nvcc 13.3` make `nvcc 12.9 to 13.3`. */
function transition(before: string, after: string): string {
  const subject = before.slice(0, before.lastIndexOf(' ') + 1);
  return `${before} to ${after.startsWith(subject) ? after.slice(subject.length) : after}`;
}

/** Whatever their order and names. */
function isSameContent(before: Item[], after: Item[]): boolean {
  if (before.every(({ written }, index) => written && written.text === after[index]!.written?.text)) return true;
  const spell = ({ text, local, refers }: Token) => (local || refers ? '%' : text);
  const contentOf = (items: Item[]) =>
    items
      .flatMap((item) => statementsOf(item).map((statement) => textOf(statement, spell)))
      .sort()
      .join('\n');
  return contentOf(before) === contentOf(after);
}

function churnNotes({ old: before, new: after }: Pair<Module>, { unused }: Pairing): string[] {
  if (!before || !after) return [];
  const facts = Object.entries(before.facts ?? {}).flatMap(([key, fact]) => {
    const other = after.facts?.[key];
    return fact !== undefined && other !== undefined && fact !== other ? [transition(fact, other)] : [];
  });
  const notes = facts.length > 0 ? [facts.join(', ')] : [];
  const [had, has] = [unused.old.length, unused.new.length];
  if (had !== has) notes.push(`declarations that nothing uses: ${had} to ${has}`);
  else if (!isSameContent(unused.old, unused.new)) notes.push('declarations that nothing uses differ');
  return notes;
}

function diffItem({ old: before, new: after }: Pair<Item>, context: JudgeContext): ItemDiff {
  const item = (after ?? before)!;
  const mark = after ? '+' : '-';
  const diff: ItemDiff = {
    name: item.name,
    kind: item.kind,
    ...(before && after
      ? judge(before, after, context)
      : {
          verdict: after ? 'added' : 'removed',
          reasons: [],
          rules: [],
          hunks: context.review ? wholeHunks(item, mark, context.language) : [],
        }),
  };
  if (before && before.name !== item.name) diff.oldName = before.name;
  if (before) diff.oldLines = before.lines;
  if (after) diff.newLines = after.lines;
  return diff;
}

/** Compares two versions of a file. A side is `null` where the file does not exist. */
export function diffTexts(before: Source | null, after: Source | null, options: DiffOptions = {}): FileDiff {
  const sources = [before, after].map((source) => source && { file: source.file, text: tidy(source.text) });
  const language = languageFor(
    sources.filter((source) => source !== null),
    options.language,
  );
  const sides = readSides(language, { old: sources[0]!, new: sources[1]! }, { maxScopeDepth: options.maxScopeDepth });
  const { old: oldModules, new: newModules } = both((side) => scrubNames(sides.modules[side], options.scrub));
  const [oldLines, newLines] = sources.map((source) => source?.text.split('\n') ?? []) as [string[], string[]];
  const textAt = (lines: string[], { written, lines: [first, last] }: Item) =>
    written?.text ?? lines.slice(first - 1, last).join('\n');
  const isSameText = (old: Item, now: Item) => textAt(oldLines, old) === textAt(newLines, now);

  const modules = pairModules(oldModules, newModules).map((pair) => ({
    pair,
    pairing: pairItems(pair.old?.items ?? [], pair.new?.items ?? []),
  }));
  const holdsFunction = ({ old: before, new: after }: Pair<Item>) => isFunction((after ?? before)!);
  const total = modules.reduce((sum, { pairing }) => sum + pairing.pairs.filter(holdsFunction).length, 0);
  const [functions, items, notes] = [[] as ItemDiff[], [] as ItemDiff[], new Set<string>()];
  for (const [index, { pair, pairing }] of modules.entries()) {
    const context = {
      language,
      keyOf: pairing.keyOf,
      isSameText,
      proofBudget: options.proofBudget,
      beforeAnalysis: options.beforeAnalysis,
      review: options.review ?? true,
      census: options.census ?? options.review ?? true,
    };
    const diffs = pairing.pairs.map((itemPair) => {
      if (holdsFunction(itemPair))
        options.onProgress?.({ done: functions.length, total, name: (itemPair.new ?? itemPair.old)!.name });
      const diff = diffItem(itemPair, context);
      if (modules.length > 1) diff.module = (pair.new ?? pair.old)!.name ?? `module ${index + 1}`;
      (holdsFunction(itemPair) ? functions : items).push(diff);
      if (options.raw && holdsFunction(itemPair)) {
        const parting = diff.reasons.find((reason) => reason.kind === 'code');
        diff.raw = rawHunks(
          { lines: oldLines, numbers: lineNumbers(itemPair.old), cited: parting?.oldLine },
          { lines: newLines, numbers: lineNumbers(itemPair.new), cited: parting?.newLine },
        );
      }
      return diff;
    });
    spreadVerdicts(pairing, diffs);
    if (context.census) for (const [at, diff] of diffs.entries()) addCensus(diff, pairing.pairs[at]!, language);
    for (const note of churnNotes(pair, pairing)) notes.add(note);
  }

  const verdicts = functions.concat(items).map(({ verdict }) => verdict);
  if (notes.size > 0) verdicts.push('renamed');
  if (!before || !after) verdicts.push('changed');
  const diff: FileDiff = {
    old: before?.file ?? null,
    new: after?.file ?? null,
    language: language.name,
    verdict: worstVerdict(verdicts),
    notes: [...notes],
    ...(sides.unseen.length > 0 && { unseen: sides.unseen }),
    functions,
    items: items.filter(({ verdict }) => verdict !== 'identical'),
  };
  if (options.raw) diff.raw = rawHunks(outsideFunctions(oldLines, oldModules), outsideFunctions(newLines, newModules));
  return diff;
}

export function diffResult(files: FileDiff[], skipped: Skipped[] = []): DiffResult {
  return {
    schema: 1,
    verdict: worstVerdict(files.map(({ verdict }) => verdict)),
    files,
    ...(skipped.length > 0 && { skipped }),
  };
}
