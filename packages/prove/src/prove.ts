import { type Both, Budget, both, OutOfSteps, otherThan, type Side } from '@asmgold/base';
import type { PtxFunction, PtxSymbol } from '@asmgold/ptx';
import { Attempt, type Findings, onSide, Refusal, type Strategy, type Subjects } from './attempt.js';
import { Edits } from './edits.js';
import { strayPragmas } from './evaluate/loop-shapes.js';
import { type Program, prepare } from './evaluate/program.js';
import { type Excerpts, excerptsOf } from './excerpts.js';
import { EACH_AS_WRITTEN } from './ground/accesses.js';
import { pairLocals } from './locals.js';
import type { Parting } from './parting.js';
import type { Proof, ProveOptions, ValueNumbers } from './proof.js';
import { Strategies } from './strategies.js';
import { countShared, hidesChurn, sourcesOfShared, valueNumbers } from './value-numbers.js';

const BASE_STEPS = 200_000;
const STEPS_PER_STATEMENT = 60;
/** Beyond this, the tables of a proof would outgrow what a `Map` can hold. */
const MOST_STEPS = 16_000_000;
/** The share of the steps that is kept for a last try with sealed joins, where tangled branches used up the rest. */
const RESERVE = 1 / 4;

interface Result extends Findings {
  attempt: Attempt;
}

function withinBudget<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof OutOfSteps) return undefined;
    throw error;
  }
}

/** The first attempt that proves the pair, or else the last that ran to its end. */
function search(subjects: Subjects, budget: Budget, reserve: Budget): Result | undefined {
  const strategies = new Strategies(subjects.programs);
  let result: Result | undefined;
  withinBudget(() => {
    for (let strategy: Strategy | undefined = strategies.first; strategy && result?.partings.length !== 0; ) {
      const attempt: Attempt = new Attempt(budget, subjects, strategy);
      const next = () => strategies.after(attempt.strategy);
      const findings = attempt.run(() => next() !== undefined);
      if (findings) result = { ...findings, attempt };
      strategy = findings?.partings.length === 0 ? undefined : next();
    }
  });
  if (result) return result;
  const attempt = new Attempt(reserve, subjects, { ...strategies.first, sealsJoins: true });
  return withinBudget(() => ({ ...attempt.run(() => false)!, attempt }));
}

const exchanged = <Value>(sides: Both<Value>): Both<Value> => ({ old: sides.new, new: sides.old });

/** Where an edit has hidden what the sides have in common, they are evaluated once more with the edit on both. */
function numbersOfFailure({ programs, keyOf }: Subjects, { strategy, traces }: Attempt, budget: Budget): ValueNumbers {
  const numbers = valueNumbers(programs, traces);
  if (!hidesChurn(programs, traces, numbers)) return numbers;
  const attempt = new Attempt(
    budget,
    { programs: exchanged(programs), keyOf: (symbol, side) => keyOf(symbol, otherThan(side)) },
    { ...strategy, ground: { ...strategy.ground, sides: exchanged(strategy.ground.sides) } },
    (memory) => new Edits(memory, programs, sourcesOfShared(traces.old, numbers)),
  );
  withinBudget(() => attempt.evaluate());
  const edited = valueNumbers(programs, exchanged(attempt.traces), attempt.edits!.handedOn);
  return countShared(edited) > countShared(numbers) ? edited : numbers;
}

function tuningOf(programs: Both<Program>, { tuning }: Findings): string[] {
  const isStray = strayPragmas(programs.old) !== strayPragmas(programs.new);
  return [...new Set(isStray ? [...tuning, 'a .pragma outside any loop header differs'] : tuning)];
}

const unproved = (partings: Parting[], tuning: string[] = []): Proof => ({
  outcome: 'unproved',
  ...partings[0]!,
  partings,
  tuning,
});

function proveWithin(
  steps: number,
  functions: Both<PtxFunction>,
  options: ProveOptions,
  inputs?: Excerpts['inputs'],
): Proof | undefined {
  const moduleKey = (symbol: PtxSymbol, side: Side) => `module ${options.symbolKey?.(symbol, side) ?? symbol.name}`;
  const locals = pairLocals(functions, moduleKey);
  const budget = new Budget(steps * (1 - RESERVE));
  const programs = both((side) => onSide(side, () => prepare(functions[side], budget, inputs?.[side])));
  const subjects: Subjects = {
    programs,
    keyOf: (symbol, side) => locals.keys[side].get(symbol) ?? moduleKey(symbol, side),
  };
  const result = search(subjects, budget, new Budget(steps * RESERVE));
  if (result === undefined) return undefined;

  const { attempt } = result;
  const { assumes, sides } = attempt.strategy.ground;
  const tuning = tuningOf(programs, result);
  const partings = locals.parting ? [...result.partings, locals.parting] : result.partings;
  // Accesses that were cut into pieces would mislead a caller about the code.
  // So would excerpts that leave the whole to be proved.
  if (sides.old.accesses === EACH_AS_WRITTEN && (!inputs || partings.length > 0))
    options.onEvaluated?.(both((side) => attempt.evaluation(side)));
  if (partings.length === 0) {
    // Only a function that is still `changed` is shown.
    const values = assumes.length + tuning.length > 0 ? valueNumbers(programs, attempt.traces) : undefined;
    return { outcome: 'equivalent', rules: attempt.usage.needed(), assumes, tuning, values };
  }
  return { ...unproved(partings, tuning), values: numbersOfFailure(subjects, attempt, budget) };
}

function stepsFor({ old, new: now }: Both<PtxFunction>, { budget }: ProveOptions): number {
  return Math.min(budget ?? BASE_STEPS + STEPS_PER_STATEMENT * (old.body!.length + now.body!.length), MOST_STEPS);
}

/** The failure of the one place where two long functions differ, if there is such a place and it fails. */
function failureOfExcerpts(functions: Both<PtxFunction>, options: ProveOptions): Proof | undefined {
  const excerpts = excerptsOf(functions);
  if (excerpts === undefined) return undefined;
  const { start, lengths, inputs } = excerpts;
  let proof: Proof | undefined;
  try {
    proof = withinBudget(() => proveWithin(stepsFor(excerpts.functions, options), excerpts.functions, options, inputs));
  } catch (error) {
    // It may be the cut that is not modelled.
    if (!(error instanceof Refusal)) throw error;
  }
  if (proof?.outcome !== 'unproved') return undefined;
  const placed = (row: Int32Array, side: Side) => {
    const whole = new Int32Array(functions[side].body!.length);
    whole.set(row.subarray(0, lengths[side]), start);
    return whole;
  };
  const values = proof.values!;
  const handedOn = values.handedOn && placed(values.handedOn, 'old');
  return { ...proof, values: { ...both((side) => placed(values[side], side)), handedOn } };
}

/** Whether two bodies have the same effects, given headers that agree and equal module-level symbols. */
export function prove(oldFunction: PtxFunction, newFunction: PtxFunction, options: ProveOptions = {}): Proof {
  const functions = { old: oldFunction, new: newFunction };
  const steps = stepsFor(functions, options);
  try {
    const early = options.budget === undefined ? failureOfExcerpts(functions, options) : undefined;
    const proof = early ?? withinBudget(() => proveWithin(steps, functions, options));
    return proof ?? { outcome: 'budget', detail: `the proof ran out of its ${steps} steps` };
  } catch (error) {
    if (error instanceof Refusal) return unproved([error.parting]);
    throw error;
  }
}
