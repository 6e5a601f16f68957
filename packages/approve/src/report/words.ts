import { counted, groupBy, grouped } from '@asmgold/base';
import { type Level, worstLevel } from '@asmgold/diff';
import { unseenClause } from '@asmgold/report';
import { isChanged, isChurn } from '../compare/verdict.js';
import type { CaseResult, GoldenResult, RunResult } from '../result.js';

export function failures({ goldens }: CaseResult): GoldenResult[] {
  return goldens.filter(({ status }) => status === 'failed');
}

export function isOnlyChurn(result: CaseResult): boolean {
  const { status, violations } = result;
  return status === 'failed' && violations.length === 0 && failures(result).every(({ verdict }) => isChurn(verdict));
}

/** `tested`, where each golden that is changed is at worst that. */
function levelOfCase(goldens: GoldenResult[]): Level | undefined {
  const levels = goldens.filter(({ verdict }) => verdict === 'new' || isChanged(verdict)).map(({ level }) => level);
  return levels.length > 0 && levels.every((level) => level !== undefined) ? worstLevel(levels) : undefined;
}

/** What a changed case does: its level, or `differs` where there is a witness. */
export function caseBehaviour(result: CaseResult): Level | 'differs' | undefined {
  if (result.error !== undefined || result.violations.length > 0) return undefined;
  const failed = failures(result);
  const hasWitness = failed.some(({ diff }) => diff?.functions.some(({ behaviour }) => behaviour?.kind === 'differs'));
  return hasWitness ? 'differs' : levelOfCase(failed);
}

/** `changed, tested` */
export const caseOutcome = (result: CaseResult) => [caseVerdict(result), caseBehaviour(result) ?? []].flat().join(', ');

/** One word for a case that needs a look. */
export function caseVerdict(result: CaseResult): string {
  if (result.error !== undefined) return 'error';
  if (result.violations.length > 0) return 'violated';
  const verdicts = new Set<string>(failures(result).map(({ verdict }) => verdict));
  return ['changed', 'new', 'equivalent', 'renamed'].find((verdict) => verdicts.has(verdict)) ?? result.status;
}

/** Worst first. Changes with nothing known of them have no behaviour, and churn, which one command clears, is last. */
const URGENCY = ['differs', undefined, 'rounding', 'tested', 'proved'];

export function byUrgency(a: CaseResult, b: CaseResult): number {
  const rank = (result: CaseResult) => (isOnlyChurn(result) ? URGENCY.length : URGENCY.indexOf(caseBehaviour(result)));
  return rank(a) - rank(b);
}

export function needingALook({ cases }: RunResult): CaseResult[] {
  return cases.filter(({ status }) => status === 'failed' || status === 'error').sort(byUrgency);
}

/** ` (1 differs, 3 tested)` */
function breakdown(words: (string | undefined)[]): string {
  const counts = groupBy(words, (word) => word);
  const parts = [...URGENCY, 'only churn'].flatMap((word) =>
    word && counts.has(word) ? `${counts.get(word)!.length} ${word}` : [],
  );
  return parts.length > 0 ? ` (${parts.join(', ')})` : '';
}

export function summary({ cases, pruned, dryRun }: RunResult): string {
  const having = (status: CaseResult['status']) => cases.filter((each) => each.status === status);
  const count = (status: CaseResult['status']) => having(status).length;
  const failed = having('failed').map((each) => (isOnlyChurn(each) ? 'only churn' : caseBehaviour(each)));
  const approved = dryRun ? 'would be approved' : 'approved';
  const goldens = cases.flatMap((each) => each.goldens).filter(({ status }) => status === 'approved').length;
  const parts: [number, string][] = [
    [count('error'), 'could not be done'],
    [count('failed'), `failed${breakdown(failed)}`],
    [count('passed'), `passed${breakdown(having('passed').map((each) => levelOfCase(each.goldens)))}`],
    [count('approved'), `${approved} (${counted(goldens, 'golden')})`],
  ];
  const tally = parts.filter(([number]) => number > 0).map((part) => part.join(' '));
  const removed = pruned.length > 0 ? `; ${counted(pruned.length, 'orphan')} ${dryRun ? 'would be ' : ''}pruned` : '';
  const upgraded = cases.filter(({ upgrade }) => upgrade === 'updated').length;
  const updated = upgraded > 0 ? `; ${grouped(upgraded)} ${dryRun ? 'would be ' : ''}brought up to date` : '';
  return `${counted(cases.length, 'case')}${tally.length > 0 ? `: ${tally.join(', ')}` : ''}${updated}${removed}${unseenClause(cases)}`;
}

export function nextSteps({ cases, orphans, pruned }: RunResult): string[] {
  const approvable = cases.filter(({ status, violations }) => status === 'failed' && violations.length === 0);
  const levels = approvable.flatMap((each) => levelOfCase(failures(each)) ?? []);
  const level = worstLevel(levels);
  const steps: [boolean, string][] = [
    [approvable.some(isOnlyChurn), '`asmgold approve --churn` accepts the churn and leaves the real changes.'],
    [levels.length > 0, `\`asmgold approve --accept ${level}\` accepts churn and changes up to ${level}.`],
    [
      !approvable.every(isOnlyChurn),
      '`asmgold review` steps through the failures; `asmgold approve [PATTERN]` accepts them.',
    ],
    [
      cases.some(({ violations }) => violations.length > 0),
      'A case that breaks an expectation, or whose launch fails, cannot be approved: change the code or the config.',
    ],
    [orphans.length > pruned.length, '`asmgold approve --prune` removes the orphans.'],
  ];
  return steps.filter(([applies]) => applies).map(([, step]) => step);
}
