import { InputError } from '@asmgold/base';
import { LANGUAGES } from '@asmgold/languages';
import { type CaseResult, caseStatus } from '../result.js';
import { type Place, removeTwin, writeGolden, writeTwin } from '../store/golden-file.js';
import { decideWrite, type Intent, REFUSED_IN_CI } from '../store/policy.js';
import type { Case } from './cases.js';
import { normalizedFile } from './layout.js';
import { type Outcome, type RunOptions, stampOf } from './run.js';

export interface WriteOptions extends RunOptions {
  dryRun?: boolean;
  warn: (message: string) => void;
}

/** Gives the message of a fault of the user's, so that it need not end the run. */
export function attempt(action: () => void): string | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.message;
  }
}

function everyGolden({ filtered, stem, root }: Case): Place[] {
  return [...filtered, ...LANGUAGES.map(({ name }) => ({ file: normalizedFile(stem, name), base: root }))];
}

function approveGoldens(outcome: Outcome, intent: Intent, options: WriteOptions): void {
  const { item, goldens, baseline, stamp } = outcome;
  const violated = outcome.violations.length > 0;
  const actions = goldens.map(({ result, update }) => decideWrite(intent, { ...result, passed: !update, violated }));
  if (actions.includes('refuse')) throw new InputError(REFUSED_IN_CI);
  const approved = goldens.filter((_, index) => actions[index] === 'write-golden');
  const keepsBaseline =
    baseline &&
    (approved.length > 0 || decideWrite(intent, { verdict: 'new', passed: false, violated }) === 'write-golden');
  if (approved.length === 0 && !keepsBaseline) return;
  if (stampOf(item, options) !== stamp)
    throw new InputError(`${item.fixture} has changed since it was compared; run again`);
  for (const { result, update } of approved) {
    if (!options.dryRun) writeGolden(update!, options);
    result.status = 'approved';
  }
  if (keepsBaseline && !options.dryRun) writeGolden(baseline, options);
}

export function clearTwins(item: Case, { warn }: WriteOptions): void {
  const fault = attempt(() => everyGolden(item).forEach(removeTwin));
  if (fault) warn(fault);
}

export function settle(outcome: Outcome, intent: Intent, options: WriteOptions): CaseResult {
  const { item, goldens, expectations, violations, log } = outcome;
  const error = outcome.error ?? attempt(() => approveGoldens(outcome, intent, options));
  if (!options.dryRun) {
    // What an earlier run received says nothing about a case that no longer runs.
    if (outcome.error !== undefined) clearTwins(item, options);
    for (const { result, place, update } of goldens) {
      // In a read-only checkout the failure itself is still the news.
      const fault = attempt(() => (result.status === 'failed' ? writeTwin(update!) : removeTwin(place)));
      if (fault) options.warn(fault);
    }
  }
  const { name, suite, fixture } = item;
  const found = {
    name,
    suite: suite.name,
    fixture,
    goldens: goldens.map(({ result }) => result),
    expectations,
    violations,
    error,
    log,
  };
  return { ...found, status: caseStatus(found) };
}
