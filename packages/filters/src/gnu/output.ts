import { type Codes, codesOf, wordsOf } from '../characters.js';
import { type GoldenLine, type LazyDocument, type LazyLines, NO_MENTIONS, newDefinitions } from '../document.js';
import { type Lines, layOut } from '../tabs.js';
import { lineEnds } from '../text.js';
import { trimLine } from '../trim.js';
import { isLiveDefinition } from './labels.js';
import { Fate, type Fates, type Listing, Trait } from './listing.js';
import { findMentions, type Page } from './mentions.js';
import type { Positions } from './positions.js';
import type { Sieve } from './sieve.js';
import type { Symbols } from './symbols.js';

/** The lines to print, with runs of blank ones collapsed, and where they define each symbol. */
function selectLines(listing: Listing, used: Uint8Array, fates: Fates): { shown: Int32Array; definedAt: Int32Array } {
  const { count, traits, defines, symbols } = listing;
  const shown = new Int32Array(count);
  const definedAt = new Int32Array(symbols.count);
  let shownCount = 0;
  let afterBlank = true;
  for (let line = 0; line < count; line++) {
    if (fates[line] === Fate.TakenBack) definedAt[defines[line]!] = 0;
    if (fates[line] !== Fate.Kept) continue;
    const blank = (traits[line]! & Trait.Empty) !== 0;
    if (!(blank && afterBlank)) shown[shownCount++] = line;
    afterBlank = blank;
    if (isLiveDefinition(listing, used, line)) definedAt[defines[line]!] = shownCount;
  }
  return { shown: shown.subarray(0, shownCount), definedAt };
}

/** Where the shown lines lie in the listing. A blank one loses its spaces. */
function stretchesOf({ starts, ends, traits }: Listing, shown: Int32Array): Lines {
  const lines = { starts: new Int32Array(shown.length), ends: new Int32Array(shown.length) };
  for (let index = 0; index < shown.length; index++) {
    const line = shown[index]!;
    lines.starts[index] = traits[line]! & Trait.Empty ? ends[line]! : starts[line]!;
    lines.ends[index] = ends[line]!;
  }
  return lines;
}

function trimmed(untrimmed: string) {
  const text = untrimmed.split('\n').map(trimLine).join('\n');
  return { text, codes: codesOf(text), ends: lineEnds(text) };
}

/** All of the output as one text, of which each line is then only a slice. */
class Output implements Page, LazyLines {
  readonly length: number;
  readonly text: string;
  readonly codes: Codes;
  readonly words: DataView;
  readonly symbols: Symbols;
  private readonly ends: Int32Array;
  private readonly sieve: Sieve;

  constructor(
    private readonly listing: Listing,
    private readonly positions: Positions,
    private readonly shown: Int32Array,
    readonly definedAt: Int32Array,
    trim: boolean,
  ) {
    const expanded = layOut(listing.text, listing.codes, stretchesOf(listing, shown));
    const { text, codes, ends } = trim ? trimmed(expanded.text) : expanded;
    this.length = shown.length;
    this.text = text;
    this.codes = codes;
    this.words = wordsOf(codes);
    this.ends = ends;
    this.symbols = listing.symbols;
    this.sieve = listing.symbols.sieve(text);
  }

  at(index: number): GoldenLine {
    const line = this.shown[index]!;
    const traits = this.listing.traits[line]!;
    const start = index === 0 ? 0 : this.ends[index - 1]! + 1;
    const end = this.ends[index]!;
    const searched = !(traits & (Trait.Label | Trait.Assignment)) && this.sieve.passes(start, end);
    return {
      text: this.text.slice(start, end),
      source: traits & Trait.Instruction ? this.positions.all[this.positions.current[line]!]! : null,
      labels: searched ? findMentions(this, start) : NO_MENTIONS,
    };
  }
}

function definitionsOf(symbols: Symbols, definedAt: Int32Array): Record<string, number> {
  const definitions = newDefinitions();
  for (let symbol = 0; symbol < definedAt.length; symbol++) {
    if (definedAt[symbol] !== 0) definitions[symbols.name(symbol)] = definedAt[symbol]!;
  }
  return definitions;
}

/** Writes the document for the lines that no filter removed. */
export function writeDocument(
  listing: Listing,
  used: Uint8Array,
  positions: Positions,
  fates: Fates,
  trim: boolean,
): LazyDocument {
  const { shown, definedAt } = selectLines(listing, used, fates);
  return {
    asm: new Output(listing, positions, shown, definedAt, trim),
    labelDefinitions: definitionsOf(listing.symbols, definedAt),
  };
}
