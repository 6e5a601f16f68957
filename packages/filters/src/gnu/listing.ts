import { type Codes, codesOf } from '../characters.js';
import { lineEnds, lineStarts } from '../text.js';
import { Symbols } from './symbols.js';

/** What a line is, or holds. A line has any number of these. */
export enum Trait {
  None = 0,
  Empty = 1 << 0,
  Instruction = 1 << 1,
  Comment = 1 << 2,
  Directive = 1 << 3,
  Data = 1 << 4,
  /** Belongs to a PTX header or holds an instruction, and so survives `directives`. */
  Code = 1 << 5,
  /** `name:` */
  Label = 1 << 6,
  /** `name = value`, or a PTX header. */
  Assignment = 1 << 7,
  /** `.set name, other` */
  Alias = 1 << 8,
  Definition = Label | Assignment | Alias,
  /** `.set name, .` or `.set name, . + 0`, which name the next label. Only the first is an `Alias`. */
  AliasOfNext = 1 << 9,
  /** Holds a definition and nothing else. */
  Bare = 1 << 10,
  /** `.globl` and its kin. */
  Export = 1 << 11,
  /** `.type name, @function` or `.proc name:` */
  FunctionType = 1 << 12,
  SourceFile = 1 << 13,
  SourceLine = 1 << 14,
  /** A stab that ends the position and the current label, though not the block. */
  SourceEnd = 1 << 15,
  BlockStart = 1 << 16,
  BlockEnd = 1 << 17,
  InlineAsmStart = 1 << 18,
  InlineAsmEnd = 1 << 19,
  /** Holds `.inst`. */
  RawOpcode = 1 << 20,
  /** Holds `.entry` or `.func`. */
  PtxKeyword = 1 << 21,
  /** An indented `.name:`. Compiler Explorer takes it for a directive, and so do we unless it is used. */
  IndentedLabel = 1 << 22,
}

/** Classified lines. `starts`, `ends`, `traits` and `defines` have one entry a line. */
export class Listing {
  readonly codes: Codes;
  readonly count: number;
  readonly starts: Int32Array;
  /** The offset of each line's line feed. */
  readonly ends: Int32Array;
  readonly traits: Int32Array;
  /** The symbol that a `Definition` or an `AliasOfNext` names. */
  readonly defines: Int32Array;
  readonly symbols: Symbols;
  /** The first line known to be PTX, or `count`. */
  ptxFrom = 0;
  /** Whether names may start with `$`, as on MIPS. */
  dollarNames = false;
  /** Whether any label is a number, which `1b` or `1f` names. */
  numericLabels = false;

  /** Splits a text that ends with a line feed. No line has a trait yet. */
  constructor(readonly text: string) {
    this.codes = codesOf(text);
    this.ends = lineEnds(text);
    this.starts = lineStarts(this.ends);
    this.count = this.ends.length;
    this.traits = new Int32Array(this.count);
    this.defines = new Int32Array(this.count);
    this.symbols = new Symbols(text, this.codes);
  }
}

export function lineText({ text, starts, ends }: Listing, line: number): string {
  return text.slice(starts[line], ends[line]);
}

/** What becomes of a line. Each filter marks the lines that it removes. */
export enum Fate {
  Kept,
  Comment,
  UnusedLabel,
  Directive,
  Library,
  /** A label that turned out to start library code. */
  TakenBack,
}

/** One `Fate` a line. */
export type Fates = Uint8Array;
