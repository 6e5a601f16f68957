// What can be told of one side's loop before it is matched, from a walk over the code that steers it.
import { cached } from '@asmgold/base';
import type { Loop } from '@asmgold/ir';
import {
  bitLength,
  type Condition,
  type Graph,
  isConstant,
  mask,
  maxOf,
  NEVER,
  overflowOf,
  type Term,
  within,
} from '@asmgold/terms';
import { runAlone, travelAlone } from '../evaluate/evaluate.js';
import type { Program } from '../evaluate/program.js';
import { type Slice, sliceOf } from '../evaluate/slice.js';
import { type Context, keepTerm, type LoopVariable } from '../evaluate/trace.js';
import type { Arrival, Copies, Walk } from '../evaluate/walk.js';
import { type Count, countOf, differs, plus, restatement, TRIP_WIDTH } from './counts.js';
import { substitution } from './substitute.js';

/** A register that gains the same amount on every trip. */
export interface Induction {
  stride: Term;
  /** What its sign extension gains, where it is known not to overflow. */
  wideStride?: Term;
}

export interface Survey {
  /** By slot. */
  inductions: Map<number, Induction>;
  /** By slot, for other registers whose high bits stay clear: no value is greater. */
  bounds: Map<number, bigint>;
  count: Count | undefined;
}

/** The trips that a loop has left, after those that it made together with a partner. */
export interface Leftover {
  count: Count;
  trips: Term;
}

/** A loop is unrolled this far while it may end on any trip, and this far while it surely goes on. */
const MOST_OPEN_TRIPS = 32;
const MOST_TRIPS = 1024;
const BOUNDS_TRIED = 2;

const slices = new WeakMap<Loop, Slice>();

function steeringWalk(walk: Walk, loop: Loop): Walk {
  const slice = cached(slices, loop, () => sliceOf(walk.program, loop));
  return walk.branch(walk.context.graph.nextLoop(), keepTerm, slice);
}

function inductionOf(
  { graph, ground }: Context,
  { initial, value, next }: LoopVariable,
  back: Condition,
): Induction | undefined {
  if (next === undefined || value.width === 1 || value.width > TRIP_WIDTH || initial.kind === 'undefined')
    return undefined;
  const gain = (from: Term, to: Term) => {
    const difference = graph.apply('sub', from.width, [to, from]);
    return difference.loop < value.loop ? difference : undefined;
  };
  const stride = gain(value, next);
  if (stride === undefined || value.width === TRIP_WIDTH || !ground.noOverflow) return stride && { stride };
  const extended = (term: Term) => overflowOf(graph).signExtend(term, back);
  return { stride, wideStride: gain(extended(value), extended(next)) };
}

/** By induction: a mask or a stride that is halved never has more bits than it begins with. */
function boundOf(graph: Graph, { initial, value, next }: LoopVariable, entry: Condition): bigint | undefined {
  const { width, loop } = value;
  if (next === undefined || width === 1 || (next.kind === 'variable' && next !== value)) return undefined;
  const isNatural = () => graph.conditions.implies(entry, within(graph, initial, 0n, mask(width - 1) + 1n));
  let bits = bitLength(maxOf(initial));
  if (bits === width && isNatural()) bits--;
  for (let tries = 0; tries < BOUNDS_TRIED && bits < width; tries++) {
    const max = mask(Math.max(bits, 1));
    const narrow = graph.term('variable', width, [], { name: `${value.id} up to ${max}`, loop, max });
    const reached = maxOf(substitution(graph, loop, new Map([[value, narrow]]))(next));
    if (reached <= max) return max;
    bits = bitLength(reached);
  }
  return undefined;
}

export function survey(outer: Walk, arrival: Arrival, leftover?: Leftover): Survey {
  const walk = steeringWalk(outer, arrival.loop);
  const { identity, program, trace } = walk;
  const { graph } = walk.context;
  const { run, variables } = runAlone(walk, arrival);

  const inductions = new Map<number, Induction>();
  const bounds = new Map<number, bigint>();
  const [firsts, nexts] = [new Map<Term, Term>(), new Map<Term, Term>()];
  for (const [slot, variable] of variables) {
    const induction = inductionOf(walk.context, variable, run.back);
    if (induction === undefined) {
      const bound = boundOf(graph, variable, run.condition);
      if (bound !== undefined) bounds.set(slot, bound);
      continue;
    }
    inductions.set(slot, induction);
    firsts.set(variable.value, variable.initial);
    nexts.set(variable.value, variable.next!);
  }
  if (inductions.size === 0) return { inductions, bounds, count: undefined };

  const [inFirstTrip, inNextTrip] = [substitution(graph, identity, firsts), substitution(graph, identity, nexts)];
  const progressionOf = (term: Term) => {
    const start = inFirstTrip(term);
    const step = start.loop < identity ? graph.apply('sub', term.width, [inNextTrip(term), term]) : undefined;
    return step && isConstant(step) ? { start, step: step.constant } : undefined;
  };
  const circuit = { graph, entry: run.condition, back: run.back };
  const resume = ({ count, trips }: Leftover, compared: Term[]) => {
    const counter = compared.map(progressionOf).find((progression) => progression?.step);
    return counter && count.resumed(counter.start, trips);
  };
  // The test at the bottom is the likeliest.
  for (const { position, operands, loop } of trace.computations.toReversed()) {
    const [a, b] = operands;
    if (loop !== identity || !isComparison(program, position) || !a || a.width !== b?.width) continue;
    if (a.width > TRIP_WIDTH || (leftover && leftover.count.test !== position)) continue;
    const count = leftover ? resume(leftover, [a, b]) : countOf({ ...circuit, test: position }, [a, b], progressionOf);
    if (count) return { inductions, bounds, count };
  }
  return { inductions, bounds, count: undefined };
}

function isComparison({ body }: Program, position: number): boolean {
  const statement = body[position]!;
  return statement.kind === 'instruction' && statement.opcode === 'setp';
}

/** The copies of its body that run a loop to its end, if `most` or fewer are sure to. */
export function copiesToEnd(outer: Walk, arrival: Arrival, { count }: Survey, most: number): Copies | undefined {
  const walk = steeringWalk(outer, arrival.loop);
  const { graph } = walk.context;
  const copies = [];
  let { edge } = arrival;
  for (let open = 0; open < MOST_OPEN_TRIPS && copies.length < Math.min(most, MOST_TRIPS); ) {
    const trip = graph.constant(TRIP_WIDTH, BigInt(copies.length));
    const restate = count && restatement(graph, count, trip, differs(graph, count.total, plus(graph, trip, 1n)));
    copies.push(restate);
    const { onward } = travelAlone(walk, walk.trips({ loop: arrival.loop, edge }, [restate]));
    if (onward === undefined || onward.condition === NEVER) return copies;
    if (onward.condition !== edge.condition) open++;
    edge = onward;
  }
  return undefined;
}
