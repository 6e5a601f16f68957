// Atomics, fences and ordered accesses that the new side makes at least as strong as the old.
import { type Both, both, groupBy } from '@asmgold/base';
import { SCOPES, type Semantics } from '@asmgold/isa';
import type { Code } from './code.js';

export interface Ordering {
  /** `red` stands for an `atom` whose result is not used. */
  joinsReductions: boolean;
  /** The spellings, as `unscopedSpelling` gives them, whose scope does not count. */
  unscoped: ReadonlySet<string>;
}

export const AS_WRITTEN: Ordering = { joinsReductions: false, unscoped: new Set() };

export const isAtomic = ({ opcode }: Semantics): boolean => opcode === 'atom' || opcode === 'red';

const SCOPED = new Set(['atom', 'red', 'ld', 'st', 'fence', 'membar']);

export const mayHaveScope = ({ opcode }: Semantics): boolean => SCOPED.has(opcode);

/** Absent for an instruction that has none. */
export const scopeOf = (semantics: Semantics) =>
  mayHaveScope(semantics) ? (semantics.scope ?? (isAtomic(semantics) ? 'gpu' : undefined)) : undefined;

/** One spelling for those that differ only in their scope, or in ways that the PTX ISA defines to be the same. */
export function unscopedSpelling(semantics: Semantics, joinsReductions: boolean): string {
  const { opcode, words, types } = semantics;
  const isImplied = (word: string) =>
    word === 'gl' || word === scopeOf(semantics) || (word === 'relaxed' && isAtomic(semantics));
  // A sum wraps whatever its sign, and a load's sign is applied when the register is written.
  const isUntyped = opcode === 'ld' || opcode === 'st';
  const typeNames = types.map(({ name, kind, width }) =>
    isUntyped ? `b${width}` : kind === 'signed' && words.includes('add') ? `u${width}` : name,
  );
  const kept = words.filter((word) => !isImplied(word)).map((word) => (word === 'shared::cta' ? 'shared' : word));
  return [opcode === 'red' && joinsReductions ? 'atom' : opcode, ...kept.sort(), ...typeNames].join('.');
}

/** Only an `atom` can be the read of an acquire pattern, which something later completes, perhaps in a caller. */
function mayAcquire(code: Code): boolean {
  const acquires = ({ category, opcode, order, writes, words }: Semantics) =>
    category === 'fence' ||
    category === 'call' ||
    writes === 'any' ||
    order === 'acquire' ||
    order === 'acq_rel' ||
    opcode === 'mbarrier' ||
    (category === 'barrier' && words.includes('cluster'));
  return !code.fn.entry || code.has(acquires);
}

export function commonOrdering(codes: Both<Code>): { ordering: Ordering; tuning: string[] } {
  const scoped = both((side) => [...codes[side].spellings.keys()].filter(scopeOf));
  const reduces = both((side) => scoped[side].some(({ opcode }) => opcode === 'red'));
  const isHarmless = (reduces.old || reduces.new) && !mayAcquire(codes.old) && !mayAcquire(codes.new);
  const joinsReductions = isHarmless || (reduces.old && !reduces.new);
  const tuning = joinsReductions && !isHarmless ? ['red becomes atom'] : [];

  const groups = both((side) => groupBy(scoped[side], (each) => unscopedSpelling(each, joinsReductions)));
  const unscoped = new Set<string>();
  for (const spelling of groups.old.keys()) {
    const ranks = both((side) => (groups[side].get(spelling) ?? []).map((each) => SCOPES.indexOf(scopeOf(each)!)));
    const [narrowest, widest] = [Math.min(...ranks.old), Math.max(...ranks.new)];
    if (narrowest >= widest || Math.max(...ranks.old) > Math.min(...ranks.new)) continue;
    unscoped.add(spelling);
    tuning.push(`the scope of ${spelling} widens from .${SCOPES[narrowest]} to .${SCOPES[widest]}`);
  }
  return { ordering: { joinsReductions, unscoped }, tuning };
}
