// What the evaluation of one side may rely on because of the other, worked out before either is evaluated.
import type { Both } from '@asmgold/base';
import type { PtxFunction } from '@asmgold/ptx';

export const NO_OVERFLOW = "the old side's signed 32-bit index arithmetic does not overflow";

/** Ways to see more, each of which costs the verdict `equivalent`. */
export interface Leniency {
  /** Take `NO_OVERFLOW` for granted. */
  noOverflow?: boolean;
}

export interface Ground {
  /** Whether `graph.overflow` is in use. */
  noOverflow: boolean;
}

export interface CommonGround {
  sides: Both<Ground>;
  /** What a proof on this ground takes for granted. */
  assumes: string[];
  /** How the sides differ in ways that this ground hides. */
  tuning: string[];
}

/** For a function that stands alone. */
export const soloGround = (_fn: PtxFunction): Ground => ({ noOverflow: false });

export function commonGround(_functions: Both<PtxFunction>, { noOverflow = false }: Leniency): CommonGround {
  return { sides: { old: { noOverflow }, new: { noOverflow } }, assumes: noOverflow ? [NO_OVERFLOW] : [], tuning: [] };
}
