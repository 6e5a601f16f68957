import { hash } from '../hash.js';
import type { Fill } from '../launch/contents.js';
import type { Clock } from '../order/clock.js';
import type { Problem } from '../result.js';
import type { Pool } from './pool.js';

export const PAGE_BYTES = 512;
const TABLE_SHIFT = 10;

/** A stamp is two words: a segment, or 0 for none, and the detail that `races.ts` packs. */
export const WRITE_WORDS = 2;
export const READ_WORDS = 4;

export const bytesOf = (words: Int32Array): Uint8Array =>
  new Uint8Array(words.buffer, words.byteOffset, words.byteLength);

export class Page {
  /** Accesses are remembered for cells of `1 << shift` bytes: the narrowest access so far, and at most a word. */
  shift = 2;
  /** For each cell, a stamp for its last write and two for reads. */
  writes: Int32Array | undefined = undefined;
  reads: Int32Array | undefined = undefined;

  constructor(
    readonly region: Region,
    /** In bytes from the region's start. */
    readonly start: number,
    readonly words: Int32Array,
  ) {}

  stamps(wordsInCell: number): Int32Array {
    return this.region.pool.take((PAGE_BYTES >> this.shift) * wordsInCell);
  }

  refine(size: number): void {
    const split = this.shift - (size >> 1);
    this.shift -= split;
    const refined = (coarse: Int32Array | undefined, width: number) => {
      if (coarse === undefined) return undefined;
      const fine = this.stamps(width);
      for (let at = 0; at < fine.length; at++) fine[at] = coarse[((at / width) >> split) * width + (at % width)]!;
      this.region.pool.giveBack(coarse);
      return fine;
    };
    this.writes = refined(this.writes, WRITE_WORDS);
    this.reads = refined(this.reads, READ_WORDS);
  }
}

export interface RegionPlan {
  space: NonNullable<Problem['address']>['space'];
  name: string | undefined;
  /** Generic. */
  address: number;
  size: number;
  /** Bytes past the end that a GPU is sure to have. An access there is listed, and is no fault. */
  slack: number;
}

/** A buffer, a variable or a warp's stacks. Its pages exist once they are touched. */
export class Region {
  readonly space: RegionPlan['space'];
  readonly name: string | undefined;
  readonly address: number;
  readonly size: number;
  readonly slack: number;
  /** By offset, what the threads that stored a flag there knew. */
  released: Map<number, Clock> | undefined = undefined;
  /** In the order in which they were touched. */
  readonly pages: Page[] = [];
  private readonly tables: (Page | undefined)[][] = [];

  constructor(
    plan: RegionPlan,
    readonly fill: Fill,
    readonly pool: Pool,
  ) {
    this.space = plan.space;
    this.name = plan.name;
    this.address = plan.address;
    this.size = plan.size;
    this.slack = plan.slack;
  }

  touched(offset: number): Page | undefined {
    const index = (offset / PAGE_BYTES) | 0;
    return this.tables[index >> TABLE_SHIFT]?.[index & ((1 << TABLE_SHIFT) - 1)];
  }

  pageAt(offset: number): Page {
    return this.touched(offset) ?? this.touch((offset / PAGE_BYTES) | 0);
  }

  private touch(index: number): Page {
    const page = new Page(this, index * PAGE_BYTES, this.pool.take(PAGE_BYTES / 4));
    this.fill(bytesOf(page.words), page.start);
    this.tables[index >> TABLE_SHIFT] ??= [];
    this.tables[index >> TABLE_SHIFT]![index & ((1 << TABLE_SHIFT) - 1)] = page;
    this.pages.push(page);
    return page;
  }

  discard(): void {
    for (const { words, writes, reads } of this.pages) {
      for (const piece of [words, writes, reads]) this.pool.giveBack(piece);
    }
  }
}

/** What memory holds before anything has written it. */
export const junkFill =
  (seed: number): Fill =>
  (target, start) => {
    const words = new Int32Array(target.buffer, target.byteOffset, target.length / 4);
    for (let at = 0; at < words.length; at++) words[at] = hash(seed, start + at);
  };
