import { InputError } from '@asmgold/base';
import type { Level } from '@asmgold/diff';
import { passes } from '../compare/verdict.js';
import type { Comparison } from '../result.js';

/** What was asked for: a check, approval of everything, or approval of what a level lets through. */
export type Intent = 'check' | 'approve' | { upTo: Level };

export const APPROVE_CHURN: Intent = { upTo: 'equivalent' };

export type Action =
  /** Write nothing, and remove a received twin that an earlier run left. */
  | 'clear'
  | 'write-received'
  | 'write-golden'
  /** An approval that CI forbids. */
  | 'refuse';

export const REFUSED_IN_CI = 'goldens are never written in CI; set CI=false for a job that is meant to update them';

export interface Situation {
  comparison: Comparison;
  passed: boolean;
  /** The case broke a rule that holds whatever its goldens say. */
  violated?: boolean;
}

export function isSwitchOn(value: string | undefined): boolean {
  return value !== undefined && !/^(?:|0|false|no|off)$/i.test(value.trim());
}

/** Azure Pipelines, Jenkins and TeamCity may not set `CI`. Where it is set, it has the last word. */
function isCi({ CI, TF_BUILD, BUILD_NUMBER } = process.env): boolean {
  return isSwitchOn(CI ?? TF_BUILD ?? BUILD_NUMBER);
}

/** The one place that decides what may be written, for the commands and for test code alike. */
export function decideWrite(intent: Intent, { comparison, passed, violated }: Situation): Action {
  if (passed) return 'clear';
  if (violated || intent === 'check' || (intent !== 'approve' && !passes(comparison, intent.upTo)))
    return 'write-received';
  return isCi() ? 'refuse' : 'write-golden';
}

/** For a step that is of no use unless goldens may be written. */
export function refuseInCi(): void {
  if (isCi()) throw new InputError(REFUSED_IN_CI);
}
