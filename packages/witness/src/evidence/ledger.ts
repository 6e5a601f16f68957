// What the launches so far have shown, and the answer that follows where none was a witness.
import { both, counted, listed } from '@asmgold/base';
import type { ProblemKind, RunResult, UnsupportedInstruction } from '@asmgold/execute';
import { NO_OVERFLOW } from '@asmgold/prove';
import type { Behaviour, Rounded, Unknown } from '../behaviour.js';
import { type Discrepancy, uncompared } from '../compare/outputs.js';
import type { Compared } from '../compare/runner.js';
import { needsOf } from '../launches/trial.js';
import type { Signature } from '../roles/signature.js';
import type { Subject } from '../subject.js';
import { BlindSpots } from './blind-spots.js';
import { readsClock } from './clocks.js';
import { Coverage } from './coverage.js';
import { costsOf, largestErrorIn } from './findings.js';
import { holdsNoNumber, whyNotRounding } from './implausible.js';
import { Inexactness } from './inexact.js';
import { MovedTests } from './moved-tests.js';

/** With fewer launches than this, agreement is not worth the name. */
const FEWEST_RUNS = 4;

export const UNSTEADY = "the new side's results depend on registers or memory that it never wrote";

export const unknown = (why: string): Unknown => ({ kind: 'unknown', why });

const timesIn = ({ problems }: RunResult, kind: ProblemKind) =>
  problems.reduce((sum, problem) => sum + (problem.kind === kind ? problem.count : 0), 0);

const sortedLines = (text: string) => text.split('\n').sort().join('\n');

interface Analyses {
  coverage: Coverage;
  movedTests: MovedTests;
  inexactness: Inexactness;
  blindSpots: BlindSpots;
}

export class Ledger {
  /** The launches that agreed, and on which the old side did something. */
  runs = 0;
  firstFailure: RunResult | undefined;
  unsupported: UnsupportedInstruction | undefined;
  /** A launch was set aside because the old side's arithmetic may have wrapped. */
  assumesNoOverflow = false;
  private readonly readsClock: boolean;
  private analyses: Analyses | undefined;
  private hasRounded = false;
  private needsMoreShared = false;
  private largestError: Rounded['largestError'];
  /** The first thing that was seen which is no witness, and yet keeps the other launches' agreement from counting. */
  private reservation: string | undefined;
  /** For each output that was stored to, whether it ever held more than NaN. */
  private readonly heldNumbers = new Map<string, boolean>();

  constructor(
    private readonly subject: Subject,
    private readonly signature: Signature,
  ) {
    this.readsClock = readsClock(subject);
  }

  /** They are not needed where the first launch is a witness. */
  private get analysed(): Analyses {
    const { subject, signature } = this;
    this.analyses ??= {
      coverage: new Coverage(subject),
      movedTests: new MovedTests(subject),
      inexactness: new Inexactness(subject),
      blindSpots: new BlindSpots(subject, signature),
    };
    return this.analyses;
  }

  get coverage(): Coverage {
    return this.analysed.coverage;
  }

  get movedTests(): MovedTests {
    return this.analysed.movedTests;
  }

  /** Nothing so far says that the sides round differently. */
  get roundsAlike(): boolean {
    return !this.hasRounded && !this.analysed.inexactness.mayDiffer;
  }

  get roundsSuspiciously(): boolean {
    const { old, new: now } = this.analysed.inexactness.differences;
    return this.hasRounded && old.length + now.length === 0;
  }

  reserve(why: string | undefined): void {
    this.reservation ??= why;
  }

  /** The element that makes a launch a witness, `true` if something else does, or nothing. */
  witnessIn({ trial, results, comparison }: Compared): Discrepancy | true | undefined {
    if (results.old.problems.some(({ kind }) => kind === 'divergent-barrier')) return undefined;
    // Threads that meet in overlapping buffers on one side only were given other elements, which is no fault.
    if (!comparison) return !(trial.redirected && results.new.status === 'race') || undefined;
    if (this.readsClock) return undefined;
    if (comparison.unexplained.length > 0) return comparison.unexplained[0];
    if (!this.roundsAlike || comparison.explained.length > 0) return undefined;
    // Which NaN an operation gives is not specified, so only one that the code itself spells counts.
    const isSpelled = ({ outputs, index }: Discrepancy) =>
      !Number.isNaN(outputs.old.element(index)) || this.analysed.inexactness.isAbsent;
    return (
      comparison.respelled.find(isSpelled) ??
      (sortedLines(results.old.printed) !== sortedLines(results.new.printed) || undefined)
    );
  }

