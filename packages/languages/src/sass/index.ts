import { type Both, both, InputError } from '@asmgold/base';
import { SASS_FUNCTION, SASS_SIGN, SASS_WORD } from '@asmgold/filters/syntax/sass';
import { documentOf } from '../listing/document.js';
import { agreeOn } from '../listing/sole-difference.js';
import { refuseDamagedText, sampleOf } from '../listing/split.js';
import { isFunction, type KeyOf, Renaming, textOf } from '../statements.js';
import type { Unseen } from '../unseen.js';
import type { Item, Language, Statement, Token } from '../view.js';
import { nameOfRecord } from './attributes.js';
import { CubinReader, NAMING } from './items.js';
import { splitCubins } from './layout.js';
import { isSchedule, SCHEDULE_WORD } from './statements.js';

/** All that a filtered listing or an excerpt has. */
const BARE_INSTRUCTION =
  /^[ \t]*(?:(?:@!?U?P\d )?[A-Z][\w.]{1,60} U?R\d{1,3}, (?:RZ|c\[0x|SR_|desc\[)|RET\.(?:ABS|REL)\.NODEC R\d)/m;
const SHOWS_SCHEDULE = /[-\d]:[-\d]:[-Y]:[\da-f]\s|\.schedule 0x/;
const PRINTED_BITS = / [\da-f]{16,32} \*\//;
/** cuobjdump shows a zero where the linker is to put a function's address. */
const UNLINKED_CALL = /\bCALL\.ABS\S* 0x0\b/;
/** The table of the addresses of variables and external functions. */
const ADDRESS_BANK = 'c[0x4][';

function unseenIn(text: string): Unseen[] {
  const hasWords = SASS_WORD.test(text);
  const unseen: Unseen[] = [];
  if (!/^[ \t]*\.section[ \t]+\.nv\.(?:constant|info)/m.test(text)) unseen.push('constant-banks');
  if (UNLINKED_CALL.test(text)) unseen.push('relocations');
  if (!hasWords && !SHOWS_SCHEDULE.test(text)) unseen.push('scheduling');
  if (!hasWords && !PRINTED_BITS.test(text)) unseen.push('encodings');
  return unseen;
}

function withoutAddressSlot(tokens: Token[]): Token[] {
  const spells = (at: number) => textOf({ line: 0, tokens: tokens.slice(at, at + 5) }) === ADDRESS_BANK;
  const start = tokens.findIndex(({ text }, at) => text === 'c' && spells(at));
  if (start === -1 || !/^(?:U?RZ|0x[\da-f]+)$/.test(tokens[start + 5]?.text ?? '')) return tokens;
  return tokens.toSpliced(start + 5, 1).filter((token) => !token.quiet || isSchedule(token));
}

function haveSameInstructions(items: Both<Item>, keyOf: KeyOf): boolean {
  const isCode = ({ tokens }: Statement) =>
    tokens.some(({ role, defines }) => role === 'opcode' || defines) || tokens[0]!.text === SCHEDULE_WORD;
  const { old, new: now } = both((side) => items[side].body.filter(isCode));
  return isFunction(items.old) && new Renaming(keyOf).firstDifference(old, now) === undefined;
}

export const sass: Language = {
  name: 'sass',
  extensions: ['.sass'],
  recognizes(text) {
    const sample = sampleOf(text);
    return (
      SASS_SIGN.test(sample) ||
      BARE_INSTRUCTION.test(sample) ||
      (SASS_FUNCTION.test(sample) && /^\s+EXIT\b/m.test(sample))
    );
  },
  read(text, { file, without = new Set() }) {
    refuseDamagedText(text, file);
    const unseen = unseenIn(text);
    const listings = splitCubins(text).map((cubin) =>
      Object.assign(new CubinReader(cubin, without).read(), { unseen }),
    );
    if (listings.length === 0) throw new InputError('holds no SASS', { file, line: 1, column: 1 });
    return documentOf(listings, NAMING);
  },
  soleDifference(items, keyOf) {
    if (agreeOn(items, keyOf, (tokens) => tokens.filter((token) => !isSchedule(token))))
      return 'only its scheduling bits differ';
    if (agreeOn(items, keyOf, (tokens) => tokens.filter(({ quiet }) => !quiet))) return 'only its encodings differ';
    if (agreeOn(items, keyOf, withoutAddressSlot)) return 'only offsets in bank 4, the table of addresses, differ';
    return haveSameInstructions(items, keyOf) ? 'its instructions are the same' : undefined;
  },
  describe: (edits) =>
    edits
      .flatMap((edit) => nameOfRecord(textOf((edit.new ?? edit.old)!)) ?? [])
      .map((record) => `attribute: ${record}`),
};
