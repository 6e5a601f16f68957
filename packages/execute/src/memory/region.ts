import {
  heap,
  NO_STAMPS,
  PAGE,
  PAGE_BYTES,
  PAGE_KIND,
  STAMP_BYTES,
  setWordAt,
  WIDEST_SHIFT,
  wordAt,
} from '../core/heap.js';
import { hash } from '../hash.js';
import type { Fill } from '../launch/contents.js';
import type { Clock } from '../order/clock.js';
import type { Problem } from '../result.js';
import type { Pool } from './pool.js';

/** About what the engine spends on a page's object. */
const PAGE_OVERHEAD = 96;

export type Stamps = 'writes' | 'reads';

const BYTES_IN_CELL = { writes: STAMP_BYTES, reads: 2 * STAMP_BYTES };

export const bytesOf = (words: Int32Array): Uint8Array =>
  new Uint8Array(words.buffer, words.byteOffset, words.byteLength);

/** Its fields and bytes are in the heap, from `at` on. */
export class Page {
  constructor(
    readonly region: Region,
    /** In bytes from the region's start. */
    readonly start: number,
    readonly at: number,
  ) {}

  /** Accesses are remembered for cells of `1 << shift` bytes: the narrowest access so far, and at most 16. */
  get shift(): number {
    return wordAt(this.at + PAGE.shift);
  }

  private addressOf(kind: Stamps): number {
    return wordAt(this.at + PAGE[kind]) >>> 0;
  }

  private bytesFor(kind: Stamps): number {
    return (PAGE_BYTES >> this.shift) * BYTES_IN_CELL[kind];
  }

  has(kind: Stamps): boolean {
    return this.addressOf(kind) !== NO_STAMPS;
  }

  /** A view, which lasts until the heap grows. */
  stamps(kind: Stamps): Int32Array {
    return new Int32Array(heap.words.buffer, this.addressOf(kind), this.bytesFor(kind) / 4);
  }

  addStamps(kind: Stamps): void {
    if (!this.has(kind)) setWordAt(this.at + PAGE[kind], this.region.pool.take(this.bytesFor(kind)));
  }

  private dropStamps(kind: Stamps): void {
    if (this.has(kind)) this.region.pool.giveBack(this.addressOf(kind), this.bytesFor(kind));
    setWordAt(this.at + PAGE[kind], NO_STAMPS);
  }

  /** Makes its cells no larger than `size`. */
  refine(size: number): void {
    const split = this.shift - (31 - Math.clz32(size));
    if (split <= 0) return;
    this.splitStamps('writes', split);
    this.splitStamps('reads', split);
    setWordAt(this.at + PAGE.shift, this.shift - split);
  }

  private splitStamps(kind: Stamps, split: number): void {
    if (!this.has(kind)) return;
    const [bytes, width] = [this.bytesFor(kind), BYTES_IN_CELL[kind] / 4];
    const [coarse, fine] = [this.addressOf(kind) / 4, this.region.pool.take(bytes << split) / 4];
    const { words } = heap;
    for (let from = coarse, to = fine; from < coarse + bytes / 4; from += width)
      for (let at = 0; at < width << split; at++) words[to++] = words[from + (at & (width - 1))]!;
    this.dropStamps(kind);
    setWordAt(this.at + PAGE[kind], 4 * fine);
  }

  discard(): void {
    this.dropStamps('writes');
    this.dropStamps('reads');
    this.region.pool.giveBack(this.at, PAGE.bytes + PAGE_BYTES);
    this.region.pool.charge(-PAGE_OVERHEAD);
  }
}

export interface RegionPlan {
  space: NonNullable<Problem['address']>['space'];
  name: string | undefined;
  /** Generic, and on a page's boundary. */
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
  private readonly byIndex = new Map<number, Page>();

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

  pageAt(offset: number): Page {
    const index = (offset / PAGE_BYTES) | 0;
    return this.byIndex.get(index) ?? this.touch(index * PAGE_BYTES);
  }

  private touch(start: number): Page {
    const at = this.pool.take(PAGE.bytes + PAGE_BYTES);
    this.pool.charge(PAGE_OVERHEAD);
    const { words, bytes } = heap;
    words[(at + PAGE.writes) >>> 2] = NO_STAMPS;
    words[(at + PAGE.reads) >>> 2] = NO_STAMPS;
    words[(at + PAGE.shift) >>> 2] = WIDEST_SHIFT;
    words[(at + PAGE.limit) >>> 2] = Math.max(Math.min(this.size - start, PAGE_BYTES), 0);
    words[(at + PAGE.kind) >>> 2] = PAGE_KIND[this.space];
    this.fill(bytes, at + PAGE.bytes, start);
    const page = new Page(this, start, at);
    this.pages.push(page);
    this.byIndex.set(start / PAGE_BYTES, page);
    return page;
  }
}

/** What memory holds before anything has written it. No output has it, so it only ever fills the heap. */
export const junkFill =
  (seed: number): Fill =>
  (_, at, start) => {
    const { words } = heap;
    const step = hash(seed, ~start) | 1;
    for (let index = 0, value = hash(seed, start); index < PAGE_BYTES / 4; index++, value = (value + step) | 0)
      words[(at >>> 2) + index] = value;
  };
