// One trip of a loop that stands for all of them: what the loop changes is replaced by terms over its variables.
import { NEVER, restrict, type Term } from '@asmgold/terms';
import { carriedBy } from './program.js';
import { MEMORY } from './storage.js';
import type { LoopRun } from './trace.js';
import type { Arrival, Edge, Walk } from './walk.js';

/** The registers that the loop carries from trip to trip, by slot, with their values on arrival. */
export function initialValues({ program, context, slice }: Walk, { loop, edge }: Arrival): Map<number, Term> {
  const slots = carriedBy(program, loop, edge.target).filter(
    (slot) => !MEMORY.includes(slot) && slice?.slots.has(slot) !== false,
  );
  return new Map(slots.map((slot) => [slot, restrict(context.graph, edge.slots.get(slot)!, edge.condition)]));
}

/** Enters the loop in the trace of `walk`, which is to walk it, and gives the start of any one trip. */
export function beginTrip(walk: Walk, { loop, edge }: Arrival, values: Map<number, Term>): [LoopRun, Arrival] {
  const { program, identity } = walk;
  const slots = new Map([...edge.slots, ...values]);
  for (const slot of MEMORY) {
    if (!program.written.get(loop)!.has(slot)) continue;
    const name = `memory ${slot} of ${identity}`;
    slots.set(slot, walk.context.graph.term('variable', 0, [], { name, loop: identity }));
  }
  const { condition } = edge;
  const run: LoopRun = {
    loop,
    identity,
    condition,
    memory: memoryOf(edge),
    variables: [],
    back: NEVER,
    backMemory: [],
  };
  walk.trace.loops.push(run);
  return [run, { loop, edge: { ...edge, slots } }];
}

export function endTrip(run: LoopRun, back: Edge | undefined): void {
  run.back = back?.condition ?? NEVER;
  run.backMemory = back ? memoryOf(back) : [];
}

export const memoryOf = ({ slots }: Edge): Term[] => MEMORY.map((slot) => slots.get(slot)!);
