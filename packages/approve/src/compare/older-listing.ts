// Filtered goldens of 0.1.0. No raw assembly was kept with them, so the filter cannot be run on it again.
import { isDeepStrictEqual } from 'node:util';
import { both, InputError, standardText } from '@asmgold/base';
import { diffTexts, isAccepted } from '@asmgold/diff';
import type { DiffLimits } from './code.js';
import { asListing, type Listing, listingText } from './listing.js';
import { codeOf, shapeOf } from './older-normal-form.js';

const LABEL = /^\s*[^\s:]+:/;
const labelOf = (line: string) => /^\s*([^\s:]+):\s*$/.exec(line)?.[1];
const STUB = /@plt>?:\s*$/;

/**
 * Whether a filter was given other input, where the code is churn. A filter only leaves lines out, so each listing must
 * have one that the other lacks. The user's own, which `ownFilter` marks, must also have left the listings churn.
 */
export function showsOtherInput(golden: string, output: string, ownFilter: DiffLimits | undefined): boolean {
  const texts = { old: listingText(asListing(golden)), new: listingText(asListing(output)) };
  if (texts.old === texts.new) return !ownFilter;
  const lines = both((side) => new Set(texts[side].split('\n').map(codeOf)));
  const exceeds = (these: Set<string>, those: Set<string>) => [...these].some((line) => !those.has(line));
  if (!exceeds(lines.old, lines.new) || !exceeds(lines.new, lines.old)) return false;
  if (!ownFilter) return true;
  try {
    const sources = both((side) => ({ file: side, text: texts[side] }));
    return isAccepted(diffTexts(sources.old, sources.new, { ...ownFilter, review: false }), 'equivalent');
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return false;
  }
}

/**
 * Whether a listing is an old golden with what the filters used to lose: for `labels` a label and its data, and for
 * `library` any code. With `held`, an old normal form, what it gained must be there.
 */
export function onlyRestores(golden: string, output: string, filters: string, held?: string): boolean {
  const linesOf = ({ asm }: Listing) => asm.filter(({ text }) => text.trim() !== '' && !STUB.test(text));
  const listed = linesOf(asListing(golden));
  const known = held === undefined ? undefined : new Set(held.split('\n').map(shapeOf));
  const wasThere = (text: string) => !known || LABEL.test(text) || known.has(shapeOf(text));
  const mayBeLost = (text: string) =>
    filters.includes('library') || (filters.includes('labels') && (LABEL.test(text) || /^\s*\./.test(text)));
  let matched = 0;
  for (const { text, source } of linesOf(asListing(output))) {
    const line = listed[matched];
    if (line?.text === standardText(text) && isDeepStrictEqual(line.source, source)) matched++;
    else if (!mayBeLost(text) || !wasThere(text)) return false;
  }
  return matched === listed.length;
}

/** With no code to go by: whether a listing has only gained labels that the golden uses, and does not define. */
export function onlyDefinesLabels(golden: string, output: string): boolean {
  const [held, given] = [asListing(golden), asListing(output)];
  const defined = new Set([...Object.keys(held.labelDefinitions ?? {}), ...held.asm.map(({ text }) => labelOf(text))]);
  const used = new Set(
    listingText(held)
      .match(/[\w.$]+/g)
      ?.map((word) => word.replace(/^(\d+)[bf]$/, '$1')),
  );
  const isRestored = (label: string | undefined) => label !== undefined && used.has(label) && !defined.has(label);
  const rest = given.asm.filter(({ text }) => !isRestored(labelOf(text)));
  const linesOf = (asm: Listing['asm']) => asm.map(({ text, source }) => [text, source]);
  return rest.length < given.asm.length && isDeepStrictEqual(linesOf(rest), linesOf(held.asm));
}
