import { isAccepted, type Verdict } from '@asmgold/diff';
import type { Comparison, GoldenVerdict } from '../result.js';

/** Texts that differ, where no diff of code gives the verdict. */
export const changed = (details: Pick<Comparison, 'reason' | 'patch'>): Comparison => ({
  verdict: 'changed',
  ...details,
});

export const isChanged = (verdict: GoldenVerdict) => verdict === 'changed';
export const isChurn = (verdict: GoldenVerdict) => verdict === 'renamed' || verdict === 'equivalent';

export function passes({ verdict }: Comparison, accept: Verdict): boolean {
  return verdict !== 'new' && isAccepted(verdict, accept);
}
