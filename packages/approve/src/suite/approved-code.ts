// How the whole assembly of a case stands to what was approved: its baseline and its normalized golden.

import { InputError } from '@asmgold/base';
import { detectLanguage } from '@asmgold/languages';
import { type Code, compareCode, normalizeLike, type Reading } from '../compare/code.js';
import { linePatch } from '../compare/line-patch.js';
import { compareNormalized } from '../compare/normalized.js';
import { isStillHeld } from '../compare/outdated.js';
import { changed, isChanged, isChurn, passes } from '../compare/verdict.js';
import { lazy } from '../lazy.js';
import type { Comparison } from '../result.js';
import { type Baseline, isSourceOf, readBaseline } from '../store/baseline.js';
import { readGolden, storedForm } from '../store/golden-file.js';
import type { Job } from './job.js';
import { baselineFile, normalizedFile, pathFrom } from './layout.js';

/** What the filters take for directives and comments in these languages is often code. */
const NORMALIZED_BY_DEFAULT = ['ptx', 'llvm', 'mlir'];

export interface NormalizedGolden {
  file: string;
  stored: string | undefined;
  comparison(): Comparison;
  /** What its twin holds, or what it becomes. */
  text(): string;
}

/** `holdsLess`: it is `changed` only by what a baseline of 0.1.0 may have left out. That passes, but is not churn. */
export type CodeComparison = Comparison & { holdsLess?: true };

export interface ApprovedCode {
  baseline: Baseline | undefined;
  normalized: NormalizedGolden | undefined;
  /** Against the baseline, or else against the normalized golden. */
  comparison(): CodeComparison;
}

/** Assembly that no reader takes still has goldens, and is compared as text. */
function compareToBaseline(job: Job, { form, assembly }: Baseline, output: Code, language?: string): CodeComparison {
  const text = storedForm(output.text);
  if (assembly === text) return { verdict: 'identical' };
  const asText = (reason: string): Comparison => changed({ reason, patch: linePatch(assembly, text) });
  if (language === undefined) return asText('it is in no language that can be read, so it was compared as text');
  try {
    const file = pathFrom(job.item.root, baselineFile(job.item.stem));
    const reading = { ...job.limits, language };
    // The empty line stands for the heading, so that line numbers are the file's.
    if (form === 'raw') return compareCode({ file, text: `\n${assembly}` }, output, reading);
    const baseline = { file, text: assembly };
    const comparison = compareNormalized(baseline, output, reading);
    const holdsLess = isChanged(comparison.verdict) && comparison.diff && isStillHeld(baseline, output, reading);
    return holdsLess ? { ...comparison, holdsLess } : comparison;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return asText(`it was compared as text, since it cannot be read: ${error.message}`);
  }
}

export function approvedCode(job: Job, output: Code): ApprovedCode {
  const { root, stem, suite } = job.item;
  const language = detectLanguage(output.text, output.file);
  const baseline = job.filtered.length > 0 ? readBaseline(baselineFile(stem), job) : undefined;
  const againstBaseline = baseline && lazy(() => compareToBaseline(job, baseline, output, language));

  function normalizedGolden(reading: Reading): NormalizedGolden {
    const file = normalizedFile(stem, reading.language);
    const stored = readGolden(file, job);
    const comparison = lazy((): Comparison => {
      if (stored === undefined) return { verdict: 'new' };
      if (baseline && isSourceOf(baseline, stored)) return againstBaseline!();
      const hasOldListing = job.filtered.length > 0 && baseline?.form !== 'raw';
      return compareNormalized({ file: pathFrom(root, file), text: stored }, output, reading, hasOldListing);
    });
    function text(): string {
      const { verdict } = comparison();
      if (baseline?.form === 'raw' && passes({ verdict }, 'renamed')) return stored!;
      // Matching the names takes half as long as the proof did, and nobody reads the twin of churn.
      return normalizeLike(output, reading, !job.approving && isChurn(verdict) ? undefined : stored);
    }
    return { file, stored, comparison, text: lazy(text) };
  }

  const isNormalized = suite.goldens?.includes('normalized') ?? NORMALIZED_BY_DEFAULT.includes(language ?? '');
  if (isNormalized && language === undefined) throw new InputError('is in no language that can be normalized');
  const normalized = isNormalized ? normalizedGolden({ ...job.limits, language: language! }) : undefined;
  const unknown = (): Comparison => ({
    verdict: 'new',
    reason: 'no baseline was approved, so churn cannot be told from a hidden change',
  });
  const comparison = againstBaseline ?? (normalized?.stored === undefined ? unknown : normalized.comparison);
  return { baseline, normalized, comparison };
}
