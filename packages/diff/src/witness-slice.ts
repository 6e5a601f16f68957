import { traceDifference } from '@asmgold/align';
import { type Both, both } from '@asmgold/base';
import type { Item, Language } from '@asmgold/languages';
import type { ItemDiff } from './result.js';

/** From this many statements, following the dataflow takes seconds, and a lone hunk has no rival to rank against. */
const LONG_FUNCTION = 20_000;

/** For a function that differs, each side's line of the statement that stored the value or went wrong. */
export function witnessLines({ behaviour }: ItemDiff): Both<number | undefined> | undefined {
  const difference = behaviour?.kind === 'differs' ? behaviour.difference : undefined;
  if (difference?.kind === 'value') return both((side) => difference.storedBy[side]?.line);
  return difference?.kind === 'status' ? { old: undefined, new: difference.problem.threads.at(-1)?.line } : undefined;
}

/** Notes on the hunks which of their statements lead to the difference. */
export function addSlice(diff: ItemDiff, items: Partial<Both<Item>>, language: Language): void {
  const lines = witnessLines(diff);
  const fewest = lines && items.old!.body.length >= LONG_FUNCTION ? 2 : 1;
  if (lines && diff.hunks.length >= fewest) traceDifference(diff.hunks, items as Both<Item>, lines, language);
}
