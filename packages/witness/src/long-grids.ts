// Grids that may be too long to run. A few of their blocks run first, and the whole only if it is cheap or those differ.
// Blocks alone are never a witness: sides that share out the work in other ways differ in each, and agree as a whole.
import type { Compared, Outcome } from './compare/runner.js';
import { launchText } from './evidence/findings.js';
import type { Ledger } from './evidence/ledger.js';
import type { Proposals } from './launches/proposals.js';
import type { Trial } from './launches/trial.js';

const LEAST_SAMPLE_STEPS = 300_000;
/** Where samples tell nothing, the whole runs if it takes no more than this. */
const AFFORDABLE_STEPS = 6_000_000;
/** A witness is run about so many times, with its nudged runs. */
const RUNS_FOR_A_WITNESS = 32;

/** `most` bounds the old side's steps. */
export interface Searcher {
  ledger: Ledger;
  proposals: Proposals;
  budget: number;
  compare(trial: Trial, most: number): Outcome | undefined;
  /** These two end the search at a witness. */
  attempt(trial: Trial, most: number): void;
  weigh(compared: Compared): void;
}

export class LongGrids {
  /** Whether a block does the same work on both sides, once that has been asked. */
  private sharesAlike: boolean | undefined;

  /** `small` is a short launch on which the sides agree, and `steps` is what it takes. */
  constructor(
    private readonly searcher: Searcher,
    private readonly small: Trial,
    private readonly steps: number,
  ) {}

  /** Where it may take more than `most`, its last block runs first. That is the likeliest to have little to do. */
  attempt(trial: Trial, most: number): void {
    const { shapes } = this.searcher.proposals;
    const [places, usual] = [shapes.placesIn(trial.grid), shapes.placesIn(this.small.grid)];
    const isDoubted = places > usual && (this.steps * places) / usual > most;
    const steps = isDoubted
      ? this.screen({ ...trial, sample: [places - 1] }, Math.max(this.steps, (2 * most) / places))
      : 0;
    if (steps * places <= most) this.searcher.attempt(trial, most);
  }

  /** Runs a sample of blocks, and all of them if those differ. Gives the old side's steps in the sample. */
  screen(sampled: Trial, most = Math.max(LEAST_SAMPLE_STEPS, 2 * this.steps)): number {
    const { searcher } = this;
    const outcome = searcher.compare(sampled, most);
    const steps = outcome?.kind === 'compared' ? outcome.results.old.instructions : 0;
    if (!this.isSuspect(outcome)) {
      if (outcome?.kind === 'compared') searcher.ledger.movedTests.add(outcome.results);
      return outcome?.kind === 'discarded' ? outcome.result.instructions : steps;
    }
    this.sharesAlike ??= !this.isSuspect(searcher.compare({ ...this.small, sample: [0] }, 2 * this.steps));
    const trial = { ...sampled, sample: undefined };
    if (this.sharesAlike) this.confirm(trial, outcome?.kind === 'compared' ? `: ${launchText(outcome)}` : '');
    else if ((steps / sampled.sample!.length) * searcher.proposals.shapes.placesIn(trial.grid) <= AFFORDABLE_STEPS)
      searcher.attempt(trial, AFFORDABLE_STEPS);
    return steps;
  }

  private isSuspect(outcome: Outcome | undefined): boolean {
    if (outcome?.kind === 'compared') return this.searcher.ledger.witnessIn(outcome) !== undefined;
    return outcome?.kind === 'discarded' && outcome.side === 'new';
  }

  private confirm(trial: Trial, launch: string): void {
    const { searcher } = this;
    const most = searcher.budget / RUNS_FOR_A_WITNESS;
    // A shorter witness is quicker to judge, and to replay.
    for (const factor of [16, 4]) searcher.attempt(searcher.proposals.shortened(trial, factor), most);
    const whole = searcher.compare(trial, most);
    if (whole?.kind === 'compared') searcher.weigh(whole);
    else if (whole?.kind !== 'discarded' || whole.side === 'new' || whole.result.status === 'limit')
      searcher.ledger.reserve(`the sides differ in some blocks of a launch that is too long to run whole${launch}`);
  }
}
