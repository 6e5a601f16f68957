// The hot paths read character codes from a typed array, which is several times as fast as reading a string.

export enum Char {
  Tab = 9,
  Newline = 10,
  Space = 32,
  Bang = 33,
  Quote = 34,
  Hash = 35,
  Dollar = 36,
  Percent = 37,
  Star = 42,
  Dot = 46,
  Slash = 47,
  Zero = 48,
  Colon = 58,
  Semicolon = 59,
  Equals = 61,
  At = 64,
  Underscore = 95,
  SmallB = 98,
  SmallF = 102,
  SmallL = 108,
  Bar = 124,
}

/** Classes of characters. None holds the line feed, so a scan never leaves its line. */
export enum Class {
  Blank = 1 << 0,
  Letter = 1 << 1,
  Digit = 1 << 2,
  Word = 1 << 3,
  NameStart = 1 << 4,
  NamePart = 1 << 5,
  LabelPart = 1 << 6,
}

const PATTERNS: [Class, RegExp][] = [
  [Class.Blank, /[^\S\n]/],
  [Class.Letter, /[A-Za-z]/],
  [Class.Digit, /\d/],
  [Class.Word, /\w/],
  [Class.NameStart, /[A-Za-z_.]/],
  [Class.NamePart, /[\w$.]/],
  [Class.LabelPart, /[\w$.@]/],
];
const CLASSES = new Uint8Array(256);
for (const [bit, pattern] of PATTERNS) {
  for (let code = 0; code < 128; code++) if (pattern.test(String.fromCharCode(code))) CLASSES[code]! |= bit;
}

/**
 * One byte for each UTF-16 unit of a text, so that an offset means the same in both. No syntax lies beyond ASCII, so the
 * rest have stand-ins: a vertical tab for the no-break space, with which a web page indents, and a delete for all others.
 */
export type Codes = Uint8Array;

export function codesOf(text: string): Codes {
  const codes = new Uint8Array(text.length);
  if (new TextEncoder().encodeInto(text, codes).read === text.length) return codes;
  return codesOf(text.replaceAll('\u00a0', '\v').replace(/[\u0080-\uffff]/g, '\x7f'));
}

export const textOf = (codes: Codes): string => new TextDecoder().decode(codes);

/** Puts back what the stand-ins of a text stood for, from a text that holds those characters in the same order. */
export function withOriginals(text: string, original: () => string): string {
  if (!text.includes('\v') && !text.includes('\x7f')) return text;
  const originals = original().replace(/[^\v\x7f-\uffff]+/g, '');
  let next = 0;
  return text.replace(/[\v\x7f]/g, () => originals[next++]!);
}

/** For reading four characters at a time. */
export const wordsOf = (codes: Codes): DataView => new DataView(codes.buffer, codes.byteOffset, codes.length);

export function isIn(characters: Class, code: number): boolean {
  return (CLASSES[code]! & characters) !== 0;
}

/** The first offset from `start` on whose character is not one of `characters`. */
export function skip(characters: Class, codes: Codes, start: number): number {
  const classes = CLASSES;
  let at = start;
  while (classes[codes[at]!]! & characters) at++;
  return at;
}
