import { OpenCauses, type SharedCause } from './open-causes.js';
import { demanglerFor } from './report/render.js';
import { byUrgency, isOnlyChurn } from './report/words.js';
import type { CaseResult, RunResult } from './result.js';
import { openSession, type SessionOptions } from './session.js';
import { APPROVE_CHURN, type Intent, refuseInCi } from './store/policy.js';
import { runCases } from './suite/run.js';
import { clearTwins, settle } from './suite/settle.js';
import { discard, isStale, type PendingCase, pendingCases, settlePending } from './test-code/settle.js';

/**
 * `reject` removes the received output; `accept-churn` takes the churn of every case not yet decided. `{ accept }`
 * takes one of the question's causes, and with it each case not yet decided whose causes are then all accepted.
 */
export type Decision = 'accept' | 'reject' | 'skip' | 'accept-churn' | 'quit' | { accept: SharedCause };

export interface Question {
  failure: CaseResult;
  /** The folder that its paths are relative to. */
  root: string;
  /** From 1. */
  position: number;
  total: number;
  /** Those of its causes, not yet accepted, that later cases have too. The commonest is first. */
  causes: SharedCause[];
}

export interface ReviewOptions extends SessionOptions {
  decide: (question: Question) => Decision | Promise<Decision>;
}

interface Step {
  result: CaseResult;
  approve: (intent: Intent) => unknown;
  reject: () => void;
}

async function walk(steps: Step[], root: string, decide: ReviewOptions['decide']): Promise<void> {
  const demangle = await demanglerFor(steps.map(({ result }) => result));
  const open = new OpenCauses(steps, demangle);
  async function approve(taken: Step[], intent: Intent): Promise<void> {
    for (const step of taken) {
      await step.approve(intent);
      open.close(step);
    }
  }

  for (const [index, step] of steps.entries()) {
    while (open.has(step)) {
      const causes = open.sharedBy(step);
      const decision = await decide({ failure: step.result, root, position: index + 1, total: steps.length, causes });
      if (decision === 'quit') return;
      if (typeof decision === 'object') await approve(open.accept(decision.accept.key), 'approve');
      else if (decision === 'accept') await approve([step], 'approve');
      else if (decision === 'accept-churn')
        await approve(
          steps.filter((each) => open.has(each) && isOnlyChurn(each.result)),
          APPROVE_CHURN,
        );
      else {
        if (decision === 'reject') step.reject();
        open.close(step);
      }
    }
  }
}

/** Runs the cases and asks about each failure. What is accepted is exactly what was shown. */
export async function review(options: ReviewOptions): Promise<RunResult> {
  refuseInCi();
  const { project, cases, pending, writing, finish } = openSession(options, pendingCases);
  const caseSteps = await runCases(cases, true, options, async (outcome) => {
    const step: Step = {
      result: await settle(outcome, 'check', writing),
      async approve(intent) {
        step.result = await settle(outcome, intent, writing);
      },
      reject: () => clearTwins(outcome.item, writing),
    };
    return step;
  });
  const intents = new Map<PendingCase, Intent>();
  const pendingSteps = pending
    .filter((item) => !isStale(item.pending))
    .map(
      (item): Step => ({
        result: item,
        approve: (intent) => intents.set(item, intent),
        reject: () => discard(item.pending),
      }),
    );
  const failures = [...caseSteps, ...pendingSteps].filter(({ result }) => result.status === 'failed');
  failures.sort((a, b) => byUrgency(a.result, b.result));
  await walk(failures, project.root, options.decide);
  const settled = settlePending(pending, (item) => intents.get(item) ?? 'check', writing);
  return finish([...caseSteps.map(({ result }) => result), ...settled]);
}
