import { InputError } from '@asmgold/base';
import { isAccepted, isChange, LEVELS, type Level, levelOf } from '@asmgold/diff';
import { ACCEPT_LEVELS } from '../formats.js';
import type { Comparison, GoldenVerdict } from '../result.js';

/** Texts that differ, where no diff of code gives the verdict. */
export const changed = (details: Pick<Comparison, 'reason' | 'patch'>): Comparison => ({
  verdict: 'changed',
  ...details,
});

export const isChanged = (verdict: GoldenVerdict) => verdict !== 'new' && isChange(verdict);
export const isChurn = (verdict: GoldenVerdict) => verdict === 'renamed' || verdict === 'equivalent';

/** The strictest level that lets it through. A new golden has none. */
export function levelOfComparison({ verdict, diff }: Comparison): Level | undefined {
  if (verdict === 'new') return undefined;
  return isChange(verdict) && diff ? levelOf(diff) : verdict;
}

export function passes(comparison: Comparison, accept: Level): boolean {
  const level = levelOfComparison(comparison);
  return level !== undefined && isAccepted(level, accept);
}

/** A change that `proved`, `tested` or `rounding` lets through gives that level. */
export function behaviourOf(comparison: Comparison): Level | undefined {
  return isChanged(comparison.verdict) && passes(comparison, 'rounding') ? levelOfComparison(comparison) : undefined;
}

/** For what a program in plain JavaScript passes. */
export function validLevel<Given extends Level | undefined>(level: Given): Given {
  if (level === undefined || LEVELS.includes(level)) return level;
  throw new InputError(`unknown level '${level}'; valid levels: ${ACCEPT_LEVELS.join(', ')}`);
}
