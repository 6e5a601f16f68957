// One access by a warp, in stages: fill `heap.addresses`, `locate`, then `read` or `write`, and `count`. The core does
// the stages, for steps here and for generated routines alike, and asks this for what is not quick.
import { counted } from '@asmgold/base';
import type { Host } from '../core/calls.js';
import { DETAIL, heap, LANE_WORDS, PAGE, PAGES, PLACES, STATE, setWordAt, wordAt } from '../core/heap.js';
import { coreOf } from '../core/instance.js';
import { EACH_LANE, OWN_SEGMENT } from '../core/races.js';
import { firstLane, LANES } from '../lanes.js';
import { type Actor, addressIn, addressText, type Problems } from '../machine/problems.js';
import { type Clock, join } from '../order/clock.js';
import type { WarpOrder } from '../order/timeline.js';
import type { ProblemKind } from '../result.js';
import {
  CONST_SHIFT,
  KERNEL_PARAMETERS,
  ownPart,
  RANK_SHIFT,
  STACK_START,
  stackAddress,
  stackOffset,
  WINDOW,
  WINDOW_BYTES,
} from './addresses.js';
import type { Page, Region } from './region.js';

/** What a warp's addresses mean. */
export interface Accessor {
  order: WarpOrder;
  /** The shared variables of its own block, by address, and then those of each block of the cluster. */
  shared: readonly (readonly Region[])[];
  stacks(): Region;
  /** The end of the running function's part of the stack. */
  stackEnd: number;
}

/** What is the same for every block. */
export interface DeviceMemory {
  windows: Map<number, Region>;
  constants: Map<number, Region>;
  parameters: Region;
}

export interface Request {
  site: number;
  /** In bytes: a power of two, up to 32. */
  size: number;
  /** Atomic or volatile. */
  isStrong: boolean;
  /** Made through `.global`, where the addresses of shared and local memory mean nothing. */
  isGlobal: boolean;
}

/** About what the engine spends on an entry of a clock. A new clock costs four more. */
const BYTES_PER_KEY = 24;

const detailOf = ({ site, isStrong }: Request) => (site << DETAIL.siteShift) | (isStrong ? DETAIL.strong : 0);

export const actorOf = (warp: number, detail: number): Actor => ({
  warp,
  lane: detail & DETAIL.lane,
  site: detail >>> DETAIL.siteShift,
});

export class Access implements Host {
  private readonly core = coreOf();
  private accessor!: Accessor;
  /** By the `id` that a page is given when it is first found. */
  private readonly pages: (Page | undefined)[] = [undefined];
  private readonly spareIds: number[] = [];

  constructor(
    private readonly memory: DeviceMemory,
    private readonly problems: Problems,
  ) {}

  /** Must come before the core runs for a warp. */
  enter(accessor: Accessor): void {
    this.accessor = accessor;
    accessor.order.publish();
    heap.words[STATE.stackEnd >> 2] = accessor.stackEnd;
  }

  /** `actor` is the lane that makes all these accesses, where that is not each lane for itself. */
  locate(accessor: Accessor, request: Request, mask: number, actor = EACH_LANE): void {
    this.enter(accessor);
    this.core.locate(mask, request.size, detailOf(request), Number(request.isGlobal), actor, 0);
  }

  read(accessor: Accessor, request: Request, mask: number, segment = OWN_SEGMENT, actor = EACH_LANE): void {
    this.enter(accessor);
    const detail = detailOf(request);
    const rest = this.core.readQuickly(mask, request.size, detail, segment, actor, 0);
    if (rest !== 0) this.core.read(rest, request.size, detail, segment, actor, 0);
  }

  /** Stores `heap.data`. */
  write(accessor: Accessor, request: Request, mask: number, segment = OWN_SEGMENT, actor = EACH_LANE): void {
    this.enter(accessor);
    const detail = detailOf(request) | DETAIL.write;
    const rest = this.core.writeQuickly(mask, request.size, detail, segment, actor, 0);
    if (rest !== 0) this.core.write(rest, request.size, detail, segment, actor, 0);
  }

  count(request: Request, mask: number): void {
    this.core.count(mask, request.size, detailOf(request), 0, 0, 0);
  }

