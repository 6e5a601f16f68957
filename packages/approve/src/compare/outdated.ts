// Goldens of 0.1.0. No raw assembly was kept with them, so they are judged on what they hold.
import { isDeepStrictEqual } from 'node:util';
import { type Both, both, groupBy, InputError, numbering, standardText } from '@asmgold/base';
import { diffTexts, isAccepted, normalize } from '@asmgold/diff';
import type { Code, DiffLimits, Reading } from './code.js';
import { asListing, type Listing, listingText } from './listing.js';

const RENUMBERED =
  /(?:\.L|\$L|L|\$)(?:[A-Z]*|func_end|tmp|\.?str\.?|anon\.)\d[\d_]*|(?<=\.|julia_\w{1,99}_)\d+|17h[\da-f]{16}E/g;
const DATA = /^\.\w*[\d,-]/;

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

/** A line without its blanks, or the names that 0.1.0 renumbered. */
const shapeOf = (line: string) => codeOf(standardText(line)).replace(RENUMBERED, 'L');

/**
 * Whether all that an old baseline holds is still in the assembly, which may have more that it left out. A line is
 * looked for in today's normal form, and then in the raw text. Data is not, since debug sections hold every number.
 */
export function isStillHeld(baseline: Code, output: Code, reading: Reading): boolean {
  const shapesOf = (text: string) => text.split('\n').map(shapeOf);
  const normal = groupBy(shapesOf(normalize(output.text, { ...reading, file: output.file })), String);
  // What starts like a label was put on a line of its own.
  const raw = groupBy(shapesOf(output.text.replace(/^[ \t]*[\w.$]+:/gm, '$&\n')), String);
  const lost = shapesOf(baseline.text).filter((shape) => {
    const [isNormal, isRaw] = [normal, raw].map((lines) => lines.get(shape)?.pop() !== undefined);
    return shape !== '' && !isNormal && !(isRaw && !DATA.test(shape));
  });
  return lost.length === 0;
}

/** The words of a text, with numbers for the names that `isRenamed`. */
function spelling(text: string, isRenamed: (word: string) => boolean): string {
  const numberOf = numbering<string>();
  const words = text.match(/"(?:[^"\\\n]|\\.)*"|'\\?.|[\w.$]+|\S/g) ?? [];
  return words.map((word) => (isRenamed(word) ? `\0${numberOf(word)}` : word)).join(' ');
}

/**
 * Whether two normal forms of GNU assembly differ only in line breaks, blanks and the names of their own local labels.
 * 0.1.0 laid out what it did not understand, such as AMD's metadata, as if it were labels and instructions.
 */
export function isLaidOutOtherwise(texts: Both<string>): boolean {
  const spellings = both((side) => {
    const defined = new Set(texts[side].match(/^\.L[\w.$]+(?=:)/gm));
    return spelling(texts[side], (word) => defined.has(word));
  });
  return spellings.old === spellings.new;
}

/** 0.1.0 took the number of any `julia_set_3` for a counter. Only a filtered golden then holds the true name. */
export function isNumberedOtherwise(texts: Both<string>): boolean {
  const spellings = both((side) => spelling(texts[side], (word) => word.includes('julia_')));
  return spellings.old === spellings.new;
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
