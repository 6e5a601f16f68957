// Looks for a launch on which the sides differ, and says what its absence is worth.
//
//   1. The user's launches, or else small plain ones until the old side finishes one cleanly.
//   2. Other sizes and shapes. The launch that runs the most code becomes the base.
//   3. Other data on the base, then the edges: odd sizes, special values, overlapping buffers.
//   4. Long grids: whole where that is cheap, and otherwise a few of their blocks.
//   5. Random variations of every launch that ran something new, until all marked statements have run.
import { both, InputError, SIDES } from '@asmgold/base';
import { type Launch, type RunResult, UnsupportedInstruction } from '@asmgold/execute';
import type { Behaviour, Differs, Unknown } from './behaviour.js';
import { type Compared, type Outcome, Runner, readsUnwritten } from './compare/runner.js';
import { costsOf, differenceOf, launchText, problemOf } from './evidence/findings.js';
import { Ledger, UNSTEADY, unknown } from './evidence/ledger.js';
import { mayHaveOverflowed, zeroDivisorIn } from './evidence/undefined.js';
import { type Landmarks, NEEDS } from './launches/data.js';
import { Forecast } from './launches/forecast.js';
import { changedBounds, landmarksOf, narrowsOnOneSide, shortensOnOneSide } from './launches/landmarks.js';
import { Proposals } from './launches/proposals.js';
import { Launcher } from './launches/realise.js';
import { threadsIn } from './launches/shapes.js';
import { needsOf, type Trial } from './launches/trial.js';
import { LongGrids, type Searcher } from './long-grids.js';
import { type Signature, signatureOf } from './roles/signature.js';
import { shrink } from './shrink.js';
import { isSmallEdit, type Subject } from './subject.js';

export const DEFAULT_RUN_BUDGET = 1_000_000_000;
/** Variations take at least this share of the budget: by default, a hundred launches of a tiny kernel. */
const VARIATION_SHARE = 0.006;
const NEEDLE_FACTOR = 8;
/** The search for unreached statements ends after so many variations in a row that run nothing new. */
const PATIENCE = 120;
/** Or after this share of the budget, unless it is looking for a small edit. */
const PATIENCE_SHARE = 1 / 16;
/** A launch that may reach more code is allowed this many steps. */
const USUAL_STEPS = 3_000_000;

/** Enough for one thread to go round a loop 32,768 times. It is charged for its whole warp. */
const LONG_LOOP_STEPS = 30_000_000;

/** A launch of up to this many steps takes about as long as setting it up. */
const CHEAP_STEPS = 100_000;

/** A launch whose results are spread over more than this would be a burden to save. */
const MOST_OUTPUT_BYTES = 2 ** 28;

interface Kept {
  compared: Compared;
  lines: number;
  steps: number;
  /** It ran some marked statement. */
  isMarked: boolean;
  /** It was the first to run some marked statement. */
  isFirstToMarked: boolean;
}

/** Ends the search from any depth. */
class Found {
  constructor(readonly witness: Compared) {}
}

const looksBehind = ({ problems }: RunResult) =>
  problems.some(
    ({ kind, address }) =>
      kind === 'out-of-bounds' && address?.space === 'global' && address.offset < 0 && address.offset > -(2 ** 16),
  );

const isTooLargeToSave = ({ trial, results }: Compared) =>
  !trial.given && [...results.old.outputs.values()].some(({ written }) => (written?.end ?? 0) > MOST_OUTPUT_BYTES);

class Search {
  private readonly proposals: Proposals;
  private readonly landmarks: Landmarks;
  private readonly runner: Runner;
  private readonly ledger: Ledger;
  private readonly forecast: Forecast;
  /** The launches that ran something new. */
  private readonly kept: Kept[] = [];

  constructor(
    private readonly subject: Subject,
    private readonly signature: Signature,
    private readonly budget: number,
  ) {
    const landmarks = landmarksOf(subject);
    this.landmarks = landmarks;
    this.proposals = new Proposals(subject, signature, landmarks);
    const launcher = new Launcher(subject, signature, landmarks, this.proposals.shapes.chosenCluster);
    this.runner = new Runner(subject, launcher, budget);
    this.forecast = new Forecast(this.proposals.scalars.integers);
    this.ledger = new Ledger(subject, signature);
  }

  run(): Behaviour {
    try {
      this.explore();
    } catch (error) {
      if (error instanceof Found) return this.report(error.witness);
      throw error;
    }
    const typical = this.kept.length > 0 ? this.best().compared : undefined;
    return this.ledger.conclude(typical, this.proposals.scalars.takenForAligned, this.runner.isSpent);
  }

