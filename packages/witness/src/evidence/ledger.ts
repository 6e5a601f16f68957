// What the launches so far have shown, and the answer that follows where none was a witness.
import { both, counted, listed } from '@asmgold/base';
import type { RunResult, UnsupportedInstruction } from '@asmgold/execute';
import { NO_OVERFLOW } from '@asmgold/prove';
import type { Behaviour, Rounded, Unknown } from '../behaviour.js';
import type { Discrepancy } from '../compare/outputs.js';
import type { Compared } from '../compare/runner.js';
import { needsOf } from '../launches/trial.js';
import type { Signature } from '../roles/signature.js';
import type { Subject } from '../subject.js';
import { BlindSpots } from './blind-spots.js';
import { Coverage } from './coverage.js';
import { costsOf, largestErrorIn } from './findings.js';
import { Inexactness } from './inexact.js';

/** With fewer launches than this, agreement is not worth the name. */
const FEWEST_RUNS = 4;

export const unknown = (why: string): Unknown => ({ kind: 'unknown', why });

const sortedLines = (text: string) => text.split('\n').sort().join('\n');

export class Ledger {
  readonly coverage: Coverage;
  /** The launches that agreed, and on which the old side did something. */
  runs = 0;
  firstFailure: RunResult | undefined;
  unsupported: UnsupportedInstruction | undefined;
  /** A launch was set aside because the old side's arithmetic may have wrapped. */
  assumesNoOverflow = false;
  private readonly inexactness: Inexactness;
  private readonly blindSpots: BlindSpots;
  private hasRounded = false;
  private largestError: Rounded['largestError'];
  /** Something that the new side did and the old did not, which is no witness. */
  private newProblem: string | undefined;

  constructor(
    subject: Subject,
    private readonly signature: Signature,
  ) {
    this.coverage = new Coverage(subject);
    this.inexactness = new Inexactness(subject);
    this.blindSpots = new BlindSpots(subject, signature);
  }

  /** Nothing so far says that the sides round differently. */
  get roundsAlike(): boolean {
    return !this.hasRounded && !this.inexactness.mayDiffer;
  }

  /** The element that makes a launch a witness, `true` if something else does, or nothing. */
  witnessIn({ trial, results, comparison }: Compared): Discrepancy | true | undefined {
    if (results.old.problems.some(({ kind }) => kind === 'divergent-barrier')) return undefined;
    // Threads that meet in overlapping buffers on one side only were given other elements, which is no fault.
    if (!comparison) return !(trial.redirected && results.new.status === 'race') || undefined;
    if (this.blindSpots.readsClock) return undefined;
    if (comparison.unexplained.length > 0) return comparison.unexplained[0];
    if (!this.roundsAlike || comparison.explained.length > 0) return undefined;
    // Which NaN an operation gives is not specified, so only one that the code itself spells counts.
    const isSpelled = ({ outputs, index }: Discrepancy) =>
      !Number.isNaN(outputs.old.element(index)) || this.inexactness.isAbsent;
    return (
      comparison.respelled.find(isSpelled) ??
      (sortedLines(results.old.printed) !== sortedLines(results.new.printed) || undefined)
    );
  }

  /** Takes a launch that is no witness. Gives how many lines it ran, if it agreed and is worth varying. */
  record(compared: Compared): number | undefined {
    const { trial, results, comparison, hasEffect } = compared;
    if (!comparison || comparison.unexplained.length > 0) {
      if (!trial.redirected)
        this.newProblem ??= 'results differ where the old side has a barrier that not all threads reach';
      return undefined;
    }
    const isNew = (kind: string) => kind !== 'uninitialized' && !results.old.problems.some((it) => it.kind === kind);
    this.newProblem ??= results.new.problems.find(({ kind }) => isNew(kind))?.message;
    const isPrintedAlike = sortedLines(results.old.printed) === sortedLines(results.new.printed);
    this.hasRounded ||= comparison.explained.length + comparison.respelled.length > 0 || !isPrintedAlike;
    const isTelling = needsOf(trial, this.signature).length === 0 || !this.largestError;
    const error = isTelling ? largestErrorIn(comparison.explained) : undefined;
    if (error && error.relative >= (this.largestError?.relative ?? 0)) this.largestError = error;
    if (hasEffect) this.runs++;
    this.inexactness.tally.add(results);
    this.blindSpots.tally.add(results);
    const { lines, isNews } = this.coverage.add(results);
    return isNews || (hasEffect && this.runs === 1) ? lines : undefined;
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
    ];
    const evidence = { runs, coverage: coverage.figures, assumes, counts: costsOf(typical!) };
    if (this.roundsAlike) return { kind: 'tested', ...evidence };
    return {
      kind: 'rounding',
      ...evidence,
      operations: this.inexactness.differences,
      ...(largestError && { largestError }),
    };
  }

  private doubt(isOutOfSteps: boolean): Unknown | undefined {
    const { coverage, runs, unsupported } = this;
    if (unsupported && (runs === 0 || !coverage.isComplete))
      return unknown(`${unsupported.reason} (line ${unsupported.line})`);
    const { doubt } = this.blindSpots;
    if (doubt) return unknown(doubt);
    if (runs === 0) {
      const problem = this.firstFailure?.problems.at(-1)?.message;
      return unknown(
        problem
          ? `the old side finished no launch that was tried; on the first, ${problem}`
          : 'the old side stored nothing on any launch that was tried',
      );
    }
    if (this.newProblem) return unknown(`on the new side, ${this.newProblem}`);
    const { marked, reached } = coverage.figures;
    if (reached < marked) {
      const why = `${counted(runs, 'launch')} agreed, but none ran ${marked - reached} of the ${marked} statements that are marked or store their results`;
      return { ...unknown(why), unreached: both((side) => [...coverage.unreached[side]].sort((a, b) => a - b)) };
    }
    if (isOutOfSteps && runs < FEWEST_RUNS) return unknown(`the run budget allowed only ${counted(runs, 'launch')}`);
    return this.hasRounded && this.inexactness.isAbsent
      ? unknown('its results depend on the order in which threads run')
      : undefined;
  }
}
