// Evaluates a function once, symbolically, visiting each block after all that lead to it.
import { append } from '@asmgold/base';
import type { Block, Loop } from '@asmgold/ir';
import type { Condition, Term } from '@asmgold/terms';
import { ALWAYS, choose, NEVER } from '@asmgold/terms';
import { leave } from './exits.js';
import { closedForm, findInductions, type Induction } from './induction.js';
import type { Program } from './program.js';
import { runStatement } from './statements.js';
import { IN_FLIGHT, MEMORY } from './storage.js';
import { type Slots, Thread } from './thread.js';
import { type Context, emptyTrace, type LoopEntry, type LoopRun, soloContext, type Trace } from './trace.js';

interface Edge {
  condition: Condition;
  slots: Slots;
}

class Walk {
  readonly trace = emptyTrace();
  private readonly thread: Thread;
  private readonly arriving = new Map<Block, Edge[]>();
  private readonly returning = new Map<Block, Edge[]>();
  private readonly runs = new Map<Loop | undefined, LoopRun>();

  constructor(
    private readonly program: Program,
    private readonly context: Context,
    singles: (Term | undefined)[],
  ) {
    this.thread = new Thread(program, context, this.trace, singles);
  }

  run(blocks: readonly Block[], start: Edge): void {
    this.arriving.set(blocks[0]!, [start]);
    for (const block of blocks) this.visit(block);
    for (const run of this.trace.loops) {
      const back = this.merge(run.loop.header, this.returning.get(run.loop.header));
      if (back === undefined) continue;
      run.back = back.condition;
      run.backMemory = MEMORY.map((slot) => back.slots.get(slot)!);
      for (const variable of run.variables) variable.next = back.slots.get(variable.slot)!;
    }
  }

  private merge(block: Block, edges: readonly Edge[] | undefined): Edge | undefined {
    if (edges === undefined) return undefined;
    const { graph } = this.context;
    const condition = edges.reduce((all, edge) => graph.conditions.or(all, edge.condition), NEVER);
    const slots: Slots = new Map();
    const live = this.program.liveIn[block.index]!;
    graph.budget.spend((live.length * edges.length) / 16);
    for (const slot of live) {
      const first = edges[0]!.slots.get(slot)!;
      const agree = edges.every((edge) => edge.slots.get(slot) === first);
      slots.set(
        slot,
        agree
          ? first
          : choose(
              graph,
              edges.map((edge) => [edge.condition, edge.slots.get(slot)!]),
              condition,
            ),
      );
    }
    return { condition, slots };
  }

  private visit(block: Block): void {
    const { thread, program } = this;
    const entry = this.merge(block, this.arriving.get(block));
    if (entry === undefined) return;
    this.arriving.delete(block);
    const loop = program.loopOf[block.index];
    let opensLoop = loop?.header === block;
    if (opensLoop) this.enter(loop!, entry);
    thread.path = entry.condition;
    thread.slots = entry.slots;
    thread.loop = this.runs.get(loop)?.identity ?? 0;
    for (let position = block.start; position < block.end; position++) {
      const statement = program.body[position]!;
      this.context.graph.budget.spend();
      runStatement(thread, statement, opensLoop);
      if (statement.kind !== 'instruction') continue;
      opensLoop = false;
      if (thread.active !== NEVER) this.trace.steps[position] = thread.step;
    }
    for (const [target, condition] of leave(thread, block)) {
      if (condition === NEVER) continue;
      const edges = target.index <= block.index ? this.returning : this.arriving;
      append(edges, target, { condition, slots: thread.slots });
    }
  }

  /** Replaces what the loop changes by variables, which stand for any one trip. */
  private enter(loop: Loop, { condition, slots }: Edge): void {
    const { context } = this;
    const { graph } = context;
    const inductions = context.closedForms ? this.probe(loop, { condition, slots }) : undefined;
    const parent = this.runs.get(loop.parent)?.identity ?? 0;
    const entry: LoopEntry = { loop, parent, condition, memory: MEMORY.map((slot) => slots.get(slot)!) };
    const identity = context.identify(entry);
    const named = (name: string, width: number) =>
      graph.term('variable', width, [], { name: `${name} of ${identity}`, loop: identity });
    const run: LoopRun = { ...entry, identity, variables: [], back: NEVER, backMemory: [] };
    for (const slot of this.program.carried.get(loop)!) {
      const initial = slots.get(slot)!;
      const induction = inductions?.get(slot);
      if (MEMORY.includes(slot)) slots.set(slot, named(`memory ${slot}`, 0));
      else if (induction) {
        graph.onUse?.('induction variables', run);
        slots.set(slot, closedForm(graph, induction, initial, named('trips', 64), condition));
      } else {
        const value = context.variable(entry, identity, slot, initial);
        run.variables.push({ slot, initial, value });
        slots.set(slot, value);
      }
    }
    this.runs.set(loop, run);
    this.trace.loops.push(run);
  }

  /** Runs the loop on its own, to find the variables that gain the same amount on every trip. */
  private probe(loop: Loop, entry: Edge): Map<number, Induction> {
    const { graph, memory, keyOf } = this.context;
    const probe = new Walk(this.program, { ...soloContext(graph, memory), keyOf }, this.thread.singles);
    probe.run(loop.blocks, entry);
    return findInductions(graph, this.program, probe.trace);
  }
}

function initialSlots({ fn, storage, unwritten, openEnd }: Program, { graph, sharesUnwritten }: Context): Slots {
  const slots: Slots = new Map();
  const names = openEnd?.names ?? storage.names(({ keepsName }) => keepsName === true);
  for (const [index, slot] of unwritten.entries()) {
    const width = storage.widths[slot]!;
    const name = names.get(slot) ?? (sharesUnwritten ? index : undefined);
    slots.set(slot, name === undefined ? graph.fresh('undefined', width) : graph.input(`unwritten ${name}`, width));
  }
  for (const slot of MEMORY) slots.set(slot, graph.input(`memory ${slot}`, 0));
  slots.set(IN_FLIGHT, graph.constant(1, 0n));
  for (const [position, symbol] of fn.parameters.entries()) {
    for (const [word, slot] of (storage.slotsOf(symbol) ?? []).entries()) {
      slots.set(slot, graph.input(`parameter ${position}+${word}`, storage.widths[slot]!));
    }
  }
  return slots;
}

export function evaluate(program: Program, context: Context): Trace {
  const walk = new Walk(program, context, []);
  walk.run(program.blocks, { condition: ALWAYS, slots: initialSlots(program, context) });
  return walk.trace;
}
