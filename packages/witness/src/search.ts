// Looks for a launch on which the sides differ, and says what its absence is worth.
//
//   1. The user's launches, or else small plain ones until the old side finishes one cleanly.
//   2. Other sizes and shapes. The launch that runs the most code becomes the base.
//   3. Other data on the base, then the edges: odd sizes, special values, overlapping buffers.
//   4. Random variations of every launch that ran something new, until all marked statements have run.
import { both, counted, InputError, listed, SIDES } from '@asmgold/base';
import { type RunResult, type Scalar, UnsupportedInstruction } from '@asmgold/execute';
import { NO_OVERFLOW } from '@asmgold/prove';
import type { Behaviour, Differs, Rounded, Unknown } from './behaviour.js';
import type { Discrepancy } from './compare/outputs.js';
import { type Compared, Runner, readsUnwritten } from './compare/runner.js';
import { BlindSpots } from './evidence/blind-spots.js';
import { Coverage } from './evidence/coverage.js';
import { costsOf, differenceOf, largestErrorIn, launchText } from './evidence/findings.js';
import { Inexactness } from './evidence/inexact.js';
import { type Landmarks, NEEDS } from './launches/data.js';
import { landmarksOf } from './launches/landmarks.js';
import { Proposals } from './launches/proposals.js';
import { Launcher } from './launches/realise.js';
import { threadsIn } from './launches/shapes.js';
import { HUGE_SIZE, needsOf, type Trial } from './launches/trial.js';
import { type Input, roleOf } from './roles/regions.js';
import { type Signature, signatureOf } from './roles/signature.js';
import { shrink } from './shrink.js';
import type { Subject } from './subject.js';

export const DEFAULT_RUN_BUDGET = 1_000_000_000;
/** Variations take at least this share of the budget: by default, a hundred launches of a tiny kernel. */
const VARIATION_SHARE = 0.006;
/** The search for unreached statements ends after so many variations in a row that run nothing new. */
const PATIENCE = 120;
/** With fewer launches than this, agreement is not worth the name. */
const FEWEST_RUNS = 4;
/** A launch that may reach more code is allowed this many steps. */
const USUAL_STEPS = 3_000_000;

/** A launch of up to this many steps takes about as long as setting it up. */
const CHEAP_STEPS = 100_000;

interface Kept {
  compared: Compared;
  lines: number;
  steps: number;
}

/** Ends the search from any depth. */
class Found {
  constructor(readonly witness: Compared) {}
}

const unknown = (why: string): Unknown => ({ kind: 'unknown', why });

const looksBehind = ({ problems }: RunResult) =>
  problems.some(
    ({ kind, address }) =>
      kind === 'out-of-bounds' && address?.space === 'global' && address.offset < 0 && address.offset > -(2 ** 16),
  );

class Search {
  private readonly proposals: Proposals;
  private readonly landmarks: Landmarks;
  private readonly runner: Runner;
  private readonly coverage: Coverage;
  private readonly inexactness: Inexactness;
  private readonly blindSpots: BlindSpots;
  /** The launches that ran something new. */
  private readonly kept: Kept[] = [];
  private readonly tried = new Set<string>();
  private runs = 0;
  private firstFailure: RunResult | undefined;
  private unsupported: UnsupportedInstruction | undefined;
  private hasRounded = false;
  private largestError: Rounded['largestError'];
  private hasDiscardedHugeSize = false;
  /** Something that the new side did and the old did not, which is no witness. */
  private newProblem: string | undefined;

  constructor(
    private readonly subject: Subject,
    private readonly signature: Signature,
    private readonly budget: number,
  ) {
    const landmarks = landmarksOf(subject);
    this.landmarks = landmarks;
    this.proposals = new Proposals(subject, signature, landmarks);
    this.runner = new Runner(subject, new Launcher(subject, signature, landmarks));
    this.coverage = new Coverage(subject);
    this.inexactness = new Inexactness(subject);
    this.blindSpots = new BlindSpots(subject, signature);
  }

  run(): Behaviour {
    try {
      this.explore();
    } catch (error) {
      if (error instanceof Found) return this.report(error.witness);
      throw error;
    }
    return this.conclude();
  }

