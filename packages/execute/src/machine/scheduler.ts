// Clusters run one after another, and their warps in turn. Another cluster starts early only when those that are
// running spin on a flag, which it may be the one to set.
import { counted } from '@asmgold/base';
import { heap, longAt, STATE, setLongAt, wordAt } from '../core/heap.js';
import { hash, shuffled } from '../hash.js';
import { firstLane } from '../lanes.js';
import type { RunOptions } from '../result.js';
import type { Actor } from './problems.js';
import type { Cluster, Machine, Path, Warp } from './state.js';
import { mustPause, NEXT_TURN, runWarp, wake } from './warp.js';

export interface Grid {
  clusters: number;
  blocksInCluster: number;
  start(index: number): Cluster;
  /** Gives a warp its registers, on its first turn. So warps that never wait for each other use the same ones. */
  begin(warp: Warp): void;
  finish(cluster: Cluster): void;
}

const PROGRESS_STEPS = 2 ** 24;
/** Rounds in which flags are read and memory stays as it is, before we take the warps to be waiting. */
const IDLE_ROUNDS = 3;
const ROUNDS_BEFORE_LIVELOCK = 64;
const MOST_TIME_OUTS = 64;
const MOST_SHOWN = 4;

/** For each statement at which lanes stand, the first of them. */
function standing(warps: readonly Warp[]): Actor[] {
  const actors = new Map<number, Actor>();
  const siteOf = ({ frame, next, wait }: Path) => frame.code.steps[wait && wait !== NEXT_TURN ? next - 1 : next]!.site;
  for (const { paths, order } of warps) {
    for (const path of paths) {
      const site = siteOf(path);
      if (!actors.has(site)) actors.set(site, { warp: order.id, lane: firstLane(path.mask), site });
    }
  }
  return [...actors.values()].slice(0, MOST_SHOWN);
}

export class Scheduler {
  private running: { cluster: Cluster; warps: Warp[] }[] = [];
  private started = 0;
  private idleRounds = 0;
  private timeOuts = 0;
  private idleStates = new Set<string>();

  constructor(
    private readonly machine: Machine,
    private readonly grid: Grid,
    private readonly maxSteps: number,
    private readonly onProgress: RunOptions['onProgress'],
  ) {}

  run(): void {
    const { machine } = this;
    setLongAt(STATE.pauseAt, Math.min(this.maxSteps, PROGRESS_STEPS));
    while (this.running.length > 0 || this.startAnother()) {
      const changes = wordAt(STATE.changes);
      const { polls } = machine;
      const hasRun = this.round();
      if (wordAt(STATE.changes) !== changes) {
        this.idleRounds = 0;
        this.timeOuts = 0;
      } else if (!hasRun) this.whenStuck();
      else if (machine.polls !== polls && ++this.idleRounds >= IDLE_ROUNDS) this.whenSpinning();
    }
  }

  private get warps(): Warp[] {
    return this.running.flatMap(({ warps }) => warps);
  }

  private startAnother(): boolean {
    if (this.started === this.grid.clusters) return false;
    const { noise } = this.machine;
    const cluster = this.grid.start(this.started++);
    const warps = cluster.blocks.flatMap((block) => block.warps);
    this.running.push({ cluster, warps: noise === 0 ? warps : shuffled(warps, hash(noise, this.started)) });
    this.idleRounds = 0;
    return true;
  }

  private round(): boolean {
    let hasRun = false;
    let hasFinished = false;
    for (const { cluster, warps } of this.running) {
      let isLive = false;
      for (const warp of warps) {
        if (warp.paths.length === 0) {
          if (warp.order.live === 0) continue;
          this.grid.begin(warp);
        }
        wake(warp);
        hasRun = runWarp(warp) || hasRun;
        // A pause is no reason for another warp to go first: results must not depend on where pauses fall.
        while (mustPause()) {
          this.pause(warp);
          runWarp(warp);
        }
        isLive ||= warp.paths.length > 0;
      }
      if (!isLive) this.grid.finish(cluster);
      hasFinished ||= !isLive;
    }
    if (hasFinished) this.running = this.running.filter(({ warps }) => warps.some(({ order }) => order.live !== 0));
    return hasRun;
  }

  private pause(warp: Warp): void {
    const { machine, grid, maxSteps } = this;
    const instructions = longAt(STATE.instructions);
    if (instructions > maxSteps) {
      machine.problems.stop(
        'step-limit',
        `it has not finished after ${counted(maxSteps, 'instruction')}`,
        standing([warp]),
      );
    }
    const blocksDone = (this.started - this.running.length) * grid.blocksInCluster;
    this.onProgress?.({ instructions, blocksDone, blocks: grid.clusters * grid.blocksInCluster });
    setLongAt(STATE.pauseAt, Math.min(maxSteps, instructions + PROGRESS_STEPS));
  }

  private timeOut(): boolean {
    const waiting = this.warps.flatMap(({ paths }) => paths.filter((path) => path.wait?.mayTimeOut));
    for (const path of waiting) path.wait = undefined;
    return waiting.length > 0;
  }

  private whenStuck(): void {
    if (this.timeOuts++ === MOST_TIME_OUTS || !this.timeOut()) this.deadlock('every thread waits for another');
  }

  private whenSpinning(): void {
    if (this.startAnother()) return;
    if (this.idleRounds === ROUNDS_BEFORE_LIVELOCK) this.idleStates.clear();
    // A few looks, ever further apart, since each costs as much as all the registers.
    const sinceLook = this.idleRounds - 2 ** Math.floor(Math.log2(this.idleRounds));
    if (this.idleRounds >= ROUNDS_BEFORE_LIVELOCK && sinceLook < 8) {
      const state = this.state();
      if (this.idleStates.has(state)) this.deadlock('threads spin on memory that no thread will change');
      this.idleStates.add(state);
    }
    this.timeOut();
  }

  private state(): string {
    const { words } = heap;
    let [low, high] = [0, 1];
    for (const [{ frameBytes }, { bases }] of this.machine.loaded) {
      for (const base of bases) {
        for (let at = base / 4; at < (base + frameBytes) / 4; at++) {
          low = hash(low, words[at]!);
          high = hash(high, words[at]!);
        }
      }
    }
    const places = this.warps.map(({ paths, polls }) => [polls, paths.map(({ next, mask }) => [next, mask])]);
    return String([low, high, wordAt(STATE.stackChanges), places]);
  }

  private deadlock(message: string): never {
    return this.machine.problems.stop('deadlock', message, standing(this.warps));
  }
}
