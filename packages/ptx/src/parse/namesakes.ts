import { groupBy } from '@asmgold/base';
import { hasGeneratedPart, isMadeByJulia } from '../mangling.js';
import { isHashed, stemOf } from '../names.js';
import { globalsOf } from '../symbols.js';
import type { PtxModule } from '../syntax.js';

/** The host finds a kernel by its exact name, so a name like Julia's counts unless Julia made the module. */
export function keepUsersNames({ items }: PtxModule): void {
  const symbols = items.flatMap((item) => (item.kind === 'function' ? item.symbol : []));
  const likeJulias = symbols.filter(({ name }) => name.includes('julia_') && !hasGeneratedPart(name, false));
  if (likeJulias.length === 0 || isMadeByJulia(symbols.map(({ name }) => name))) return;
  for (const symbol of likeJulias) symbol.keepsName = true;
}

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
    items.flatMap((item) => (item.kind === 'function' ? globalsOf(item).filter((it) => hashed.has(it)) : [])),
  );
  for (const namesakes of groupBy([...used], stemOf).values()) {
    if (namesakes.length > 1) for (const symbol of namesakes) symbol.keepsName = true;
  }
}
