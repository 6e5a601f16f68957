// What a run left in a buffer, read from its pages and their stamps.
import { bytesOfType, readElement, viewOf } from './launch/elements.js';
import type { ElementType } from './launch/types.js';
import type { Actor } from './machine/problems.js';
import { alignUp } from './memory/addresses.js';
import { actorOf } from './memory/races.js';
import { bytesOf, PAGE_BYTES, type Page, READ_WORDS, type Region, WRITE_WORDS } from './memory/region.js';
import type { Timeline } from './order/timeline.js';
import type { Extent, Output, Party } from './result.js';

/** The stretches of a page whose cells have a stamp, added to those before it. */
function addStamped(extents: Extent[], page: Page, stamps: Int32Array, width: number): Extent[] {
  for (let at = 0, start = page.start; at < stamps.length; at += width, start += 1 << page.shift) {
    if (stamps[at] === 0) continue;
    const last = extents.at(-1);
    if (last?.end === start) last.end += 1 << page.shift;
    else extents.push({ start, end: start + (1 << page.shift) });
  }
  return extents;
}

export class RegionOutput implements Output {
  readonly name: string;
  readonly length: number;
  private sorted: Page[] | undefined;

  constructor(
    private readonly region: Region,
    readonly kind: Output['kind'],
    readonly type: ElementType,
    private readonly timeline: Timeline,
    private readonly party: (actor: Actor) => Party,
  ) {
    this.name = region.name!;
    this.length = Math.floor(region.size / bytesOfType(type));
  }

  private get pages(): Page[] {
    this.sorted ??= this.region.pages.toSorted((a, b) => a.start - b.start);
    return this.sorted;
  }

  private span(kind: 'reads' | 'writes', width: number): Extent | undefined {
    const isStamped = (page: Page) => page[kind] !== undefined;
    const [first, last] = [this.pages.find(isStamped), this.pages.findLast(isStamped)];
    const extents = (page: Page) => addStamped([], page, page[kind]!, width);
    return first && { start: extents(first)[0]!.start, end: extents(last!).at(-1)!.end };
  }

  get read(): Extent | undefined {
    return this.span('reads', READ_WORDS);
  }

  get written(): Extent | undefined {
    return this.span('writes', WRITE_WORDS);
  }

  writtenExtents(): Extent[] {
    const extents: Extent[] = [];
    for (const page of this.pages) if (page.writes) addStamped(extents, page, page.writes, WRITE_WORDS);
    return extents;
  }

  private page(start: number): Uint8Array {
    const touched = this.region.touched(start);
    if (touched) return bytesOf(touched.words);
    const bytes = new Uint8Array(PAGE_BYTES);
    this.region.fill(bytes, start);
    return bytes;
  }

  bytes(start = 0, end = this.region.size): Uint8Array {
    const bytes = new Uint8Array(Math.max(Math.min(end, this.region.size) - start, 0));
    for (let at = 0; at < bytes.length; ) {
      const within = (start + at) % PAGE_BYTES;
      const piece = this.page(start + at - within).subarray(within, within + bytes.length - at);
      bytes.set(piece, at);
      at += piece.length;
    }
    return bytes;
  }

  element(index: number): number | bigint {
    if (!(index >= 0 && index < this.length)) throw new RangeError(`${this.name} has no element ${index}`);
    const offset = index * bytesOfType(this.type);
    return readElement(this.type, viewOf(this.page(offset - (offset % PAGE_BYTES))), offset % PAGE_BYTES);
  }

  storedBy(index: number): Party | undefined {
    const size = bytesOfType(this.type);
    const page = this.region.touched(index * size);
    let [segment, detail] = [0, 0];
    for (let byte = 0; page?.writes && byte < size; byte++) {
      const at = WRITE_WORDS * ((index * size - page.start + byte) >> page.shift);
      if (page.writes[at]! > segment) [segment, detail] = [page.writes[at]!, page.writes[at + 1]!];
    }
    return segment === 0 ? undefined : this.party(actorOf(this.timeline.warpOf(segment), detail));
  }
}

const STRETCH = 2 ** 16;

/** The elements of `a`'s type, in order, that either run stored to and whose bits differ. Both must have started alike. */
export function* differingElements(a: Output, b: Output): Generator<number> {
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
