// Evaluates the blocks of one function or one loop, each after all that lead to it.
//
// A walk does not enter inner loops. It is a generator that stops at each, and its driver says what became of the loop:
//
//   entry → A → [loop] → B        run A, yield the arrival at the loop, get its exits back, run B
//
// So two walks can be kept in step, and a loop can be evaluated many times while what leads to it is evaluated once.
import { append } from '@asmgold/base';
import { type Block, type Loop, successorsOf } from '@asmgold/ir';
import { ALWAYS, type Condition, chooseAmong, NEVER, rebuild, type Term } from '@asmgold/terms';
import { leave, type Way } from './exits.js';
import type { Program } from './program.js';
import { sealed, sealedCondition } from './sealed.js';
import type { Slice } from './slice.js';
import { runStatement } from './statements.js';
import { type Slots, Thread } from './thread.js';
import { type Computation, type Context, emptyTrace, keepTerm } from './trace.js';

/** Control on its way to a block, with the values that it brings. */
export interface Edge extends Way {
  slots: Slots;
}

/** Another form for the guards of a loop's ways out, which is the same on every run. */
export interface Restatement {
  /** The position of the comparison that it stands for. */
  test: number;
  /** It need agree with the written one only on the branch's path. */
  guard(written: Condition, path: Condition): Condition;
}

/** For each copy of a loop's body that is run, another way to put its tests, where there is one. */
export type Copies = readonly (Restatement | undefined)[];

export interface Arrival {
  loop: Loop;
  /** Its target is where each trip begins: the header, or one of the loop's turning points. */
  edge: Edge;
}

/** What became of a loop. */
export type Passing =
  /** Control leaves by `exits`. By the edges of `again` it comes back, to make more trips of the loop. */
  | { kind: 'passed'; exits: Edge[]; again?: Edge[] }
  /** Its trips run as straight code. It has been shown to make no more than these. */
  | { kind: 'unrolled'; copies: Copies }
  /** Go on with what does not depend on this loop, and then come back to it. */
  | { kind: 'later' };

export interface Passage {
  /** To where the stretch ends; absent where control never gets there. */
  onward: Edge | undefined;
  exits: Edge[];
}

export type Journey = Generator<Arrival, Passage, Passing>;

/** Sixteen of these cheap steps count as one. */
const STEP = 1 / 16;

export class Walk {
  readonly trace = emptyTrace();
  private readonly thread: Thread;
  private readonly withoutReuse: Context;

  constructor(
    readonly program: Program,
    readonly context: Context,
    /** The identity of the loop that is walked, or 0. */
    readonly identity = 0,
    /** Where present, nothing else is evaluated. */
    readonly slice?: Slice,
    /** The slots that are written in one place. */
    private readonly singles: (Term | undefined)[] = [],
  ) {
    this.thread = new Thread(program, context, this.trace, singles);
    this.thread.loop = identity;
    this.withoutReuse = { ...context, reuse: keepTerm };
  }

  /** A walk that goes on from this one, with a trace of its own. */
  branch(identity: number, reuse = this.context.reuse, slice = this.slice): Walk {
    return new Walk(this.program, { ...this.context, reuse }, identity, slice, this.singles);
  }

  /** From the target of the arrival round the loop and back there, once for each copy. */
  *trips({ loop, edge }: Arrival, copies: Copies): Journey {
    const ends = edge.target === loop.header ? [loop.header] : [loop.header, edge.target];
    const exits: Edge[] = [];
    let onward: Edge | undefined = edge;
    for (const restate of copies) {
      for (const end of ends) {
        if (onward === undefined) break;
        const passage: Passage = yield* this.stretch(loop, onward, end, restate);
        for (const exit of passage.exits) exits.push(exit);
        onward = passage.onward;
      }
    }
    return { onward, exits };
  }

  /** From `start` until control reaches `end` or leaves the loop. With no loop, that is the rest of the function. */
  *stretch(loop: Loop | undefined, start: Edge, end?: Block, restate?: Restatement): Journey {
    const { loopOf, members } = this.program;
    const arriving = new Map([[start.target, [start]]]);
    const finished: Edge[] = [];
    const exits: Edge[] = [];
    const send = (edge: Edge) => {
      const inner = loopOf[edge.target.index];
      if (edge.target === end) finished.push(edge);
      else if ((inner?.header === edge.target ? inner.parent : inner) === loop) append(arriving, edge.target, edge);
      else exits.push(edge);
    };

    const agenda = new Agenda(members.get(loop)!, this.program, this.context);
    for (let block = agenda.next(); block; block = agenda.next()) {
      const edge = this.merge(arriving.get(block));
      if (edge === undefined) continue;
      const inner = loopOf[block.index];
      const leaving = inner === loop ? this.visit(edge, restate) : yield* this.pass({ loop: inner!, edge });
      if (leaving === undefined) agenda.postpone(block, inner!.exits);
      else {
        arriving.delete(block);
        for (const each of leaving) send(each);
        if (inner !== loop) agenda.resume();
      }
    }
    if (arriving.size > 0) throw new Error('a walk left a block unvisited');
    return { onward: this.merge(finished), exits };
  }

