import { both, InputError, listed } from '@asmgold/base';
import { type DiffResult, diffResult, diffTexts, type FileDiff } from '@asmgold/diff';
import { checkAnalysisMemory, checkMemory } from '../files.js';
import { compareBinaries } from './binaries.js';
import { type CompareOptions, nameOf, type Pair, wholeFileDiff } from './pair.js';
import type { Plan, PlannedPair } from './plan.js';
import { textOf } from './source.js';

/** Compares two files of text. `position` opens the lines of progress. */
export function comparePair(pair: Pair, options: CompareOptions, position = ''): FileDiff {
  const { old, new: now } = both((side) => pair[side] && { file: pair[side].file, text: textOf(pair[side]) });
  const file = nameOf(pair);
  checkMemory(file, old?.text, now?.text);
  const heading = position + file;
  options.onStatus?.(heading, (old?.text.length ?? 0) + (now?.text.length ?? 0));
  return diffTexts(old, now, {
    ...options,
    beforeAnalysis: (name, statements) => checkAnalysisMemory(file, name, statements),
    onProgress: ({ done, total }) => options.onStatus?.(`${heading}: ${done} of ${total} functions`),
  });
}

function compareAmongMany(pair: PlannedPair, options: CompareOptions, position: string): FileDiff[] {
  try {
    if (pair.known) return [pair.known];
    return pair.kind === 'binary' ? compareBinaries(pair, options) : [comparePair(pair, options, position)];
  } catch (error) {
    if (error instanceof InputError) return [{ ...wholeFileDiff(pair, 'unknown', 'changed'), error: error.message }];
    throw error;
  }
}

/** A file that cannot be read is reported as such, and does not hide the rest. */
export function carryOut({ pairs, skipped }: Plan, options: CompareOptions): DiffResult {
  const files = pairs.flatMap((pair, index) => compareAmongMany(pair, options, `[${index + 1}/${pairs.length}] `));
  return diffResult(files, skipped);
}

/** For a comparison that found nothing to compare, where the user would otherwise take silence for a pass. */
export function nothingToCompare(fault: string, { skipped }: Plan, remedy: string): InputError {
  const sources = skipped.filter(({ kind }) => kind === 'source').map(({ file }) => file);
  if (sources.length === 0) return new InputError(fault);
  return new InputError(`${fault}; sources that differ were not compiled (${listed(sources, 3)}): ${remedy}`);
}