  /** Takes a launch that is no witness. Gives what it ran, if it agreed and is worth varying. */
  record(compared: Compared): { lines: number; isMarked: boolean } | undefined {
    const { trial, results, comparison, hasEffect } = compared;
    if (!comparison || comparison.unexplained.length > 0) {
      if (!trial.redirected) this.reserve('results differ where the old side has a barrier that not all threads reach');
      return undefined;
    }
    if (comparison.isGarbage) return undefined;
    // One that the old side has too must not hide another of its kind.
    const isNew = (kind: ProblemKind) =>
      kind !== 'uninitialized' && timesIn(results.new, kind) > timesIn(results.old, kind);
    const problem = results.new.problems.find(({ kind }) => isNew(kind));
    if (problem) this.reserve(`on the new side, ${problem.message}`);
    if (comparison.isUnsteady) this.reserve(UNSTEADY);
    const alone = uncompared(results, compared.outputs);
    if (alone) this.reserve(`one side stores to ${alone} where the other has nothing to compare with`);
    const isPrintedAlike = sortedLines(results.old.printed) === sortedLines(results.new.printed);
    if (!isPrintedAlike) this.reserve('the sides print other text, and a run cannot show whether rounding explains it');
    this.hasRounded ||= comparison.explained.length + comparison.respelled.length > 0;
    const isPlain = needsOf(trial, this.signature).length === 0;
    const error = isPlain || !this.largestError ? largestErrorIn(comparison.explained) : undefined;
    if (error && error.relative >= (this.largestError?.relative ?? 0)) this.largestError = error;
    const isSharedGiven = trial.given ?? this.subject.new.hints?.sharedBytes;
    this.needsMoreShared ||=
      isSharedGiven === undefined && results.new.dynamicSharedUsed > results.old.dynamicSharedUsed;
    if (hasEffect) this.runs++;
    this.analysed.inexactness.tally.add(results);
    this.analysed.blindSpots.tally.add(results);
    this.movedTests.add(results);
    if (isPlain && trial.data === 'plain' && comparison.explained.length > 0)
      this.reserve(whyNotRounding(comparison.explained, this.analysed.inexactness.narrowsAlike));
    for (const { old } of compared.outputs)
      if (old.written && !this.heldNumbers.get(old.name)) this.heldNumbers.set(old.name, !holdsNoNumber(old));
    const { isNews, ...ran } = this.coverage.add(results);
    return isNews || (hasEffect && this.runs === 1) ? ran : undefined;
  }

  /** `aligned` are the parameters that only got multiples of 16. */
  conclude(typical: Compared | undefined, aligned: number[], isOutOfSteps: boolean): Behaviour {
    const doubt = this.doubt(isOutOfSteps);
    if (doubt) return doubt;
    const { coverage, runs, largestError } = this;
    const which = `parameter${aligned.length > 1 ? 's' : ''} ${listed(aligned.map(String))}`;
    const assumes = [
      ...(this.assumesNoOverflow || coverage.assumesNoOverflow ? [NO_OVERFLOW] : []),
      ...(aligned.length > 0 ? [`the sizes that mask vectors are multiples of 16 (${which})`] : []),
      ...(this.needsMoreShared
        ? ['the new side is launched with more dynamic shared memory than the old one needs']
        : []),
    ];
    const evidence = { runs, coverage: coverage.figures, assumes, counts: costsOf(typical!) };
    if (this.roundsAlike) return { kind: 'tested', ...evidence };
    return {
      kind: 'rounding',
      ...evidence,
      operations: this.analysed.inexactness.differences,
      ...(largestError && { largestError }),
    };
  }

  private doubt(isOutOfSteps: boolean): Unknown | undefined {
    const { coverage, runs, unsupported } = this;
    if (unsupported && (runs === 0 || !coverage.isComplete))
      return unknown(`${unsupported.reason} (line ${unsupported.line})`);
    const { doubt } = this.analysed.blindSpots;
    if (doubt) return unknown(doubt);
    if (this.reservation) return unknown(this.reservation);
    if (runs === 0) {
      const problem = this.firstFailure?.problems.at(-1)?.message;
      return unknown(
        problem
          ? `the old side finished no launch that was tried; on the first, ${problem}`
          : 'the old side stored nothing on any launch that was tried',
      );
    }
    const vacuous = [...this.heldNumbers].find(([, held]) => !held)?.[0];
    if (vacuous) return unknown(`the old side stored only NaN to ${vacuous} on every launch that was tried`);
    const { marked, reached } = coverage.figures;
    if (reached < marked) {
      const why = `${counted(runs, 'launch')} agreed, but none ran ${marked - reached} of the ${marked} statements that are marked or store their results`;
      return { ...unknown(why), unreached: both((side) => [...coverage.unreached[side]].sort((a, b) => a - b)) };
    }
    const moved = this.movedTests.pending.find(({ old }) => coverage.hasRun('old', old.line));
    if (moved)
      return unknown(
        `the bound of the test at line ${moved.new.line} moved, and no launch had a value that it moved across`,
      );
    if (isOutOfSteps && runs < FEWEST_RUNS) return unknown(`the run budget allowed only ${counted(runs, 'launch')}`);
    return this.hasRounded && this.analysed.inexactness.isAbsent
      ? unknown('its results depend on the order in which threads run')
      : undefined;
  }
}
