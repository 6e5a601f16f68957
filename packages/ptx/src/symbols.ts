import { forEachName } from '@asmgold/isa';
import { isPrivate } from './names.js';
import type { Operand, PtxModule, PtxSymbol } from './syntax.js';

/** The symbols that an item names, in the order in which it first does. */
export function symbolsOf(item: PtxModule['items'][number], isWanted = (_: PtxSymbol) => true): PtxSymbol[] {
  const symbols = new Set(
    (item.kind === 'function' ? [item.symbol].concat(item.results, item.parameters) : []).filter(isWanted),
  );
  const add = ({ symbol }: { symbol: PtxSymbol }) => isWanted(symbol) && symbols.add(symbol);
  const addAllIn = (operand: Operand) => forEachName(operand, add);
  for (const statement of item.kind === 'function' ? (item.body ?? []) : [item]) {
    const { kind } = statement;
    if (kind === 'instruction' && statement.guard) add(statement.guard);
    else if (kind === 'directive' && statement.label) add({ symbol: statement.label });
    else if (kind === 'label' || kind === 'variable') add(statement);
    if (kind === 'instruction' || kind === 'directive') statement.operands.forEach(addAllIn);
    else if (kind === 'variable' && statement.initializer) addAllIn(statement.initializer);
  }
  return [...symbols];
}

/** The symbols that it shares with the rest of its module, other than its own, in the order in which it first names them. */
export function globalsOf(item: PtxModule['items'][number]): PtxSymbol[] {
  if (item.kind === 'variable' && item.initializer === undefined) return [];
  const globals = (item.kind === 'function' && item.skimmed?.globals()) || symbolsOf(item, (it) => !isPrivate(it));
  return item.kind === 'directive' ? globals : globals.filter(({ name }) => name !== item.symbol.name);
}
