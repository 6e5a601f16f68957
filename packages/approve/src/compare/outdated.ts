// Goldens of 0.1.0. No raw assembly was kept with them, so they are judged on what they hold.
import { isDeepStrictEqual } from 'node:util';
import { both, groupBy, InputError, standardText } from '@asmgold/base';
import { diffTexts, isAccepted, normalize } from '@asmgold/diff';
import type { Code, DiffLimits, Reading } from './code.js';
import { asListing, type Listing, listingText } from './listing.js';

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

/** A line without what a normal form renumbers, or what 0.1.0 could not decode. */
const shapeOf = (line: string) => codeOf(standardText(line)).replace(/(?:\.L|\$L|\bL|\$)[A-Z]*\d[\d_]*/g, 'L');

/** Whether all that an old baseline holds is still in the assembly, which may have more that it left out. */
export function isStillHeld(baseline: Code, output: Code, reading: Reading): boolean {
  const shapes = ({ file, text }: Code) =>
    normalize(text, { ...reading, file })
      .split('\n')
      .map(shapeOf);
  const present = groupBy(shapes(output), (shape) => shape);
  return shapes(baseline).every((shape) => shape === '' || present.get(shape)?.pop() !== undefined);
}

const LABEL = /^\s*[^\s:]+:/;
const STUB = /@plt>?:\s*$/;

/**
 * Whether a listing is an old golden with what `labels` and `library` used to lose: labels, and lines that the old
 * normal form, `approved`, shows to have been there.
 */
export function onlyRestores(golden: string, output: string, approved: string): boolean {
  const linesOf = ({ asm }: Listing) => asm.filter(({ text }) => text.trim() !== '' && !STUB.test(text));
  const held = linesOf(asListing(golden));
  const known = new Set(approved.split('\n').map(shapeOf));
  let matched = 0;
  for (const { text, source } of linesOf(asListing(output))) {
    const line = held[matched];
    if (line && line.text === standardText(text) && isDeepStrictEqual(line.source, source)) matched++;
    else if (!LABEL.test(text) && !known.has(shapeOf(text))) return false;
  }
  return matched === held.length;
}
