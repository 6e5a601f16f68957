import { type Excerpt, rawHunks } from '@asmgold/align';
import { type Both, both, SIDES, tidy } from '@asmgold/base';
import { type Item, isFunction, languageFor, type Module, type Source } from '@asmgold/languages';
import { findBehaviours } from './behaviours.js';
import { addCensus } from './census.js';
import { churnNotes } from './churn-notes.js';
import { noteDependencies } from './dependencies.js';
import { type Judgement, judge } from './judge.js';
import type { DiffOptions, Share } from './options.js';
import { type Pair, pairItems, pairModules } from './pairing.js';
import { readSides } from './read-sides.js';
import { References } from './references.js';
import type { DiffResult, FileDiff, ItemDiff, Skipped } from './result.js';
import { scrubNames } from './scrub.js';
import { pairsInShare } from './shares.js';
import { reasonsOf, verdictOf, worstVerdict } from './verdict.js';
import { addSlice, witnessLines } from './witness-slice.js';

/** A part of a file's diff. It is plain data, so it can come from another thread. */
export interface DiffShare {
  file: Omit<FileDiff, 'verdict' | 'functions' | 'items'>;
  /** Each with its module's number and its place there. */
  entries: { place: [number, number]; isFunction: boolean; diff: ItemDiff }[];
}

const holdsFunction = ({ old, new: now }: Pair<Item>) => isFunction((now ?? old)!);

function lineNumbers(item: Item | undefined): number[] {
  return item ? Array.from({ length: item.lines[1] - item.lines[0] + 1 }, (_, index) => item.lines[0] + index) : [];
}

/** Gives runs of lines, numbered from 1. It reads no further than it is asked to, which for PTX is the first few. */
function lineCutter(text: string): (first: number, last: number) => string {
  const ends = [-1];
  return (first, last) => {
    while (ends.length <= last && ends.at(-1)! < text.length) {
      const end = text.indexOf('\n', ends.at(-1)! + 1);
      ends.push(end === -1 ? text.length : end);
    }
    return text.slice((ends[first - 1] ?? text.length) + 1, ends[last]);
  };
}

function outsideFunctions(lines: string[], modules: Module[]): Excerpt {
  const inside = new Uint8Array(lines.length + 1);
  for (const item of modules.flatMap(({ items }) => items.filter(isFunction)))
    inside.fill(1, item.lines[0], item.lines[1] + 1);
  const count = lines.at(-1) === '' ? lines.length - 1 : lines.length;
  return { lines, numbers: Array.from({ length: count }, (_, index) => index + 1).filter((number) => !inside[number]) };
}

function itemDiffOf({ pair: { old, new: now }, facts, hunks, census }: Judgement): ItemDiff {
  const { name, kind } = (now ?? old)!;
  const diff: ItemDiff = {
    name,
    kind,
    verdict: verdictOf(facts),
    reasons: reasonsOf(facts),
    rules: facts.rules,
    hunks,
  };
  if (census) diff.census = census;
  if (old && old.name !== name) diff.oldName = old.name;
  if (old) diff.oldLines = old.lines;
  if (now) diff.newLines = now.lines;
  return diff;
}

function addRaw(diff: ItemDiff, pair: Pair<Item>, lines: Both<string[]>): void {
  const parting = diff.reasons.find((reason) => reason.kind === 'code');
  const excerpts = both((side) => ({
    lines: lines[side],
    numbers: lineNumbers(pair[side]),
    cited: witnessLines(diff)?.[side] ?? parting?.[`${side}Line`],
  }));
  diff.raw = rawHunks(excerpts.old, excerpts.new);
}

