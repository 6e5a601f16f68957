import { InputError } from '@asmgold/base';
import { worstVerdict } from '@asmgold/diff';
import type { Comparison } from '../result.js';
import { compareCode, type Reading } from './code.js';
import { filterFault } from './filter-faults.js';
import { linePatch, preview } from './line-patch.js';
import { annotatedText, differingKeys, type Listing, listingText, parseListing } from './listing.js';

/** How the whole assembly compares with what was last approved. It shows what the filters hide. */
export type Unfiltered = Comparison & { reading?: Reading; assembly?: string };

/** A user's filter may give plain text. */
function asListing(text: string): Listing {
  return (
    parseListing(text) ?? {
      asm: text
        .split('\n')
        .slice(0, -1)
        .map((line) => ({ text: line })),
    }
  );
}

function compareSameText(golden: string, output: string, before: Listing, after: Listing): Comparison {
  const keys = differingKeys(before, after);
  if (keys.length === 0) {
    return {
      verdict: 'changed',
      reason: 'the listing is the same; only its JSON differs',
      patch: linePatch(golden, output),
    };
  }
  return {
    verdict: 'changed',
    reason: `the assembly is the same; it differs only in ${keys.map((key) => `"${key}"`).join(' and ')}`,
    patch: linePatch(annotatedText(before, keys), annotatedText(after, keys)),
  };
}

/** The listings must be churn in their own right too, or a filter that loses an instruction would pass. */
function compareListedCode(before: string, after: string, reading: Reading): Comparison {
  try {
    return compareCode({ file: 'approved', text: before }, { file: 'received', text: after }, reading);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { verdict: 'changed' };
  }
}

export function compareFiltered(golden: string | undefined, output: string, unfiltered: () => Unfiltered): Comparison {
  if (golden === output) return { verdict: 'identical' };
  const after = asListing(output);
  const newText = listingText(after);
  if (golden === undefined) return { verdict: 'new', patch: preview(newText) };
  const before = asListing(golden);
  const oldText = listingText(before);
  if (oldText === newText) return compareSameText(golden, output, before, after);

  const changed = (reason?: string): Comparison => ({ verdict: 'changed', reason, patch: linePatch(oldText, newText) });
  const { reading, assembly = '', ...whole } = unfiltered();
  if (whole.verdict === 'changed' && whole.diff) return whole;
  if (whole.verdict === 'changed' || whole.verdict === 'new' || !reading) return changed(whole.reason);
  const fault = filterFault(before, after, assembly, reading.language);
  if (fault !== undefined) return changed(`the code is churn, but the listing is not: ${fault}`);
  const listed = compareListedCode(oldText, newText, reading).verdict;
  if (listed === 'changed' || listed === 'new')
    return changed('the code is churn, but the listing could not be shown to be');
  return { verdict: worstVerdict(['renamed', listed, whole.verdict]), diff: whole.diff };
}
