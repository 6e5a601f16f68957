import type { Both } from '@asmgold/base';
import type { PtxSymbol } from '@asmgold/ptx';
import type { Evaluation } from './evaluate/evaluation.js';
import type { Parting } from './parting.js';

export interface ProveOptions {
  /** Names a module-level symbol of either side. Two symbols are taken for one when their keys are equal. */
  symbolKey?: (symbol: PtxSymbol, side: 'old' | 'new') => string;
  /** The most steps that the proof may take. Where it is given, no long function is given up on after an excerpt. */
  budget?: number;
  /** Hears of the two sides' values, so that nobody need build them again. They may be those of excerpts. */
  onEvaluated?: (evaluations: Both<Evaluation>) => void;
}

export type Outcome =
  /**
   * The same results. `assumes` names what the proof took for granted, and `tuning` how the sides differ in ways that
   * change no result. A function is `equivalent` only where both are empty.
   */
  | { outcome: 'equivalent'; rules: string[]; assumes: string[]; tuning: string[] }
  /**
   * Not proved, which is not the same as proved different. It is the first of its `partings`, one an unmet obligation.
   */
  | ({ outcome: 'unproved'; partings: Parting[]; tuning: string[] } & Parting)
  | { outcome: 'budget'; detail: string };

/**
 * For each statement of each body, a number for what it computes, or 0 where there is none. Equal
 * numbers mean equal values, across the sides too. After a failure they may lean on an assumption. A hint for
 * alignment, never a verdict.
 */
export interface ValueNumbers {
  old: Int32Array;
  new: Int32Array;
  /**
   * For each old statement, the number of the value that its users were given. Where that is not its own, it is an
   * edit: the later numbers hold only with the new statement in its place.
   */
  handedOn?: Int32Array;
}

export type Proof = Outcome & { values?: ValueNumbers };
