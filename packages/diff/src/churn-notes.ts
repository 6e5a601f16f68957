// Churn that belongs to a whole module, a line each.
import type { Both } from '@asmgold/base';
import { type Item, type Module, statementsOf, type Token, textOf } from '@asmgold/languages';
import type { Pair } from './pairing.js';

/** `nvcc 12.9` and `nvcc 13.3` make `nvcc 12.9 to 13.3`. */
function transition(old: string, now: string): string {
  const subject = old.slice(0, old.lastIndexOf(' ') + 1);
  return `${old} to ${now.startsWith(subject) ? now.slice(subject.length) : now}`;
}

/** Whatever their order and names. */
function isSameContent({ old, new: now }: Both<Item[]>): boolean {
  if (old.every(({ written }, index) => written && written.text === now[index]!.written?.text)) return true;
  const spell = ({ text, local, refers }: Token) => (local || refers ? '%' : text);
  const contentOf = (items: Item[]) =>
    items
      .flatMap((item) => statementsOf(item).map((statement) => textOf(statement, spell)))
      .sort()
      .join('\n');
  return contentOf(old) === contentOf(now);
}

export function churnNotes({ old, new: now }: Pair<Module>, unused: Both<Item[]>): string[] {
  if (!old || !now) return [];
  const facts = Object.entries(old.facts ?? {}).flatMap(([key, fact]) => {
    const other = now.facts?.[key];
    return fact !== undefined && other !== undefined && fact !== other ? [transition(fact, other)] : [];
  });
  const notes = facts.length > 0 ? [facts.join(', ')] : [];
  const [had, has] = [unused.old.length, unused.new.length];
  if (had !== has) notes.push(`declarations that nothing uses: ${had} to ${has}`);
  else if (!isSameContent(unused)) notes.push('declarations that nothing uses differ');
  return notes;
}
