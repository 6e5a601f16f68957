import type { Comparison } from '../result.js';
import { type Code, compareCode, normalizeLike, type Reading } from './code.js';
import { isNumberedOtherwise, withMetadataLaidOut } from './outdated.js';
import { isChanged } from './verdict.js';

/** `hasOldListing`: a filtered golden of 0.1.0 is checked beside it. */
export function compareNormalized(golden: Code, output: Code, reading: Reading, hasOldListing = false): Comparison {
  const comparison = compareCode({ ...golden, text: withMetadataLaidOut(golden.text, output.text) }, output, reading);
  if (!isChanged(comparison.verdict) || !hasOldListing || !golden.text.includes('julia_')) return comparison;
  const texts = { old: golden.text, new: normalizeLike(output, reading, golden.text) };
  return isNumberedOtherwise(texts) ? { verdict: 'renamed' } : comparison;
}
