// Each cell remembers its last write and two reads that nothing has ordered yet, from different warps if there are such.
// Two are enough wherever threads synchronize by block or by warp. Otherwise a race with a third reader may be missed.
import { addressIn, addressText, type Problems } from '../machine/problems.js';
import type { WarpOrder } from '../order/timeline.js';
import { stackAddress } from './addresses.js';
import { type Page, READ_WORDS, WRITE_WORDS } from './region.js';

// The second word of a stamp.
const LANE = 31;
/** Atomic or volatile. */
export const STRONG = 32;
const WRITE = 64;
/** A write of the value that another thread had just written. */
const ECHO = 128;
const SITE_SHIFT = 8;

export const detailOf = (site: number, isStrong: boolean): number => (site << SITE_SHIFT) | (isStrong ? STRONG : 0);

export const actorOf = (warp: number, detail: number) => ({ warp, lane: detail & LANE, site: detail >>> SITE_SHIFT });

function remember(order: WarpOrder, reads: Int32Array, at: number, segment: number, detail: number): void {
  const lane = detail & LANE;
  let place = at;
  const first = reads[at]!;
  if (first !== 0 && !order.follows(lane, first, reads[at + 1]! & LANE)) {
    place += 2;
    const second = reads[place]!;
    if (second !== 0 && second !== segment) {
      const { timeline } = order;
      const isOnlyOutsider = timeline.warpOf(first) === order.id && timeline.warpOf(second) !== order.id;
      if (isOnlyOutsider && !order.follows(lane, second, reads[place + 1]! & LANE)) return;
    }
  }
  reads[place] = segment;
  reads[place + 1] = detail;
}

export class Races {
  constructor(private readonly problems: Problems) {}

  read(order: WarpOrder, page: Page, offset: number, size: number, segment: number, detail: number): void {
    if (size < 1 << page.shift) page.refine(size);
    const { shift, writes, region } = page;
    const isPrivate = region.space === 'local';
    if (!isPrivate) page.reads ??= page.stamps(READ_WORDS);
    for (let cell = offset >> shift; cell < (offset + size) >> shift; cell++) {
      const written = writes === undefined ? 0 : writes[WRITE_WORDS * cell]!;
      if (written === 0) {
        if (isPrivate || region.space === 'shared') this.unwritten(order, page, cell, detail);
      } else if (!isPrivate) {
        const other = writes![WRITE_WORDS * cell + 1]!;
        if ((other & detail & STRONG) === 0 && !order.follows(detail & LANE, written, other & LANE)) {
          // Its own warp has stored that value, and many others may have: whichever it reads is the same.
          const isOwnEcho = (other & ECHO) !== 0 && order.timeline.warpOf(written) === order.id;
          if (!isOwnEcho || order.timeline.isInFlight(written)) this.race(order, page, cell, written, other, detail);
        }
      }
      if (!isPrivate) remember(order, page.reads!, READ_WORDS * cell, segment, detail);
    }
  }

  /** `changed` has a bit for each byte whose value the write changed. */
  write(
    order: WarpOrder,
    page: Page,
    offset: number,
    size: number,
    segment: number,
    plain: number,
    changed: number,
  ): void {
    if (size < 1 << page.shift) page.refine(size);
    page.writes ??= page.stamps(WRITE_WORDS);
    const { shift, writes } = page;
    const isPrivate = page.region.space === 'local';
    const lane = plain & LANE;
    for (let cell = offset >> shift; cell < (offset + size) >> shift; cell++) {
      let detail = plain | WRITE;
      const written = writes[WRITE_WORDS * cell]!;
      const other = writes[WRITE_WORDS * cell + 1]!;
      const isConcurrent = written !== 0 && !isPrivate && !order.follows(lane, written, other & LANE);
      if (isConcurrent && (other & detail & STRONG) === 0) {
        const isSame = ((changed >>> ((cell << shift) - offset)) & ((1 << (1 << shift)) - 1)) === 0;
        if (isSame) detail |= ECHO;
        else this.race(order, page, cell, written, other, detail);
      }
      const { reads } = page;
      for (let at = READ_WORDS * cell; reads !== undefined && at < READ_WORDS * (cell + 1); at += 2) {
        const read = reads[at]!;
        if (read === 0 || (detail & ECHO) !== 0 || (reads[at + 1]! & detail & STRONG) !== 0) continue;
        if (!order.follows(lane, read, reads[at + 1]! & LANE))
          this.race(order, page, cell, read, reads[at + 1]!, detail);
      }
      if (isConcurrent) {
        // A later write must come after the displaced one too, just as after a read.
        page.reads ??= page.stamps(READ_WORDS);
        const at = READ_WORDS * cell + (page.reads[READ_WORDS * cell] === 0 ? 0 : 2);
        page.reads[at] = written;
        page.reads[at + 1] = other;
      }
      writes[WRITE_WORDS * cell] = segment;
      writes[WRITE_WORDS * cell + 1] = detail;
    }
  }

  private race(order: WarpOrder, page: Page, cell: number, segment: number, earlier: number, later: number): void {
    if (this.problems.repeats('race', earlier >>> SITE_SHIFT, later >>> SITE_SHIFT)) return;
    const { timeline } = order;
    const address = addressIn(page.region, page.start + (cell << page.shift));
    const noun = (detail: number) => ((detail & WRITE) === 0 ? 'read' : 'write');
    const first = timeline.isInFlight(segment)
      ? `an asynchronous ${noun(earlier)} that has not been waited for`
      : `another thread's ${noun(earlier)}, with no synchronization between`;
    const actors = [actorOf(timeline.warpOf(segment), earlier), actorOf(order.id, later)];
    this.problems.add('race', `a ${noun(later)} of ${addressText(address)} follows ${first}`, actors, address);
  }

  private unwritten(order: WarpOrder, page: Page, cell: number, detail: number): void {
    if (this.problems.repeats('uninitialized', detail >>> SITE_SHIFT)) return;
    const offset = page.start + (cell << page.shift);
    const address = addressIn(page.region, page.region.space === 'local' ? stackAddress(offset) : offset);
    const message = `a read of ${addressText(address)}, which nothing has written`;
    this.problems.add('uninitialized', message, [actorOf(order.id, detail)], address);
  }
}
