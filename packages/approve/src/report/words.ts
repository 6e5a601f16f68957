import { counted, grouped } from '@asmgold/base';
import { isChurn } from '../compare/verdict.js';
import type { CaseResult, GoldenResult, RunResult } from '../result.js';

export function failures({ goldens }: CaseResult): GoldenResult[] {
  return goldens.filter(({ status }) => status === 'failed');
}

export function isOnlyChurn(result: CaseResult): boolean {
  const { status, violations } = result;
  return status === 'failed' && violations.length === 0 && failures(result).every(({ verdict }) => isChurn(verdict));
}

/** One word for a case that needs a look. */
export function caseVerdict(result: CaseResult): string {
  if (result.error !== undefined) return 'error';
  if (result.violations.length > 0) return 'violated';
  const verdicts = new Set<string>(failures(result).map(({ verdict }) => verdict));
  return ['changed', 'new', 'equivalent', 'renamed'].find((verdict) => verdicts.has(verdict)) ?? result.status;
}

/** Real changes come before churn, which one command clears. */
export function needingALook({ cases }: RunResult): CaseResult[] {
  const open = cases.filter(({ status }) => status === 'failed' || status === 'error');
  return [...open.filter((each) => !isOnlyChurn(each)), ...open.filter(isOnlyChurn)];
}

export function summary({ cases, pruned, dryRun }: RunResult): string {
  const count = (status: CaseResult['status']) => cases.filter((each) => each.status === status).length;
  const churn = cases.filter(isOnlyChurn).length;
  const approved = dryRun ? 'would be approved' : 'approved';
  const goldens = cases.flatMap((each) => each.goldens).filter(({ status }) => status === 'approved').length;
  const parts: [number, string][] = [
    [count('error'), 'could not be done'],
    [count('failed'), churn > 0 ? `failed (${churn} only churn)` : 'failed'],
    [count('passed'), 'passed'],
    [count('approved'), `${approved} (${counted(goldens, 'golden')})`],
  ];
  const tally = parts.filter(([number]) => number > 0).map((part) => part.join(' '));
  const removed = pruned.length > 0 ? `; ${counted(pruned.length, 'orphan')} ${dryRun ? 'would be ' : ''}pruned` : '';
  const upgraded = cases.filter(({ upgrade }) => upgrade === 'updated').length;
  const updated = upgraded > 0 ? `; ${grouped(upgraded)} ${dryRun ? 'would be ' : ''}brought up to date` : '';
  return `${counted(cases.length, 'case')}${tally.length > 0 ? `: ${tally.join(', ')}` : ''}${updated}${removed}`;
}

export function nextSteps({ cases, orphans, pruned }: RunResult): string[] {
  const approvable = cases.filter(({ status, violations }) => status === 'failed' && violations.length === 0);
  const steps: [boolean, string][] = [
    [approvable.some(isOnlyChurn), '`asmgold approve --churn` accepts the churn and leaves the real changes.'],
    [
      !approvable.every(isOnlyChurn),
      '`asmgold review` steps through the failures; `asmgold approve [PATTERN]` accepts them.',
    ],
    [
      cases.some(({ violations }) => violations.length > 0),
      'A case that breaks an expectation cannot be approved: change the code or the rule.',
    ],
    [orphans.length > pruned.length, '`asmgold approve --prune` removes the orphans.'],
  ];
  return steps.filter(([applies]) => applies).map(([, step]) => step);
}
