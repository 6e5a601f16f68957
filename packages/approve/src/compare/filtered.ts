import { both } from '@asmgold/base';
import type { Comparison } from '../result.js';
import { linePatch, preview } from './line-patch.js';
import { annotatedText, asListing, differingKeys, listingText } from './listing.js';
import { changed, passes } from './verdict.js';

/** Two filtered texts, with nothing known of the assembly behind them. */
export function compareListings(golden: string | undefined, output: string): Comparison {
  if (golden === output) return { verdict: 'identical' };
  if (golden === undefined) return { verdict: 'new', patch: preview(listingText(asListing(output))) };
  const listings = { old: asListing(golden), new: asListing(output) };
  const texts = both((side) => listingText(listings[side]));
  if (texts.old !== texts.new) return changed({ patch: linePatch(texts.old, texts.new) });
  const keys = differingKeys(listings);
  if (keys.length === 0)
    return changed({ reason: 'the listing differs only in its JSON', patch: linePatch(golden, output) });
  return changed({
    reason: `the listing differs only in ${keys.map((key) => `"${key}"`).join(' and ')}`,
    patch: linePatch(annotatedText(listings.old, keys), annotatedText(listings.new, keys)),
  });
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
  if (diff && !passes(code, 'rounding')) return code;
  const unexplained = (cause: string | undefined): Comparison => {
    const { reason, patch } = compareListings(golden, output);
    return changed({ reason: [cause, reason].filter(Boolean).join('; '), patch });
  };
  if (!passes(code, 'rounding')) return unexplained(code.reason);
  const cause = doubt();
  if (cause !== undefined) return unexplained(cause);
  if (verdict !== 'identical') return { verdict, diff };
  return { verdict: 'renamed', reason: 'only comments, source positions or layout differ' };
}
