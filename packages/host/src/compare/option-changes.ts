import type { FileDiff, ItemDiff } from '@asmgold/diff';

/** How the options of two compilations differ, in words. */
export interface OptionChanges {
  /** Whatever these do shows in the code. */
  noted?: string;
  /** These act after the code that is compared, in ptxas or the driver, so equal code does not make them churn. */
  decisive?: string;
}

export function withOptionChanges(diff: FileDiff, { noted, decisive }: OptionChanges = {}): FileDiff {
  const result = { ...diff, notes: diff.notes.concat(noted || []) };
  if (!decisive) return result;
  const reasons = [{ kind: 'interface' as const, detail: decisive }];
  const item: ItemDiff = { name: '(options)', kind: 'directive', verdict: 'changed', reasons, rules: [], hunks: [] };
  return { ...result, verdict: 'changed', items: [...diff.items, item] };
}
