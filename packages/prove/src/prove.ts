import { type Both, Budget, both, OutOfSteps, type Side, Unsupported } from '@asmgold/base';
import type { PtxFunction, PtxSymbol } from '@asmgold/ptx';
import { Graph, Memory, RULE_FAMILIES } from '@asmgold/terms';
import { Equality } from './equality.js';
import { evaluate } from './evaluate/evaluate.js';
import type { Evaluation } from './evaluate/evaluation.js';
import { type Program, prepare, unwrittenWidths } from './evaluate/program.js';
import type { Context, Trace } from './evaluate/trace.js';
import { pairLocals } from './locals.js';
import { LoopMatching } from './loop-matching.js';
import { Obligations } from './obligations.js';
import type { Parting } from './parting.js';
import type { Proof, ProveOptions, ValueNumbers } from './proof.js';
import { Reuse } from './reuse.js';
import { Usage } from './usage.js';

const BASE_STEPS = 200_000;
const STEPS_PER_STATEMENT = 60;
/** Beyond this, the tables of a proof would outgrow what a `Map` can hold. */
const MOST_STEPS = 16_000_000;

/** Compilers unroll by up to 16, and test the remainder of the count. */
const UNROLL_BITS = 4;

type Strategy = Pick<Context, 'closedForms' | 'sharesUnwritten'>;

class Attempt {
  readonly usage = new Usage();
  traces: Both<Trace> | undefined;
  private readonly graph: Graph;
  private readonly memory: Memory;
  private readonly equality: Equality;
  private readonly loops: LoopMatching;

  constructor(
    budget: Budget,
    private readonly programs: Both<Program>,
    private readonly keyOf: (symbol: PtxSymbol, side: Side) => string,
    private readonly strategy: Strategy,
  ) {
    this.graph = new Graph(budget, RULE_FAMILIES, strategy.closedForms ? UNROLL_BITS : 0);
    this.graph.onUse = (family, token) => this.usage.record(family, token);
    this.memory = new Memory(this.graph);
    this.equality = new Equality(this.graph, this.memory);
    this.loops = new LoopMatching(this.graph, this.equality);
  }

  run(): Parting | undefined {
    let traces: Both<Trace>;
    do {
      traces = this.evaluateBoth();
      this.traces = traces;
    } while (this.loops.split(both((side) => traces[side].loops)));
    return new Obligations(this.graph, this.memory, this.equality, this.programs, traces).check();
  }

  evaluation(side: Side): Evaluation {
    return { graph: this.graph, memory: this.memory, program: this.programs[side], trace: this.traces![side] };
  }

  private evaluateBoth(): Both<Trace> {
    const { graph, memory, equality, loops, strategy } = this;
    const reuse = new Reuse(graph, equality);
    loops.startRound();
    const traces = both((side) => {
      this.usage.side = side;
      equality.lastOldId = side === 'old' ? Number.POSITIVE_INFINITY : graph.size;
      return onSide(side, () =>
        evaluate(this.programs[side], {
          graph,
          memory,
          ...strategy,
          keyOf: (symbol) => this.keyOf(symbol, side),
          identify: (entry) => loops.identify(side, entry),
          variable: (...variable) => loops.variable(side, ...variable),
          reuse: (term, path) => (side === 'old' ? reuse.offer(term, path) : reuse.take(term, path)),
        }),
      );
    });
    this.usage.side = undefined;
    return traces;
  }
}

class Refusal extends Error {
  constructor(readonly parting: Parting) {
    super(parting.detail);
  }
}

function onSide<Result>(side: Side, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof Unsupported ? new Refusal({ detail: error.message, [`${side}Line`]: error.line }) : error;
  }
}

/** Whether closed forms could help: the sides have as many loops, and the same kinds of effects. */
function mayDifferInCounters(traces: Both<Trace>): boolean {
  if (traces.old.loops.length === 0 || traces.old.loops.length !== traces.new.loops.length) return false;
  const kinds = both((side) => {
    const effects = traces[side].steps.flatMap((step) => step!.results.filter(({ width }) => width === 0));
    // A convergent effect's name ends with its loop, and these loops may not have paired.
    return String([...new Set(effects.map(({ name }) => name.replace(/ in \d+$/, '')))].sort());
  });
  return kinds.old === kinds.new;
}

function valueNumbers(functions: Both<PtxFunction>, traces: Both<Trace>): ValueNumbers {
  return both(
    (side) =>
      new Int32Array(functions[side].body!.map((_, position) => traces[side].steps[position]?.results[0]?.id ?? 0)),
  );
}

/** Whether two bodies have the same effects, given headers that agree and equal module-level symbols. */
export function prove(oldFunction: PtxFunction, newFunction: PtxFunction, options: ProveOptions = {}): Proof {
  const functions = { old: oldFunction, new: newFunction };
  const statements = oldFunction.body!.length + newFunction.body!.length;
  const budget = new Budget(Math.min(options.budget ?? BASE_STEPS + STEPS_PER_STATEMENT * statements, MOST_STEPS));
  const moduleKey = (symbol: PtxSymbol, side: Side) => `module ${options.symbolKey?.(symbol, side) ?? symbol.name}`;
  const locals = pairLocals(functions, moduleKey);
  const keyOf = (symbol: PtxSymbol, side: Side) => locals.keys[side].get(symbol) ?? moduleKey(symbol, side);

  let failure: Proof | undefined;
  try {
    const programs = both((side) => onSide(side, () => prepare(functions[side], budget)));
    const sharesUnwritten = String(unwrittenWidths(programs.old)) === String(unwrittenWidths(programs.new));
    const strategies: Strategy[] = [{ closedForms: false, sharesUnwritten }];
    for (const strategy of strategies) {
      const attempt = new Attempt(budget, programs, keyOf, strategy);
      const parting = attempt.run() ?? locals.parting;
      const values = valueNumbers(functions, attempt.traces!);
      if (parting === undefined)
        return { outcome: 'equivalent', rules: attempt.usage.needed(), values, assumes: [], tuning: [] };
      if (!failure) options.onUnproved?.(attempt.evaluation('old'), attempt.evaluation('new'));
      failure ??= { outcome: 'unproved', ...parting, values };
      if (strategy !== strategies[0] || parting === locals.parting) continue;
      // Pairing unwritten registers by position is a guess, which code that has moved defeats.
      if (sharesUnwritten && programs.old.unwritten.length > 1)
        strategies.push({ ...strategy, sharesUnwritten: false });
      // Closed forms relate counters that differ, but can part counters that were alike; so they come last.
      if (mayDifferInCounters(attempt.traces!)) strategies.push({ ...strategy, closedForms: true });
    }
  } catch (error) {
    if (error instanceof Refusal) failure ??= { outcome: 'unproved', ...error.parting };
    else if (error instanceof OutOfSteps)
      failure ??= { outcome: 'budget', detail: `the proof ran out of its ${budget.limit} steps` };
    else throw error;
  }
  return failure!;
}
