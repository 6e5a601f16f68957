// Goldens of 0.1.0. No raw assembly was kept with them, so they are judged on what they hold.
import { isDeepStrictEqual } from 'node:util';
import { type Both, both, groupBy, InputError, numbering, standardText } from '@asmgold/base';
import { diffTexts, isAccepted, normalize } from '@asmgold/diff';
import type { Code, DiffLimits, Reading } from './code.js';
import { asListing, type Listing, listingText } from './listing.js';

const RENUMBERED =
  /(?:\.L|\$L|L|\$)(?:[A-Z]*|func_end|tmp|anon\.)\d[\d_]*|(?<=\.str)[.\d]+|(?<=\.|julia_\w{1,99}_)\d+|17h[\da-f]{16}E/g;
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

const wordsOf = (text: string) => text.match(/[\w.$]+|\S/g) ?? [];

function metadataOf(text: string): string | undefined {
  const [start, end] = [text.indexOf('.amdgpu_metadata'), text.indexOf('.end_amdgpu_metadata')];
  return start === -1 || end < start ? undefined : text.slice(start, end);
}

/** 0.1.0 laid out AMD's YAML as labels and instructions. Where its words are the output's, it gets that layout back. */
export function withMetadataLaidOut(golden: string, output: string): string {
  const held = metadataOf(golden);
  const given = held && metadataOf(output);
  const wasLaidOut = held && given && !/^ {2,}- /m.test(held) && isDeepStrictEqual(wordsOf(held), wordsOf(given));
  return wasLaidOut ? golden.replace(held, () => given) : golden;
}

/** 0.1.0 took the number of any `julia_set_3` for a counter. Only a filtered golden then holds the true name. */
export function isNumberedOtherwise(texts: Both<string>): boolean {
  const spellings = both((side) => {
    const numberOf = numbering<string>();
    return wordsOf(texts[side]).map((word) => (word.includes('julia_') ? numberOf(word) : word));
  });
  return isDeepStrictEqual(spellings.old, spellings.new);
}

const LABEL = /^\s*[^\s:]+:/;
const STUB = /@plt>?:\s*$/;

/**
 * Whether a listing is an old golden with what the filters used to lose: for `labels` a label and its data, and for
 * `library` any code. `held` is the old normal form, where it is not known to hold all of the code.
 */
export function onlyRestores(golden: string, output: string, filters: string, held: string | undefined): boolean {
  const linesOf = ({ asm }: Listing) => asm.filter(({ text }) => text.trim() !== '' && !STUB.test(text));
  const listed = linesOf(asListing(golden));
  const known = held === undefined ? undefined : new Set(held.split('\n').map(shapeOf));
  const wasThere = (text: string) => !known || known.has(shapeOf(text));
  const mayBeLost = (text: string) =>
    filters.includes('library') || (filters.includes('labels') && (LABEL.test(text) || /^\s*\./.test(text)));
  let matched = 0;
  for (const { text, source } of linesOf(asListing(output))) {
    const line = listed[matched];
    if (line?.text === standardText(text) && isDeepStrictEqual(line.source, source)) matched++;
    else if (!mayBeLost(text) || !(LABEL.test(text) || wasThere(text))) return false;
  }
  return matched === listed.length;
}