  /** The bytes from `at` on in a lane's located access, up to the end of their word. */
  word(lane: number, at: number): number {
    const place = wordAt(PLACES + 4 * lane) + at;
    return wordAt(place) >> (place << 3);
  }

  /** Copies the located bytes, which are whole words, to `heap.data`. */
  stage(mask: number, size: number): void {
    const { words, data } = heap;
    for (let lane = 0; lane < LANES; lane++) {
      if (((mask >>> lane) & 1) === 0) continue;
      const from = words[PLACES / 4 + lane]! >>> 2;
      for (let word = 0; 4 * word < size; word++) data[LANE_WORDS * lane + word] = words[from + word]!;
    }
  }

  private pageAt(at: number): Page {
    return this.pages[wordAt(at + PAGE.id)]!;
  }

  regionOf(lane: number): Region {
    return this.pageAt(wordAt(PAGES + 4 * lane)).region;
  }

  /** Of a lane's located access, in its region. */
  offsetOf(lane: number): number {
    const at = wordAt(PAGES + 4 * lane);
    return this.pageAt(at).start + ((wordAt(PLACES + 4 * lane) - at - PAGE.bytes) | 0);
  }

  discard(region: Region): void {
    for (const page of region.pages) {
      this.spareIds.push(wordAt(page.at + PAGE.id));
      page.discard();
    }
  }

  /** Something has happened that a waiting thread could see, so that the scheduler can tell work from waiting. */
  noteChange(): void {
    setWordAt(STATE.changes, wordAt(STATE.changes) + 1);
  }

  /** Leaves a clock at the located addresses, for whoever reads them with a strong access. */
  release(mask: number, clock: Clock | undefined): void {
    for (let rest = clock ? mask : 0; rest !== 0; rest &= rest - 1) {
      const [region, word] = [this.regionOf(firstLane(rest)), Math.floor(this.offsetOf(firstLane(rest)) / 4)];
      region.released ??= new Map();
      const before = region.released.get(word);
      const after = join(before, clock)!;
      region.pool.charge(BYTES_PER_KEY * (after.size - (before?.size ?? -4)));
      region.released.set(word, after);
    }
  }

  released(mask: number): Clock | undefined {
    let all: Clock | undefined;
    let last: Clock | undefined;
    for (let rest = mask; rest !== 0; rest &= rest - 1) {
      const clock = this.regionOf(firstLane(rest)).released?.get(Math.floor(this.offsetOf(firstLane(rest)) / 4));
      if (clock !== last) all = join(all, clock);
      last = clock;
    }
    return all;
  }

  /** The region that an address is in, or else the nearest one. */
  private regionNear(address: number): Region | undefined {
    const { accessor, memory } = this;
    const window = Math.floor(address / WINDOW_BYTES);
    const offset = address >>> 0;
    if (window === WINDOW.shared) {
      const variables = accessor.shared[offset >>> RANK_SHIFT] ?? [];
      return variables.findLast((variable) => ownPart(variable.address) <= ownPart(offset)) ?? variables[0];
    }
    if (window === WINDOW.const) return memory.constants.get(offset >>> CONST_SHIFT);
    if (window === WINDOW.param && offset >= KERNEL_PARAMETERS) return memory.parameters;
    return window === WINDOW.local || window === WINDOW.param ? accessor.stacks() : memory.windows.get(window);
  }

  findPage(lane: number, size: number, detail: number, isGlobal: number, actor: number): number {
    const address = heap.addresses[lane]!;
    const thread = detail | (actor === EACH_LANE ? lane : actor);
    const region = this.regionNear(address);
    if (region === undefined || (isGlobal && (region.space === 'local' || region.space === 'shared'))) {
      return this.stray(thread, size, address, isGlobal ? undefined : Math.floor(address / WINDOW_BYTES));
    }
    const isStack = region.space === 'local';
    let offset = isStack ? address >>> 0 : address - region.address;
    if (region.space === 'shared') offset = ownPart(address) - ownPart(region.address);
    const end = isStack ? this.accessor.stackEnd : region.size;
    if (offset < (isStack ? STACK_START : 0) || offset + size > end) {
      const why = isStack ? "is outside the thread's stack" : `is outside its ${region.size} bytes`;
      const isFatal = isStack || offset < 0 || offset + size > end + region.slack;
      this.report(isFatal ? 'out-of-bounds' : 'overrun', thread, size, region, offset, why);
    }
    if ((offset & (size - 1)) !== 0) this.report('misaligned', thread, size, region, offset, 'is misaligned');
    const page = region.pageAt(isStack ? stackOffset(thread & DETAIL.lane, offset) : offset);
    if (wordAt(page.at + PAGE.id) === 0) {
      const id = this.spareIds.pop() ?? this.pages.length;
      this.pages[id] = page;
      setWordAt(page.at + PAGE.id, id);
    }
    return page.at;
  }

