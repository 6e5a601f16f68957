// Asynchronous copies. The data moves when the copy is issued, in a segment that is in flight until the wait: any
// access that could tell the difference is then a race.

import { heap, LANE_WORDS } from '../core/heap.js';
import { firstLane, forEachLane, LANES } from '../lanes.js';
import { getWord, lanesHolding, lanesSet } from '../machine/slots.js';
import type { Warp } from '../machine/state.js';
import { bytesOf } from '../memory/region.js';
import { addressAt, addressFrom, fillAddresses } from './addressing.js';
import { allowOnly, constantOperand, has, illegal, type Lower, required } from './lowering.js';
import { barrierAt, closeCopies } from './mbarrier.js';
import { plainRequest, readBytes } from './units.js';

/** The copies of one warp that `commit_group` and `wait_group` keep track of. */
export class Groups {
  /** How many groups each lane has committed. Replaced, never changed. */
  committed: readonly number[] = new Array(LANES).fill(0);
  private pending: { segment: number; mask: number; groups: readonly number[]; isRead: boolean }[] = [];

  /** Gives the segment for the copy's accesses. `isRead` means that it only reads the source. */
  issue({ machine, order }: Warp, mask: number, isRead = false): number {
    const segment = machine.timeline.beginInFlight(order.id);
    this.pending.push({ segment, mask, groups: this.committed, isRead });
    return segment;
  }

  commit(mask: number): void {
    const committed = this.committed.slice();
    for (let lane = 0; lane < LANES; lane++) committed[lane]! += (mask >>> lane) & 1;
    this.committed = committed;
  }

  /** Takes out all but the latest `spared` groups; with -1, those that are not yet committed too. */
  take(mask: number, spared: number, onlyReads = false): number[] {
    const taken: number[] = [];
    this.pending = this.pending.filter(({ segment, mask: lanes, groups, isRead }) => {
      const lane = firstLane(lanes & mask);
      if (lane < 0 || groups[lane]! >= this.committed[lane]! - spared || (onlyReads && !isRead)) return true;
      taken.push(segment);
      return false;
    });
    return taken;
  }
}

class SmallCopies extends Groups {}

export function grouping(kind: typeof Groups): Lower {
  return (lowering) => {
    if (has(lowering, 'commit_group')) return { act: (warp, mask) => warp.state.get(kind).commit(mask) };
    const spared = has(lowering, 'wait_all') ? -1 : constantOperand(lowering, 0);
    const onlyReads = has(lowering, 'read');
    return {
      act(warp, mask) {
        const segments = warp.state.get(kind).take(mask, spared, onlyReads);
        warp.order.land(segments);
        closeCopies(warp, segments);
      },
    };
  };
}

const copy: Lower = (lowering) => {
  const { operands, sources, site, semantics } = lowering;
  allowOnly(lowering, 'async');
  const size = constantOperand(lowering, 2);
  required([4, 8, 16].includes(size));
  const [to, from] = [addressFrom(lowering, sources[0], 'shared'), addressFrom(lowering, sources[1], 'global')];
  const hasLimit = sources.length > (semantics.caching.includes('L2::cache_hint') ? 4 : 3);
  // The source's size, or a predicate that says to ignore it.
  const limit = hasLimit ? operands.all(sources[3])[0]! : operands.constant(size, 32);
  const [reading, writing] = [{ ...plainRequest(site, size), isGlobal: true }, plainRequest(site, size)];
  return {
    act(warp, mask, base) {
      const { access } = warp.machine;
      const segment = warp.state.get(SmallCopies).issue(warp, mask);
      const isFlag = limit.storage === 1;
      const empty = isFlag ? lanesSet(base, limit) : lanesHolding(base, limit, 0);
      const whole = mask & (isFlag ? ~empty : lanesHolding(base, limit, size));
      if (whole !== mask) heap.data.fill(0);
      forEachLane(mask & ~whole & ~empty, (lane) => {
        const length = getWord(base, limit, lane) >>> 0;
        if (length > size) illegal(warp, 1 << lane, site, `a copy of ${size} bytes cannot read ${length}`);
        bytesOf(heap.data).set(
          readBytes(warp, lane, site, addressAt(from, base, lane), length, 1),
          4 * LANE_WORDS * lane,
        );
      });
      if (whole !== 0) {
        fillAddresses(from, base, whole);
        access.locate(warp, reading, whole);
        access.read(warp, reading, whole, segment);
        access.count(reading, whole);
        access.stage(whole, size);
      }
      fillAddresses(to, base, mask);
      access.locate(warp, writing, mask);
      access.write(warp, writing, mask, segment);
      access.count(writing, mask);
    },
  };
};

const arriveAfterCopies: Lower = (lowering) => {
  const { sources, semantics, site } = lowering;
  const address = addressFrom(lowering, sources[0], semantics.space);
  const count = has(lowering, 'noinc') ? 1 : 0;
  return {
    act(warp, mask, base) {
      warp.order.land(warp.state.get(SmallCopies).take(mask, -1));
      const clock = warp.order.release(mask);
      forEachLane(mask, (lane) =>
        barrierAt(warp, lane, site, addressAt(address, base, lane)).arrive(warp, lane, site, count, clock),
      );
    },
  };
};

export const smallCopy: Lower = (lowering) => {
  if (has(lowering, 'mbarrier')) return arriveAfterCopies(lowering);
  return lowering.sources.length < 2 ? grouping(SmallCopies)(lowering) : copy(lowering);
};
