// Compares one case with its goldens. It reads but never writes, so it may run in a worker.

import { cached, InputError } from '@asmgold/base';
import type { ExpectationResult } from '@asmgold/census/expectations';
import { type Verdict, worstVerdict } from '@asmgold/diff';
import { filterer, goldenJson, parseFilters } from '@asmgold/filters';
import type { ReadOptions } from '@asmgold/host/files';
import { detectLanguage } from '@asmgold/languages';
import { type Code, compareCode, type DiffLimits, normalizeLike, passes, type Reading } from '../compare/code.js';
import { compareFiltered, type Unfiltered } from '../compare/filtered.js';
import { preview } from '../compare/line-patch.js';
import { resultLines } from '../expectations.js';
import type { Comparison, GoldenResult } from '../result.js';
import { fingerprint, type Place, readGolden, type Update } from '../store/golden-file.js';
import type { Case } from './cases.js';
import { judgeSuiteExpectations } from './expect.js';
import { baselineFile, normalizedFile, pathFrom } from './layout.js';
import type { Produced } from './produce.js';

export interface Job extends Produced, ReadOptions {
  item: Case;
  approving: boolean;
  limits: DiffLimits;
}

export interface Judged {
  result: GoldenResult;
  place: Place;
  /** Present if it failed. */
  update?: Update;
}

export interface Judgement {
  /** The normalized golden is last, so that it still fails if an approval is cut short. */
  goldens: Judged[];
  baseline?: Update;
  expectations?: ExpectationResult[];
  violations: string[];
  error?: string;
}

/** What the filters take for directives and comments in these languages is often code. */
const NORMALIZED_BY_DEFAULT = ['ptx', 'llvm', 'mlir'];

function lazy<T>(compute: () => T): () => T {
  let box: [T] | undefined;
  return () => {
    box ??= [compute()];
    return box[0];
  };
}

/** The normalized form of a case: a golden, or else a baseline, which never fails but tells churn from change. */
function wholeCode(job: Job, output: Code, language: string, isGolden: boolean) {
  const { root, stem } = job.item;
  const file = isGolden ? normalizedFile(stem, language) : baselineFile(stem);
  const reading: Reading = { ...job.limits, language };
  const stored = lazy(() => readGolden(file, job));
  const comparison = lazy((): Comparison => {
    const text = stored();
    return text === undefined ? { verdict: 'new' } : compareCode({ file: pathFrom(root, file), text }, output, reading);
  });
  const update = (): Update => {
    const text = normalizeLike(output, reading, comparison(), stored());
    return { file, base: root, text, replaces: fingerprint(stored()) };
  };
  return { place: { file, base: root }, reading, stored, comparison, update };
}

/** A baseline is a help, not a demand: assembly that the diff cannot read still has filtered goldens. */
function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return undefined;
  }
}

function filteredOutputs({ item, assembly, filtered }: Job): string[] {
  const { dialect, suite } = item;
  if (suite.filter) return filtered.map(({ output }) => output!);
  const filter = filterer(assembly, { dialect, hideFunctions: suite.hideFunctions });
  const written = new Map<object, string>();
  const outputs = filtered.map(({ filters }) => {
    const document = filter(parseFilters(filters));
    return cached(written, document, () => goldenJson(document));
  });
  if (outputs.length > 0 && !outputs.some((json) => json.includes('"text":'))) {
    throw new InputError('no assembly was recognised: the filters leave nothing');
  }
  return outputs;
}

function judgeGoldens(job: Job, output: Code): Pick<Judgement, 'goldens' | 'baseline'> {
  const { root, suite } = job.item;
  const language = lazy(() => detectLanguage(output.text, output.file));
  const isGolden = suite.goldens?.includes('normalized') ?? NORMALIZED_BY_DEFAULT.includes(language() ?? '');
  if (isGolden && language() === undefined) throw new InputError('is in no language that can be normalized');
  const whole = lazy(() => {
    const known = language();
    return known === undefined ? undefined : wholeCode(job, output, known, isGolden);
  });
  const unfiltered = lazy((): Unfiltered => {
    const comparison = isGolden ? whole()?.comparison() : unlessUnreadable(() => whole()?.comparison());
    if (comparison?.verdict !== 'new')
      return { verdict: 'changed', ...comparison, reading: whole()?.reading, assembly: job.assembly };
    return { verdict: 'new', reason: 'no normalized form was approved, so churn cannot be told from a hidden change' };
  });

  function judged(
    place: Place,
    found: Omit<GoldenResult, 'path' | 'status'>,
    accept: Verdict,
    update: () => Update,
  ): Judged {
    const path = pathFrom(root, place.file);
    if (passes(found, accept)) return { place, result: { path, ...found, diff: undefined, status: 'passed' } };
    return { place, result: { path, ...found, status: 'failed' }, update: update() };
  }

  const goldens = filteredOutputs(job).map((text, index) => {
    const { filters, file, base } = job.filtered[index]!;
    const place = { file, base };
    const stored = readGolden(place.file, job);
    const found = { kind: 'filtered', filters, ...compareFiltered(stored, text, unfiltered) } as const;
    return judged(place, found, suite.accept, () => ({ ...place, text, replaces: fingerprint(stored) }));
  });
  if (isGolden) {
    const { place, comparison, update } = whole()!;
    const golden = judged(
      place,
      { kind: 'normalized', ...comparison() },
      worstVerdict([suite.accept, 'renamed']),
      update,
    );
    if (golden.update && golden.result.verdict === 'new') golden.result.patch = preview(golden.update.text);
    return { goldens: [...goldens, golden] };
  }
  const isDue = () => goldens.some(({ update }) => update) || whole()?.stored() === undefined;
  return {
    goldens,
    baseline: job.approving ? unlessUnreadable(() => (isDue() ? whole()?.update() : undefined)) : undefined,
  };
}

export function judge(job: Job): Judgement {
  try {
    const { suite, fixture } = job.item;
    const output = { file: suite.build ? `${fixture} (built)` : fixture, text: job.assembly };
    const expectations = judgeSuiteExpectations(job, output);
    return { ...judgeGoldens(job, output), expectations, violations: resultLines(expectations, 'failed') };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { goldens: [], violations: [], error: error.message };
  }
}
