// One try at a proof: both sides evaluated into one graph, and the obligations checked.
import { type Both, type Budget, both, type Side, Unsupported } from '@asmgold/base';
import type { PtxSymbol } from '@asmgold/ptx';
import { Graph, Memory, RULE_FAMILIES } from '@asmgold/terms';
import type { Edits } from './edits.js';
import { Equality } from './equality.js';
import { previewCounts, setOut } from './evaluate/evaluate.js';
import type { Evaluation } from './evaluate/evaluation.js';
import type { Program } from './evaluate/program.js';
import { type Context, keepTerm, type Trace } from './evaluate/trace.js';
import { Walk } from './evaluate/walk.js';
import type { CommonGround } from './ground/ground.js';
import { Lockstep } from './loops/lockstep.js';
import { branchBoth, noHistory } from './loops/pairing.js';
import { Obligations } from './obligations.js';
import type { Parting } from './parting.js';
import { Usage } from './usage.js';

/** The choices that can make or cost a proof, and cannot be known beforehand. */
export interface Strategy {
  sharesUnwritten: boolean;
  sealsJoins: boolean;
  ground: CommonGround;
}

export interface Findings {
  /** Empty for a proof. */
  partings: Parting[];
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

/** The two functions, ready to be evaluated. */
export interface Subjects {
  programs: Both<Program>;
  keyOf(symbol: PtxSymbol, side: Side): string;
}

class Abandoned extends Error {}

export class Attempt {
  readonly usage = new Usage();
  readonly graph: Graph;
  readonly traces: Both<Trace>;
  private readonly memory: Memory;
  private readonly lockstep: Lockstep;
  private readonly walks: Both<Walk>;
  private readonly obligations: Obligations;
  readonly edits: Edits | undefined;

  /** One with edits proves nothing. Its sides have changed places, as the one called old is evaluated first. */
  constructor(
    budget: Budget,
    private readonly subjects: Subjects,
    readonly strategy: Strategy,
    editsOf?: (memory: Memory) => Edits,
  ) {
    const { programs } = subjects;
    const { sharesUnwritten, sealsJoins, ground } = strategy;
    const graph = new Graph(budget, RULE_FAMILIES);
    const memory = new Memory(graph);
    const equality = new Equality(graph, memory);
    const edits = editsOf?.(memory);
    if (!edits) graph.onUse = (family, token) => this.usage.record(family, token);
    this.edits = edits;
    this.graph = graph;
    this.memory = memory;
    this.lockstep = new Lockstep(graph, equality, (side, work) => {
      this.usage.side = side;
      const result = onSide(side, work);
      this.usage.side = undefined;
      return result;
    });
    const contextOf = (side: Side): Context => ({
      graph,
      memory,
      ground: ground.sides[side],
      keyOf: (symbol) => subjects.keyOf(symbol, side),
      sharesUnwritten,
      sealsJoins,
      reuse: keepTerm,
      amend: edits && ((computation) => (side === 'old' ? edits.noteNew(computation) : edits.amendOld(computation))),
    });
    const roots = both((side) => new Walk(programs[side], contextOf(side)));
    this.walks = branchBoth(this.lockstep, roots, 0);
    this.traces = both((side) => this.walks[side].trace);
    this.obligations = new Obligations(graph, memory, equality, programs, this.traces);
  }

  evaluate(onLoop?: () => void): void {
    const { lockstep, walks } = this;
    onSide('new', () => previewCounts(walks.new));
    const journeys = both((side) => {
      lockstep.equality.lastOldId = this.graph.size;
      return setOut(walks[side]);
    });
    lockstep.together(walks, journeys, noHistory(), onLoop);
  }

  /** Absent where it failed at a loop and `mayStop` then said that the rest was of no interest. */
  run(mayStop: () => boolean): Findings | undefined {
    const { obligations, traces } = this;
    try {
      this.evaluate(() => {
        if (!obligations.checkLoops() && mayStop()) throw new Abandoned();
      });
    } catch (error) {
      if (error instanceof Abandoned) return undefined;
      throw error;
    }
    const tuning = [...this.strategy.ground.tuning, ...traces.old.tuning, ...traces.new.tuning];
    return { partings: obligations.check(), tuning };
  }

  evaluation(side: Side): Evaluation {
    return { graph: this.graph, memory: this.memory, program: this.subjects.programs[side], trace: this.traces[side] };
  }
}
