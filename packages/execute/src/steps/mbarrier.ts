// An mbarrier's state is kept beside the shared memory that stands for it.
import { cached } from '@asmgold/base';
import { heap, LANE_WORDS } from '../core/heap.js';
import { firstLane, forEachLane, groupLanes, lanesWhere } from '../lanes.js';
import { getWord, setLanes, setWord } from '../machine/slots.js';
import type { Wait, Warp } from '../machine/state.js';
import type { Region } from '../memory/region.js';
import { type Clock, join } from '../order/clock.js';
import type { Timeline } from '../order/timeline.js';
import { poll } from './accesses.js';
import { addressAt, addressFrom } from './addressing.js';
import { allowOnly, B64, has, illegal, type Lower, type Lowering, PRED, required } from './lowering.js';

const MOST_COUNT = 2 ** 20 - 1;

export class MemoryBarrier {
  phase = 0;
  pending: number;
  /** Bytes that are expected and have not come. */
  bytes = 0;
  /** What those who arrived knew, up to the end of the last phase and up to now. */
  completed: Clock | undefined = undefined;
  private arriving: Clock | undefined = undefined;
  private lastLearned: Clock | undefined = undefined;
  /** The segments of the copies that this phase waits for. */
  private copies: number[] = [];
  /** Those of the phases that have ended, until a thread has waited. */
  landed: number[] = [];
  private readonly agent: number;

  constructor(
    public expected: number,
    private readonly timeline: Timeline,
  ) {
    this.pending = expected;
    this.agent = timeline.newAgent();
  }

  settle(): void {
    if (this.pending !== 0 || this.bytes !== 0) return;
    if (this.copies.length > 0) this.learn(this.timeline.land(this.copies, this.agent));
    this.completed = this.arriving;
    for (const segment of this.copies) this.landed.push(segment);
    this.copies = [];
    this.pending = this.expected;
    this.phase++;
  }

  learn(clock: Clock): void {
    if (clock !== this.lastLearned) this.arriving = join(this.arriving, clock);
    this.lastLearned = clock;
  }

  arrive(warp: Warp, lane: number, site: number, count: number, clock: Clock): void {
    if (count > this.pending) illegal(warp, 1 << lane, site, 'more threads arrive than the mbarrier counts');
    this.learn(clock);
    this.pending -= count;
    this.settle();
  }

  /** Copies are made as they are issued, and stay in flight until the phase ends. */
  receive(segment: number, bytes: number): void {
    this.copies.push(segment);
    this.bytes -= bytes;
    this.settle();
  }
}

export function closeCopies({ block: { cluster } }: Warp, segments: readonly number[]): void {
  if (cluster.openCopies.size > 0) for (const segment of segments) cluster.openCopies.delete(segment);
}

class Barriers {
  readonly byRegion = new Map<Region, Map<number, MemoryBarrier | undefined>>();
}

/** Using a barrier is a strong read of its bytes, so a use that may come before `init` is a race. */
function placeOf(warp: Warp, lane: number, site: number, address: number, isInit = false) {
  const { access } = warp.machine;
  const request = { site, size: 8, isStrong: !isInit, isGlobal: false };
  heap.addresses[lane] = address;
  access.locate(warp, request, 1 << lane);
  const region = access.regionOf(lane);
  if (region.space !== 'shared') illegal(warp, 1 << lane, site, 'an mbarrier must be in shared memory');
  heap.data.fill(0, LANE_WORDS * lane, LANE_WORDS * lane + 2);
  access[isInit ? 'write' : 'read'](warp, request, 1 << lane);
  return {
    barriers: cached(warp.block.cluster.state.get(Barriers).byRegion, region, () => new Map()),
    at: access.offsetOf(lane),
  };
}

/** For a change to it. */
export function barrierAt(warp: Warp, lane: number, site: number, address: number): MemoryBarrier {
  const { barriers, at } = placeOf(warp, lane, site, address);
  warp.machine.access.noteChange();
  return barriers.get(at) ?? illegal(warp, 1 << lane, site, 'the mbarrier has not been initialized');
}

/** Gives a function that splits lanes by the barrier that they name. */
function byBarrier(lowering: Lowering) {
  const address = addressFrom(lowering, lowering.sources[0], lowering.semantics.space);
  return (mask: number, base: number) =>
    groupLanes(mask, (lane) => addressAt(address, base, lane)).map((lanes) => {
      const lane = firstLane(lanes);
      return { lanes, lane, address: addressAt(address, base, lane) };
    });
}

