import { traceDifference } from '@asmgold/align';
import { type Both, both } from '@asmgold/base';
import type { Item, Language } from '@asmgold/languages';
import type { ItemDiff } from './result.js';

/** Notes on the hunks of a function that differs which of their statements lead to the difference. */
export function addSlice({ behaviour, hunks }: ItemDiff, items: Partial<Both<Item>>, language: Language): void {
  if (behaviour?.kind !== 'differs' || hunks.length === 0) return;
  const { difference } = behaviour;
  if (difference.kind === 'printed') return;
  const lines =
    difference.kind === 'value'
      ? both((side) => difference.storedBy[side]?.line)
      : { old: undefined, new: difference.problem.threads.at(-1)?.line };
  traceDifference(hunks, items as Both<Item>, lines, language);
}
