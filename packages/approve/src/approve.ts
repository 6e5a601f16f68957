import { InputError } from '@asmgold/base';
import { validLevel } from './compare/verdict.js';
import type { AcceptLevel } from './formats.js';
import type { CaseResult, RunResult } from './result.js';
import { openSession, type Session, type SessionOptions } from './session.js';
import { removeFile } from './store/golden-file.js';
import { type Intent, refuseInCi } from './store/policy.js';
import { pathFrom } from './suite/layout.js';
import { makePlan } from './suite/plan.js';
import { runCases } from './suite/run.js';
import { attempt, settle } from './suite/settle.js';
import { pendingCases, settlePending } from './test-code/settle.js';

export interface ApproveOptions extends SessionOptions {
  /** Approve only the failures that are `renamed` or `equivalent`. */
  churn?: boolean;
  /** Approve only the failures that this level lets through. `churn` is short for `equivalent`. */
  accept?: AcceptLevel;
  /** Write nothing, and report what would be written. */
  dryRun?: boolean;
  /** Also remove the goldens that no case claims. */
  prune?: boolean;
}

function prune({ project, cases, writing }: Session, results: CaseResult[]): string[] {
  if (cases.length === 0) return [];
  // Planned again, since fixtures may have come or gone during the run.
  const { orphans } = makePlan(project);
  if (orphans.length === 0) return [];
  refuseInCi();
  // The orphan may be the only golden of a fixture that was renamed.
  const unsettled = results.find(
    ({ error, goldens }) =>
      error !== undefined || goldens.some(({ verdict, status }) => verdict === 'new' && status === 'failed'),
  );
  if (unsettled) {
    writing.warn(
      `nothing was pruned, since ${unsettled.name} ${unsettled.error ? 'could not be done' : 'has no golden yet'}`,
    );
    return [];
  }
  return orphans.flatMap((orphan) => {
    const fault = writing.dryRun ? undefined : attempt(() => removeFile(orphan));
    if (fault) writing.warn(fault);
    return fault ? [] : [pathFrom(project.root, orphan.file)];
  });
}

/** Runs the cases again and makes their output the goldens, so a stale received file is never used. */
export async function approve(options: ApproveOptions = {}): Promise<RunResult> {
  if (options.prune && options.patterns?.length)
    throw new InputError('--prune needs a run of every case; leave out the pattern');
  if (options.churn && options.accept) throw new InputError('--churn is --accept equivalent; give one of them');
  const upTo = options.churn ? 'equivalent' : validLevel(options.accept);
  const intent: Intent = upTo ? { upTo } : 'approve';
  const session = openSession(options, pendingCases);
  const { cases, pending, writing, finish } = session;
  const results = await runCases(cases, true, options, (outcome) => settle(outcome, intent, writing));
  const pruned = options.prune ? prune(session, results) : [];
  return finish([...results, ...settlePending(pending, () => intent, writing)], pruned);
}
