// How the whole assembly of a case stands to what was approved: its baseline and its normalized golden.

import { join } from 'node:path';
import { InputError } from '@asmgold/base';
import { diskSource } from '@asmgold/host';
import { launchHints } from '@asmgold/host/hints';
import { detectLanguage } from '@asmgold/languages';
import { type Code, compareCode, compareNormalized, normalizeLike, type Reading } from '../compare/code.js';
import { linePatch } from '../compare/line-patch.js';
import { mended } from '../compare/older-misreadings.js';
import { hidesTheSame, isStillHeld, LACKS_EVIDENCE, mayOnlyLack } from '../compare/older-normal-form.js';
import { changed, isChanged, isChurn, passes } from '../compare/verdict.js';
import { lazy } from '../lazy.js';
import type { Comparison } from '../result.js';
import { type Baseline, isSourceOf, readBaseline } from '../store/baseline.js';
import { readGolden, storedForm } from '../store/golden-file.js';
import type { Job } from './job.js';
import { launchFileReader } from './launches.js';
import { baselineFile, normalizedFile, pathFrom } from './layout.js';

/** What the filters take for directives and comments in these languages is often code. */
const NORMALIZED_BY_DEFAULT = ['ptx', 'llvm', 'mlir'];

/** `holdsLess`: it is `changed` only by what a normal form of 0.1.0 may have lost. That passes, but is not churn. */
export type CodeComparison = Comparison & { holdsLess?: boolean };

export interface NormalizedGolden {
  file: string;
  stored: string | undefined;
  comparison(): CodeComparison;
  /** What its twin holds, or what it becomes. */
  text(): string;
}

export interface ApprovedCode {
  baseline: Baseline | undefined;
  normalized: NormalizedGolden | undefined;
  /** Against the baseline, or else against the normalized golden. */
  comparison(): CodeComparison;
}

interface Subject {
  job: Job;
  output: Code;
  /** Whether a filtered golden shows every instruction to be as it was. */
  areInstructionsSame(): boolean;
}

const isChangedCode = ({ verdict, diff }: Comparison) => isChanged(verdict) && diff !== undefined;

function compareOlderBaseline(
  { output, areInstructionsSame }: Subject,
  baseline: Code,
  reading: Reading,
): CodeComparison {
  const comparison = compareNormalized(baseline, output, reading);
  if (!isChangedCode(comparison)) return comparison;
  const normalized = normalizeLike(output, reading, undefined);
  // Read again, it also loses what only today's reader drops.
  const forms = [
    baseline.text,
    normalizeLike({ ...baseline, text: mended({ old: baseline.text, new: output.text }).old }, reading, undefined),
  ];
  return {
    ...comparison,
    holdsLess: forms.some((form) => isStillHeld(form, normalized, output.text, areInstructionsSame())),
  };
}

/** Assembly that no reader takes still has goldens, and is compared as text. */
function compareToBaseline(
  subject: Subject,
  { form, assembly }: Baseline,
  readingOf: () => Reading | undefined,
): CodeComparison {
  const { job, output } = subject;
  const text = storedForm(output.text);
  if (assembly === text) return { verdict: 'identical' };
  const asText = (why: string) => changed({ reason: `compared as text: ${why}`, patch: linePatch(assembly, text) });
  const reading = readingOf();
  if (!reading) return asText('it is in no language that can be read');
  const file = pathFrom(job.item.root, baselineFile(job.item.stem));
  try {
    if (form === 'normalized') return compareOlderBaseline(subject, { file, text: assembly }, reading);
    // The empty line stands for the heading, so that line numbers are the file's.
    return compareCode({ file, text: `\n${assembly}` }, output, reading);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return asText(error.message);
  }
}

/** What Triton's files beside a fixture say. Of the approved code, only the multiples can be taken to hold as well. */
function hintsOf(job: Job): Reading['hints'] {
  const { root, fixture, build } = job.item;
  const hints = build ? undefined : launchHints(diskSource(join(root, fixture), job), job.assembly);
  return hints && { old: { multiples: hints.multiples }, new: hints };
}

function readingFor({ job, output }: Subject): Reading | undefined {
  const { root, launches } = job.item;
  const language = detectLanguage(output.text, output.file);
  if (language === undefined) return undefined;
  return {
    ...job.limits,
    language,
    launches: launches.map(({ launch }) => launch),
    readLaunchFile: launchFileReader(root, job),
    hints: language === 'ptx' ? hintsOf(job) : undefined,
  };
}

export function approvedCode(subject: Subject): ApprovedCode {
  const { job, output, areInstructionsSame } = subject;
  const { root, stem, suite } = job.item;
  const readingOf = lazy(() => readingFor(subject));
  const baseline = readBaseline(baselineFile(stem), job);
  const againstBaseline = baseline && lazy(() => compareToBaseline(subject, baseline, readingOf));

  function normalizedGolden(reading: Reading): NormalizedGolden {
    const file = normalizedFile(stem, reading.language);
    const stored = readGolden(file, job);
    const likeStored = lazy(() => normalizeLike(output, reading, stored));
    const comparison = lazy((): CodeComparison => {
      if (stored === undefined) return { verdict: 'new' };
      if (baseline && isSourceOf(baseline, stored)) return againstBaseline!();
      const found = compareNormalized({ file: pathFrom(root, file), text: stored }, output, reading);
      if (baseline?.form === 'raw' || !isChangedCode(found)) return found;
      const texts = { old: stored, new: likeStored() };
      if (areInstructionsSame()) return { ...found, holdsLess: hidesTheSame(texts) };
      const isUndecided = job.filtered.length === 0 && mayOnlyLack(texts, output.text, reading.language);
      return isUndecided ? { ...found, reason: LACKS_EVIDENCE } : found;
    });
    function text(): string {
      const { verdict } = comparison();
      if (baseline?.form === 'raw' && passes({ verdict }, 'renamed')) return stored!;
      // Matching the names takes half as long as the proof did, and nobody reads the twin of churn.
      return !job.approving && isChurn(verdict) ? normalizeLike(output, reading, undefined) : likeStored();
    }
    return { file, stored, comparison, text: lazy(text) };
  }

  const isNormalized =
    suite.goldens?.includes('normalized') ?? NORMALIZED_BY_DEFAULT.includes(readingOf()?.language ?? '');
  if (isNormalized && !readingOf()) throw new InputError('is in no language that can be normalized');
  const normalized = isNormalized ? normalizedGolden(readingOf()!) : undefined;
  const unknown = (): Comparison => ({
    verdict: 'new',
    reason: 'no baseline was approved, so churn cannot be told from a hidden change',
  });
  const comparison = againstBaseline ?? (normalized?.stored === undefined ? unknown : normalized.comparison);
  return { baseline, normalized, comparison };
}