  /** The edges that leave an inner loop; absent where it has to wait. */
  private *pass(first: Arrival): Generator<Arrival, Edge[] | undefined, Passing> {
    let exits: Edge[] = [];
    for (let edge: Edge | undefined = first.edge; edge; ) {
      const arrival: Arrival = { loop: first.loop, edge };
      const passing: Passing = yield arrival;
      // Once some of its trips are made, it cannot wait.
      if (passing.kind === 'later' && edge === first.edge) return undefined;
      if (passing.kind === 'later') continue;
      exits = exits.concat((passing.kind === 'passed' ? passing : yield* this.trips(arrival, passing.copies)).exits);
      edge = passing.kind === 'passed' ? this.merge(passing.again) : undefined;
    }
    return exits;
  }

  /** The edges have one target. */
  private merge(edges: readonly Edge[] | undefined): Edge | undefined {
    const first = edges?.[0];
    if (edges === undefined || first === undefined) return undefined;
    const { graph, sealsJoins } = this.context;
    const condition = edges.reduce((all, edge) => graph.conditions.or(all, edge.condition), NEVER);
    const slots: Slots = new Map();
    const live = this.program.liveIn[first.target.index]!;
    graph.budget.spend(live.length * edges.length * STEP);
    for (let at = 0; at < live.length; at++) {
      const slot = live[at]!;
      if (this.slice?.slots.has(slot) === false) continue;
      slots.set(slot, edges.length === 1 ? first.slots.get(slot)! : this.joined(edges, slot, condition));
    }
    const isSealed = sealsJoins && edges.length > 1 && condition !== ALWAYS;
    const path = isSealed ? sealedCondition(graph, condition) : condition;
    return { target: first.target, condition: path, slots };
  }

  private joined(edges: readonly Edge[], slot: number, condition: Condition): Term {
    const { graph, sealsJoins } = this.context;
    const values = edges.map(({ slots }) => slots.get(slot)!);
    if (values.every((value) => value === values[0])) return values[0]!;
    const conditions = edges.map((edge) => edge.condition);
    const merged = chooseAmong(graph, conditions, values, condition);
    return sealsJoins ? sealed(graph, merged) : merged;
  }

  private visit({ target: block, condition, slots }: Edge, restate: Restatement | undefined): Edge[] {
    const { thread, program, slice } = this;
    const { graph } = this.context;
    thread.path = condition;
    thread.slots = slots;
    for (let position = block.start; position < block.end; position++) {
      if (slice?.positions.has(position) === false) {
        graph.budget.spend(STEP);
        slice.unknowns.get(position)?.forEach(this.forget, this);
        continue;
      }
      graph.budget.spend();
      const statement = program.body[position]!;
      // A test that is to be restated keeps the terms by which it is known.
      thread.context = restate?.test === position ? this.withoutReuse : this.context;
      runStatement(thread, statement);
      thread.step.position = position;
      if (statement.kind !== 'instruction' || thread.active === NEVER) continue;
      this.trace.computations.push(thread.step);
      const others = slice ? undefined : this.context.amend?.(thread.step);
      if (others) this.replace(thread.step, others);
    }
    return leave(thread, block, program.exiting.has(block) ? restate?.guard : undefined)
      .filter(({ condition }) => condition !== NEVER)
      .map(({ target, condition }) => ({ target, condition, slots }));
  }

  /** Gives a slot a value of which nothing is known. */
  private forget(slot: number): void {
    this.put(slot, this.context.graph.fresh('variable', this.program.storage.widths[slot]!, this.identity));
  }

  /** Puts other values where a statement has just put its results. */
  private replace({ position, results }: Computation, others: readonly Term[]): void {
    const swap = (term: Term) => others[results.indexOf(term)] ?? term;
    for (const slot of this.program.footprints[position]!.writes) {
      const value = this.program.isSingle[slot] ? this.singles[slot] : this.thread.slots.get(slot);
      // A guarded write leaves a choice.
      const isGuarded = value?.kind === 'choice' && !results.includes(value);
      if (value) this.put(slot, isGuarded ? rebuild(this.context.graph, value, swap) : swap(value));
    }
  }

  private put(slot: number, value: Term): void {
    if (this.program.isSingle[slot]) this.singles[slot] = value;
    else this.thread.slots.set(slot, value);
  }
}

/** Hands out blocks in order, but holds back a postponed loop and all that depends on it. */
class Agenda {
  private cursor = 0;
  private held: Block[] = [];
  private readonly blocked = new Set<Block>();

  constructor(
    private blocks: readonly Block[],
    private readonly program: Program,
    private readonly context: Context,
  ) {}

  next(): Block | undefined {
    for (;;) {
      if (this.cursor === this.blocks.length) this.resume();
      const block = this.blocks[this.cursor++];
      if (block === undefined || !this.blocked.has(block)) return block;
      const inner = this.program.loopOf[block.index];
      this.postpone(block, inner?.header === block ? inner.exits : successorsOf(block));
    }
  }

  postpone(block: Block, dependents: readonly Block[]): void {
    this.held.push(block);
    for (const dependent of dependents) this.blocked.add(dependent);
  }

  /** Puts what was held back first again. */
  resume(): void {
    if (this.held.length === 0) return;
    this.blocks = this.held.concat(this.blocks.slice(this.cursor));
    this.context.graph.budget.spend(this.blocks.length * STEP);
    this.cursor = 0;
    this.held = [];
    this.blocked.clear();
  }
}
