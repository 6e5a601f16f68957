// Compares one case with its goldens. It reads but never writes, so it may run in a worker.

import { InputError } from '@asmgold/base';
import { type Level, worstLevel } from '@asmgold/diff';
import { detectDialect } from '@asmgold/filters';
import { detectLanguage } from '@asmgold/languages';
import type { Code } from '../compare/code.js';
import { compareExactly, preview } from '../compare/line-patch.js';
import { behaviourOf, passes } from '../compare/verdict.js';
import { keepsOnlyFiltered } from '../config/schema.js';
import { resultLines } from '../expectations.js';
import { lazy } from '../lazy.js';
import type { Comparison, GoldenResult } from '../result.js';
import { baselineText } from '../store/baseline.js';
import { fingerprint, type Place, readGolden } from '../store/golden-file.js';
import { type ApprovedCode, approvedCode, type CodeComparison } from './approved-code.js';
import { outputName } from './cases.js';
import { judgeSuiteExpectations } from './expect.js';
import { type FilteredOutput, filteredComparer, filteredOutputs, listsEveryInstruction } from './filtered-goldens.js';
import type { Job, Judged, Judgement } from './job.js';
import { baselineFile, pathFrom } from './layout.js';
import { type Results, runForGoldens } from './results-goldens.js';

/** A golden that has been compared. */
interface Compared extends Pick<GoldenResult, 'kind' | 'filters'> {
  place: Place;
  comparison: Comparison;
  isPassed: boolean;
  isListed: boolean;
  stored: string | undefined;
  /** What it would become. */
  text(): string;
}

const DIAGNOSTIC = /^[^\n#;]{0,400}\b(?:warning|error)\b[^\n:]{0,20}:/im;

/** A bare list of instructions is in no language either, so a fixture gets the benefit of the doubt. */
function refuseMessages({ item, assembly }: Job): void {
  const { suite, build, dialect } = item;
  if (detectLanguage(assembly) !== undefined || dialect !== undefined || detectDialect(assembly) !== 'gnu') return;
  if (!(build && !suite.filter) && !DIAGNOSTIC.test(assembly.slice(0, 1 << 16))) return;
  const [start] = /\S[^\n]{0,119}/.exec(assembly)!;
  const subject = build ? 'the build gave' : 'holds';
  throw new InputError(`${subject} no assembly, only "${start}"; if that is assembly, name its dialect in "dialects"`);
}

function comparedFiltered(job: Job, code: ApprovedCode, outputs: FilteredOutput[]): Compared[] {
  const compare = filteredComparer(job, code);
  return outputs.map((output) => {
    const { file, base, filters, stored, text } = output;
    const comparison = compare(output);
    const isPassed = passes(comparison, job.item.suite.accept);
    const place = { file, base };
    return { kind: 'filtered', filters, place, comparison, isPassed, isListed: true, stored, text: () => text };
  });
}

const asJudged = ({ holdsLess, ...comparison }: CodeComparison): Comparison =>
  holdsLess ? { verdict: 'renamed' } : comparison;

function comparedNormalized({ item }: Job, { normalized }: ApprovedCode, accept: Level): Compared[] {
  if (!normalized) return [];
  const { file, stored, text } = normalized;
  const comparison: Comparison =
    stored === undefined ? { verdict: 'new', patch: preview(text()) } : asJudged(normalized.comparison());
  const isPassed = passes(comparison, accept);
  return [{ kind: 'normalized', place: { file, base: item.root }, comparison, isPassed, isListed: true, stored, text }];
}

function comparedResults(job: Job, { goldens }: Results): Compared[] {
  return goldens.map(({ file, text }) => {
    const stored = readGolden(file, job);
    const place = { file, base: job.item.root };
    const comparison = compareExactly(text, stored);
    return { kind: 'results', place, comparison, isPassed: text === stored, isListed: true, stored, text: () => text };
  });
}

/**
 * It catches what the filters hide. Goldens that came from elsewhere have none, and pass without. Beside a normalized
 * golden alone, it only stands in for that.
 */
function comparedBaseline(job: Job, code: ApprovedCode, accept: Level, others: Compared[]): Compared[] {
  const { root, stem, suite } = job.item;
  const { baseline, normalized } = code;
  const isJudged = baseline && job.filtered.length > 0 && !keepsOnlyFiltered(suite);
  const comparison: Comparison = isJudged ? asJudged(code.comparison()) : { verdict: 'identical' };
  const isPassed = passes(comparison, accept);
  const isShown = others.some(
    (other) =>
      !other.isPassed && other.comparison.verdict === comparison.verdict && other.comparison.diff === comparison.diff,
  );
  return [
    {
      kind: 'baseline',
      place: { file: baselineFile(stem), base: root },
      comparison,
      isPassed,
      isListed: !isPassed && !isShown,
      stored: baseline?.stored,
      text: () => baselineText(job.assembly, normalized?.text()),
    },
  ];
}

function judgeGoldens(job: Job, output: Code, results: Results): Pick<Judgement, 'goldens' | 'isOutdated'> {
  const { root, suite } = job.item;
  const outputs = filteredOutputs(job);
  const areInstructionsSame = lazy(() => outputs.some((each) => listsEveryInstruction(job.item, each)));
  const code = approvedCode({ job, output, areInstructionsSame });
  const acceptOfCode = worstLevel([suite.accept, 'renamed']);
  const goldens = [...comparedFiltered(job, code, outputs), ...comparedNormalized(job, code, acceptOfCode)];
  goldens.push(...comparedResults(job, results), ...comparedBaseline(job, code, acceptOfCode, goldens));

  const isFailed = goldens.some(({ isPassed }) => !isPassed);
  if (isFailed) refuseMessages(job);
  const isOutdated = code.baseline?.form !== 'raw';
  const mayBeWritten = job.approving && (isFailed || isOutdated);
  function judged({ kind, filters, place, comparison, isPassed, isListed, stored, text }: Compared): Judged {
    const level = behaviourOf(comparison);
    const found = { path: pathFrom(root, place.file), kind, ...(filters && { filters }), ...(level && { level }) };
    const result: GoldenResult = isPassed
      ? { ...found, verdict: comparison.verdict, status: 'passed' }
      : { ...found, ...comparison, status: 'failed' };
    const isNeeded = mayBeWritten || (isListed && !isPassed);
    const update = isNeeded ? { ...place, text: text(), replaces: fingerprint(stored) } : undefined;
    return { result, place, isListed, update };
  }
  return { goldens: goldens.map(judged), isOutdated };
}

export function judge(job: Job): Judgement {
  try {
    const output = { file: outputName(job.item), text: job.assembly };
    const expectations = judgeSuiteExpectations(job, output);
    const results = runForGoldens(job, output);
    const violations = [...resultLines(expectations, 'failed'), ...results.violations];
    return { ...judgeGoldens(job, output, results), expectations, violations };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { goldens: [], violations: [], error: error.message };
  }
}
