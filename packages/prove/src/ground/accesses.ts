// Plain loads and stores that the two sides write differently. Where one has `st.v2.b32` and the other two `st.b32`,
// both sides' stores are cut into pieces of four bytes.
import { type Both, cached, SIDES } from '@asmgold/base';
import type { Semantics } from '@asmgold/isa';
import type { Code } from './code.js';

export interface Accesses {
  /** By space, the most bytes that are read or written as one. */
  pieces: ReadonlyMap<string, number>;
  /** The spaces whose variables are known when they are reached through a generic address. */
  resolved: readonly ('shared' | 'local')[];
}

export const EACH_AS_WRITTEN: Accesses = { pieces: new Map(), resolved: [] };

/** As written, but `shared` for `shared::cta`, and `generic` where none is. */
export const spaceOf = ({ space }: Semantics): string => (space === 'shared::cta' ? 'shared' : (space ?? 'generic'));

/** How many more the new side has than the old, by space and then by size. */
type Gains = Map<string, Map<number, number>>;

function gainsOf(codes: Both<Code>, kind: 'load' | 'store'): Gains {
  const gains: Gains = new Map();
  for (const side of SIDES) {
    for (const [semantics, count] of codes[side].spellings) {
      const { effect, types, lanes, space } = semantics;
      if (effect !== kind || types.length !== 1 || types[0]!.width < 8 || space?.startsWith('param')) continue;
      const bySize = cached(gains, spaceOf(semantics), () => new Map<number, number>());
      const bytes = (types[0]!.width * lanes) / 8;
      bySize.set(bytes, (bySize.get(bytes) ?? 0) + (side === 'new' ? count : -count));
    }
  }
  return gains;
}

export function commonAccesses(codes: Both<Code>): { accesses: Accesses; tuning: string[] } {
  const pieces = new Map<string, number>();
  const resolved = new Set<'shared' | 'local'>();
  const tuning: string[] = [];
  for (const kind of ['load', 'store'] as const) {
    const gains = gainsOf(codes, kind);
    for (const [space, bySize] of gains) {
      const sizes = (sign: number) =>
        [...bySize].flatMap(([bytes, gain]) => (Math.sign(gain) === sign ? bytes : [])).sort((a, b) => a - b);
      const [lost, gained] = [sizes(-1), sizes(1)];
      if (lost.length === 0 || gained.length === 0) continue;
      pieces.set(space, Math.min(lost[0]!, gained[0]!, pieces.get(space) ?? Number.POSITIVE_INFINITY));
      tuning.push(`${space} ${kind}s go from ${lost.join(' and ')} to ${gained.join(' and ')} bytes`);
    }
    const gainIn = (space: string) => [...(gains.get(space)?.values() ?? [])].reduce((all, gain) => all + gain, 0);
    for (const space of ['shared', 'local'] as const) {
      if (gainIn(space) * gainIn('generic') >= 0) continue;
      resolved.add(space);
      tuning.push(gainIn(space) > 0 ? `generic ${kind}s become ${space}` : `${space} ${kind}s become generic`);
    }
  }
  const isAsWritten = tuning.length === 0;
  return { accesses: isAsWritten ? EACH_AS_WRITTEN : { pieces, resolved: [...resolved] }, tuning };
}
