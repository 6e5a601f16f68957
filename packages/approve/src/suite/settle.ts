import { InputError } from '@asmgold/base';
import { LANGUAGES } from '@asmgold/languages';
import { keepsOnlyFiltered } from '../config/schema.js';
import { type CaseResult, caseStatus } from '../result.js';
import { type Place, removeTwin, writeGoldens, writeTwin } from '../store/golden-file.js';
import { decideWrite, type Intent, REFUSED_IN_CI } from '../store/policy.js';
import { type Case, resultsFiles } from './cases.js';
import { baselineFile, normalizedFile } from './layout.js';
import { type Outcome, type RunOptions, stampOf } from './run.js';
import { removeWitnesses, saveWitnesses } from './witnesses.js';

export interface WriteOptions extends RunOptions {
  dryRun?: boolean;
  warn: (message: string) => void;
}

/** Gives the message of a fault of the user's, so that it need not end the run. */
function messageOf(error: unknown): string {
  if (!(error instanceof InputError)) throw error;
  return error.message;
}

export function attempt(action: () => void): string | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function everyGolden(item: Case): Place[] {
  const { filtered, stem, root } = item;
  const files = [baselineFile(stem), ...resultsFiles(item), ...LANGUAGES.map(({ name }) => normalizedFile(stem, name))];
  return [...filtered, ...files.map((file) => ({ file, base: root }))];
}

/** Says whether it wrote. The goldens of a case describe one assembly, so those that pass are written with the rest. */
async function approveGoldens(outcome: Outcome, intent: Intent, options: WriteOptions): Promise<boolean> {
  const { item, goldens, isOutdated, stamp } = outcome;
  const violated = outcome.violations.length > 0;
  const actions = goldens.map(({ result }) =>
    decideWrite(intent, { comparison: result, passed: result.status !== 'failed', violated }),
  );
  if (actions.includes('refuse')) throw new InputError(REFUSED_IN_CI);
  const upgrades =
    isOutdated && decideWrite(intent, { comparison: { verdict: 'new' }, passed: false, violated }) === 'write-golden';
  if (!upgrades && !actions.includes('write-golden')) return false;
  if (stampOf(item, options) !== stamp)
    throw new InputError(`${item.fixture} has changed since it was compared; run again`);
  const written = goldens.flatMap(({ result, update }, index) =>
    update && actions[index] !== 'write-received' ? { result, update } : [],
  );
  const markApproved = ({ result }: (typeof written)[number]) => {
    if (result.status === 'failed') result.status = 'approved';
  };
  if (options.dryRun) written.forEach(markApproved);
  else await writeGoldens(written, options, markApproved);
  return true;
}

export function clearTwins(item: Case, { warn }: WriteOptions): void {
  const fault = attempt(() => {
    everyGolden(item).forEach(removeTwin);
    removeWitnesses(item);
  });
  if (fault) warn(fault);
}

function leaveReceived({ item, goldens, error, assembly }: Outcome, options: WriteOptions): void {
  // What an earlier run received says nothing about a case that no longer runs.
  if (error !== undefined) clearTwins(item, options);
  const failed = goldens.filter(({ result, isListed }) => isListed && result.status === 'failed');
  const writes = [
    ...goldens.map((golden) => () => (failed.includes(golden) ? writeTwin(golden.update!) : removeTwin(golden.place))),
    () => {
      removeWitnesses(item);
      if (assembly !== undefined) saveWitnesses(item, failed, assembly);
    },
  ];
  // In a read-only checkout the failure itself is still the news.
  for (const fault of writes.map(attempt)) if (fault) options.warn(fault);
}

export async function settle(outcome: Outcome, intent: Intent, options: WriteOptions): Promise<CaseResult> {
  const { item, goldens, expectations, violations, log, unseen } = outcome;
  let isWritten = false;
  let { error } = outcome;
  try {
    isWritten = error === undefined && (await approveGoldens(outcome, intent, options));
  } catch (fault) {
    error = messageOf(fault);
  }
  if (!options.dryRun) leaveReceived(outcome, options);
  const { name, suite, fixture } = item;
  const found = {
    name,
    suite: suite.name,
    fixture,
    goldens: goldens.filter(({ isListed }) => isListed).map(({ result }) => result),
    expectations,
    violations,
    ...(unseen?.length && { unseen }),
    error,
    log,
  };
  const status = caseStatus(found);
  if (status !== 'passed' || !outcome.isOutdated) return { ...found, status };
  return { ...found, status, upgrade: isWritten ? 'updated' : keepsOnlyFiltered(suite) ? undefined : 'due' };
}
