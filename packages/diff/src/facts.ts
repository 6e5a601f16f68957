import type { Reason, Verdict } from './result.js';

/** What is known of one item. Each fact stands by itself; `verdict.ts` draws the verdict from them. */
export interface Facts {
  /** How its own statements compare: the same text, the same up to renaming, proved to give the same results, or not. */
  body: 'identical' | 'renamed' | 'equivalent' | 'unproved' | 'added' | 'removed';
  /** Where an unproved body parts. */
  parting: Reason | undefined;
  /** All that kept it from a proof is that ptxas may round the sides otherwise. */
  mayRoundOtherwise: boolean;
  /** The rule families that a proof used. */
  rules: string[];
  /** What a proof took for granted. */
  assumes: string[];
  /** How the bodies differ in ways that change no result. */
  tuning: string[];
  /** How its name, linkage, parameters or tuning directives differ. */
  interfaceChanges: string[];
  /** Whether the same code under those two interfaces gives the same results. */
  allowsProof: boolean;
  /** The worst verdict of what it reaches. */
  reaches: Verdict;
  /** The changed items that it reaches. */
  causes: string[];
}

export const factsOf = (body: Facts['body']): Facts => ({
  body,
  parting: undefined,
  mayRoundOtherwise: false,
  rules: [],
  assumes: [],
  tuning: [],
  interfaceChanges: [],
  allowsProof: true,
  reaches: 'identical',
  causes: [],
});
