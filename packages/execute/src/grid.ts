// Starts the clusters of a launch.
import type { Program } from './compile/program.js';
import { heap, LANE_WORDS, PAGE_BYTES } from './core/heap.js';
import type { Device } from './device.js';
import { shuffled } from './hash.js';
import { LANES, lanesBelow } from './lanes.js';
import { viewOf } from './launch/elements.js';
import { volume } from './launch/shape.js';
import { enter, putWord, resume } from './machine/frames.js';
import { coordinates, type Triple } from './machine/problems.js';
import type { Grid } from './machine/scheduler.js';
import { Attachments, type Block, type Cluster, type Frame, type Machine, type Warp } from './machine/state.js';
import { MAX_BUFFER_BYTES, originOf } from './memory/addresses.js';
import { junkFill, Region, type RegionPlan } from './memory/region.js';
import { BlockOrder, WarpOrder } from './order/timeline.js';

/** Under noise, clusters change places within stretches of this many. */
const SHUFFLED = 256;
const STACKS: RegionPlan = {
  space: 'local',
  name: undefined,
  address: originOf('local'),
  size: MAX_BUFFER_BYTES,
  slack: 0,
};

export class LaunchGrid implements Grid {
  readonly clusters: number;
  readonly blocksInCluster: number;
  private readonly sizes: Triple;
  private readonly shared: RegionPlan[];
  private readonly regions = new Map<Cluster, Region[]>();
  private order: number[] = [];

  constructor(
    private readonly machine: Machine,
    private readonly program: Program,
    private readonly device: Device,
    blocks: number,
    private readonly only: readonly number[] | undefined,
  ) {
    const { grid, cluster, dynamicSharedBytes: size } = machine.shape;
    this.sizes = grid.map((extent, at) => extent / cluster[at]!) as Triple;
    this.blocksInCluster = volume(cluster);
    this.clusters = only?.length ?? Math.min(volume(this.sizes), Math.ceil(blocks / this.blocksInCluster));
    const { shared, dynamic } = program.layout;
    // Dynamic memory that nothing names lies just after the last variable on a GPU.
    if (dynamic.name === undefined)
      this.shared = shared.map((plan) => (plan === shared.at(-1) ? { ...plan, slack: size } : plan));
    else this.shared = [...shared, { ...dynamic, space: 'shared', size, slack: 0 }];
  }

  private turnOf(index: number): number {
    const { noise } = this.machine;
    if (noise === 0) return index;
    if (index % SHUFFLED === 0) {
      const stretch = Array.from({ length: Math.min(SHUFFLED, this.clusters - index) }, (_, at) => index + at);
      this.order = shuffled(stretch, noise + index);
    }
    return this.order[index % SHUFFLED]!;
  }

  start(index: number): Cluster {
    const { machine } = this;
    const { shape, pool, timeline, problems } = machine;
    const turn = this.turnOf(index);
    const place = this.only?.[turn] ?? turn;
    const corner = coordinates(place, this.sizes);
    const cluster: Cluster = { blocks: [], openCopies: new Map(), state: new Attachments() };
    const junk = junkFill(machine.junk);
    const shared = Array.from({ length: this.blocksInCluster }, () =>
      this.shared.map((plan) => new Region(plan, junk, pool)),
    );
    const regions = shared.flat();
    this.regions.set(cluster, regions);
    for (const [rank, own] of shared.entries()) {
      const position = coordinates(rank, shape.cluster).map(
        (at, axis) => at + corner[axis]! * shape.cluster[axis]!,
      ) as Triple;
      const order = new BlockOrder(timeline, problems.blocks.push(position) - 1);
      const block: Block = {
        position,
        rank,
        number: place * this.blocksInCluster + rank,
        cluster,
        warps: [],
        state: new Attachments(),
      };
      const visible = [own, ...shared];
      cluster.blocks.push(block);
      pool.charge(64);
      for (let at = 0; at < timeline.warpsInBlock; at++) {
        let stacks: Region | undefined;
        block.warps.push({
          machine,
          block,
          index: at,
          order: new WarpOrder(order, order.firstWarp + at, lanesBelow(volume(shape.block) - LANES * at)),
          paths: [],
          polls: 0,
          inFlight: undefined,
          state: new Attachments(),
          shared: visible,
          stackEnd: 0,
          stacks() {
            stacks ??= regions[regions.push(new Region(STACKS, junk, pool)) - 1]!;
            return stacks;
          },
        });
      }
    }
    return cluster;
  }

  begin(warp: Warp): void {
    const frame = enter(warp, this.program.compiled.get(this.program.kernel.symbol)!, warp.order.live);
    this.passArguments(warp, frame);
    resume(warp, frame, 0, warp.order.live);
  }

  /** To a device function; a kernel reads its own. */
  private passArguments(warp: Warp, frame: Frame): void {
    for (const [index, parameter] of frame.code.parameters.entries()) {
      const padded = new Uint8Array(parameter.size + 3);
      padded.set(this.device.values[index]!.bytes);
      for (let word = 0; 4 * word < parameter.size; word++) {
        heap.data.fill(viewOf(padded).getInt32(4 * word, true), 0, LANES * LANE_WORDS);
        putWord(warp, frame, parameter, word, frame.lanes, 0);
      }
    }
  }

  finish(cluster: Cluster): void {
    const { machine, program } = this;
    for (const actor of cluster.openCopies.values()) {
      if (!machine.problems.repeats('unfinished-copy', actor.site))
        machine.problems.add('unfinished-copy', 'a block ends while a bulk copy may still use its shared memory', [
          actor,
        ]);
    }
    for (const region of this.regions.get(cluster)!) {
      for (const { start } of region.address === program.layout.dynamic.address ? region.pages : [])
        machine.dynamicSharedUsed = Math.max(machine.dynamicSharedUsed, start + PAGE_BYTES);
      machine.access.discard(region);
    }
    this.regions.delete(cluster);
  }
}
