import { hasGeneratedPart, renumberHashes, renumberMangled } from './mangling.js';
import type { PtxSymbol } from './syntax.js';

/** How compilers spell registers; the group is the prefix. */
export const NUMBERED_REGISTER = /^(%[a-z]{1,2})\d+$/;
export const LOCAL_DEPOT = /^__local_depot\d+$/;

/** `%r` for `%r12`. Undefined for a name that no range declares. */
export function rangePrefix(name: string): string | undefined {
  let split = name.length;
  while (name.charCodeAt(split - 1) >= 48 && name.charCodeAt(split - 1) <= 57) split--;
  return split < name.length ? name.slice(0, split) : undefined;
}

/** Variables that have no name in the source, with the start that each keeps. */
const UNNAMED_VARIABLES: [pattern: RegExp, start: string][] = [
  [/^(?:\$str\$?\d*|_\$_str(?:_\$_|\d*_\$_)?\d*)$/, '$str$'],
  [/^__unnamed_\d+$/, '__unnamed_'],
  [LOCAL_DEPOT, '__local_depot'],
  [/^(?:alloc_[\da-f]{32}|anon_\$_[\da-f]{32}_\$_\d+|alloc_\$\d+)$/, 'alloc_$'],
];
const OLD_NVCC_LOCAL = /^__cuda_local_var_\d+_\d+_(.*?)(?:__\d+)?$/;
const SUPPLIED_BY_COMPILER = /^(?:_ZN08NumbaEnv|__cudart_|__const_\$_|switch_\$_table_\$_)/;

// A user may well write `exception1`, but hardly for a text with no linkage, as Julia's messages are.
function isJuliaMessage({ name, declaration, initializer }: PtxSymbol): boolean {
  if (!/^exception\d*$/.test(name) || declaration?.type !== 'b8' || declaration.linkage !== undefined) return false;
  const first = initializer?.kind === 'vector' ? initializer.items[0] : undefined;
  return first?.kind === 'integer' && /[a-z]/i.test(String.fromCharCode(Number(first.value)));
}

function renumberUnnamed(symbol: PtxSymbol, number: number): string | undefined {
  if (symbol.kind !== 'variable' || symbol.name.startsWith('_Z')) return undefined;
  if (isJuliaMessage(symbol)) return `exception${number}`;
  if (/^__constant_?\d+$/.test(symbol.name) && !symbol.declaration?.linkage) return `__constant${number}`;
  // Numba spells a string's text into its name, and that may hold a path or an address.
  if (symbol.name.startsWith('__conststring__') && !symbol.declaration?.linkage) return `__conststring__${number}`;
  const local = OLD_NVCC_LOCAL.exec(symbol.name);
  if (local) return `__cuda_local_var_0_0_${local[1]}__${number}`;
  const start = UNNAMED_VARIABLES.find(([pattern]) => pattern.test(symbol.name))?.[1];
  return start && start + number;
}

/** `__shared_mem_3`. Neither the host nor, without linkage, another module can name a shared variable. */
function renumberShared({ name, declaration }: PtxSymbol, number: number): string | undefined {
  if (declaration?.space !== 'shared' || declaration.linkage !== undefined || name.startsWith('_Z')) return undefined;
  const start = rangePrefix(name);
  return start !== undefined && /[_$]$|^shmem$/.test(start) ? start + number : undefined;
}

/** A module-level symbol's name with `number` for what a compiler made up. A name that has none comes back as it is. */
export function renumber(symbol: PtxSymbol, number: number): string {
  const { name, kind, keepsName } = symbol;
  if (keepsName) return name;
  if (kind !== 'variable') return renumberMangled(name, number);
  return renumberUnnamed(symbol, number) ?? renumberShared(symbol, number) ?? renumberHashes(name, number);
}

/** True when the source gave the name, and a compiler added to it. */
export function isHashed({ name }: PtxSymbol): boolean {
  return hasGeneratedPart(name, false);
}

/** Equal for two module-level symbols whose names differ only in what a compiler made up. */
export function stemOf(symbol: PtxSymbol): string {
  return renumber(symbol, 0);
}

/** True when a compiler made up a part of the name. */
export function isNumbered(symbol: PtxSymbol): boolean {
  return renumber(symbol, 0) !== symbol.name || renumber(symbol, 1) !== symbol.name;
}

/**
 * nvcc copies the toolkit's own constants into each module: those of `nv::target`, and empty objects such as
 * `cuda::std::ranges::begin`. A user's variable is registered for the host, even with internal linkage.
 */
function isToolkitConstant({ name, declaration, initializer }: PtxSymbol): boolean {
  const prefix = /^_ZN(\d+)(?=_INTERNAL_)/.exec(name);
  if (!prefix) return false;
  const rest = name.slice(prefix[0].length + Number(prefix[1]));
  const isEmpty =
    ['b8', 'u8'].includes(declaration?.type ?? '') &&
    declaration!.dimensions.every((it) => Number(it) === 1) &&
    !initializer;
  return rest.startsWith('2nv6target') || (isEmpty && /^(?:4cuda|6thrust|3cub|4cute|7cutlass|6ignoreE)/.test(rest));
}

/** True for a module variable that the host has no name for, so that it matters only where code reaches it. */
export function isCompilerNamed(symbol: PtxSymbol): boolean {
  return (
    symbol.kind === 'variable' &&
    (SUPPLIED_BY_COMPILER.test(symbol.name) || isToolkitConstant(symbol) || !!renumberUnnamed(symbol, 0))
  );
}

/** True when only its function knows the name. An `.extern` in a body is the linker's. */
export function isPrivate(symbol: PtxSymbol): boolean {
  return symbol.local && symbol.declaration?.linkage === undefined;
}
