// Runs one trial on both sides, within a budget of steps.
import type { Both, Side } from '@asmgold/base';
import type { Launch, Output, RunOptions, RunResult } from '@asmgold/execute';
import { type Launcher, sizedTo } from '../launches/realise.js';
import { threadsIn } from '../launches/shapes.js';
import type { Trial } from '../launches/trial.js';
import type { Subject } from '../subject.js';
import { type Comparison, compareOutputs, pairOutputs } from './outputs.js';

/** What setting up a run is counted as, so that tiny launches are not free. */
const STEPS_PER_RUN = 30_000;
const MOST_MEMORY = 2 ** 28;
/** A side that takes this many times the other's steps is taken to hang. */
const HANG_FACTOR = 1000;
const LEAST_HANG_STEPS = 50_000_000;

/** The old side did not finish cleanly, or the new side ran past a limit of ours, so the launch is no witness. */
export interface Discarded {
  kind: 'discarded';
  side: Side;
  result: RunResult;
}

export interface Compared {
  kind: 'compared';
  trial: Trial;
  launches: Both<Launch>;
  results: Both<RunResult>;
  outputs: Both<Output>[];
  /** Absent where the new side did not finish. */
  comparison: Comparison | undefined;
  /** The old side stored or printed something. */
  hasEffect: boolean;
}

export const readsUnwritten = ({ problems }: RunResult): boolean =>
  problems.some(({ kind }) => kind === 'uninitialized');

/** A warp takes as long for one lane as for all. */
const idleFactor = ({ block }: Launch) => 32 / Math.min(threadsIn(block), 32);

export class Runner {
  spent = 0;
  private readonly tried = new Set<string>();
  /** Those on which the old side ran out of steps. */
  private readonly unfinished: string[] = [];

  constructor(
    private readonly subject: Subject,
    private readonly launcher: Launcher,
  ) {}

  /**
   * `most` bounds the old side's steps. `junk` seeds what the new side finds where it never wrote. It gives nothing for a
   * launch that was tried before. That is charged too, so a search with nothing left to vary ends.
   */
  compare(trial: Trial, most: number, junk = 0): Discarded | Compared | undefined {
    const boundless = this.launcher.launchOf(trial, 'old');
    const key = JSON.stringify(boundless);
    if (this.tried.has(key)) {
      this.spent += STEPS_PER_RUN;
      return undefined;
    }
    this.tried.add(key);
    const old = this.run('old', boundless, { maxSteps: Math.ceil(most / idleFactor(boundless)) });
    if (old.status === 'limit') this.unfinished.push(key);
    if (old.status !== 'finished') return { kind: 'discarded', side: 'old', result: old };

    const sized = trial.given ? boundless : sizedTo(boundless, old);
    const launches = { old: sized, new: this.launcher.launchOf(trial, 'new', sized.buffers) };
    return this.against(trial, launches, old, readsUnwritten(old) ? 0 : junk);
  }

  /** They count as new again, to be tried with more steps. */
  forgetUnfinished(): void {
    for (const launch of this.unfinished.splice(0)) this.tried.delete(launch);
  }

  /** Runs a comparison's launches again from the start. */
  replay({ trial, launches, results }: Compared): Compared | undefined {
    const old = this.run('old', launches.old, { maxSteps: 2 * results.old.instructions + 1000 });
    const outcome = old.status === 'finished' ? this.against(trial, launches, old) : undefined;
    return outcome?.kind === 'compared' ? outcome : undefined;
  }

  private against(trial: Trial, launches: Both<Launch>, old: RunResult, junk = 0): Discarded | Compared {
    const maxSteps = 50 * old.instructions + 1_000_000 / idleFactor(launches.new);
    let now = this.run('new', launches.new, { maxSteps, seed: junk });
    if (now.status === 'limit') {
      const patience = Math.max(HANG_FACTOR * old.instructions, LEAST_HANG_STEPS / idleFactor(launches.new));
      // A longer run that is merely slow cannot be told from one that hangs.
      if (patience > 10 * LEAST_HANG_STEPS) return { kind: 'discarded', side: 'new', result: now };
      now = this.run('new', launches.new, { maxSteps: patience, seed: junk });
      if (now.problems.some(({ kind }) => kind === 'memory-limit'))
        return { kind: 'discarded', side: 'new', result: now };
    }
    const results = { old, new: now };
    const outputs = pairOutputs(results, this.subject.keyOf);
    const rerun = (side: Side, options: RunOptions) =>
      this.run(side, launches[side], { seed: junk, ...options, maxSteps: 4 * results[side].instructions + maxSteps });
    const comparison = now.status === 'finished' ? compareOutputs(outputs, rerun) : undefined;
    const hasEffect = old.printed !== '' || [...old.outputs.values()].some(({ written }) => written);
    return { kind: 'compared', trial, launches, results, outputs, comparison, hasEffect };
  }

  run(side: Side, launch: Launch, options: RunOptions): RunResult {
    const { [side]: version, readFile } = this.subject;
    const result = version.executable.run(launch, { maxMemory: MOST_MEMORY, readFile, ...options });
    this.spent += STEPS_PER_RUN + result.instructions * idleFactor(launch);
    return result;
  }
}
