// Runs one trial on both sides, within a budget of steps.
import { type Both, SIDES, type Side } from '@asmgold/base';
import { differingElements, type Launch, type Output, type RunOptions, type RunResult } from '@asmgold/execute';
import type { Decoded } from '@asmgold/isa';
import type { Launcher } from '../launches/realise.js';
import { threadsIn } from '../launches/shapes.js';
import type { Trial } from '../launches/trial.js';
import { instructionsOf, type Subject } from '../subject.js';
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

/** The results differ, and the budget ran out before further runs could say why. */
export interface Undecided {
  kind: 'undecided';
}

export type Outcome = Discarded | Undecided | Compared;

class OutOfBudget {}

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

/** It neither rounds, nor lets one thread see how far another has got. */
const isSteady = ({ meaning, semantics: { category, opcode, order, types } }: Decoded) =>
  meaning
    ? category === 'move' || types.every(({ format }) => !format)
    : /^(?:ld|st|bra|ret|bar|shfl)$/.test(opcode) && (order ?? 'weak') === 'weak';

const isRepeat = (result: RunResult, earlier: RunResult) =>
  result.status === earlier.status &&
  result.printed === earlier.printed &&
  [...result.outputs].every(([name, output]) => differingElements(output, earlier.outputs.get(name)!).next().done);

export class Runner {
  spent = 0;
  private readonly isSteady: boolean;
  private readonly tried = new Set<string>();
  /** Those on which the old side ran out of steps. */
  private readonly unfinished: string[] = [];

  constructor(
    private readonly subject: Subject,
    private readonly launcher: Launcher,
    private readonly budget: number,
  ) {
    this.isSteady = SIDES.every((side) => instructionsOf(subject[side]).every(isSteady));
  }

  get isSpent(): boolean {
    return this.spent >= this.budget;
  }

  /**
   * `most` bounds the old side's steps. `junk` seeds what the new side finds where it never wrote. It gives nothing for a
   * launch that was tried before. That is charged too, so a search with nothing left to vary ends.
   */
  compare(trial: Trial, most: number, junk = 0): Outcome | undefined {
    const boundless = this.launcher.launchOf(trial, 'old');
    const key = JSON.stringify([boundless, trial.sample]);
    if (this.tried.has(key)) {
      this.spent += STEPS_PER_RUN;
      return undefined;
    }
    this.tried.add(key);
    const old = this.run('old', boundless, {
      maxSteps: Math.ceil(most / idleFactor(boundless)),
      only: trial.sample,
      stopsAtRace: true,
    });
    if (old.status === 'limit') this.unfinished.push(key);
    if (old.status !== 'finished') return { kind: 'discarded', side: 'old', result: old };

    const sized = trial.given ? boundless : this.launcher.sizedTo(trial, boundless, old);
    const launches = { old: sized, new: this.launcher.launchOf(trial, 'new', sized.buffers) };
    return this.against(trial, launches, old, readsUnwritten(old) ? 0 : junk);
  }

  /** They count as new again, to be tried with more steps. */
  forgetUnfinished(): void {
    for (const launch of this.unfinished.splice(0)) this.tried.delete(launch);
  }

  /** Runs a witness's launches again from the start. That is no search, so it is not held to the budget. */
  replay(witness: Compared): Compared | undefined {
    const { trial, launches, results } = witness;
    const old = this.run('old', launches.old, { maxSteps: 2 * results.old.instructions + 1000 });
    const outcome = old.status === 'finished' ? this.against(trial, launches, old, 0, witness) : undefined;
    return outcome?.kind === 'compared' ? outcome : undefined;
  }

  private against(trial: Trial, launches: Both<Launch>, old: RunResult, junk: number, earlier?: Compared): Outcome {
    const only = trial.sample;
    const left = () => (earlier ? Infinity : this.budget - this.spent);
    const maxSteps = 50 * old.instructions + 1_000_000 / idleFactor(launches.new);
    let now = this.run('new', launches.new, { maxSteps, seed: junk, only });
    if (now.status === 'limit') {
      const patience = Math.max(HANG_FACTOR * old.instructions, LEAST_HANG_STEPS / idleFactor(launches.new));
      // A longer run that is merely slow cannot be told from one that hangs.
      if (only || patience > Math.min(10 * LEAST_HANG_STEPS, left()))
        return { kind: 'discarded', side: 'new', result: now };
      now = this.run('new', launches.new, { maxSteps: patience, seed: junk });
      if (now.problems.some(({ kind }) => kind === 'memory-limit'))
        return { kind: 'discarded', side: 'new', result: now };
    }
    const results = { old, new: now };
    // The nudged runs would come out as they did.
    if (earlier?.comparison && SIDES.every((side) => isRepeat(results[side], earlier.results[side]))) return earlier;
    const outputs = pairOutputs(results, this.subject.keyOf);
    const rerun = (side: Side, options: RunOptions) => {
      if (left() <= 0) throw new OutOfBudget();
      return this.run(side, launches[side], {
        seed: junk,
        ...options,
        maxSteps: 4 * results[side].instructions + maxSteps,
        only,
      });
    };
    let comparison: Comparison | undefined;
    try {
      comparison = now.status === 'finished' ? compareOutputs(outputs, rerun, this.isSteady) : undefined;
    } catch (error) {
      if (error instanceof OutOfBudget) return { kind: 'undecided' };
      throw error;
    }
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
