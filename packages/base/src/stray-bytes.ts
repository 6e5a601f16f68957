// A byte that is not UTF-8 stands in text as a private-use character, 0xE9 as U+10FEE9. Unlike U+FFFD that keeps two
// such bytes apart, and unlike a lone surrogate it survives being written to a golden.
const BASE = 0x10fe00;

/** Captures, so that `split` keeps the runs. */
export const STRAY_RUN = /([\u{10FE80}-\u{10FEFF}]+)/gu;

export const strayCharacter = (byte: number): string => String.fromCodePoint(BASE + byte);

export const strayByte = (character: string): number => character.codePointAt(0)! - BASE;

export const isStray = (piece: string): boolean => piece.search(STRAY_RUN) === 0;