  private explore(): void {
    const { proposals, subject, runner } = this;
    for (const launch of subject.launches) this.attemptGiven(launch);
    for (const launch of subject.launches) this.attempt(proposals.seededBy(launch), this.budget / 16);
    // Every later launch costs about as much as the start, so a long one is taken only where no short one will do.
    for (const most of [Math.min(USUAL_STEPS, this.budget / 16), this.budget / 16]) {
      if (this.ledger.unsupported || this.kept.some(({ compared }) => compared.hasEffect && !compared.trial.given))
        break;
      for (const trial of proposals.starts()) {
        const compared = this.attempt(trial, most);
        if (this.ledger.unsupported || (compared?.hasEffect && !compared.results.old.problems.length)) break;
      }
      runner.forgetUnfinished();
    }
    if (this.kept.length === 0) return;

    const { coverage } = this.ledger;
    const start = this.best();
    const small = start.compared.trial;
    this.attemptAll(proposals.sizes(small));
    if (!coverage.isComplete) coverage.prune();
    for (const input of proposals.scalars.inTurn) this.attemptWhileCheap(proposals.growing(small, input));
    const best = this.best();
    const base = this.brief(best);
    this.attemptAll(proposals.data(base));
    this.attemptAll(proposals.edges(base, small, this.brief(start)));
    for (const trial of proposals.cases(small)) if (!coverage.isComplete) this.attemptFully(trial);
    for (const trial of proposals.remainders(base)) if (!coverage.isComplete) this.attempt(trial);
    // A variation's other sizes could make the old side overflow on these, so none is kept.
    for (const trial of proposals.farIndices(small)) this.attemptAside(trial);
    const longGrids = this.longGridsFrom(start);
    for (const trial of narrowsOnOneSide(subject) ? proposals.pastSixteenBits(small) : [])
      longGrids.attempt(trial, Math.max(this.allowance, 2 * USUAL_STEPS));
    for (const trial of shortensOnOneSide(subject) ? proposals.longLoops(small) : [])
      this.attempt(trial, LONG_LOOP_STEPS);
    for (const trial of proposals.widest(small, isSmallEdit(subject)))
      this.attempt(trial, Math.max(this.allowance, USUAL_STEPS / (isSmallEdit(subject) ? 1 : 4)));
    for (const trial of proposals.farBlocks(small)) longGrids.screen(trial);

    const [before, leastSteps] = [runner.spent, VARIATION_SHARE * this.budget * (this.isNeedle ? NEEDLE_FACTOR : 1)];
    const bounds = changedBounds(subject);
    this.attemptWhileCheap(proposals.around(small, bounds));
    for (const trial of proposals.longGrids(small)) longGrids.attempt(trial, this.allowance);
    if (this.ledger.movedTests.pending.length > 0)
      for (const trial of proposals.blocksAt(small, bounds)) longGrids.screen(trial);
    // The base runs the most code, which need not be the code that changed.
    const aside = this.kept.findLast(
      (it) => it.isFirstToMarked && it !== best && (it.steps < CHEAP_STEPS || this.isNeedle),
    );
    if (aside) this.attemptAll(proposals.unusualData(aside.compared.trial));
    const mostIdleSteps = isSmallEdit(subject) ? Infinity : PATIENCE_SHARE * this.budget;
    for (let idle = 0, lastNews = runner.spent; idle < PATIENCE && !runner.isSpent; idle++) {
      if (runner.spent - lastNews > mostIdleSteps) break;
      if (coverage.isComplete && runner.spent - before > leastSteps) break;
      const { length } = this.kept;
      const { marked, reached } = coverage.figures;
      // Once all has run, a launch that passes the change by has nothing more to show.
      const useful = this.kept.filter(({ isMarked }) => isMarked || reached < marked);
      const parents = useful.length > 0 ? useful : this.kept;
      const parent = parents[proposals.variations.below(parents.length)]!.compared.trial;
      this.attemptFully(proposals.variations.of(parent, reached === marked && this.isNeedle));
      if (coverage.figures.reached > reached) lastNews = runner.spent;
      if (reached < marked ? this.kept.length > length : idle === PATIENCE - 1 && runner.spent - before < leastSteps)
        idle = 0;
    }
    for (const { compared } of isSmallEdit(subject) ? this.kept.filter((it) => it.isFirstToMarked).slice(-2) : [])
      for (const trial of proposals.busy(compared.trial)) this.attemptBusy(trial);
    // Sides that round differently also overflow and underflow at different points, which is no news.
    if (this.ledger.roundsAlike) this.attemptAll(proposals.variations.extremes(this.brief(start)));
    // Bits that differ under the same kinds of operation are suspect, so each path gets the data that magnifies a slip.
    for (const { compared } of this.ledger.roundsSuspiciously ? [...this.kept] : [])
      this.attemptAll(proposals.magnifying(compared.trial));
  }

