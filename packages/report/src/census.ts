// A function's census difference, as the sentences under its heading.

import { groupBy, grouped } from '@asmgold/base';
import { type CensusDiff, type CountChange, type Finding, MEASURES } from '@asmgold/census';

const MOST_LABELS = 6;
const MOST_FINDINGS = 4;
const MOST_RANGES = 4;

const cut = (parts: string[], most: number) =>
  parts.length > most + 1 ? [...parts.slice(0, most), `${grouped(parts.length - most)} more`] : parts;

/** `lines 3-5, 9` */
function lineWords(lines: readonly number[]): string {
  const ranges: [number, number][] = [];
  for (const line of lines) {
    const last = ranges.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else ranges.push([line, line]);
  }
  const words = ranges.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`));
  const shown = words.length > MOST_RANGES ? [...words.slice(0, MOST_RANGES - 1), '...', words.at(-1)] : words;
  return `line${lines.length > 1 ? 's' : ''} ${shown.join(', ')}`;
}

/** Of a finding, with the first place in the source. */
export const placeOf = ({ lines, sources }: Finding): string => lineWords(lines) + (sources ? `; ${sources[0]}` : '');

const change = ({ label, measure, old, new: now }: CountChange) =>
  `${label ?? MEASURES[measure]} ${grouped(old)} to ${grouped(now)}`;

const size = (count: CountChange) => Math.abs(count.new - count.old);

function countSentences(counts: CountChange[], verbose: boolean): string[] {
  // Forms tell all that names do.
  const byMeasure = groupBy(counts, ({ measure, label }) =>
    measure === 'operations'
      ? undefined
      : label === undefined
        ? 'census'
        : measure === 'forms'
          ? 'operations'
          : MEASURES[measure],
  );
  return Array.from(byMeasure, ([heading, changes]) => {
    if (heading === 'census') return `census: ${changes.map(change).join('; ')}`;
    const parts = changes.toSorted((a, b) => size(b) - size(a)).map(change);
    return `${heading}: ${(verbose ? parts : cut(parts, MOST_LABELS)).join('; ')}`;
  });
}

function findingSentences(findings: Finding[], event: 'appeared' | 'went', verbose: boolean): string[] {
  const side = event === 'appeared' ? 'new' : 'old';
  const alike = groupBy(findings, (finding) => (verbose ? finding : finding.observed));
  const sentences = Array.from(alike.values(), ([first, ...others]) => {
    const also = others.length > 0 ? `; and ${grouped(others.length)} more like it` : '';
    const advice =
      verbose && event === 'appeared' ? ` Hypothesis: ${first!.hypothesis} Not verified: ${first!.notVerified}` : '';
    return `${first!.observed} (${side} ${placeOf(first!)}${also})${advice}`;
  });
  return (verbose ? sentences : cut(sentences, MOST_FINDINGS)).map((sentence) => `finding ${event}: ${sentence}`);
}

export function describeCensus(census: CensusDiff | undefined, verbose = false): string[] {
  if (census === undefined) return [];
  const { counts, appeared, went, obstacle } = census;
  return [
    ...countSentences(counts, verbose),
    ...(verbose && counts.length === 0 ? ['census: no count differs'] : []),
    ...findingSentences(appeared, 'appeared', verbose),
    ...findingSentences(went, 'went', verbose),
    ...(obstacle === undefined ? [] : [`findings were not compared: ${obstacle}`]),
  ];
}

/** Equal for functions whose census moved in the same way. Live registers depend on all the code around an edit. */
export function censusKey(census: CensusDiff | undefined): unknown {
  if (census === undefined) return undefined;
  const counts = census.counts.filter(({ measure }) => !measure.startsWith('peak'));
  return [
    counts.map((count) => `${count.measure} ${count.label} ${count.new - count.old}`).sort(),
    [census.appeared, census.went].map((findings) => findings.map(({ kind }) => kind)),
  ];
}
