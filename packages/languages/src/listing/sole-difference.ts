import type { Both } from '@asmgold/base';
import { type KeyOf, Renaming } from '../statements.js';
import type { Item, Token } from '../view.js';

/** Whether two bodies are the same up to renaming, in the part of each statement that `part` gives. */
export function agreeOn(items: Both<Item>, keyOf: KeyOf, part: (tokens: Token[]) => Token[]): boolean {
  const [old, now] = [items.old.body, items.new.body];
  if (old.length !== now.length) return false;
  const renaming = new Renaming(keyOf);
  const partAt = (body: Item['body'], index: number) => [{ line: 0, tokens: part(body[index]!.tokens) }];
  return old.every((_, index) => renaming.firstDifference(partAt(old, index), partAt(now, index)) === undefined);
}
