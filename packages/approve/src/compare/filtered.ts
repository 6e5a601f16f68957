import { both } from '@asmgold/base';
import { worstVerdict } from '@asmgold/diff';
import type { Comparison } from '../result.js';
import { linePatch, preview } from './line-patch.js';
import { annotatedText, asListing, differingKeys, listingText } from './listing.js';

/** Two filtered texts, with nothing known of the assembly behind them. */
export function compareListings(golden: string | undefined, output: string): Comparison {
  if (golden === output) return { verdict: 'identical' };
  if (golden === undefined) return { verdict: 'new', patch: preview(listingText(asListing(output))) };
  const listings = { old: asListing(golden), new: asListing(output) };
  const texts = both((side) => listingText(listings[side]));
  if (texts.old !== texts.new) return { verdict: 'changed', patch: linePatch(texts.old, texts.new) };
  const keys = differingKeys(listings);
  if (keys.length === 0)
    return { verdict: 'changed', reason: 'the listing differs only in its JSON', patch: linePatch(golden, output) };
  return {
    verdict: 'changed',
    reason: `the listing differs only in ${keys.map((key) => `"${key}"`).join(' and ')}`,
    patch: linePatch(annotatedText(listings.old, keys), annotatedText(listings.new, keys)),
  };
}

export interface Evidence {
  /** How the whole assembly stands to what was approved. */
  code: Comparison;
  /** Why the filter may be the cause, if it may. */
  doubt(): string | undefined;
}

/** A filtered golden that differs takes the verdict of the code, as long as the filter is the one that made it. */
export function explainListing(golden: string, output: string, { code, doubt }: Evidence): Comparison {
  const { verdict, diff } = code;
  if (verdict === 'changed' && diff) return code;
  const isCleared = verdict !== 'changed' && verdict !== 'new';
  const cause = isCleared ? doubt() : code.reason;
  if (isCleared && cause === undefined) {
    const reason = verdict === 'identical' ? 'only comments, source positions or layout differ' : undefined;
    return { verdict: worstVerdict(['renamed', verdict]), reason, diff };
  }
  const listed = compareListings(golden, output);
  return { ...listed, reason: [cause, listed.reason].filter(Boolean).join('; ') || undefined };
}
