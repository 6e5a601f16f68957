// From facts to a verdict, and from a verdict to what `--accept` lets through.
import type { Facts } from './facts.js';
import type { DiffResult, FileDiff, ItemDiff, ItemVerdict, Level, Reason, Verdict } from './result.js';
import { LEVELS, VERDICTS } from './result.js';

/** Whether it is more than churn. */
export const isChange = (verdict: ItemVerdict): boolean =>
  verdict === 'changed' || verdict === 'added' || verdict === 'removed';

export function worstVerdict(verdicts: Iterable<ItemVerdict>): Verdict {
  let worst = 0;
  for (const verdict of verdicts)
    worst = Math.max(worst, VERDICTS.indexOf(isChange(verdict) ? 'changed' : (verdict as Verdict)));
  return VERDICTS[worst]!;
}

export function reasonsOf({ interfaceChanges, parting, tuning, assumes, causes }: Facts): Reason[] {
  return [
    ...interfaceChanges.map((detail) => ({ kind: 'interface' as const, detail })),
    ...(parting ? [parting] : []),
    ...tuning.map((detail) => ({ kind: 'tuning' as const, detail })),
    ...assumes.map((it) => ({ kind: 'assumption' as const, detail: `the same only if ${it}` })),
    ...(causes.length > 0
      ? [{ kind: 'dependency' as const, detail: `depends on ${causes.join(', ')}`, names: causes }]
      : []),
  ];
}

export function verdictOf(facts: Facts): ItemVerdict {
  const { body, reaches } = facts;
  if (body === 'added' || body === 'removed') return body;
  return body === 'unproved' || reasonsOf(facts).length > 0 ? 'changed' : worstVerdict([body, reaches]);
}

export function worstLevel(levels: Iterable<Level>): Level {
  let worst = 0;
  for (const level of levels) worst = Math.max(worst, LEVELS.indexOf(level));
  return LEVELS[worst]!;
}

export type Judged = Level | ItemVerdict | ItemDiff | FileDiff | DiffResult;

/** The strictest level that lets it through. */
export function levelOf(judged: Judged): Level {
  if (typeof judged === 'string') return judged === 'added' || judged === 'removed' ? 'changed' : judged;
  if (!isChange(judged.verdict)) return levelOf(judged.verdict);
  if ('reasons' in judged) {
    const kind = judged.behaviour?.kind;
    return judged.passesAt ?? (kind === 'proved' || kind === 'tested' || kind === 'rounding' ? kind : 'changed');
  }
  const isWhole = 'files' in judged || (judged.old !== null && judged.new !== null && judged.error === undefined);
  const parts: (FileDiff | ItemDiff)[] = 'files' in judged ? judged.files : judged.functions.concat(judged.items);
  // What is changed for a reason that none of its parts shows has nothing to pass on.
  return isWhole && parts.some(({ verdict }) => isChange(verdict)) ? worstLevel(parts.map(levelOf)) : 'changed';
}

export function isAccepted(judged: Judged, accept: Level): boolean {
  return worstLevel([levelOf(judged), accept]) === accept;
}