  /** A few lines changed, in code whose paths turn on its sizes. That is likely an edit, and may need them all to fit. */
  private get isNeedle(): boolean {
    return isSmallEdit(this.subject) && this.proposals.scalars.integers.length > 0 && this.kept.length > 1;
  }

  /** The most steps for the old side in one more launch. Long launches are worth it only to reach more code. */
  private get allowance(): number {
    const costliest = Math.max(...this.kept.map(({ steps }) => steps));
    return Math.max(this.ledger.coverage.isComplete ? 3 * CHEAP_STEPS : USUAL_STEPS, 3 * costliest);
  }

  /** Of the launches that are cheap enough to vary, the one that ran the most code. */
  private best(): Kept {
    const merit = ({ compared: { hasEffect, results }, lines, steps }: Kept) =>
      (Number(hasEffect) * lines * (results.old.problems.length > 0 ? 0.5 : 1)) /
      Math.max(1, steps / CHEAP_STEPS) ** 0.2;
    return this.kept.reduce((a, b) => (merit(b) > merit(a) ? b : a));
  }

  /** For trying other floats, to which further blocks add little. */
  private brief({ compared: { trial }, steps }: Kept): Trial {
    return steps > CHEAP_STEPS && !trial.given ? { ...trial, grid: this.proposals.shapes.grid([1]) } : trial;
  }

  private longGridsFrom({ compared, steps }: Kept): LongGrids {
    const searcher: Searcher = {
      ledger: this.ledger,
      proposals: this.proposals,
      budget: this.budget,
      compare: (trial, most) => this.compareOnce(trial, most),
      attempt: (trial, most) => this.attempt(trial, most),
      weigh: (outcome) => this.weigh(outcome),
    };
    return new LongGrids(searcher, compared.trial, steps);
  }

  /** A race in shared memory is the kernel's own, and may rule out every launch that would show the change. */
  private attemptBusy(trial: Trial): void {
    const outcome = this.compareOnce(
      trial,
      Math.min(Math.max(this.allowance, USUAL_STEPS), this.budget),
      this.ledger.runs,
    );
    if (outcome?.kind === 'compared') this.weigh(outcome);
    const problem =
      outcome?.kind === 'discarded' && outcome.result.status === 'race' ? problemOf(outcome.result) : undefined;
    if (problem?.address?.space === 'shared')
      this.ledger.reserve(`the old side races where all its threads have work: ${problem.message}`);
  }

  /** The user's launch is never set aside in silence. */
  private attemptGiven(launch: Launch): void {
    const outcome = this.compareOnce(this.proposals.given(launch), this.budget - this.runner.spent);
    if (outcome?.kind === 'compared') this.weigh(outcome);
    const { side, result } = outcome?.kind === 'discarded' ? outcome : {};
    const why = result
      ? `the ${side} side fails: ${problemOf(result).message}`
      : (this.ledger.unsupported?.reason ?? (!outcome && this.runner.isSpent && 'the run budget was already spent'));
    if (why) this.ledger.reserve(`on the launch that was given, ${why}`);
  }

  /** If it is the first to run some marked statement, it is tried with more to do as well. */
  private attemptFully(trial: Trial): void {
    const { coverage } = this.ledger;
    const { reached } = coverage.figures;
    const compared = this.attempt(trial);
    if (compared && coverage.figures.reached > reached) this.attemptAll(this.proposals.fuller(compared.trial));
  }

