// Where one side has `st.v2.b32` and the other two `st.b32`, both sides' accesses are cut into pieces of four bytes.
import type { Both } from '@asmgold/base';
import { cached, SIDES } from '@asmgold/base';
import type { Semantics } from '@asmgold/isa';
import type { Code } from './code.js';

/** As written, but `shared` for `shared::cta`, and `generic` where none is. */
export const spaceOf = ({ space }: Semantics): string => (space === 'shared::cta' ? 'shared' : (space ?? 'generic'));

/** The size of a piece, for each space in which loads or stores of one size give way to those of another. */
export function commonPieces(codes: Both<Code>): { pieces: Map<string, number>; tuning: string[] } {
  const gains = { load: new Map<string, Map<number, number>>(), store: new Map<string, Map<number, number>>() };
  for (const side of SIDES) {
    for (const { semantics } of codes[side].instructions) {
      const { effect, types, lanes } = semantics;
      if ((effect !== 'load' && effect !== 'store') || types.length !== 1 || semantics.space?.startsWith('param'))
        continue;
      const bySize = cached(gains[effect], spaceOf(semantics), () => new Map<number, number>());
      const bytes = (types[0]!.width * lanes) / 8;
      bySize.set(bytes, (bySize.get(bytes) ?? 0) + (side === 'new' ? 1 : -1));
    }
  }
  const pieces = new Map<string, number>();
  const tuning: string[] = [];
  for (const [effect, bySpace] of Object.entries(gains)) {
    for (const [space, bySize] of bySpace) {
      const sizes = (sign: number) =>
        [...bySize].flatMap(([bytes, gain]) => (Math.sign(gain) === sign ? bytes : [])).sort((a, b) => a - b);
      const [lost, gained] = [sizes(-1), sizes(1)];
      if (lost.length === 0 || gained.length === 0) continue;
      pieces.set(space, Math.max(1, Math.min(lost[0]!, gained[0]!, pieces.get(space) ?? Number.POSITIVE_INFINITY)));
      tuning.push(`${space} ${effect}s of ${lost.join(' and ')} bytes become ${effect}s of ${gained.join(' and ')}`);
    }
  }
  return { pieces, tuning };
}