export function diffShare(given: Both<Source | null>, options: DiffOptions, share: Share): DiffShare {
  const sources = both((side) => given[side] && { file: given[side].file, text: tidy(given[side].text) });
  const language = languageFor(
    SIDES.flatMap((side) => sources[side] ?? []),
    options.language,
  );
  const sides = readSides(language, sources, { maxScopeDepth: options.maxScopeDepth, isLazy: true });
  const modules = both((side) => scrubNames(sides.modules[side], options.scrub));
  let split: Both<string[]> | undefined;
  const lines = () => {
    split ??= both((side) => sources[side]?.text.split('\n') ?? []);
    return split;
  };
  const cutters = both((side) => lineCutter(sources[side]?.text ?? ''));
  const isSameText = (items: Both<Item>) => {
    const texts = both((side) => items[side].written?.text ?? cutters[side](...items[side].lines));
    return texts.old === texts.new;
  };
  const { review = true, census = review, run = review, proofBudget, beforeAnalysis } = options;

  const parts = pairModules(modules.old, modules.new).map((module) => {
    const pairing = pairItems(module.old?.items ?? [], module.new?.items ?? []);
    const references = new References(pairing);
    return { module, pairing, references, pairs: pairsInShare(pairing, references, share) };
  });
  const progress = { done: 0, total: parts.reduce((sum, { pairs }) => sum + pairs.filter(holdsFunction).length, 0) };
  const entries = parts.flatMap(({ module, pairing, references, pairs }, number) => {
    // Runs must cover the marked statements, so they need the hunks too.
    const context = {
      language,
      keyOf: pairing.keyOf,
      isSameText,
      proofBudget,
      beforeAnalysis,
      wantsHunks: review || run,
      wantsCensus: census,
    };
    const judgements = new Map<Pair<Item>, Judgement>();
    for (const pair of pairs) {
      if (holdsFunction(pair)) options.onProgress?.({ ...progress, name: (pair.new ?? pair.old)!.name });
      judgements.set(pair, judge(pair, context));
      if (holdsFunction(pair)) progress.done++;
    }
    noteDependencies(judgements, references);
    const answers = findBehaviours(module, {
      judgements,
      references,
      keyOf: pairing.keyOf,
      options: { ...options, run },
    });

    return pairing.pairs.flatMap((pair, at): DiffShare['entries'] => {
      if (!judgements.has(pair)) return [];
      const diff = { ...itemDiffOf(judgements.get(pair)!), ...answers.get(pair), ...(!review && { hunks: [] }) };
      if (parts.length > 1) diff.module = (module.new ?? module.old)!.name ?? `module ${number + 1}`;
      if (options.raw && holdsFunction(pair)) addRaw(diff, pair, lines());
      addSlice(diff, pair, language);
      if (census) addCensus(diff, pair, language);
      return [{ place: [number, at], isFunction: holdsFunction(pair), diff }];
    });
  });

  const outside = options.raw && share.index === 0 && both((side) => outsideFunctions(lines()[side], modules[side]));
  const file = {
    ...both((side) => given[side]?.file ?? null),
    language: language.name,
    notes: [...new Set(parts.flatMap(({ module, pairing }) => churnNotes(module, pairing.unused)))],
    ...(sides.unseen.length > 0 && { unseen: sides.unseen }),
    ...(outside && { raw: rawHunks(outside.old, outside.new) }),
  };
  return { file, entries };
}

/** Takes every share, in order. */
export function mergeShares(shares: DiffShare[]): FileDiff {
  const { old, new: now, language, ...rest } = shares[0]!.file;
  const entries = shares
    .flatMap((share) => share.entries)
    .sort(({ place: a }, { place: b }) => a[0] - b[0] || a[1] - b[1]);
  const verdicts = entries.map(({ diff }) => diff.verdict);
  if (rest.notes.length > 0) verdicts.push('renamed');
  if (old === null || now === null) verdicts.push(old === null ? 'added' : 'removed');
  return {
    old,
    new: now,
    language,
    verdict: worstVerdict(verdicts),
    ...rest,
    functions: entries.flatMap(({ isFunction, diff }) => (isFunction ? diff : [])),
    items: entries.flatMap(({ isFunction, diff }) => (isFunction || diff.verdict === 'identical' ? [] : diff)),
  };
}

/** Compares two versions of a file. A side is `null` where the file does not exist. */
export function diffTexts(old: Source | null, now: Source | null, options: DiffOptions = {}): FileDiff {
  return mergeShares([diffShare({ old, new: now }, options, { index: 0, count: 1 })]);
}

export function diffResult(files: FileDiff[], skipped: Skipped[] = []): DiffResult {
  return {
    schema: 1,
    verdict: worstVerdict(files.map(({ verdict }) => verdict)),
    files,
    ...(skipped.length > 0 && { skipped }),
  };
}
