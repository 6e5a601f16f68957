// Normal forms of 0.1.0, whose readers dropped and renamed more than today's. The diff may call one `changed` against
// the very assembly that it was made from:
//
//   the assembly          its old normal form
//   .globl L1             .globl LBB0_0
//   L1: nop; ret          LBB0_0:
//                         nop
//
// Where the filtered golden beside it shows the instructions to be the same, only the lines that filters hide are left
// to judge, and these tests do that by their shapes. They may pass a golden, and never call a difference churn.
import { isDeepStrictEqual } from 'node:util';
import { type Both, both, groupBy, standardText } from '@asmgold/base';
import { haveSameMetadata } from './older-misreadings.js';

const RENUMBERED = new RegExp(
  [
    /(?:\.L|\bL|\$(?=[A-Za-z]))(?:[A-Z]*|func_end|tmp|anon\.|_x_)\d[\d_]*/,
    /(?<=\.str)[.\d]+/,
    /(?<=[A-Za-z_]\.|#attr|julia_\w{1,99}_)\d+/,
    /17h[\da-f]{16}E/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
/** What a filter may take for a directive or a comment. */
const HIDDEN = /^[.#;@!]/;
const DATA = /^\.\w*[\d,-]/;
/** Of PTX, cuobjdump's options and variables that no code names; of MLIR, the first line of an alias on two. */
const ONCE_DROPPED = /^ptxasOptions|^\.(?:global|const).*_INTERNAL_|^#\w+=$/;

/** A line without its blanks and comments. */
export const codeOf = (line: string) =>
  line.replace(/^\s*\/\*\w+\*\/|^\s*(?:[\da-f]{2} )+(?=\.)|(?:\/[/*]|\s[#;]\s).*/g, '').replace(/\s+/g, '');

/** And without the numbers in the names that were renumbered. */
export const shapeOf = (line: string) => codeOf(standardText(line).replace(RENUMBERED, 'L'));

const shapesOf = (text: string) => text.split('\n').map(shapeOf).filter(Boolean);

/**
 * For a baseline, which never failed: whether the assembly still has each of its lines, and perhaps more. A line is
 * looked for in today's normal form, and then in the raw text. Data is not, since debug sections hold every number.
 */
export function isStillHeld(baseline: string, normalized: string, raw: string, areInstructionsSame: boolean): boolean {
  if (!haveSameMetadata(baseline, raw)) return false;
  const normalLines = groupBy(shapesOf(normalized), String);
  // What starts like a label was put on a line of its own.
  const rawLines = groupBy(shapesOf(raw.replace(/^[ \t]*[\w.$]+:/gm, '$&\n')), String);
  return shapesOf(baseline).every((shape) => {
    const [isNormal, isRaw] = [normalLines, rawLines].map((lines) => lines.get(shape)?.pop() !== undefined);
    // Windows' unwind data had its section named again for each part.
    if (shape.startsWith('.section.xdata')) return normalLines.has(shape) || rawLines.has(shape);
    return isNormal || (isRaw && !DATA.test(shape)) || (areInstructionsSame && !HIDDEN.test(shape));
  });
}

/** For a normalized golden, which did fail: whether the hidden lines are the same, apart from those once dropped. */
export function hidesTheSame(texts: Both<string>): boolean {
  const held = shapesOf(texts.old).filter((shape) => HIDDEN.test(shape) || ONCE_DROPPED.test(shape));
  const known = new Set(held);
  const isKept = (shape: string) => (ONCE_DROPPED.test(shape) ? known.has(shape) : HIDDEN.test(shape));
  return isDeepStrictEqual(held, shapesOf(texts.new).filter(isKept));
}

export const LACKS_EVIDENCE =
  'this golden is of asmgold 0.1.0, which left out or renamed some things that count, so it cannot show whether what ' +
  'follows is new. If the code is as it was approved, run `asmgold approve` once to bring the golden up to date';

/** Those that no normal form numbered. */
const wordsOf = (text: string) =>
  (text.match(/[%@]?[\w.$]+/g) ?? []).filter((word) => !/^%\d+$|^\D.*\d$|^(?:Function|listing)$/.test(word));

/**
 * For a normalized golden with nothing beside it: whether the assembly has every word of it, so that it may be the very
 * text that was approved. It may as well have gained code, so this never passes anything.
 */
export function mayOnlyLack(texts: Both<string>, raw: string, language: string): boolean {
  if (language === 'ptx') {
    // No instruction of PTX was ever lost.
    const code = both((side) => shapesOf(texts[side]).filter((shape) => !shape.startsWith('.') && shape.endsWith(';')));
    if (!isDeepStrictEqual(code.old, code.new)) return false;
  }
  const given = [texts.new, raw].map((text) => groupBy(wordsOf(text), String));
  return wordsOf(texts.old).every((word) => given.map((words) => words.get(word)?.pop()).includes(word));
}