  private explore(): void {
    const { proposals, subject, coverage, runner } = this;
    for (const launch of subject.launches) this.attempt(proposals.given(launch), this.budget);
    for (const launch of subject.launches) this.attempt(proposals.seededBy(launch), this.budget / 16);
    for (const trial of this.kept.some(({ compared }) => !compared.trial.given) ? [] : proposals.starts()) {
      const compared = this.attempt(trial, this.budget / 16);
      if (this.unsupported || (compared?.hasEffect && !compared.results.old.problems.length)) break;
    }
    if (this.kept.length === 0) return;

    const small = this.best().compared.trial;
    this.attemptAll(proposals.sizes(small));
    if (!coverage.isComplete) coverage.prune();
    for (const input of proposals.inTurn) this.attemptWhileCheap(proposals.growing(small, input));
    const { compared, steps } = this.best();
    const base =
      steps > CHEAP_STEPS && !compared.trial.given
        ? { ...compared.trial, grid: proposals.shapes.grid([1]) }
        : compared.trial;
    this.attemptAll(proposals.data(base));
    this.attemptAll(proposals.edges(base, small));

    const [start, leastSteps] = [runner.spent, VARIATION_SHARE * this.budget];
    for (let idle = 0; idle < PATIENCE && runner.spent < this.budget; idle++) {
      if (coverage.isComplete && runner.spent - start > leastSteps) break;
      const { length } = this.kept;
      const { marked, reached } = coverage.figures;
      const { trial } = this.attempt(proposals.variation(this.kept[proposals.below(length)]!.compared.trial)) ?? {};
      if (trial && coverage.figures.reached > reached) this.attemptAll(proposals.fuller(trial));
      if (reached < marked ? this.kept.length > length : idle === PATIENCE - 1 && runner.spent - start < leastSteps)
        idle = 0;
    }
    // Sides that round differently also overflow and underflow at different points, which is no news.
    if (!this.hasRounded && !this.inexactness.mayDiffer) this.attemptAll(proposals.extremes(small));
  }

  /** The most steps for the old side in one more launch. Long launches are worth it only to reach more code. */
  private get allowance(): number {
    const costliest = Math.max(...this.kept.map(({ steps }) => steps));
    return Math.max(this.coverage.isComplete ? 3 * CHEAP_STEPS : USUAL_STEPS, 3 * costliest);
  }

  /** Of the launches that are cheap enough to vary, the one that ran the most code. */
  private best(): Kept {
    const merit = ({ compared: { hasEffect, results }, lines, steps }: Kept) =>
      (Number(hasEffect) * lines * (results.old.problems.length > 0 ? 0.5 : 1)) /
      Math.max(1, steps / CHEAP_STEPS) ** 0.2;
    return this.kept.reduce((a, b) => (merit(b) > merit(a) ? b : a));
  }

  private attemptAll(trials: Iterable<Trial>): void {
    for (const trial of trials) this.attempt(trial);
  }

  /** Each trial may cost a few times the one before it. */
  private attemptWhileCheap(trials: Iterable<Trial>): void {
    const least = Math.min(...this.kept.map(({ steps }) => steps));
    for (const trial of trials) {
      const before = this.runner.spent;
      this.attempt(trial);
      const most = this.coverage.isComplete ? 2 * CHEAP_STEPS : USUAL_STEPS;
      if (this.runner.spent - before > Math.max(most, 4 * least)) return;
    }
  }

  /** Tries a launch, mended if the old side fails on it in a way that is likely the launch's fault. */
  private attempt(trial: Trial, most = this.allowance): Compared | undefined {
    const outcome =
      this.runner.spent < this.budget ? this.compareOnce(trial, Math.min(most, this.budget), this.runs) : undefined;
    if (outcome?.kind !== 'discarded') return outcome && this.weigh(outcome);
    const { result } = outcome;
    this.firstFailure ??= result;
    this.hasDiscardedHugeSize ||= result.status === 'fault' && needsOf(trial, this.signature).includes(NEEDS.huge);
    if (trial.given) return undefined;
    if (!trial.hasMargin && looksBehind(result)) return this.attempt({ ...trial, hasMargin: true }, most);
    const grid = this.proposals.shapes.grid([1]);
    return result.status === 'race' && threadsIn(trial.grid) > threadsIn(grid)
      ? this.attempt({ ...trial, grid }, most)
      : undefined;
  }

