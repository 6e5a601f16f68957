// What a run left in a buffer. The next run takes the heap over, so the pages that were written are copied out.
import { heap, PAGE, PAGE_BYTES, STAMP_BYTES } from './core/heap.js';
import type { Fill } from './launch/contents.js';
import { bytesOfType, readElement, viewOf } from './launch/elements.js';
import type { ElementType } from './launch/types.js';
import { alignUp } from './memory/addresses.js';
import type { Page, Region, Stamps } from './memory/region.js';
import type { Extent, Output, Party } from './result.js';

interface WrittenPage {
  start: number;
  shift: number;
  /** Where its bytes are in the copy. Its stamps follow them. */
  at: number;
}

const STAMP_WORDS = STAMP_BYTES / 4;

/** From the first cell with a stamp to the last. */
function stampedExtent(pages: readonly Page[], kind: Stamps): Extent | undefined {
  let extent: [first: Page, last: Page] | undefined;
  for (const page of pages) {
    if (!page.has(kind)) continue;
    extent ??= [page, page];
    if (page.start < extent[0].start) extent[0] = page;
    if (page.start > extent[1].start) extent[1] = page;
  }
  const offsetIn = (page: Page, isLast: boolean) => {
    const stamps = page.stamps(kind);
    const cells = PAGE_BYTES >> page.shift;
    const width = stamps.length / cells;
    let cell = isLast ? cells - 1 : 0;
    while (stamps[cell * width] === 0) cell += isLast ? -1 : 1;
    return page.start + (cell << page.shift);
  };
  return (
    extent && {
      start: offsetIn(extent[0], false),
      end: offsetIn(extent[1], true) + (1 << extent[1].shift),
    }
  );
}

export class RegionOutput implements Output {
  readonly name: string;
  readonly length: number;
  readonly read: Extent | undefined;
  readonly written: Extent | undefined;
  private readonly size: number;
  private readonly fill: Fill;
  /** In order. */
  private readonly pages = new Map<number, WrittenPage>();
  private readonly copy: Uint8Array;
  private readonly words: Int32Array;

  constructor(
    region: Region,
    readonly kind: Output['kind'],
    readonly type: ElementType,
    private readonly partyOf: (segment: number, detail: number) => Party,
  ) {
    this.name = region.name!;
    this.size = region.size;
    this.fill = region.fill;
    this.length = Math.floor(region.size / bytesOfType(type));
    this.read = stampedExtent(region.pages, 'reads');
    this.written = stampedExtent(region.pages, 'writes');
    const written = region.pages.filter((page) => page.has('writes')).sort((a, b) => a.start - b.start);
    const bytesFor = ({ shift }: Page) => PAGE_BYTES + (PAGE_BYTES >> shift) * STAMP_BYTES;
    this.copy = new Uint8Array(written.reduce((sum, page) => sum + bytesFor(page), 0));
    this.words = new Int32Array(this.copy.buffer);
    let at = 0;
    for (const page of written) {
      this.pages.set(page.start / PAGE_BYTES, { start: page.start, shift: page.shift, at });
      this.copy.set(heap.bytes.subarray(page.at + PAGE.bytes, page.at + PAGE.bytes + PAGE_BYTES), at);
      this.words.set(page.stamps('writes'), (at + PAGE_BYTES) / 4);
      at += bytesFor(page);
    }
  }

  /** The index in `words` of the stamp of a byte of the page. */
  private stampOf({ at, shift }: WrittenPage, byte: number): number {
    return (at + PAGE_BYTES) / 4 + STAMP_WORDS * (byte >> shift);
  }

  writtenExtents(): Extent[] {
    const { words } = this;
    const extents: Extent[] = [];
    let last: Extent | undefined;
    for (const page of this.pages.values()) {
      const size = 1 << page.shift;
      for (let byte = 0, at = this.stampOf(page, 0); byte < PAGE_BYTES; byte += size, at += STAMP_WORDS) {
        if (words[at] === 0) continue;
        const start = page.start + byte;
        if (last?.end !== start) last = extents[extents.push({ start, end: start }) - 1]!;
        last.end += size;
      }
    }
    return extents;
  }

  /** Whether both stored to the same pages, and left the same bytes in them. */
  matches(other: RegionOutput): boolean {
    if (this.pages.size !== other.pages.size) return false;
    const [ours, theirs] = [this.words, other.words];
    for (const [index, { at }] of this.pages) {
      const page = other.pages.get(index);
      if (page === undefined) return false;
      const shift = (page.at - at) / 4;
      for (let word = at / 4; word < (at + PAGE_BYTES) / 4; word++)
        if (ours[word] !== theirs[word + shift]) return false;
    }
    return true;
  }

  private page(start: number): Uint8Array {
    const written = this.pages.get(start / PAGE_BYTES);
    if (written) return this.copy.subarray(written.at, written.at + PAGE_BYTES);
    const bytes = new Uint8Array(PAGE_BYTES);
    this.fill(bytes, 0, start);
    return bytes;
  }

  bytes(start = 0, end = this.size): Uint8Array {
    const bytes = new Uint8Array(Math.max(Math.min(end, this.size) - start, 0));
    for (let at = 0; at < bytes.length; ) {
      const within = (start + at) % PAGE_BYTES;
      const piece = this.page(start + at - within).subarray(within, within + bytes.length - at);
      bytes.set(piece, at);
      at += piece.length;
    }
    return bytes;
  }

  private view: { start: number; data: DataView } | undefined;

  element(index: number): number | bigint {
    if (!(index >= 0 && index < this.length)) throw new RangeError(`${this.name} has no element ${index}`);
    const offset = index * bytesOfType(this.type);
    const start = offset - (offset % PAGE_BYTES);
    if (this.view?.start !== start) this.view = { start, data: viewOf(this.page(start)) };
    return readElement(this.type, this.view.data, offset - start);
  }

  storedBy(index: number): Party | undefined {
    const size = bytesOfType(this.type);
    const page = this.pages.get(Math.floor((index * size) / PAGE_BYTES));
    let [segment, detail] = [0, 0];
    for (let byte = 0; page && byte < size; byte++) {
      const at = this.stampOf(page, index * size - page.start + byte);
      if (this.words[at]! > segment) [segment, detail] = [this.words[at]!, this.words[at + 1]!];
    }
    return segment === 0 ? undefined : this.partyOf(segment, detail);
  }
}

const STRETCH = 2 ** 16;

/** The elements of `a`'s type, in order, that either run stored to and whose bits differ. Both must have started alike. */
export function* differingElements(a: Output, b: Output): Generator<number> {
  if (a instanceof RegionOutput && b instanceof RegionOutput && a.matches(b)) return;
  const size = bytesOfType(a.type);
  let done = 0;
  for (const extent of [...a.writtenExtents(), ...b.writtenExtents()].sort((x, y) => x.start - y.start)) {
    const end = alignUp(extent.end, size);
    for (let start = Math.max(done, extent.start - (extent.start % size)); start < end; start = done) {
      done = Math.min(start + STRETCH, end);
      const [x, y] = [a.bytes(start, done), b.bytes(start, done)];
      for (let at = 0; at < done - start; at++) {
        if (x[at] === y[at]) continue;
        yield Math.floor((start + at) / size);
        at += size - 1 - (at % size);
      }
    }
  }
}
