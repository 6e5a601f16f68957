import { Char, Class, isIn, skip } from '../characters.js';
import type { Settings } from '../options.js';
import { type Listing, Trait } from './listing.js';
import { NO_SYMBOL } from './symbols.js';

const NONE = -1;

/** The set of used symbols, with a queue of those whose own uses have yet to be followed. */
class Uses {
  readonly used: Uint8Array;
  private readonly pending: number[] = [];
  /** For each symbol, a chain through the lines that it owns from: its labels, and the assignments to it. */
  private readonly lastOwning: Int32Array;
  private readonly earlierOwning: Int32Array;
  /** Data lines that count only once an owner is used. Most are debug data, and are never read. */
  private readonly deferred: Uint8Array;
  /** Each walk stops where another has been, so the whole takes linear time. */
  private readonly walked: Uint8Array;
  private readonly aliasWalked: Uint8Array;

  constructor(
    private readonly listing: Listing,
    /** Also counts the uses that Compiler Explorer misses: `1b`, and the names after `.L3:` or in an assignment. */
    private readonly isThorough: boolean,
  ) {
    const { count, symbols } = listing;
    this.used = new Uint8Array(symbols.count);
    this.lastOwning = new Int32Array(symbols.count).fill(NONE);
    this.earlierOwning = new Int32Array(count);
    this.deferred = new Uint8Array(count);
    this.walked = new Uint8Array(count);
    this.aliasWalked = new Uint8Array(count);
  }

  private add(symbol: number): void {
    if (symbol === NO_SYMBOL || this.used[symbol]) return;
    this.used[symbol] = 1;
    this.pending.push(symbol);
  }

  /** Adds the name that starts at `start`, and returns its end. */
  private addName(start: number): number {
    const { codes, symbols } = this.listing;
    const end = skip(Class.NamePart, codes, start + 1);
    const quoted = start > 0 && codes[start - 1] === Char.Quote && codes[end] === Char.Quote;
    this.add(symbols.find(symbols.words, quoted ? start - 1 : start, quoted ? end + 1 : end));
    return end;
  }

  private addAllOn(line: number): void {
    const { codes, starts, ends, dollarNames, numericLabels } = this.listing;
    for (let at = starts[line]!, end = ends[line]!; at < end; ) {
      const code = codes[at]!;
      if (isIn(Class.NameStart, code) || (code === Char.Dollar && dollarNames)) at = this.addName(at);
      else at = numericLabels && this.isThorough && isIn(Class.Digit, code) ? this.addNumeric(at) : at + 1;
    }
  }

  /** Adds the label of a `1b` or `1f` that starts at `start`, and returns the end of its digits. */
  private addNumeric(start: number): number {
    const { codes, symbols } = this.listing;
    const end = skip(Class.Digit, codes, start);
    const hasDirection = codes[end] === Char.SmallB || codes[end] === Char.SmallF;
    if (hasDirection && !isIn(Class.NamePart, codes[end + 1]!)) this.add(symbols.find(symbols.words, start, end));
    return end;
  }

  private addExportOn(line: number): void {
    const { codes, starts } = this.listing;
    const dot = skip(Class.Blank, codes, starts[line]!);
    const operand = skip(Class.Blank, codes, skip(Class.Letter, codes, dot + 1));
    const start = codes[operand] === Char.Quote ? operand + 1 : operand;
    if (isIn(Class.NameStart, codes[start]!)) this.addName(start);
  }

  /** Adds the uses that count whatever else is used, and notes which symbol owns which lines. */
  addRoots(dataNeedsOwner: boolean): void {
    const { text, codes, count, starts, ends, traits, defines, symbols } = this.listing;
    const sieve = symbols.sieve(text);
    const countsInColumn0 = Trait.FunctionType | (this.isThorough ? Trait.Instruction | Trait.Data : 0);
    let inFunction = false;
    for (let line = 0; line < count; line++) {
      const found = traits[line]!;
      if (found & Trait.BlockStart) inFunction = true;
      else if (found & Trait.BlockEnd) inFunction = false;
      if (found & (Trait.Definition | Trait.IndentedLabel | Trait.AliasOfNext)) {
        this.earlierOwning[line] = this.lastOwning[defines[line]!]!;
        this.lastOwning[defines[line]!] = line;
      }
      if (found & Trait.Export) this.addExportOn(line);
      if (!(found & countsInColumn0) && codes[starts[line]!] === Char.Dot) continue;
      if (!dataNeedsOwner || found & (Trait.Instruction | Trait.FunctionType) || (inFunction && found & Trait.Data)) {
        if (sieve.passes(starts[line]!, ends[line]!)) this.addAllOn(line);
      } else if (found & Trait.Data) this.deferred[line] = 1;
    }
  }

  /** Adds what the used symbols' data and aliases use in turn. */
  followPending(): void {
    for (let symbol = this.pending.pop(); symbol !== undefined; symbol = this.pending.pop()) {
      for (let line = this.lastOwning[symbol]!; line !== NONE; line = this.earlierOwning[line]!) {
        const found = this.listing.traits[line]!;
        if (found & (Trait.Label | Trait.IndentedLabel)) this.addOwnedData(line);
        else if (found & Trait.AliasOfNext) this.addNextLabels(line);
        else if (this.isThorough && line < this.listing.ptxFrom) this.addAllOn(line);
      }
    }
  }

  private addOwnedData(label: number): void {
    const { count, traits } = this.listing;
    let inRun = true;
    for (let line = label; line < count && !this.walked[line]; line++) {
      const found = traits[line]!;
      if (found & Trait.Label ? !inRun : found & Trait.BlockEnd) return;
      this.walked[line] = 1;
      inRun = (found & Trait.Label) !== 0;
      if (this.deferred[line]) this.addAllOn(line);
    }
  }

  private addNextLabels(alias: number): void {
    const { count, traits, defines } = this.listing;
    let inRun = false;
    for (let line = alias; line < count && !this.aliasWalked[line]; line++) {
      if (inRun && !(traits[line]! & Trait.Label)) return;
      this.aliasWalked[line] = 1;
      inRun = (traits[line]! & Trait.Label) !== 0;
      if (inRun) this.add(defines[line]!);
    }
  }
}

/** Which symbols are used: one entry a symbol. Where no filter removes a label, a use only decides what is linked. */
export function findUses(
  listing: Listing,
  { labels, directives }: Pick<Settings, 'labels' | 'directives'>,
): Uint8Array {
  const uses = new Uses(listing, labels || directives);
  uses.addRoots(directives);
  uses.followPending();
  return uses.used;
}
