import { type Both, both } from '@asmgold/base';
import type { Term } from '@asmgold/terms';
import type { Work } from './evaluate/trace.js';
import type { Parting } from './parting.js';

/** The first value that the sides work out between different reads of a clock. ptxas does not work one out twice. */
export function movedWork(work: Both<readonly Work[]>): Parting | undefined {
  const first = both((side) => new Map<Term, Work>(work[side].toReversed().map((each) => [each.value, each])));
  for (const { value } of work.new) {
    const [old, now] = [first.old.get(value), first.new.get(value)!];
    if (old && old.period !== now.period)
      return { detail: 'work moves across a read of a clock', oldLine: old.line, newLine: now.line };
  }
  return undefined;
}