  private compareOnce(trial: Trial, most: number, junk = 0): ReturnType<Runner['compare']> | undefined {
    const key = this.runner.keyOf(trial);
    if (this.tried.has(key)) return undefined;
    this.tried.add(key);
    try {
      return this.runner.compare(trial, most, junk);
    } catch (error) {
      if (!(error instanceof UnsupportedInstruction)) throw error;
      this.unsupported ??= error;
      return undefined;
    }
  }

  /** The element that makes a launch a witness, `true` if something else does, or nothing. */
  private witnessIn({ trial, results, comparison }: Compared): Discrepancy | true | undefined {
    const diverges = ({ problems }: RunResult) => problems.some(({ kind }) => kind === 'divergent-barrier');
    if (diverges(results.old)) return undefined;
    // Threads that meet in overlapping buffers on one side only were given other elements, which is no fault.
    if (!comparison) return !(trial.redirected && results.new.status === 'race') || undefined;
    if (this.blindSpots.readsClock) return undefined;
    const roundsAlike = !this.hasRounded && comparison.explained.length === 0 && !this.inexactness.mayDiffer;
    // Which NaN an operation gives is not specified, so only one that the code itself spells counts.
    const isSpelled = ({ outputs, index }: Discrepancy) =>
      !Number.isNaN(outputs.old.element(index)) || this.inexactness.isAbsent;
    const element = comparison.unexplained[0] ?? (roundsAlike ? comparison.respelled.find(isSpelled) : undefined);
    const linesOf = (text: string) => text.split('\n').sort().join('\n');
    return element ?? ((roundsAlike && linesOf(results.old.printed) !== linesOf(results.new.printed)) || undefined);
  }

  /**
   * A huge size is there to take the old side far into a buffer. Where it went nowhere near, its own arithmetic wrapped,
   * which compilers take never to happen; unless the code tests for such a size.
   */
  private mayHaveOverflowed({ trial, results }: Compared): boolean {
    const wraps = ([input, value]: [Input, Scalar]) =>
      (input.isIndex || input.isCompared) &&
      input.bytes === 4 &&
      Math.abs(Number(value)) >= (input.isMultiplied ? HUGE_SIZE : 2 ** 30);
    const wentFar = [...results.old.outputs.values()].some(
      ({ read, written }) => Math.max(read?.end ?? 0, written?.end ?? 0) >= 2 ** 31,
    );
    const testsHugeSizes = this.landmarks.integers.some(
      (value) => Math.abs(value) >= HUGE_SIZE && Math.abs(value) < 2 ** 31 - 2,
    );
    return (
      !wentFar &&
      !testsHugeSizes &&
      [...trial.values].some((entry) => roleOf(entry[0]).kind !== 'float' && wraps(entry))
    );
  }

  private weigh(compared: Compared): Compared {
    // A block that is too small for its kernel leaves shared memory unwritten, and such results say nothing.
    const suited = this.kept.find((it) => !readsUnwritten(it.compared.results.old))?.compared.trial.block;
    if (suited && suited !== compared.trial.block && readsUnwritten(compared.results.old)) return compared;
    if (this.witnessIn(compared)) {
      if (!this.mayHaveOverflowed(compared)) throw new Found(compared);
      this.hasDiscardedHugeSize = true;
      return compared;
    }
    const { results, comparison, hasEffect } = compared;
    if (!comparison || comparison.unexplained.length > 0) {
      if (!compared.trial.redirected)
        this.newProblem ??= 'its results differ where the old side has a barrier that not all threads reach';
      return compared;
    }
    this.newProblem ??= results.new.problems.find(
      ({ kind }) => kind !== 'uninitialized' && !results.old.problems.some((it) => it.kind === kind),
    )?.message;
    this.hasRounded ||=
      comparison.explained.length + comparison.respelled.length > 0 || results.old.printed !== results.new.printed;
    const error =
      needsOf(compared.trial, this.signature).length === 0 || !this.largestError
        ? largestErrorIn(comparison.explained)
        : undefined;
    if (error && error.relative >= (this.largestError?.relative ?? 0)) this.largestError = error;
    if (hasEffect) this.runs++;
    this.inexactness.tally.add(results);
    this.blindSpots.tally.add(results);
    const { lines, isNews } = this.coverage.add(results);
    if (isNews || (hasEffect && this.runs === 1)) this.kept.push({ compared, lines, steps: results.old.instructions });
    return compared;
  }

