// One access by a warp, in stages that share these arrays: fill `addresses`, `locate`, then `read` or `write`.
import { firstLane, LANES } from '../lanes.js';
import { addressIn, addressText, type Problems } from '../machine/problems.js';
import { type Clock, join } from '../order/clock.js';
import type { WarpOrder } from '../order/timeline.js';
import type { ProblemKind } from '../result.js';
import {
  CONST_SHIFT,
  KERNEL_PARAMETERS,
  ownPart,
  RANK_SHIFT,
  STACK_START,
  stackOffset,
  WINDOW,
  WINDOW_BYTES,
} from './addresses.js';
import { detailOf, Races } from './races.js';
import { PAGE_BYTES, type Page, type Region } from './region.js';
import { countConflicts, countSectors } from './traffic.js';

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

/** The words of `data` that each lane has. */
export const LANE_WORDS = 8;

/** A bit for each byte of a word that is not zero. */
const nonzeroBytes = (word: number) =>
  (word & 0xff ? 1 : 0) | (word & 0xff00 ? 2 : 0) | (word & 0xff0000 ? 4 : 0) | (word & 0xff000000 ? 8 : 0);

export class Access {
  /** Generic. */
  readonly addresses = new Float64Array(LANES);
  readonly pages: Page[] = new Array(LANES);
  readonly offsets = new Int32Array(LANES);
  /** What `write` stores. */
  readonly data = new Int32Array(LANES * LANE_WORDS);
  /** Grows whenever a store changes memory, so that the scheduler can tell work from waiting. */
  changes = 0;
  stackChanges = 0;
  private readonly races: Races;

  constructor(
    private readonly memory: DeviceMemory,
    private readonly problems: Problems,
    private readonly counters: Float64Array,
  ) {
    this.races = new Races(problems);
  }

  /** The region that an address is in, or else the nearest one. */
  private regionNear(accessor: Accessor, address: number): Region | undefined {
    const window = Math.floor(address / WINDOW_BYTES);
    const offset = address - window * WINDOW_BYTES;
    if (window === WINDOW.shared) {
      const variables = accessor.shared[Math.floor(offset / 2 ** RANK_SHIFT)] ?? [];
      let at = variables.length - 1;
      while (at > 0 && ownPart(variables[at]!.address) > ownPart(offset)) at--;
      return variables[at];
    }
    if (window === WINDOW.const) return this.memory.constants.get(Math.floor(offset / 2 ** CONST_SHIFT));
    if (window === WINDOW.param && offset >= KERNEL_PARAMETERS) return this.memory.parameters;
    return window === WINDOW.local || window === WINDOW.param ? accessor.stacks() : this.memory.windows.get(window);
  }

  /** `actor` is the lane that makes all these accesses, where that is not each lane for itself. */
  locate(accessor: Accessor, request: Request, mask: number, actor = -1): void {
    const { addresses, pages, offsets } = this;
    const { size } = request;
    let region: Region | undefined;
    let origin = 0;
    let last = -1;
    let page: Page | undefined;
    for (let rest = mask; rest !== 0; rest &= rest - 1) {
      const lane = firstLane(rest);
      const address = addresses[lane]!;
      let offset = address - origin;
      if (!(offset >= 0 && offset <= last) || (offset & (size - 1)) !== 0) {
        const thread = actor < 0 ? lane : actor;
        region = this.regionNear(accessor, address);
        offset = this.offsetIn(accessor, request, region, thread, address);
        origin = address - offset;
        last = region!.space === 'local' ? -1 : region!.size - size;
        page = undefined;
      }
      const within = offset & (PAGE_BYTES - 1);
      if (page === undefined || page.start !== offset - within) page = region!.pageAt(offset);
      pages[lane] = page;
      offsets[lane] = within;
    }
  }

  private offsetIn(
    accessor: Accessor,
    request: Request,
    region: Region | undefined,
    lane: number,
    address: number,
  ): number {
    const { size } = request;
    const isOnChip = region?.space === 'local' || region?.space === 'shared';
    if (region === undefined || (request.isGlobal && isOnChip)) return this.stray(accessor, request, lane, address);
    const isStack = region.space === 'local';
    let offset = isStack ? address >>> 0 : address - region.address;
    if (region.space === 'shared') offset = ownPart(address) - ownPart(region.address);
    const end = isStack ? accessor.stackEnd : region.size;
    if (offset < (isStack ? STACK_START : 0) || offset + size > end) {
      const why = isStack ? "is outside the thread's stack" : `is outside its ${region.size} bytes`;
      const isFatal = isStack || offset < 0 || offset + size > end + region.slack;
      this.report(isFatal ? 'out-of-bounds' : 'overrun', accessor, request, lane, region, offset, why);
    }
    if ((offset & (size - 1)) !== 0)
      this.report('misaligned', accessor, request, lane, region, offset, 'is misaligned');
    return isStack ? stackOffset(lane, offset) : offset;
  }

