// Which accesses happen before which. A warp's run is cut into segments wherever it synchronizes, and segments are
// numbered as they begin, so a number is also a time. Memory remembers the segment and lane of its accesses.
//
//   warp 0: st [x]  (segment 1)   bar.sync                ld [y]  (segment 3)
//   warp 1:         st [y]  (segment 2)   bar.sync                ld [x]  (segment 4)
//
// The barrier sets the block's `syncedAt` to 2, so both loads come after both stores. Barriers of a whole block or
// warp need no more than that number. All else (named barriers, fences, mbarriers) passes clocks between threads.
import { heap, IN_FLIGHT, ITSELF, SEGMENT, STATE, setWordAt, wordAt } from '../core/heap.js';
import { firstLane, LANES } from '../lanes.js';
import type { Pool } from '../memory/pool.js';
import { agentKey, blockKey, type Clock, covers, EVERYONE, join, threadKey, warpKey } from './clock.js';

export class Timeline {
  now = 0;
  private segments = 0;
  private capacity = 0;
  private agents = 0;

  /** Warps are numbered across the run, block by block. */
  constructor(
    readonly warpsInBlock: number,
    private readonly pool: Pool,
  ) {
    setWordAt(STATE.warpsInBlock, warpsInBlock);
  }

  private grow(): void {
    const [old, bytes] = [this.segments, this.capacity * SEGMENT.bytes];
    const capacity = Math.max(2 * this.capacity, 256);
    this.segments = this.pool.take(capacity * SEGMENT.bytes);
    this.capacity = capacity;
    heap.bytes.copyWithin(this.segments, old, old + bytes);
    setWordAt(STATE.segments, this.segments);
  }

  begin(warp: number, agent = ITSELF): number {
    if (this.now + 1 >= this.capacity) this.grow();
    const at = this.segments + SEGMENT.bytes * ++this.now;
    setWordAt(at + SEGMENT.warp, warp);
    setWordAt(at + SEGMENT.time, this.now);
    setWordAt(at + SEGMENT.agent, agent);
    return this.now;
  }

  /** `warpOf` for after the run, when the heap is another's. */
  keepWarps(): (segment: number) => number {
    const words = heap.words.slice(this.segments / 4, (this.segments + (this.now + 1) * SEGMENT.bytes) / 4);
    return (segment) => words[(segment * SEGMENT.bytes + SEGMENT.warp) / 4]!;
  }

  /** A segment that comes before nothing, not even its own thread's next access, until it has landed. */
  beginInFlight(warp: number): number {
    return this.begin(warp, IN_FLIGHT);
  }

  newAgent(): number {
    return ++this.agents;
  }

  /** Gives the clock of whoever learns from the agent that they have landed. */
  land(segments: readonly number[], agent = ITSELF): Clock {
    const time = this.begin(0);
    for (const segment of segments) {
      if (!this.isInFlight(segment)) continue;
      setWordAt(this.segments + SEGMENT.bytes * segment + SEGMENT.time, time);
      setWordAt(this.segments + SEGMENT.bytes * segment + SEGMENT.agent, agent);
    }
    return new Map([[agentKey(agent), time]]);
  }

  warpOf(segment: number): number {
    return wordAt(this.segments + SEGMENT.bytes * segment + SEGMENT.warp);
  }

  timeOf(segment: number): number {
    return wordAt(this.segments + SEGMENT.bytes * segment + SEGMENT.time);
  }

  agentOf(segment: number): number {
    return wordAt(this.segments + SEGMENT.bytes * segment + SEGMENT.agent);
  }

  isInFlight(segment: number): boolean {
    return this.agentOf(segment) === IN_FLIGHT;
  }
}

export class BlockOrder {
  syncedAt = 0;
  readonly firstWarp: number;

  constructor(
    readonly timeline: Timeline,
    readonly id: number,
  ) {
    this.firstWarp = id * timeline.warpsInBlock;
  }

  /** A barrier at which every thread that has not exited waits. */
  sync(warps: readonly WarpOrder[]): void {
    this.syncedAt = this.timeline.now;
    let clock: Clock | undefined;
    for (const warp of warps) clock = join(clock, warp.knownTo(warp.live));
    for (const warp of warps) {
      warp.cut();
      warp.acquire(warp.live, clock);
    }
  }
}

type Clocks = (Clock | undefined)[];

function joinedOver(clocks: Clocks | undefined, mask: number): Clock | undefined {
  let all: Clock | undefined;
  let last: Clock | undefined;
  for (let lane = 0; clocks && lane < LANES; lane++) {
    if (((mask >>> lane) & 1) === 0) continue;
    const clock = clocks[lane];
    if (clock !== last) all = join(all, clock);
    last = clock;
  }
  return all;
}