  private report(found: Compared): Differs | Unknown {
    const most = Math.max(USUAL_STEPS, 32 * found.results.old.instructions);
    const witness = shrink(found, this.proposals, (trial) => {
      const outcome = this.compareOnce(trial, most);
      return outcome?.kind === 'compared' &&
        readsUnwritten(outcome.results.old) <= readsUnwritten(found.results.old) &&
        this.witnessIn(outcome)
        ? outcome
        : undefined;
    });
    // The launches as a user will get them: through JSON, with the buffers at their final lengths.
    const launches = both((side) => JSON.parse(JSON.stringify(witness.launches[side])));
    const replayed = this.runner.replay({ ...witness, launches });
    const element = replayed && this.witnessIn(replayed);
    if (!replayed || !element)
      return unknown("the new side's results depend on registers or memory that it never wrote");
    return {
      kind: 'differs',
      launches,
      launch: launchText(replayed),
      difference: differenceOf(replayed, element === true ? undefined : element),
      needs: needsOf(witness.trial, this.signature),
      ...(replayed.comparison && { counts: costsOf(replayed) }),
    };
  }

  private conclude(): Behaviour {
    const { coverage, inexactness, runs, unsupported, firstFailure, hasRounded } = this;
    if (unsupported && (runs === 0 || !coverage.isComplete))
      return unknown(`${unsupported.reason} (line ${unsupported.line})`);
    const { doubt } = this.blindSpots;
    if (doubt) return unknown(doubt);
    if (runs === 0) {
      const problem = firstFailure?.problems.at(-1)?.message;
      return unknown(
        problem
          ? `the old side finished no launch that was tried; on the first, ${problem}`
          : 'the old side stored nothing on any launch that was tried',
      );
    }
    if (this.newProblem) return unknown(`on the new side, ${this.newProblem}`);
    const { marked, reached } = coverage.figures;
    if (reached < marked) {
      const unreached = both((side) => [...coverage.unreached[side]].sort((a, b) => a - b));
      return {
        ...unknown(
          `${counted(runs, 'launch')} agreed, but none ran ${marked - reached} of the ${marked} statements that are marked or store their results`,
        ),
        unreached,
      };
    }
    if (this.runner.spent >= this.budget && runs < FEWEST_RUNS)
      return unknown(`the run budget allowed only ${counted(runs, 'launch')}`);
    if (hasRounded && inexactness.isAbsent) return unknown('its results depend on the order in which threads run');

    const aligned = this.proposals.takenForAligned.map(String);
    const assumes = [
      ...(this.hasDiscardedHugeSize || coverage.assumesNoOverflow ? [NO_OVERFLOW] : []),
      ...(aligned.length > 0
        ? [
            `the sizes that mask vectors are multiples of 16 (parameter${aligned.length > 1 ? 's' : ''} ${listed(aligned)})`,
          ]
        : []),
    ];
    const evidence = { runs, coverage: coverage.figures, assumes, counts: costsOf(this.best().compared) };
    if (!hasRounded && !inexactness.mayDiffer) return { kind: 'tested', ...evidence };
    return {
      kind: 'rounding',
      ...evidence,
      operations: inexactness.differences,
      ...(this.largestError && { largestError: this.largestError }),
    };
  }
}

/** Runs both sides of a function that no proof has cleared. */
export function findBehaviour(subject: Subject, budget = DEFAULT_RUN_BUDGET): Behaviour {
  if (SIDES.some((side) => subject[side].fn.headless))
    return unknown('pasted code has no parameters to launch it with');
  const signature = signatureOf(subject);
  if (typeof signature === 'string') return unknown(signature);
  try {
    return new Search(subject, signature, budget).run();
  } catch (error) {
    // The user's own launch is theirs to mend.
    if (error instanceof InputError && subject.launches.length === 0)
      return unknown(`no launch was found: ${error.reason}`);
    throw error;
  }
}
