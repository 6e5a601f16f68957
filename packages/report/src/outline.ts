// What a reviewer is shown, and in which order.

import { groupBy } from '@asmgold/base';
import { type FileDiff, type ItemDiff, isAccepted, isChange, VERDICTS } from '@asmgold/diff';
import { type Cause, causesOfItem } from './causes.js';
import { censusKey } from './census.js';
import { growthOf } from './evidence.js';
import { isShown, isWholeFile, itemsOf, type Located, type Status, statusOf } from './items.js';
import type { RenderOptions } from './options.js';
import { describeCost } from './ptxas.js';

/** One change, and the other items in which it recurs. */
export interface Entry extends Located {
  repeats: Located[];
  /** It gives the same results, or is accepted, so a line is enough. */
  isBrief: boolean;
  causes: Cause[];
}

/** A cause that several entries have, beside what sets them apart. */
export interface Repeated {
  cause: Cause;
  places: Located[];
}

export interface Outline {
  entries: Entry[];
  repeated: Repeated[];
}

/** Statuses of one tier are not ordered across files, so that a file is named few times. */
const TIERS: Status[][] = [
  ['differs'],
  ['unknown', 'changed', 'removed', 'added'],
  ['rounding'],
  ['tested', 'proved'],
  VERDICTS.filter((verdict) => !isChange(verdict)),
];
const SEVERITY = ['interface', 'named', 'code', 'removed', 'added', 'budget', 'dependency', ...VERDICTS.toReversed()];

const tierOf = (item: ItemDiff) => TIERS.findIndex((tier) => tier.includes(statusOf(item)));
const isSettled = (item: ItemDiff) => isChange(item.verdict) && isAccepted(item, 'tested');

function severity(item: ItemDiff): number {
  if (item.verdict !== 'changed') return SEVERITY.indexOf(item.verdict);
  if (isSettled(item)) return 0;
  const kinds: string[] = item.reasons.map(({ kind }) => kind);
  if (item.hunks.some(({ changes }) => changes.length > 0)) kinds.push('named');
  return SEVERITY.findIndex((kind) => kinds.includes(kind) || (kind === 'code' && kinds.length === 0));
}

/** Files that could not be read, then the edited, then those that came or went, then churn. */
export function worstFilesFirst(files: readonly FileDiff[]): FileDiff[] {
  const rank = (file: FileDiff) =>
    file.error !== undefined ? VERDICTS.length : VERDICTS.indexOf(file.verdict) - (isWholeFile(file) ? 0.5 : 0);
  return files.toSorted((a, b) => rank(b) - rank(a));
}

/** By behaviour; then by file; then by the kind of change, and last by how much the cost grew. */
export function worstFirst(files: readonly FileDiff[], isWanted: (item: ItemDiff) => boolean): Located[] {
  const ranked = worstFilesFirst(files).flatMap((file, fileRank) => {
    const items = itemsOf(file)
      .filter(isWanted)
      .map((item) => ({ item, growth: growthOf(item) }));
    const fileGrowth = items.reduce(
      (most, { item, growth }) => (isSettled(item) ? Math.max(most, growth) : most),
      -Infinity,
    );
    return items.map(({ item, growth }) => {
      const byCost = isSettled(item) ? [-fileGrowth, -growth] : [0, 0];
      return { file, item, ranks: [tierOf(item), byCost[0]!, fileRank, severity(item), byCost[1]!] };
    });
  });
  const compare = (a: number[], b: number[]) => a.reduce((order, rank, at) => order || rank - b[at]!, 0);
  return ranked.sort((a, b) => compare(a.ranks, b.ranks)).map(({ file, item }) => ({ file, item }));
}

function entryKey({ item, causes }: Entry): string {
  const findings = [item.census?.appeared, item.census?.went].map((all = []) => all.map(({ kind }) => kind));
  const census = item.hunks.length > 0 ? findings : censusKey(item.census);
  return JSON.stringify([
    statusOf(item),
    item.kind,
    causes.flatMap(({ kind, key }) => (kind === 'witness' ? [] : key)).sort(),
    item.rules,
    census,
    describeCost(item.ptxas),
  ]);
}

/** The edits of a proved function are what its reasons describe. */
const isToldByReason = ({ cause, places }: Repeated) =>
  cause.kind === 'edit' && places.every(({ item }) => item.behaviour?.kind === 'proved');

/** The items that need a look, worst first, with a recurring change said once. */
export function outline(files: readonly FileDiff[], options: RenderOptions): Outline {
  const { verbose, accept = 'equivalent' } = options;
  const shown = worstFirst(files, (item) => isShown(item, options));
  const all = shown.map(({ file, item }): Entry => {
    const isBrief = !verbose && (isSettled(item) || (statusOf(item) === 'rounding' && isAccepted(item, accept)));
    return { file, item, repeats: [], isBrief, causes: causesOfItem({ file, item }, options) };
  });
  if (verbose) return { entries: all, repeated: [] };
  const alike = groupBy(all, (entry) => (entry.isBrief ? entry : entryKey(entry)));
  const entries = Array.from(alike.values(), ([first, ...repeats]) => ({ ...first!, repeats }));
  const occurrences = entries.flatMap((entry) => entry.causes.map((cause) => ({ cause, entry })));
  const repeated = [
    ...groupBy(occurrences, ({ cause }) =>
      cause.kind === 'reason' || cause.kind === 'edit' ? cause.key : undefined,
    ).values(),
  ]
    .filter(({ length }) => length > 1)
    .map((each) => ({ cause: each[0]!.cause, places: each.flatMap(({ entry }) => [entry, ...entry.repeats]) }));
  return {
    entries,
    repeated: repeated.filter((each) => !isToldByReason(each)).sort((a, b) => b.places.length - a.places.length),
  };
}
