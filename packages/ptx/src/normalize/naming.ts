import { isSpecialRegister } from '@asmgold/isa';
import { isNumbered, isPrivate, LOCAL_DEPOT, NUMBERED_REGISTER, renumber, stemOf } from '../names.js';
import type { PtxFunction, PtxSymbol } from '../syntax.js';
import { assignNames } from './assign.js';

/** The name that the caller would like a symbol to have. It is passed over if it would clash or change a meaning. */
export type PreferredName = (symbol: PtxSymbol) => string | undefined;

const IDENTIFIER = /^(?:[A-Za-z][\w$]*|[_$%][\w$]+)$/;
const REGISTER_PREFIXES = new Map(
  Object.entries({ pred: '%p', b16: '%rs', b32: '%r', b64: '%rd', b128: '%rq', f32: '%f', f64: '%fd' }),
);

const isUsable = (name: string) => IDENTIFIER.test(name) && !isSpecialRegister(name);

/** Names for the symbols that a module defines under a compiler-made name. A preferred name must keep the stem. */
export function nameGlobals(
  symbols: PtxSymbol[],
  defined: Set<PtxSymbol>,
  preferred: PreferredName,
): Map<PtxSymbol, string> {
  // Without a definition to compare, the name is all that we know of a symbol.
  const numbered = new Set(symbols.filter((symbol) => defined.has(symbol) && isNumbered(symbol)));
  const kept = new Set(symbols.filter((symbol) => !numbered.has(symbol)).map(({ name }) => name));
  const allows = (symbol: PtxSymbol, name: string) => isUsable(name) && stemOf({ ...symbol, name }) === stemOf(symbol);
  return assignNames([...numbered], preferred, { name: renumber, allows }, (name) => kept.has(name));
}

/** Names that are unique in the whole function, so that its scopes no longer matter. */
export function nameLocals(
  fn: PtxFunction,
  symbols: PtxSymbol[],
  preferred: PreferredName,
  isGlobalName: (name: string) => boolean,
): Map<PtxSymbol, string> {
  const roles = new Map<PtxSymbol, string>();
  for (const result of fn.results) roles.set(result, 'result_');
  for (const parameter of fn.parameters) roles.set(parameter, 'param_');
  const series = {
    name: (symbol: PtxSymbol, number: number) => (roles.get(symbol) ?? prefixOf(symbol)) + number,
    allows: (symbol: PtxSymbol, name: string) => isUsable(name) && canBeReadBack(symbol, name),
  };
  const locals = symbols.filter(isPrivate);
  const kept = locals.filter(({ keepsName }) => keepsName);
  const keptNames = new Set(kept.map(({ name }) => name));
  const free = locals.filter(({ keepsName }) => !keepsName);
  const names = assignNames(free, preferred, series, (name) => keptNames.has(name) || isGlobalName(name));
  for (const symbol of kept) names.set(symbol, symbol.name);
  return names;
}

/** With no declaration, only its spelling says what a name is. */
function canBeReadBack({ kind, declaration }: PtxSymbol, name: string): boolean {
  if (declaration || kind === 'label') return true;
  return (kind === 'register' ? NUMBERED_REGISTER : LOCAL_DEPOT).test(name);
}

function prefixOf({ kind, name, declaration }: PtxSymbol): string {
  if (kind === 'label') return '$L';
  if (kind === 'register') {
    if (!declaration) return NUMBERED_REGISTER.exec(name)?.[1] ?? '%v';
    const { type, lanes } = declaration;
    return lanes > 1 ? `%v${lanes}${type}_` : (REGISTER_PREFIXES.get(type) ?? `%${type}_`);
  }
  if (!declaration || declaration.space === 'local') return '__local_depot';
  return declaration.space === 'param' ? 'arg' : declaration.space;
}