/** What the lanes of one warp know to have happened. */
export class WarpOrder {
  readonly timeline: Timeline;
  /** 0 until the first access after a cut. */
  private current = 0;
  private syncedAt = 0;
  private clocks: Clocks | undefined = undefined;
  /** What each lane knew at its last fence, which its atomic and volatile stores pass on. */
  private fenced: Clocks | undefined = undefined;
  /** The lanes of the last sync, while nothing has happened since. */
  private lastSynced = 0;

  constructor(
    readonly block: BlockOrder,
    readonly id: number,
    /** The lanes that have not exited. */
    public live: number,
  ) {
    this.timeline = block.timeline;
  }

  segment(): number {
    if (this.current === 0) {
      this.current = this.timeline.begin(this.id);
      this.lastSynced = 0;
    }
    return this.current;
  }

  cut(): void {
    this.current = 0;
  }

  /** Tells the core all that it needs to judge what barriers of the block and of the warp have ordered. */
  publish(): void {
    const { words } = heap;
    words[STATE.warp >> 2] = this.id;
    words[STATE.firstWarp >> 2] = this.block.firstWarp;
    words[STATE.segment >> 2] = this.current;
    words[STATE.warpSyncedAt >> 2] = this.syncedAt;
    words[STATE.blockSyncedAt >> 2] = this.block.syncedAt;
    words[STATE.hasClocks >> 2] = this.clocks === undefined ? 0 : 1;
  }

  /** Whether the lane's clock says that an access by `otherLane` in `segment` has happened. */
  knows(lane: number, segment: number, otherLane: number): boolean {
    const { timeline } = this;
    const clock = this.clocks?.[lane];
    const agent = timeline.agentOf(segment);
    if (clock === undefined || agent === IN_FLIGHT) return false;
    const time = timeline.timeOf(segment);
    const warp = timeline.warpOf(segment);
    if (agent !== ITSELF) return covers(clock, agentKey(agent), time) || covers(clock, EVERYONE, time);
    return (
      covers(clock, warpKey(warp), time) ||
      covers(clock, blockKey(Math.floor(warp / timeline.warpsInBlock)), time) ||
      covers(clock, threadKey(warp, otherLane), time) ||
      covers(clock, EVERYONE, time)
    );
  }

  /** Those that have the lane's clock. */
  lanesLike(lane: number): number {
    const clocks = this.clocks!;
    let lanes = 0;
    for (let other = 0; other < LANES; other++) if (clocks[other] === clocks[lane]) lanes |= 1 << other;
    return lanes;
  }

  knownTo(mask: number): Clock | undefined {
    return joinedOver(this.clocks, mask);
  }

  /** All that these lanes have done or know of. */
  release(mask: number): Clock {
    const { id, block } = this;
    const { now } = this.timeline;
    const isWhole = mask === this.live;
    const own = new Map<number, number>().set(blockKey(block.id), block.syncedAt);
    own.set(warpKey(id), isWhole ? now : this.syncedAt);
    for (let rest = isWhole ? 0 : mask; rest !== 0; rest &= rest - 1) own.set(threadKey(id, firstLane(rest)), now);
    this.cut();
    return join(own, this.knownTo(mask))!;
  }

  acquire(mask: number, clock: Clock | undefined): void {
    if (clock === undefined) return;
    this.clocks ??= new Array(LANES).fill(undefined);
    this.lastSynced = 0;
    const { clocks } = this;
    let last: Clock | undefined;
    let joined: Clock | undefined = clock;
    for (let lane = 0; lane < LANES; lane++) {
      if (((mask >>> lane) & 1) === 0) continue;
      if (clocks[lane] !== last) joined = join(clocks[lane], clock);
      last = clocks[lane];
      clocks[lane] = joined;
    }
  }

  /** These lanes wait for each other. */
  sync(mask: number): void {
    if (mask === this.lastSynced) return;
    if (mask === this.live) {
      this.syncedAt = this.timeline.now;
      this.cut();
      this.acquire(mask, this.knownTo(mask));
    } else this.acquire(mask, this.release(mask));
    this.lastSynced = mask;
  }

  fence(mask: number): void {
    const clock = this.release(mask);
    this.fenced ??= new Array(LANES).fill(undefined);
    for (let rest = mask; rest !== 0; rest &= rest - 1) this.fenced[firstLane(rest)] = clock;
  }

  fencedBy(mask: number): Clock | undefined {
    return joinedOver(this.fenced, mask);
  }

  /** The warp has waited for these asynchronous accesses of its own, which now count as made by their lanes. */
  land(segments: readonly number[]): void {
    this.timeline.land(segments);
    this.lastSynced = 0;
  }
}
