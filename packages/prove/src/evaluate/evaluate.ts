// Evaluates a function on its own. Each loop is walked once, with a variable for each register that it carries.
import { ALWAYS, type Graph } from '@asmgold/terms';
import { parameterWord } from './inputs.js';
import { isIntegerCode } from './loop-shapes.js';
import type { Program } from './program.js';
import { runStatement } from './statements.js';
import { MEMORY } from './storage.js';
import { type Slots, Thread } from './thread.js';
import { absorb, type Context, emptyTrace, type LoopRun, type LoopVariable, type Trace } from './trace.js';
import { beginTrip, endTrip, initialValues } from './trip.js';
import { type Arrival, type Edge, type Journey, type Passage, type Passing, Walk } from './walk.js';

export interface LoneRun {
  run: LoopRun;
  /** By slot. */
  variables: Map<number, LoopVariable>;
  exits: Edge[];
}

/** `walk` is for this loop alone. */
export function runAlone(walk: Walk, arrival: Arrival): LoneRun {
  const variables = new Map<number, LoopVariable>();
  for (const [slot, initial] of initialValues(walk, arrival))
    variables.set(slot, { initial, value: walk.context.graph.fresh('variable', initial.width, walk.identity) });
  const [run, start] = beginTrip(walk, arrival, new Map(Array.from(variables, ([slot, { value }]) => [slot, value])));
  const { onward, exits } = travelAlone(walk, walk.trips(start, [undefined]));
  endTrip(run, onward);
  for (const [slot, variable] of variables) variable.next = onward?.slots.get(slot);
  run.variables = [...variables.values()];
  return { run, variables, exits };
}

/** Takes `walk` past a loop that has no partner. */
export function passAlone(walk: Walk, arrival: Arrival): Passing {
  const inner = walk.branch(walk.context.graph.nextLoop());
  const { exits } = runAlone(inner, arrival);
  absorb(walk.trace, inner.trace);
  return { kind: 'passed', exits };
}

export function travelAlone(walk: Walk, journey: Journey): Passage {
  let state = journey.next();
  while (!state.done) state = journey.next(passAlone(walk, state.value));
  return state.value;
}

function parameterSlots({ fn, storage }: Program, graph: Graph): Slots {
  const slots: Slots = new Map();
  for (const [position, symbol] of fn.parameters.entries()) {
    for (const [word, slot] of (storage.slotsOf(symbol) ?? []).entries())
      slots.set(slot, parameterWord(graph, position, word, storage.widths[slot]!));
  }
  return slots;
}

function initialSlots(program: Program, { graph, sharesUnwritten }: Context): Slots {
  const { storage, unwritten, inputNames } = program;
  const slots = parameterSlots(program, graph);
  for (const [index, slot] of unwritten.entries()) {
    const width = storage.widths[slot]!;
    const name = inputNames.get(slot) ?? (sharesUnwritten ? index : undefined);
    slots.set(slot, name === undefined ? graph.fresh('undefined', width) : graph.input(`unwritten ${name}`, width));
  }
  for (const slot of MEMORY) slots.set(slot, graph.input(`memory ${slot}`, 0));
  return slots;
}

/**
 * Runs the reads of those parameters and special registers whose remainders the function looks at. That marks them
 * before the other side, which may not be unrolled, has tested them as a whole.
 */
export function previewCounts({ program, context }: Walk): void {
  const { body, footprints, storage } = program;
  if (storage.counts.size === 0) return;
  const thread = new Thread(program, context, emptyTrace(), []);
  const parameters = parameterSlots(program, context.graph);
  thread.slots = new Map(parameters);
  for (const [position, statement] of body.entries()) {
    if (statement.kind !== 'instruction' || !storage.counts.has(statement) || !isIntegerCode(program, statement))
      continue;
    if (footprints[position]!.reads.every((slot) => parameters.has(slot))) runStatement(thread, statement);
  }
}

/** Through the whole function. The values that it starts with are made now. */
export function setOut(walk: Walk): Journey {
  const { program, context } = walk;
  const slots = initialSlots(program, context);
  return walk.stretch(undefined, { target: program.blocks[0]!, condition: ALWAYS, slots });
}

export function evaluate(program: Program, context: Context): Trace {
  const walk = new Walk(program, context);
  travelAlone(walk, setOut(walk));
  return walk.trace;
}