  private stray(detail: number, size: number, generic: number, window: number | undefined): never {
    const space = window === WINDOW.shared ? 'shared' : window === WINDOW.const ? 'const' : 'global';
    const address = { space, offset: space === 'global' ? generic : generic % WINDOW_BYTES } as const;
    const message = `an access of ${counted(size, 'byte')} at ${addressText(address)} is in no buffer or variable`;
    return this.problems.stop('out-of-bounds', message, [actorOf(this.accessor.order.id, detail)], address);
  }

  private report(kind: ProblemKind, detail: number, size: number, region: Region, offset: number, why: string): void {
    const actor = actorOf(this.accessor.order.id, detail);
    if (kind === 'overrun' && this.problems.repeats(kind, actor.site)) return;
    const address = addressIn(region, offset);
    const message = `an access of ${counted(size, 'byte')} at ${addressText(address)} ${why}`;
    this.problems[kind === 'overrun' ? 'add' : 'stop'](kind, message, [actor], address);
  }

  prepare(at: number, size: number, detail: number): number {
    const page = this.pageAt(at);
    const { region } = page;
    const isWrite = (detail & DETAIL.write) !== 0;
    if (isWrite && (region.space === 'const' || region.space === 'param')) {
      this.report('illegal', detail, size, region, this.offsetOf(detail & DETAIL.lane), 'writes read-only memory');
    }
    page.refine(size);
    page.addStamps(isWrite ? 'writes' : 'reads');
    return 0;
  }

  beginSegment(): number {
    const { order } = this.accessor;
    const segment = order.segment();
    order.publish();
    return segment;
  }

  knows(lane: number, segment: number, otherLane: number): number {
    const { order } = this.accessor;
    return order.knows(lane, segment, otherLane) ? order.lanesLike(lane) : 0;
  }

  race(at: number, cell: number, segment: number, earlier: number, later: number): number {
    if (this.problems.repeats('race', earlier >>> DETAIL.siteShift, later >>> DETAIL.siteShift)) return 0;
    const [{ timeline, id }, page] = [this.accessor.order, this.pageAt(at)];
    const address = addressIn(page.region, page.start + (cell << page.shift));
    const noun = (detail: number) => ((detail & DETAIL.write) === 0 ? 'read' : 'write');
    const first = timeline.isInFlight(segment)
      ? `an asynchronous ${noun(earlier)} that has not been waited for`
      : `another thread's ${noun(earlier)}, with no synchronization between`;
    const actors = [actorOf(timeline.warpOf(segment), earlier), actorOf(id, later)] as const;
    // Of a whole warp that read, name a lane that is not the writer.
    const reader = actors[(earlier & DETAIL.wholeWarp) === 0 ? 1 : 0];
    if (((earlier | later) & DETAIL.wholeWarp) !== 0 && actors[0].warp === id && actors[0].lane === actors[1].lane)
      reader.lane++;
    this.problems.add('race', `a ${noun(later)} of ${addressText(address)} follows ${first}`, actors, address);
    return 0;
  }

  unwritten(at: number, cell: number, detail: number): number {
    if (this.problems.repeats('uninitialized', detail >>> DETAIL.siteShift)) return 0;
    const { region, start, shift } = this.pageAt(at);
    const offset = start + (cell << shift);
    const address = addressIn(region, region.space === 'local' ? stackAddress(offset) : offset);
    const message = `a read of ${addressText(address)}, which nothing has written`;
    this.problems.add('uninitialized', message, [actorOf(this.accessor.order.id, detail)], address);
    return 0;
  }
}
