// The sixteen barriers of a block, and that of a cluster.
import { countLanes, firstLane, forEachLane, lanesWhere } from '../lanes.js';
import { getWord, lanesSet, setWord } from '../machine/slots.js';
import type { Act, Block, Cluster, Meeting, Wait, Warp } from '../machine/state.js';
import { type Clock, join } from '../order/clock.js';
import type { WarpOrder } from '../order/timeline.js';
import { actorAt, allowOnly, has, illegal, type Lower, PRED } from './lowering.js';

/** One use of a barrier, from the first arrival until all have come. */
class Phase implements Wait {
  readonly waiting: WarpOrder[] = [];
  /** A bit for each warp, with those that went on. */
  arrived = 0;
  arrivals = 0;
  clock: Clock | undefined = undefined;
  /** For `bar.red`. */
  votes = 0;
  ayes = 0;
  isComplete = false;

  /** A barrier of the whole block does not wait for warps that have exited. */
  constructor(
    private readonly block: Block,
    readonly warps: number,
  ) {}

  isOver(): boolean {
    if (this.isComplete) return true;
    let live = 0;
    for (const { order, index } of this.block.warps) if (order.live !== 0) live |= 1 << index;
    const isWhole = this.warps === this.block.warps.length;
    if (isWhole ? (live & ~this.arrived) !== 0 : this.arrivals < this.warps) return false;
    this.isComplete = true;
    const { waiting } = this;
    if (waiting.length === countLanes(live)) waiting[0]?.block.sync(waiting);
    else for (const order of waiting) this.clock = join(this.clock, order.release(order.live));
    for (const order of waiting) order.acquire(order.live, this.clock);
    return true;
  }
}

class Barriers {
  readonly phases: (Phase | undefined)[] = [];
}

class LastPhase {
  phase: Phase | undefined = undefined;
}

const blockBarrier: Lower = (lowering) => {
  const { operands, sources, destination, site, instruction } = lowering;
  allowOnly(lowering, 'sync arrive red aligned popc and or');
  const reduces = has(lowering, 'red');
  const waits = !has(lowering, 'arrive');
  const [name, count] = reduces ? sources.slice(0, -1) : sources;
  const vote = reduces ? operands.one(sources.at(-1), PRED) : operands.constant(0, 1);
  const reads = [operands.one(name), count ? operands.one(count) : operands.constant(0, 32), vote];

  const act: Meeting['act'] = (warp, mask, base, slots) => {
    const { block, order } = warp;
    const id = getWord(base, slots[0]!, firstLane(mask));
    const threads = getWord(base, slots[1]!, firstLane(mask));
    if (id >>> 0 > 15 || threads % 32 !== 0)
      illegal(warp, mask, site, `there is no barrier ${id} of ${threads} threads`);
    const isOneConstant = slots[0] === reads[0] && name?.kind === 'integer';
    const others = isOneConstant ? 0 : lanesWhere(mask, (lane) => getWord(base, slots[0]!, lane) !== id);
    if (others !== 0) {
      const actors = [actorAt(warp, mask, site), actorAt(warp, others, site)];
      warp.machine.problems.stop('deadlock', 'lanes of one warp wait at different barriers', actors);
    }
    const { phases } = block.state.get(Barriers);
    const warps = threads / 32 || block.warps.length;
    if (phases[id]?.isComplete !== false) phases[id] = new Phase(block, warps);
    const phase = phases[id]!;
    if (phase.warps !== warps)
      illegal(warp, mask, site, `barrier ${id} is counting ${32 * phase.warps} threads, and not ${32 * warps}`);
    phase.arrived |= 1 << warp.index;
    if (waits) phase.waiting.push(order);
    else phase.clock = join(phase.clock, order.release(mask));
    if (reduces) {
      phase.votes += countLanes(mask);
      phase.ayes += countLanes(lanesSet(base, slots[2]!) & mask);
      warp.state.get(LastPhase).phase = phase;
    }
    if (++phase.arrivals === phase.warps) phase.isOver();
    return waits ? phase : undefined;
  };
  const isAligned = instruction.opcode === 'bar' || has(lowering, 'aligned');
  const arrive = { meeting: { key: reduces ? 'tally' : waits ? 'barrier' : 'arrival', reads, isAligned, act } };
  if (!reduces) return arrive;

  const [counts, needsAll] = [has(lowering, 'popc'), has(lowering, 'and')];
  const result = operands.one(operands.writable(destination), counts ? undefined : PRED);
  const tally: Act = (warp, mask, base) => {
    const { ayes, votes } = warp.state.get(LastPhase).phase!;
    const value = counts ? ayes : Number(needsAll ? ayes === votes : ayes > 0);
    forEachLane(mask, (lane) => setWord(base, result, lane, value));
  };
  return [arrive, { act: tally }];
};

class ClusterBarrier {
  /** The lanes of each warp that have arrived in this phase. */
  readonly arrived = new Map<Warp, number>();
  arriving: Clock | undefined = undefined;
  completed: Clock | undefined = undefined;

  settle({ blocks }: Cluster): void {
    const hasArrived = (warp: Warp) => (warp.order.live & ~(this.arrived.get(warp) ?? 0)) === 0;
    if (!blocks.every(({ warps }) => warps.every(hasArrived))) return;
    this.arrived.clear();
    this.completed = this.arriving;
  }
}

const clusterBarrier: Lower = (lowering) => {
  allowOnly(lowering, 'arrive wait aligned');
  const barrierOf = ({ block }: Warp) => block.cluster.state.get(ClusterBarrier);
  if (has(lowering, 'arrive')) {
    return {
      act(warp, mask) {
        const barrier = barrierOf(warp);
        barrier.arrived.set(warp, (barrier.arrived.get(warp) ?? 0) | mask);
        // A relaxed arrival too, since it usually follows a fence.
        barrier.arriving = join(barrier.arriving, warp.order.release(mask));
        barrier.settle(warp.block.cluster);
      },
    };
  }
  const wait = (warp: Warp, mask: number): Wait => ({
    isOver() {
      const barrier = barrierOf(warp);
      const isPending = () => ((barrier.arrived.get(warp) ?? 0) & mask) !== 0;
      if (isPending()) barrier.settle(warp.block.cluster);
      return !isPending();
    },
  });
  return [{ act: wait }, { act: (warp, mask) => warp.order.acquire(mask, barrierOf(warp).completed) }];
};

export const barrier: Lower = (lowering) => {
  if (has(lowering, 'cluster')) return clusterBarrier(lowering);
  if (!has(lowering, 'warp')) return blockBarrier(lowering);
  const members = lowering.operands.one(lowering.sources[0]);
  return { meeting: { key: 'warp barrier', members, act: (warp, mask) => warp.order.sync(mask) } };
};
