import { withFinalNewline } from '@asmgold/base';
import { Char, Class, type Codes, codesOf, isIn, skip } from '../characters.js';
import { directiveTrait } from './directive-table.js';
import { Listing, lineText, Trait } from './listing.js';
import { findMarkers } from './markers.js';
import { firstPtxHeader, markPtx } from './ptx.js';

/** What a dialect knows of its text beforehand. */
export interface Syntax {
  /** The text is PTX from its first line on. Otherwise PTX begins at the first PTX header, if there is one. */
  ptx?: boolean;
  /** Overrules the classifier on a line that starts with `@` or a block comment: true is a comment, false is code. */
  isComment?(line: string): boolean;
}

const SET = /^(\s*\.set\s+)("?[\w$.]+"?)\s*,\s*(?:(\.\s*\+\s*0)|("?[$.A-Z_a-z][\w$.]*"?))\s*$/;
const FUNCTION_TYPE_END = /,\s*[#%@]function$/;
/** In inline assembly, a `;` after a directive starts another statement. */
const THEN_INSTRUCTION = /^[^"#]*;[ \t]*[A-Za-z\d]/;
const RESULT_OF_INSTRUCTION = /%[$.A-Z_a-z][\w$.]*[ \t]*=[ \t]*[A-Za-z]/y;

/** The offset of the colon, if a label's name starts at `start`; else -1. */
function labelColon(codes: Codes, start: number): number {
  const quoted = codes[start] === Char.Quote;
  const nameStart = quoted ? start + 1 : start;
  let end = skip(Class.LabelPart, codes, nameStart);
  if (end === nameStart || (quoted && codes[end++] !== Char.Quote)) return -1;
  return codes[end] === Char.Colon ? end : -1;
}

/** Whether the word between two offsets is the name of `name =`. */
function isAssigned(codes: Codes, start: number, end: number): boolean {
  const first = codes[start]!;
  return (
    codes[skip(Class.Blank, codes, end)] === Char.Equals && (isIn(Class.NameStart, first) || first === Char.Dollar)
  );
}

function startsInstruction({ text, codes, ptxFrom }: Listing, line: number, at: number): boolean {
  const inPtx = line >= ptxFrom;
  const first = codes[at]!;
  if (isIn(Class.Letter, first)) return true;
  if (first === Char.Bar) return inPtx;
  // `@%p` is a guard even where nothing has announced PTX.
  if (first === Char.At) return inPtx || codes[codes[at + 1] === Char.Bang ? at + 2 : at + 1] === Char.Percent;
  if (first !== Char.Percent) return false;
  RESULT_OF_INSTRUCTION.lastIndex = at;
  return RESULT_OF_INSTRUCTION.test(text);
}

function startsComment({ text, codes, ends, ptxFrom }: Listing, line: number, at: number): boolean {
  const first = codes[at]!;
  if (first === Char.Hash || first === Char.At) return true;
  if (first === Char.Slash) {
    if (codes[at + 1] !== Char.Star) return codes[at + 1] === Char.Slash;
    const rest = text.slice(at + 2, ends[line]);
    return rest.endsWith('*/') && rest.indexOf('*/') === rest.length - 2;
  }
  if (first !== Char.Semicolon) return false;
  if (line >= ptxFrom || codes[at + 1] !== Char.Semicolon) return true;
  // On a VLIW machine `;;` ends a bundle.
  const rest = skip(Class.Blank, codes, at + 2);
  return rest < ends[line]! && codes[rest] !== Char.Hash;
}

function labelTraits(listing: Listing, line: number, start: number, colon: number): number {
  const { codes } = listing;
  listing.defines[line] = listing.symbols.add(start, colon);
  if (codes[start] === Char.Dollar) listing.dollarNames = true;
  if (isIn(Class.Digit, codes[start]!)) listing.numericLabels = true;
  const rest = skip(Class.Blank, codes, colon + 1);
  if (rest === listing.ends[line]) return Trait.Label | Trait.Bare;
  const labelsInstruction =
    startsInstruction(listing, line, rest) && !isAssigned(codes, rest, skip(Class.NamePart, codes, rest));
  return labelsInstruction ? Trait.Label | Trait.Instruction : Trait.Label;
}

function indentedLabelTraits(listing: Listing, line: number, start: number, colon: number): number {
  const hasInstruction = labelTraits(listing, line, start, colon) & Trait.Instruction;
  return Trait.IndentedLabel | (hasInstruction || Trait.Directive);
}

function assignmentTraits(listing: Listing, line: number, start: number, end: number): number {
  const { text, codes } = listing;
  listing.defines[line] = listing.symbols.add(start, end);
  const value = text.slice(skip(Class.Blank, codes, end) + 1, listing.ends[line]);
  return value.trim() === '.' ? Trait.Assignment | Trait.Bare : Trait.Assignment;
}

function aliasTraits(listing: Listing, line: number): number {
  const [, keyword, name, herePlusZero, other] = SET.exec(lineText(listing, line)) ?? [];
  if (name === undefined) return Trait.Directive;
  const start = listing.starts[line]! + keyword!.length;
  listing.defines[line] = listing.symbols.add(start, start + name.length);
  if (herePlusZero !== undefined) return Trait.AliasOfNext;
  return other === '.' ? Trait.Alias | Trait.AliasOfNext | Trait.Bare : Trait.Alias | Trait.Bare;
}

function functionTypeTraits(listing: Listing, line: number, dot: number): number {
  const { text, codes } = listing;
  if (text.startsWith('.type', dot)) {
    return FUNCTION_TYPE_END.test(lineText(listing, line)) ? Trait.Directive | Trait.FunctionType : Trait.Directive;
  }
  const start = skip(Class.Blank, codes, dot + '.proc'.length);
  const colon = start > dot + '.proc'.length ? labelColon(codes, start) : -1;
  if (colon === -1) return Trait.Directive;
  return (
    Trait.FunctionType | (dot === listing.starts[line] ? labelTraits(listing, line, start, colon) : Trait.Directive)
  );
}

const UNWINDING = codesOf('.cfi');
const isUnwinding = (codes: Codes, at: number) =>
  codes[at] === UNWINDING[0] &&
  codes[at + 1] === UNWINDING[1] &&
  codes[at + 2] === UNWINDING[2] &&
  codes[at + 3] === UNWINDING[3];

function lineTraits(listing: Listing, line: number, inInlineAsm: boolean, syntax: Syntax): number {
  const { codes } = listing;
  const start = listing.starts[line]!;
  const at = skip(Class.Blank, codes, start);
  if (at === listing.ends[line]) return Trait.Empty;

  // A third of unoptimized code is unwind directives, which define nothing.
  if (codes[at + 4] === Char.Underscore && at > start && !inInlineAsm && isUnwinding(codes, at)) return Trait.Directive;

  const colon = at === start || inInlineAsm ? labelColon(codes, at) : -1;
  const first = codes[at]!;
  if (colon !== -1 && (at === start || isIn(Class.NameStart, first) || first === Char.Dollar || first === Char.Quote)) {
    listing.starts[line] = at;
    return labelTraits(listing, line, at, colon);
  }

  const wordEnd = skip(Class.NamePart, codes, at);
  if (isAssigned(codes, at, wordEnd)) return assignmentTraits(listing, line, at, wordEnd);

  if (first === Char.Dot) {
    if (inInlineAsm && THEN_INSTRUCTION.test(lineText(listing, line))) return Trait.Instruction;
    const indentedColon = codes[wordEnd] === Char.Colon || codes[wordEnd] === Char.At ? labelColon(codes, at) : -1;
    // `.name: put` is a key of an AMD GPU's metadata.
    const isLabel = indentedColon !== -1 && (indentedColon + 1 === listing.ends[line] || listing.text[at + 1] === 'L');
    if (isLabel) return indentedLabelTraits(listing, line, at, indentedColon);
    const trait = directiveTrait(codes, at);
    if (trait === Trait.Alias) return aliasTraits(listing, line);
    return trait === Trait.FunctionType ? functionTypeTraits(listing, line, at) : Trait.Directive | trait;
  }
  if (syntax.isComment && (first === Char.At || (first === Char.Slash && codes[at + 1] === Char.Star))) {
    if (syntax.isComment(lineText(listing, line))) return Trait.Comment;
    return first === Char.At ? Trait.Instruction : Trait.None;
  }
  if (startsInstruction(listing, line, at)) return Trait.Instruction;
  return startsComment(listing, line, at) ? Trait.Comment : Trait.None;
}

/** `.inst` spells an instruction as a number. In a trailing comment it only keeps its line. */
function rawOpcodeTraits(listing: Listing, line: number): number {
  return lineText(listing, line).split(/[#;]/, 1)[0]!.includes('.inst') ? Trait.Code | Trait.Instruction : Trait.Code;
}

function classifyLines(listing: Listing, syntax: Syntax): void {
  const { count, traits } = listing;
  let inlineAsmDepth = 0;
  for (let line = 0; line < count; line++) {
    let found = traits[line]!;
    if (found & Trait.InlineAsmStart) inlineAsmDepth++;
    else if (found & Trait.InlineAsmEnd && inlineAsmDepth > 0) inlineAsmDepth--;
    if (found & Trait.RawOpcode) found |= rawOpcodeTraits(listing, line);
    traits[line] = found | lineTraits(listing, line, inlineAsmDepth > 0, syntax);
  }
}

/** Splits a tidy text into lines and finds out, once, what each of them is. */
export function classify(source: string, syntax: Syntax): Listing {
  const listing = new Listing(withFinalNewline(source));
  findMarkers(listing);
  listing.ptxFrom = syntax.ptx ? 0 : firstPtxHeader(listing);
  classifyLines(listing, syntax);
  markPtx(listing);
  return listing;
}
