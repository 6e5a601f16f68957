import { counted, groupBy, grouped, listed } from '@asmgold/base';
import { type FileDiff, type ItemDiff, type ItemVerdict, type Skipped, VERDICTS } from '@asmgold/diff';
import { hasChangedItem, itemsOf, needsLook } from './items.js';
import type { RenderOptions } from './options.js';
import { costClause } from './ptxas.js';
import { skippedClause } from './skipped.js';
import { unseenClause } from './unseen.js';

/** Kernels are named first, then functions, then the rest. */
const prominence = (kind: string) => ['function', 'kernel'].indexOf(kind);

const joined = (phrases: string[]) => phrases.join(phrases.some((phrase) => phrase.includes(', ')) ? '; ' : ', ');

/** `3 kernels and 1 variable changed`, a phrase for each verdict that occurs. */
function tally(items: ItemDiff[], verdicts: ItemVerdict[]): string[] {
  return verdicts.flatMap((verdict) => {
    const having = items.filter((item) => item.verdict === verdict);
    const kinds = [...groupBy(having, ({ kind }) => kind)]
      .sort(([a], [b]) => prominence(b) - prominence(a))
      .map(([kind, { length }]) => counted(length, kind));
    return kinds.length > 0 ? [`${listed(kinds)} ${verdict}`] : [];
  });
}

/** The one line that opens a report: `2 kernels added, everything else is churn`. */
export const summarize = (files: readonly FileDiff[], skipped?: readonly Skipped[]): string =>
  outcomeOf(files) + unseenClause(files) + costClause(files) + skippedClause(skipped);

function outcomeOf(files: readonly FileDiff[]): string {
  if (files.length === 0) return 'No PTX files differ';
  const items = files.flatMap(itemsOf);
  const changed = files.filter(({ verdict }) => verdict === 'changed');
  const unread = changed.filter(({ error }) => error !== undefined).length;
  const unitemised = changed.filter((file) => !file.error && !hasChangedItem(file)).length;
  const churn = tally(items, ['equivalent', 'renamed']);

  if (changed.length === 0) {
    if (files.every(({ verdict }) => verdict === 'identical')) return 'No differences';
    return churn.length > 0 ? `Only churn: ${joined(churn)}` : 'Only churn, outside the functions';
  }
  const phrases = tally(items, ['changed', 'removed', 'added']);
  if (phrases.length > 0 && files.length > 1) {
    phrases.push(`${phrases.pop()} in ${counted(changed.length - unread - unitemised, 'file')}`);
  }
  if (unitemised > 0) phrases.push(`${counted(unitemised, phrases.length > 0 ? 'more file' : 'file')} changed`);
  if (unread > 0) phrases.unshift(`${counted(unread, 'file')} could not be read`);
  if (churn.length > 0 || files.some(({ verdict }) => verdict === 'renamed' || verdict === 'equivalent')) {
    phrases.push('everything else is churn');
  } else if (items.some(({ verdict }) => verdict === 'identical')) phrases.push('no other code differs');
  return joined(phrases);
}

/** What a report folds away: `20 equivalent, 3 renamed, 40 identical`. */
export function foldedCounts(file: FileDiff, options: RenderOptions): string {
  const folded = itemsOf(file).filter((item) => !needsLook(item, options));
  const byVerdict = groupBy(folded, ({ verdict }) => verdict);
  return VERDICTS.toReversed()
    .filter((verdict) => byVerdict.has(verdict))
    .map((verdict) => `${grouped(byVerdict.get(verdict)!.length)} ${verdict}`)
    .join(', ');
}

/** What the changed functions do: `1 differs, 2 unknown, 13 proved`. Empty where none has a behaviour. */
export function summarizeBehaviours(files: readonly FileDiff[]): string {
  const byKind = groupBy(files.flatMap(itemsOf), ({ behaviour }) => behaviour?.kind);
  const kinds = (['differs', 'unknown', 'rounding', 'tested', 'proved'] as const).filter((kind) => byKind.has(kind));
  const counts = kinds.map((kind) => {
    const { length } = byKind.get(kind)!;
    return `${grouped(length)} ${kind === 'differs' && length > 1 ? 'differ' : kind}`;
  });
  return counts.length > 0 ? `behaviour: ${counts.join(', ')}` : '';
}
