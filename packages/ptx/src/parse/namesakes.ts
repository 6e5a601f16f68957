import { groupBy } from '@asmgold/base';
import { isHashed, stemOf } from '../names.js';
import { symbolsOf } from '../symbols.js';
import type { PtxModule } from '../syntax.js';

/**
 * Two source files may each have a `static` variable of one name, and the host fills each with its own values.
 * Where code uses both, the hash is all that tells them apart, so it counts.
 */
export function keepNamesakesApart({ items }: PtxModule): void {
  const hashed = new Set(
    items.flatMap((item) => (item.kind === 'variable' && isHashed(item.symbol) ? item.symbol : [])),
  );
  if (new Set(Array.from(hashed, stemOf)).size === hashed.size) return;
  const used = new Set(
    items.flatMap((item) => (item.kind === 'function' ? symbolsOf(item, (it) => hashed.has(it)) : [])),
  );
  for (const namesakes of groupBy([...used], stemOf).values()) {
    if (namesakes.length > 1) for (const symbol of namesakes) symbol.keepsName = true;
  }
}
