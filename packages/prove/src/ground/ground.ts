// What the evaluation of one side may rely on because of the other, worked out before either is evaluated.
import { type Both, both } from '@asmgold/base';
import type { PtxFunction } from '@asmgold/ptx';
import { type Accesses, commonAccesses, EACH_AS_WRITTEN } from './accesses.js';
import { codeOf } from './code.js';
import { findIndexArithmetic, type IndexArithmetic } from './index-arithmetic.js';
import { ANY_BLOCK, type BlockShape, commonBlock } from './launch.js';
import { AS_WRITTEN, commonOrdering, type Ordering } from './ordering.js';

export const NO_OVERFLOW = "the old side's signed 32-bit index arithmetic does not overflow";

export interface Ground {
  block: BlockShape;
  ordering: Ordering;
  accesses: Accesses;
  /** Present where the old side is taken not to overflow. */
  noOverflow?: IndexArithmetic;
}

export interface CommonGround {
  sides: Both<Ground>;
  /** What a proof on this ground takes for granted. */
  assumes: string[];
  /** How the sides differ in ways that this ground hides. */
  tuning: string[];
}

/** For a function that stands alone. */
export const SOLO_GROUND: Ground = { block: ANY_BLOCK, ordering: AS_WRITTEN, accesses: EACH_AS_WRITTEN };

/** Absent where no launch suits both sides, as anything at all would hold of those that do. */
export function commonGround(functions: Both<PtxFunction>): CommonGround | undefined {
  const block = commonBlock(functions);
  if (block === undefined) return undefined;
  const codes = both((side) => codeOf(functions[side]));
  const { ordering, tuning: ofOrdering } = commonOrdering(codes);
  const { accesses, tuning: ofAccesses } = commonAccesses(codes);
  return { sides: both(() => ({ block, ordering, accesses })), assumes: [], tuning: [...ofOrdering, ...ofAccesses] };
}

/** The same ground with the assumption added; absent where the old side has no arithmetic for it to speak of. */
export function withoutOverflow(ground: CommonGround, functions: Both<PtxFunction>): CommonGround | undefined {
  const old = findIndexArithmetic(codeOf(functions.old), true);
  if (old.exact.size === 0 || old.extensions.size === 0) return undefined;
  const found = { old, new: findIndexArithmetic(codeOf(functions.new), false) };
  return {
    ...ground,
    sides: both((side) => ({ ...ground.sides[side], noOverflow: found[side] })),
    assumes: [NO_OVERFLOW],
  };
}
