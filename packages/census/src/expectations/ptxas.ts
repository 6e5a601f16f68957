import { groupBy } from '@asmgold/base';
import { PTXAS_MEASURES } from '../ptxas/log.js';
import { type ExpectationResult, firstOf, type PtxasRule } from './rule.js';
import type { Subject } from './subject.js';

/** `others` is the side that `sameAs` names. A function that ptxas has no such figure for is passed over. */
export function ptxasBounds(
  rule: PtxasRule,
  subjects: Subject[],
  others: Subject[] = [],
): Omit<ExpectationResult, 'rule'> {
  const { ptxas: measure, exactly, atLeast = exactly ?? 0, atMost = exactly ?? Infinity, sameAs } = rule;
  const figureOf = (subject: Subject | undefined) => subject?.ptxas?.()?.[measure];
  if (!subjects.every(({ code }) => code.ptx)) return { status: 'failed', detail: 'ptxas needs PTX, and this is none' };
  const figures = subjects.flatMap((subject) =>
    figureOf(subject) === undefined ? [] : { subject, figure: figureOf(subject)! },
  );
  if (figures.length === 0)
    return { status: 'failed', detail: `ptxas gives no ${PTXAS_MEASURES[measure]} for these functions` };

  const counterparts = groupBy(others, ({ key }) => key);
  const judged = figures.map(({ subject, figure }) => {
    const wanted = figureOf(counterparts.get(subject.key)?.shift());
    const holds = sameAs ? figure === (wanted ?? figure) : figure >= atLeast && figure <= atMost;
    return { holds, wanted, words: `${figure} in ${subject.name}${holds || !sameAs ? '' : ` instead of ${wanted}`}` };
  });
  if (sameAs && judged.every(({ wanted }) => wanted === undefined))
    return { status: 'vacuous', detail: 'there is nothing to compare with yet' };
  const faults = judged.filter(({ holds }) => !holds);
  const shown = (faults.length > 0 ? faults : judged).map(({ words }) => words);
  return { status: faults.length > 0 ? 'failed' : 'held', detail: `found ${firstOf(shown, 5, '; ')}` };
}
