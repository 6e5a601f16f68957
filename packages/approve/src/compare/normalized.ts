import { lazy } from '../lazy.js';
import type { Comparison } from '../result.js';
import { type Code, compareCode, normalizeLike, type Reading } from './code.js';
import { isLaidOutOtherwise, isNumberedOtherwise } from './outdated.js';
import { isChanged } from './verdict.js';

/** `hasOldListing`: a filtered golden of 0.1.0 is checked beside it. */
export function compareNormalized(golden: Code, output: Code, reading: Reading, hasOldListing = false): Comparison {
  const comparison = compareCode(golden, output, reading);
  if (!isChanged(comparison.verdict) || !comparison.diff) return comparison;
  const texts = lazy(() => ({ old: golden.text, new: normalizeLike(output, reading, golden.text) }));
  const isSame =
    (reading.language === 'gnu' && isLaidOutOtherwise(texts())) ||
    (hasOldListing && golden.text.includes('julia_') && isNumberedOtherwise(texts()));
  return isSame ? { verdict: 'renamed' } : comparison;
}