  private attemptAside(trial: Trial): void {
    const { length } = this.kept;
    this.attempt(trial, Math.min(this.allowance, 2 * this.best().steps + CHEAP_STEPS));
    this.kept.length = length;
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
      const most = this.ledger.coverage.isComplete ? 2 * CHEAP_STEPS : USUAL_STEPS;
      if (this.runner.spent - before > Math.max(most, 4 * least)) return;
    }
  }

  /** Tries a launch, mended if the old side fails on it in a way that is likely the launch's fault. */
  private attempt(trial: Trial, most = this.allowance): Compared | undefined {
    const outcome = this.compareOnce(
      trial,
      this.forecast.allowance(trial, Math.min(most, this.budget)),
      this.ledger.runs,
    );
    if (outcome?.kind === 'compared') this.forecast.add(trial, outcome.results.old);
    if (outcome?.kind !== 'discarded') return outcome?.kind === 'compared' ? this.weigh(outcome) : undefined;
    const { side, result } = outcome;
    if (side === 'new') {
      this.ledger.reserve(`the new side ran far longer than the old on one launch: ${problemOf(result).message}`);
      return undefined;
    }
    this.forecast.add(trial, result);
    this.ledger.firstFailure ??= result;
    this.ledger.assumesNoOverflow ||= result.status === 'fault' && needsOf(trial, this.signature).includes(NEEDS.huge);
    if (trial.given) return undefined;
    if (!trial.hasMargin && looksBehind(result)) return this.attempt({ ...trial, hasMargin: true }, most);
    const grid = this.proposals.shapes.grid([1]);
    return result.status === 'race' && threadsIn(trial.grid) > threadsIn(grid)
      ? this.attempt({ ...trial, grid }, most)
      : undefined;
  }

  private compareOnce(trial: Trial, most: number, junk = 0): Outcome | undefined {
    if (this.runner.isSpent) return undefined;
    try {
      const outcome = this.runner.compare(trial, most, junk);
      if (outcome?.kind === 'undecided')
        this.ledger.reserve(
          'the results differ, and the run budget ran out before it was known whether rounding explains that',
        );
      return outcome;
    } catch (error) {
      if (!(error instanceof UnsupportedInstruction)) throw error;
      this.ledger.unsupported ??= error;
      return undefined;
    }
  }

  private weigh(compared: Compared): Compared {
    const { trial, results } = compared;
    // A block that is too small for its kernel leaves shared memory unwritten, and such results say nothing.
    const suited = this.kept.find((it) => !readsUnwritten(it.compared.results.old))?.compared.trial.block;
    if (suited && suited !== trial.block && readsUnwritten(results.old)) return compared;
    const isWitness = this.ledger.witnessIn(compared) !== undefined;
    if ((isWitness || compared.comparison?.explained.length) && mayHaveOverflowed(compared, this.landmarks)) {
      this.ledger.assumesNoOverflow = true;
      return compared;
    }
    const division = isWitness ? zeroDivisorIn(compared, this.subject) : undefined;
    if (division) {
      // A size of zero is ours to take back. Other zeros may lie in lanes whose quotients are never used.
      if (trial.given || !this.proposals.scalars.integers.some((input) => trial.values.get(input) === 0))
        this.ledger.reserve(`the sides differ on a launch where the old side divides by zero, at line ${division}`);
      return compared;
    }
    if (isWitness && isTooLargeToSave(compared)) {
      this.ledger.reserve(`the sides differ on a launch whose results are too large to save: ${launchText(compared)}`);
      return compared;
    }
    if (isWitness) throw new Found(compared);
    const { reached } = this.ledger.coverage.figures;
    const ran = this.ledger.record(compared);
    const isFirstToMarked = this.ledger.coverage.figures.reached > reached;
    if (ran) this.kept.push({ compared, ...ran, steps: results.old.instructions, isFirstToMarked });
    return compared;
  }

  private report(found: Compared): Differs | Unknown {
    const most = Math.max(USUAL_STEPS, 32 * found.results.old.instructions);
    const witness = shrink(found, this.proposals, (trial) => {
      const outcome = this.compareOnce(trial, most);
      return outcome?.kind === 'compared' &&
        readsUnwritten(outcome.results.old) <= readsUnwritten(found.results.old) &&
        !isTooLargeToSave(outcome) &&
        !mayHaveOverflowed(outcome, this.landmarks) &&
        !zeroDivisorIn(outcome, this.subject) &&
        this.ledger.witnessIn(outcome)
        ? outcome
        : undefined;
    });
    // The launches as a user will get them: through JSON, with the buffers at their final lengths.
    const launches = both((side) => JSON.parse(JSON.stringify(witness.launches[side])));
    const replayed = this.runner.replay({ ...witness, launches });
    const element = replayed && this.ledger.witnessIn(replayed);
    if (!replayed || !element) return unknown(UNSTEADY);
    return {
      kind: 'differs',
      launches,
      launch: launchText(replayed),
      difference: differenceOf(replayed, element === true ? undefined : element),
      needs: [
        ...needsOf(witness.trial, this.signature),
        ...this.proposals.needOfBlock(witness.trial),
        ...(this.proposals.shapes.isClusterGuessed ? [NEEDS.clusters] : []),
      ],
      ...(replayed.comparison && { counts: costsOf(replayed) }),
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
