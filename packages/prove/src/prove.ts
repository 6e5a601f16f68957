import { type Both, Budget, both, OutOfSteps, SIDES, type Side } from '@asmgold/base';
import type { PtxFunction, PtxSymbol } from '@asmgold/ptx';
import { Attempt, type Findings, onSide, Refusal, type Strategy } from './attempt.js';
import { strayPragmas } from './evaluate/loop-shapes.js';
import { type Program, prepare, unwrittenWidths } from './evaluate/program.js';
import { EACH_AS_WRITTEN } from './ground/accesses.js';
import { codeOf } from './ground/code.js';
import { commonGround, withoutOverflow } from './ground/ground.js';
import { lowBitsOf } from './ground/low-bits.js';
import { pairLocals } from './locals.js';
import type { Proof, ProveOptions } from './proof.js';
import { valueNumbers } from './value-numbers.js';

const BASE_STEPS = 200_000;
const STEPS_PER_STATEMENT = 60;
/** Beyond this, the tables of a proof would outgrow what a `Map` can hold. */
const MOST_STEPS = 16_000_000;

/** The share of the steps that is kept for a last try with sealed joins, where tangled branches used up the rest. */
const RESERVE = 1 / 4;

/** From the one that assumes least. */
function* strategiesFor(programs: Both<Program>): Generator<Strategy> {
  const functions = both((side) => programs[side].fn);
  const sharesUnwritten = String(unwrittenWidths(programs.old)) === String(unwrittenWidths(programs.new));
  const ground = commonGround(functions);
  if (!ground) throw new Refusal({ detail: 'no shape of block suits both sides' });
  const first = { sharesUnwritten, sealsJoins: false, lowBits: 0, ground };
  yield first;
  // Pairing unwritten registers by position is a guess, which code that has moved defeats.
  if (sharesUnwritten && programs.old.unwritten.length > 1) yield { ...first, sharesUnwritten: false };
  const lowBits = SIDES.every((side) => programs[side].loops.length > 0) ? lowBitsOf(codeOf(functions.old)) : 0;
  if (lowBits > 0) yield { ...first, lowBits };
  const assuming = withoutOverflow(ground, functions);
  if (assuming) yield { ...first, lowBits, ground: assuming };
}

function withinBudget<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof OutOfSteps) return undefined;
    throw error;
  }
}

function tuningOf(programs: Both<Program>, { tuning }: Findings): string[] {
  const isStray = strayPragmas(programs.old) !== strayPragmas(programs.new);
  return [...new Set(isStray ? [...tuning, 'a .pragma outside any loop header differs'] : tuning)];
}

/** Whether two bodies have the same effects, given headers that agree and equal module-level symbols. */
export function prove(oldFunction: PtxFunction, newFunction: PtxFunction, options: ProveOptions = {}): Proof {
  const functions = { old: oldFunction, new: newFunction };
  const lengths = both((side) => functions[side].body!.length);
  const wanted = options.budget ?? BASE_STEPS + STEPS_PER_STATEMENT * (lengths.old + lengths.new);
  const steps = Math.min(wanted, MOST_STEPS);
  const moduleKey = (symbol: PtxSymbol, side: Side) => `module ${options.symbolKey?.(symbol, side) ?? symbol.name}`;
  const locals = pairLocals(functions, moduleKey);
  const keyOf = (symbol: PtxSymbol, side: Side) => locals.keys[side].get(symbol) ?? moduleKey(symbol, side);

  let failure: Proof | undefined;
  function tryEach(programs: Both<Program>, strategies: Iterable<Strategy>, budget: Budget): Proof | undefined {
    for (const strategy of strategies) {
      const attempt = new Attempt(budget, programs, keyOf, strategy);
      const findings = attempt.run();
      const partings = locals.parting ? [...findings.partings, locals.parting] : findings.partings;
      const known = { tuning: tuningOf(programs, findings), values: valueNumbers(attempt, findings, lengths) };
      if (partings[0] === undefined)
        return { outcome: 'equivalent', rules: attempt.usage.needed(), assumes: strategy.ground.assumes, ...known };
      // Accesses that were cut into pieces would mislead a caller about the code.
      if (!failure && strategy.ground.sides.old.accesses === EACH_AS_WRITTEN)
        options.onUnproved?.(attempt.evaluation('old', findings), attempt.evaluation('new', findings));
      failure ??= { outcome: 'unproved', ...partings[0], partings, ...known };
      if (locals.parting) break;
    }
    return failure;
  }

  function tryAll(): Proof | undefined {
    const budget = new Budget(steps * (1 - RESERVE));
    const programs = both((side) => onSide(side, () => prepare(functions[side], budget)));
    const proof = withinBudget(() => tryEach(programs, strategiesFor(programs), budget)) ?? failure;
    if (proof) return proof;
    const [first] = strategiesFor(programs);
    return tryEach(programs, [{ ...first!, sealsJoins: true }], new Budget(steps * RESERVE));
  }

  try {
    return withinBudget(tryAll) ?? { outcome: 'budget', detail: `the proof ran out of its ${steps} steps` };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return failure ?? { outcome: 'unproved', ...error.parting, partings: [error.parting], tuning: [] };
  }
}
