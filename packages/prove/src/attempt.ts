// One try at a proof: both sides evaluated into one graph, and the obligations checked.
import { type Both, type Budget, both, type Side, Unsupported } from '@asmgold/base';
import type { PtxSymbol } from '@asmgold/ptx';
import { Graph, Memory, RULE_FAMILIES } from '@asmgold/terms';
import { Equality } from './equality.js';
import { setOut } from './evaluate/evaluate.js';
import type { Evaluation } from './evaluate/evaluation.js';
import type { Program } from './evaluate/program.js';
import { keepTerm, type Trace } from './evaluate/trace.js';
import { Walk } from './evaluate/walk.js';
import type { CommonGround } from './ground/ground.js';
import { Lockstep } from './loops/lockstep.js';
import { branchBoth, noHistory } from './loops/pairing.js';
import { type Equation, Obligations } from './obligations.js';
import type { Parting } from './parting.js';
import { Usage } from './usage.js';

/** The choices that can make or cost a proof, and cannot be known beforehand. */
export interface Strategy {
  sharesUnwritten: boolean;
  sealsJoins: boolean;
  lowBits: number;
  ground: CommonGround;
}

export interface Findings {
  traces: Both<Trace>;
  /** Empty for a proof. */
  partings: Parting[];
  equations: Equation[];
  /** How the sides differ in ways that change no result. */
  tuning: string[];
}

/** One side has something that the prover has no model of. */
export class Refusal extends Error {
  constructor(readonly parting: Parting) {
    super(parting.detail);
  }
}

export function onSide<Result>(side: Side, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof Unsupported ? new Refusal({ detail: error.message, [`${side}Line`]: error.line }) : error;
  }
}

export class Attempt {
  readonly usage = new Usage();
  readonly graph: Graph;
  readonly memory: Memory;
  private readonly equality: Equality;

  constructor(
    budget: Budget,
    private readonly programs: Both<Program>,
    private readonly keyOf: (symbol: PtxSymbol, side: Side) => string,
    private readonly strategy: Strategy,
  ) {
    this.graph = new Graph(budget, RULE_FAMILIES, strategy.lowBits);
    this.graph.onUse = (family, token) => this.usage.record(family, token);
    this.memory = new Memory(this.graph);
    this.equality = new Equality(this.graph, this.memory);
  }

  run(): Findings {
    const { graph, memory, equality, programs, usage } = this;
    const lockstep = new Lockstep(graph, equality, (side, work) => {
      usage.side = side;
      const result = onSide(side, work);
      usage.side = undefined;
      return result;
    });
    const { sharesUnwritten, sealsJoins, ground } = this.strategy;
    const roots = both((side) => {
      const keyOf = (symbol: PtxSymbol) => this.keyOf(symbol, side);
      return new Walk(programs[side], {
        graph,
        memory,
        ground: ground.sides[side],
        keyOf,
        sharesUnwritten,
        sealsJoins,
        reuse: keepTerm,
      });
    });
    const walks = branchBoth(lockstep, roots, 0);
    const journeys = both((side) => {
      equality.lastOldId = graph.size;
      return setOut(walks[side]);
    });
    lockstep.together(walks, journeys, noHistory());
    const traces = both((side) => walks[side].trace);
    const obligations = new Obligations(graph, memory, equality, programs, traces);
    const partings = obligations.check();
    const tuning = [...ground.tuning, ...traces.old.tuning, ...traces.new.tuning];
    return { traces, partings, equations: obligations.equations, tuning };
  }

  evaluation(side: Side, { traces }: Findings): Evaluation {
    return { graph: this.graph, memory: this.memory, program: this.programs[side], trace: traces[side] };
  }
}
