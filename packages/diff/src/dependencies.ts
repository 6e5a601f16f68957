import { append } from '@asmgold/base';
import type { Item } from '@asmgold/languages';
import type { Pairing } from './pairing.js';
import type { ItemDiff } from './result.js';

/** A dependant names no more causes than this, which keeps the work linear. */
const MAX_CAUSES = 8;

function isChange({ verdict }: ItemDiff): boolean {
  return verdict === 'changed' || verdict === 'added' || verdict === 'removed';
}

/**
 * Makes each verdict no better than that of anything that the item reaches. `diffs` holds the items' own
 * verdicts, in the order of the pairs; so functions that call each other change only for a cause.
 */
export function spreadVerdicts({ pairs, referencesOf }: Pairing, diffs: ItemDiff[]): void {
  const diffOf = new Map<Item, ItemDiff>();
  pairs.forEach(({ old: before, new: after }, index) => {
    for (const item of [before, after]) if (item) diffOf.set(item, diffs[index]!);
  });
  const users = new Map<ItemDiff, ItemDiff[]>();
  for (const [item, diff] of diffOf) {
    if (diff.verdict === 'added' || diff.verdict === 'removed') continue;
    for (const target of referencesOf(item)) append(users, diffOf.get(target)!, diff);
  }

  const causes = new Map<ItemDiff, ItemDiff[]>();
  for (const cause of diffs.filter(isChange)) {
    const reached = new Set([cause]);
    for (const diff of reached) {
      if (diff !== cause) append(causes, diff, cause);
      if (diff !== cause && isChange(diff)) continue;
      for (const user of users.get(diff) ?? []) if ((causes.get(user)?.length ?? 0) < MAX_CAUSES) reached.add(user);
    }
  }
  for (const [diff, all] of causes) {
    // Its own lines already show that it uses something new, or no longer uses something.
    const named = isChange(diff) ? all.filter((cause) => cause.verdict === 'changed') : all;
    diff.verdict = 'changed';
    if (named.length === 0) continue;
    const names = named.map((cause) => cause.name);
    diff.reasons.push({ kind: 'dependency', detail: `depends on ${names.join(', ')}`, names });
  }

  for (const verdict of ['equivalent', 'renamed'] as const) {
    const reached = new Set(diffs.filter((diff) => diff.verdict === verdict));
    for (const diff of reached) {
      diff.verdict = verdict;
      for (const user of users.get(diff) ?? []) {
        if (user.verdict === 'identical' || user.verdict === 'renamed') reached.add(user);
      }
    }
  }
}