  private stray({ order }: Accessor, { site, size, isGlobal }: Request, lane: number, generic: number): never {
    const window = isGlobal ? undefined : Math.floor(generic / WINDOW_BYTES);
    const space = window === WINDOW.shared ? 'shared' : window === WINDOW.const ? 'const' : 'global';
    const address = { space, offset: space === 'global' ? generic : generic % WINDOW_BYTES } as const;
    const message = `an access of ${size} bytes at ${addressText(address)} is in no buffer or variable`;
    return this.problems.stop('out-of-bounds', message, [{ warp: order.id, lane, site }], address);
  }

  private report(
    kind: ProblemKind,
    { order }: Accessor,
    { site, size }: Request,
    lane: number,
    region: Region,
    offset: number,
    why: string,
  ): void {
    if (kind === 'overrun' && this.problems.repeats(kind, site)) return;
    const address = addressIn(region, offset);
    const message = `an access of ${size} bytes at ${addressText(address)} ${why}`;
    this.problems[kind === 'overrun' ? 'add' : 'stop'](kind, message, [{ warp: order.id, lane, site }], address);
  }

  /** The bytes from `at` on in a lane's located access, up to the end of their word. */
  word(lane: number, at: number): number {
    const offset = this.offsets[lane]! + at;
    return this.pages[lane]!.words[offset >> 2]! >>> (offset << 3);
  }

  read({ order }: Accessor, request: Request, mask: number, segment = order.segment(), actor = -1): void {
    const detail = detailOf(request.site, request.isStrong);
    for (let rest = mask; rest !== 0; rest &= rest - 1) {
      const lane = firstLane(rest);
      this.races.read(
        order,
        this.pages[lane]!,
        this.offsets[lane]!,
        request.size,
        segment,
        detail | (actor < 0 ? lane : actor),
      );
    }
  }

  write(accessor: Accessor, request: Request, mask: number, segment = accessor.order.segment(), actor = -1): void {
    const { size } = request;
    const detail = detailOf(request.site, request.isStrong);
    for (let rest = mask; rest !== 0; rest &= rest - 1) {
      const lane = firstLane(rest);
      const thread = actor < 0 ? lane : actor;
      const page = this.pages[lane]!;
      const offset = this.offsets[lane]!;
      const { region, words } = page;
      if (region.space === 'const' || region.space === 'param') {
        this.report('illegal', accessor, request, thread, region, page.start + offset, 'writes read-only memory');
      }
      let changed = 0;
      for (let at = 0; at < size; at += 4) {
        const index = (offset + at) >> 2;
        let flips = words[index]! ^ (this.data[LANE_WORDS * lane + (at >> 2)]! << (offset << 3));
        if (size < 4) flips &= ((1 << (8 * size)) - 1) << (offset << 3);
        words[index]! ^= flips;
        changed |= (nonzeroBytes(flips) >> (offset & 3)) << at;
      }
      if (changed !== 0 && region.space === 'local') this.stackChanges++;
      else if (changed !== 0) this.changes++;
      this.races.write(accessor.order, page, offset, size, segment, detail | thread, changed);
    }
  }

  count({ site, size }: Request, mask: number): void {
    const { space } = this.pages[firstLane(mask)]!.region;
    if (space === 'shared') countConflicts(this.counters, site, this.addresses, mask, size);
    else if (space === 'global') countSectors(this.counters, site, this.addresses, mask, size);
  }

  /** Leaves a clock at the located addresses, for whoever reads them with a strong access. */
  release(mask: number, clock: Clock | undefined): void {
    for (let rest = clock ? mask : 0; rest !== 0; rest &= rest - 1) {
      const { region, start } = this.pages[firstLane(rest)]!;
      const offset = start + (this.offsets[firstLane(rest)]! & ~3);
      region.released ??= new Map();
      region.released.set(offset, join(region.released.get(offset), clock)!);
    }
  }

  released(mask: number): Clock | undefined {
    let all: Clock | undefined;
    let last: Clock | undefined;
    for (let rest = mask; rest !== 0; rest &= rest - 1) {
      const { region, start } = this.pages[firstLane(rest)]!;
      const clock = region.released?.get(start + (this.offsets[firstLane(rest)]! & ~3));
      if (clock !== last) all = join(all, clock);
      last = clock;
    }
    return all;
  }
}
