// Which marked statements have run, and which stores of their results.
import { append, type Both, Budget, both, SIDES, type Side } from '@asmgold/base';
import type { RunResult } from '@asmgold/execute';
import { decode, type Instruction, type PtxSymbol } from '@asmgold/isa';
import { evaluateAlone } from '@asmgold/prove';
import type { PtxFunction, Statement } from '@asmgold/ptx';
import type { Subject } from '../subject.js';
import { idlingIn } from './clocks.js';
import { ifModelled, onCleanPaths, pastOverflow, STEPS_PER_STATEMENT } from './paths.js';

const linesOf = (statements: Statement[]) =>
  statements.flatMap(({ kind, line }) => (kind === 'instruction' ? line : []));

/** The lines whose guard or path the prover shows to be false. */
function impossibleLines(fn: PtxFunction): Set<number> {
  const evaluation = ifModelled(() => evaluateAlone(fn, new Budget(200_000 + STEPS_PER_STATEMENT * fn.body!.length)));
  if (!evaluation) return new Set();
  const possible = new Set(
    evaluation.trace.computations.map(({ position }) => evaluation.program.body[position]!.line),
  );
  return new Set(linesOf(fn.body!).filter((line) => !possible.has(line)));
}

/** The marked instructions, and those that store or pass on what they compute: until then, a change cannot show. */
function wantedIn(fn: PtxFunction, marked: ReadonlySet<number>): number[] {
  const idling = idlingIn(fn);
  const instructions = onCleanPaths(fn).filter((it) => !idling.has(it));
  const readers = new Map<PtxSymbol, Instruction[]>();
  for (const instruction of instructions)
    for (const register of decode(instruction).reads) append(readers, register, instruction);
  const affected = new Set(instructions.filter(({ line }) => marked.has(line)));
  for (const instruction of affected) {
    for (const register of decode(instruction).writes) {
      for (const reader of readers.get(register) ?? []) affected.add(reader);
      readers.delete(register);
    }
  }
  const shows = (instruction: Instruction) => ['store', 'atomic'].includes(decode(instruction).semantics.category);
  return linesOf([...affected].filter((instruction) => marked.has(instruction.line) || shows(instruction)));
}

export class Coverage {
  readonly unreached: Both<Set<number>>;
  /** Some marked statements were let off because they run only after an overflow. */
  assumesNoOverflow = false;
  private readonly ran: Both<Set<number>> = both(() => new Set());
  private reachedCount = 0;
  private hasPruned = false;

  constructor(private readonly subject: Subject) {
    this.unreached = both((side) => new Set(subject[side].reach.flatMap((fn) => wantedIn(fn, subject[side].marked))));
  }

  get isComplete(): boolean {
    return this.unreached.old.size + this.unreached.new.size === 0;
  }

  get figures(): { marked: number; reached: number } {
    return {
      marked: this.reachedCount + this.unreached.old.size + this.unreached.new.size,
      reached: this.reachedCount,
    };
  }

  hasRun(side: Side, line: number): boolean {
    return this.ran[side].has(line);
  }

  /** Gives how many statements the launch ran, whether any of them ran for the first time, and whether any is marked. */
  add(results: Both<RunResult>): { lines: number; isNews: boolean; isMarked: boolean } {
    let [lines, isNews, isMarked] = [0, false, false];
    for (const side of SIDES) {
      const [ran, { marked }] = [this.ran[side], this.subject[side]];
      results[side].forEachExecuted((line) => {
        lines++;
        isMarked ||= marked.has(line);
        if (ran.has(line)) return;
        isNews = true;
        ran.add(line);
        if (this.unreached[side].delete(line)) this.reachedCount++;
      });
    }
    return { lines, isNews, isMarked };
  }

  /** Stops waiting for what cannot run. It costs about as much as a proof, so it is left until it matters. */
  prune(): void {
    if (this.hasPruned) return;
    this.hasPruned = true;
    for (const side of SIDES) {
      const unreached = this.unreached[side];
      for (const fn of this.subject[side].reach) {
        if (![...unreached].some((line) => line >= fn.line && line <= fn.endLine)) continue;
        for (const line of impossibleLines(fn)) unreached.delete(line);
        for (const { line } of pastOverflow(fn)) if (unreached.delete(line)) this.assumesNoOverflow = true;
      }
    }
  }
}
