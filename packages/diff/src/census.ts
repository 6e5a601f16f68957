// The census of a function that a reviewer is shown.
import { accessesDiffer, type Code, compareCensus } from '@asmgold/census';
import type { Item, Language, PtxItem } from '@asmgold/languages';
import { isFunction } from '@asmgold/languages';
import type { Pair } from './pairing.js';
import type { ItemDiff } from './result.js';

export function codeOf(item: Item, language: Language): Code {
  const ptx = (item as PtxItem).code?.syntax;
  return ptx ? { ptx } : { language: language.name, body: item.body };
}

/** For a changed function, and an equivalent one whose memory accesses differ. Needs the final verdict. */
export function addCensus(diff: ItemDiff, { old, new: now }: Pair<Item>, language: Language): void {
  const { verdict, reasons, rules } = diff;
  if (diff.census || !old || !now || !isFunction(old) || !isFunction(now)) return;
  if (verdict !== 'changed' && verdict !== 'equivalent') return;
  const code = { old: codeOf(old, language), new: codeOf(now, language) };
  if (verdict === 'equivalent' && !accessesDiffer(code)) return;
  const isSameCode = verdict === 'changed' && rules.length === 0 && reasons.every(({ kind }) => kind === 'dependency');
  // A value graph that was too large for the proof is not built again.
  const isTooLarge = reasons.some(({ kind }) => kind === 'budget');
  diff.census = compareCensus(code, { findings: !isSameCode && !isTooLarge });
  if (isTooLarge) diff.census.obstacle = 'the proof ran out of steps';
}
