import { type Codes, wordsOf } from '../characters.js';
import { doubled } from '../text.js';
import { Sieve } from './sieve.js';

export const NO_SYMBOL = -1;
const FIRST_CAPACITY = 256;

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x2c1b3c6d);
  return product ^ (product >>> 15);
}

/** Takes four characters a step, since mangled names run to hundreds. */
function hashOf(words: DataView, start: number, end: number): number {
  let hash = 0;
  let at = start;
  for (; at + 4 <= end; at += 4) hash = mix(hash, words.getInt32(at, true));
  for (; at < end; at++) hash = mix(hash, words.getUint8(at));
  return mix(hash, 0);
}

/** Numbers the names that a text defines. Unlike a `Map`, it looks a name up in place, with no string made for it. */
export class Symbols {
  count = 0;
  readonly words: DataView;
  /** Each pair of characters that starts a name, as the sieve takes them. */
  private readonly openings = new Set<number>();
  private starts = new Int32Array(FIRST_CAPACITY);
  private ends = new Int32Array(FIRST_CAPACITY);
  private hashes = new Int32Array(FIRST_CAPACITY);
  /** An open-addressed table of symbols, each plus one; never more than half full. */
  private slots = new Int32Array(2 * FIRST_CAPACITY);

  constructor(
    private readonly text: string,
    private readonly codes: Codes,
  ) {
    this.words = wordsOf(codes);
  }

  /** The symbol for the name between two offsets of the text. */
  add(start: number, end: number): number {
    if (this.count === this.starts.length) this.grow();
    const hash = hashOf(this.words, start, end);
    const slot = this.slotOf(hash, this.words, start, end);
    if (this.slots[slot] === 0) {
      this.openings.add((this.codes[start]! << 7) | (end - start > 1 ? this.codes[start + 1]! : 0));
      this.starts[this.count] = start;
      this.ends[this.count] = end;
      this.hashes[this.count] = hash;
      this.slots[slot] = ++this.count;
    }
    return this.slots[slot]! - 1;
  }

  /** The symbol for the name between two offsets of any text, or `NO_SYMBOL`. */
  find(words: DataView, start: number, end: number): number {
    return this.slots[this.slotOf(hashOf(words, start, end), words, start, end)]! - 1;
  }

  name(symbol: number): string {
    return this.text.slice(this.starts[symbol], this.ends[symbol]);
  }

  sieve(text: string): Sieve {
    return new Sieve(text, this.openings);
  }

  private grow(): void {
    [this.starts, this.ends, this.hashes] = [doubled(this.starts), doubled(this.ends), doubled(this.hashes)];
    const slots = new Int32Array(2 * this.slots.length);
    const mask = slots.length - 1;
    for (let symbol = 0; symbol < this.count; symbol++) {
      let slot = this.hashes[symbol]! & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = symbol + 1;
    }
    this.slots = slots;
  }

  private slotOf(hash: number, words: DataView, start: number, end: number): number {
    const { slots, hashes } = this;
    const mask = slots.length - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const symbol = slots[slot]! - 1;
      if (symbol === NO_SYMBOL || (hashes[symbol] === hash && this.isSpelled(symbol, words, start, end))) return slot;
    }
  }

  private isSpelled(symbol: number, words: DataView, start: number, end: number): boolean {
    const own = this.words;
    const shift = this.starts[symbol]! - start;
    if (this.ends[symbol] !== end + shift) return false;
    let at = start;
    for (; at + 4 <= end; at += 4) if (own.getInt32(at + shift, true) !== words.getInt32(at, true)) return false;
    for (; at < end; at++) if (own.getUint8(at + shift) !== words.getUint8(at)) return false;
    return true;
  }
}
