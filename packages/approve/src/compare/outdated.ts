// Goldens of 0.1.0. No raw assembly was kept with them, so they are judged on what they hold.
import { both, InputError } from '@asmgold/base';
import { diffTexts, isAccepted } from '@asmgold/diff';
import type { DiffLimits } from './code.js';
import { asListing, listingText } from './listing.js';

const codeOf = (line: string) => line.replace(/(?:\/\/|\s[#;]\s).*/, '').replace(/\s+/g, '');

/**
 * Whether a filter was given other input, where the code is churn. A filter only leaves lines out, so each listing must
 * have one that the other lacks. The user's own, which `ownFilter` marks, must also have left the listings churn.
 */
export function showsOtherInput(golden: string, output: string, ownFilter: DiffLimits | undefined): boolean {
  const texts = { old: listingText(asListing(golden)), new: listingText(asListing(output)) };
  if (texts.old === texts.new) return !ownFilter;
  const lines = both((side) => new Set(texts[side].split('\n').map(codeOf)));
  const hasOwn = both((side) => [...lines[side]].some((line) => !lines[side === 'old' ? 'new' : 'old'].has(line)));
  if (!hasOwn.old || !hasOwn.new) return false;
  if (!ownFilter) return true;
  try {
    const { old, new: received } = both((side) => ({ file: side, text: texts[side] }));
    return isAccepted(diffTexts(old, received, { ...ownFilter, review: false }).verdict, 'equivalent');
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return false;
  }
}
