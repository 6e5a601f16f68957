import { dirname, relative } from 'node:path';
import { behaviourOf } from '../compare/verdict.js';
import { comparisonLines } from '../report/text.js';
import type { Comparison } from '../result.js';
import { type Action, decideWrite, isSwitchOn, REFUSED_IN_CI } from '../store/policy.js';
import { launchFileReader } from '../suite/launches.js';
import type { Compared, CompareOptions, RunningOptions } from './compare.js';

export interface VerifyOptions extends CompareOptions {
  /** Write the golden where it fails. By default, whether `ASMGOLD_UPDATE` is switched on. */
  update?: boolean;
}

export interface TestOptions extends VerifyOptions {
  /** The test runner was asked to update its snapshots. */
  isRunnerUpdating?: boolean;
}

/** Whether a switch updates every golden of the run, rather than this call its own. */
export function updatesAll({ update, isRunnerUpdating }: TestOptions): boolean {
  return update === undefined && (isRunnerUpdating || isSwitchOn(process.env.ASMGOLD_UPDATE));
}

/** A launch's `.npy` files are found as goldens are, from the test file's folder. */
export function withLaunchFiles<Options extends RunningOptions>(options: Options, testFile = '.'): Options {
  return { readLaunchFile: launchFileReader(dirname(testFile), {}), ...options };
}

export function decide({ comparison, replacement }: Compared, options: TestOptions): Action {
  const update = options.update || updatesAll(options);
  return decideWrite(update ? 'approve' : 'check', { comparison, passed: replacement === undefined });
}

export function failureMessage(name: string, comparison: Comparison, action: Action): string {
  const advice =
    action === 'refuse' ? `Not updated: ${REFUSED_IN_CI}.` : 'To accept it, run `asmgold review` or `asmgold approve`.';
  const heading = `${relative('.', name)}: ${comparison.verdict === 'new' ? 'new, and not yet approved' : [comparison.verdict, behaviourOf(comparison) ?? []].flat().join(', ')}`;
  return [heading, ...comparisonLines(comparison, { showNew: true }), advice].join('\n');
}
