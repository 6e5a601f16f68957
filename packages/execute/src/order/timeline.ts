// Which accesses happen before which. A warp's run is cut into segments wherever it synchronizes, and segments are
// numbered as they begin, so a number is also a time. Memory remembers the segment and lane of its accesses.
//
//   warp 0: st [x]  (segment 1)   bar.sync                ld [y]  (segment 3)
//   warp 1:         st [y]  (segment 2)   bar.sync                ld [x]  (segment 4)
//
// The barrier sets the block's `syncedAt` to 2, so both loads come after both stores. Barriers of a whole block or
// warp need no more than that number. All else (named barriers, fences, mbarriers) passes clocks between threads.
import { firstLane, LANES } from '../lanes.js';
import { agentKey, blockKey, type Clock, EVERYONE, join, threadKey, warpKey } from './clock.js';

/** What a segment's agent is when the thread made the accesses itself, and until its asynchronous ones are waited for. */
const ITSELF = 0;
const IN_FLIGHT = -1;

/** The fields of a segment. */
const WARP = 0;
const TIME = 1;
const AGENT = 2;
const FIELDS = 3;

export class Timeline {
  now = 0;
  private segments = new Int32Array(FIELDS * 256);
  private agents = 0;

  /** Warps are numbered across the run, block by block. */
  constructor(
    readonly warpsInBlock: number,
    private readonly charge: (bytes: number) => void,
  ) {}

  begin(warp: number, agent = ITSELF): number {
    const at = FIELDS * ++this.now;
    if (at === this.segments.length) {
      this.charge(this.segments.byteLength);
      const longer = new Int32Array(2 * at);
      longer.set(this.segments);
      this.segments = longer;
    }
    this.segments[at + WARP] = warp;
    this.segments[at + TIME] = this.now;
    this.segments[at + AGENT] = agent;
    return this.now;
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
      this.segments[FIELDS * segment + TIME] = time;
      this.segments[FIELDS * segment + AGENT] = agent;
    }
    return new Map([[agentKey(agent), time]]);
  }

  warpOf(segment: number): number {
    return this.segments[FIELDS * segment + WARP]!;
  }

  timeOf(segment: number): number {
    return this.segments[FIELDS * segment + TIME]!;
  }

  agentOf(segment: number): number {
    return this.segments[FIELDS * segment + AGENT]!;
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
  for (let rest = clocks ? mask : 0; rest !== 0; rest &= rest - 1) {
    const clock = clocks![firstLane(rest)];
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

  /** Whether an access by `otherLane` in `segment` happens before what `lane` does now. */
  follows(lane: number, segment: number, otherLane: number): boolean {
    if (segment === this.current) return otherLane === lane;
    const { timeline, block } = this;
    const agent = timeline.agentOf(segment);
    const time = timeline.timeOf(segment);
    const warp = timeline.warpOf(segment);
    if (agent === ITSELF) {
      if (time <= block.syncedAt && (warp - block.firstWarp) >>> 0 < timeline.warpsInBlock) return true;
      if (warp === this.id && (otherLane === lane || time <= this.syncedAt)) return true;
    }
    const clock = this.clocks?.[lane];
    return clock !== undefined && agent !== IN_FLIGHT && this.covers(clock, agent, warp, otherLane, time);
  }

  private covers(clock: Clock, agent: number, warp: number, lane: number, time: number): boolean {
    const knows = (key: number) => (clock.get(key) ?? 0) >= time;
    if (agent !== ITSELF) return knows(agentKey(agent)) || knows(EVERYONE);
    const block = Math.floor(warp / this.timeline.warpsInBlock);
    return knows(warpKey(warp)) || knows(blockKey(block)) || knows(threadKey(warp, lane)) || knows(EVERYONE);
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
    let [last, joined]: Clocks = [undefined, clock];
    for (let rest = mask; rest !== 0; rest &= rest - 1) {
      const lane = firstLane(rest);
      if (this.clocks[lane] !== last) [last, joined] = [this.clocks[lane], join(this.clocks[lane], clock)];
      this.clocks[lane] = joined;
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