const initialize: Lower = (lowering) => {
  const { operands, sources, site } = lowering;
  const groups = byBarrier(lowering);
  const count = has(lowering, 'init') ? operands.one(sources[1]) : undefined;
  return {
    act(warp, mask, base) {
      for (const { lanes, lane, address } of groups(mask, base)) {
        const expected = count && getWord(base, count, lane);
        if (expected !== undefined && (expected < 1 || expected > MOST_COUNT))
          illegal(warp, lanes, site, `an mbarrier cannot count ${expected} arrivals`);
        const { barriers, at } = placeOf(warp, lane, site, address, count !== undefined);
        barriers.set(at, expected === undefined ? undefined : new MemoryBarrier(expected, warp.machine.timeline));
      }
    },
  };
};

const transact: Lower = (lowering) => {
  const [groups, bytes] = [byBarrier(lowering), lowering.operands.one(lowering.sources[1])];
  const sign = has(lowering, 'expect_tx') ? 1 : -1;
  return {
    act(warp, mask, base) {
      for (const { lanes, lane: first, address } of groups(mask, base)) {
        const barrier = barrierAt(warp, first, lowering.site, address);
        forEachLane(lanes, (lane) => {
          barrier.bytes += sign * getWord(base, bytes, lane);
        });
        barrier.settle();
      }
    },
  };
};

/** The state that an arrival gives is the phase in its low word, and the count that was pending in its high. */
const arrive: Lower = (lowering) => {
  const { operands, sources, destination, site } = lowering;
  const groups = byBarrier(lowering);
  const state = operands.one(operands.writable(destination ?? { kind: 'sink' }), B64);
  const operand = sources[1] && operands.one(sources[1]);
  const [expects, drops] = [has(lowering, 'expect_tx'), has(lowering, 'arrive_drop')];
  return {
    act(warp, mask, base) {
      for (const { lanes, lane: first, address } of groups(mask, base)) {
        const barrier = barrierAt(warp, first, site, address);
        const clock = warp.order.release(lanes);
        forEachLane(lanes, (lane) => {
          const count = operand && !expects ? getWord(base, operand, lane) >>> 0 : 1;
          if (operand && expects) barrier.bytes += getWord(base, operand, lane);
          setWord(base, state, lane, barrier.phase);
          setWord(base, state, lane, barrier.pending, 1);
          if (drops) barrier.expected -= count;
          barrier.arrive(warp, lane, site, count, clock);
        });
      }
    },
  };
};

/** It blocks, where hardware might fail and be tried again, until nothing else can run. */
const wait: Lower = (lowering) => {
  const { operands, sources, destination, site } = lowering;
  const groups = byBarrier(lowering);
  const [result, token] = [operands.one(operands.writable(destination), PRED), operands.one(sources[1])];
  const places = (warp: Warp, mask: number, base: number) =>
    groups(mask, base).map(({ lanes, lane, address }) => ({ lanes, ...placeOf(warp, lane, site, address) }));
  const passed = (barrier: MemoryBarrier | undefined, lanes: number, base: number) =>
    barrier ? lanesWhere(lanes, (lane) => ((barrier.phase ^ getWord(base, token, lane)) & 1) === 1) : 0;
  const block = (warp: Warp, mask: number, base: number): Wait | undefined => {
    const all = places(warp, mask, base);
    const isOver = () => all.some(({ barriers, at, lanes }) => passed(barriers.get(at), lanes, base) !== 0);
    return isOver() ? undefined : { isOver, mayTimeOut: true };
  };
  const finish = (warp: Warp, mask: number, base: number) => {
    for (const { barriers, at, lanes } of places(warp, mask, base)) {
      const done = passed(barriers.get(at), lanes, base);
      if (done !== 0) {
        const barrier = barriers.get(at)!;
        warp.order.acquire(done, barrier.completed);
        closeCopies(warp, barrier.landed.splice(0));
      }
      if (done !== lanes) poll(warp);
      setLanes(base, result, lanes, done);
    }
  };
  return [{ act: block }, { act: finish }];
};

const pendingCount: Lower = ({ operands, sources, destination }) => {
  const [result, state] = [operands.one(operands.writable(destination)), operands.one(sources[0], B64)];
  return {
    act: (_, mask, base) => forEachLane(mask, (lane) => setWord(base, result, lane, getWord(base, state, lane, 1))),
  };
};

const OPERATIONS = new Map<string | undefined, Lower>([
  ['init', initialize],
  ['inval', initialize],
  ['expect_tx', transact],
  ['complete_tx', transact],
  ['arrive', arrive],
  ['arrive_drop', arrive],
  ['test_wait', wait],
  ['try_wait', wait],
  ['pending_count', pendingCount],
]);

export const memoryBarrier: Lower = (lowering) => {
  allowOnly(lowering, `${[...OPERATIONS.keys()].join(' ')} parity noComplete`);
  return required(OPERATIONS.get(lowering.instruction.modifiers[0]))(lowering);
};
