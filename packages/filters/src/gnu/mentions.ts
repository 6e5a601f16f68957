import { Char, Class, type Codes, isIn, skip } from '../characters.js';
import { type LabelMention, mentionAt, NO_MENTIONS } from '../document.js';
import { NO_SYMBOL, type Symbols } from './symbols.js';

/** The output text, and the labels that it defines. */
export interface Page {
  text: string;
  codes: Codes;
  words: DataView;
  symbols: Symbols;
  /** The 1-based line of each symbol's definition, or 0. */
  definedAt: Int32Array;
}

/** The labels that are mentioned in the operands of the line that starts at `start`. */
export function findMentions({ text, codes, words, symbols, definedAt }: Page, start: number): readonly LabelMention[] {
  let mentions: LabelMention[] | undefined;
  for (let at = skip(Class.Letter, codes, skip(Class.Blank, codes, start)); ; ) {
    const code = codes[at]!;
    if (code === Char.Newline || code === Char.Hash || code === Char.Semicolon) return mentions ?? NO_MENTIONS;
    const startsName =
      code === Char.Dollar
        ? codes[at + 1] !== Char.Dot
        : isIn(Class.NameStart, code) || code === Char.At || code === Char.Quote;
    if (!startsName) {
      at++;
      continue;
    }
    let nameEnd = skip(Class.NamePart, codes, at + 1);
    if (codes[nameEnd] === Char.Quote) nameEnd++;
    let end = nameEnd;
    while (codes[end] === Char.At && isIn(Class.Word, codes[end + 1]!)) end = skip(Class.Word, codes, end + 1);

    const symbol = symbols.find(words, at, nameEnd);
    if (symbol !== NO_SYMBOL && definedAt[symbol] !== 0) {
      const mention = mentionAt(text.slice(at, end), at - start);
      if (end > nameEnd) mention.target = symbols.name(symbol);
      if (mentions === undefined) mentions = [mention];
      else mentions.push(mention);
    }
    at = end;
  }
}
