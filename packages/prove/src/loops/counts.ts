// How many trips a loop makes, where a counter decides it.
//
//   if (n >= 8) for (i = 0; i += 8, i != (n & ~7);)     n >> 3
//   if (a < b) do i = a++; while (a < b)                b − a
//
// The loop goes round only while the counter is short of a stop, and the counter cannot step over that stop. So the test
// fails for the first time in trip number `total − 1`, whatever its spelling: `<` or `!=`, up or down, 32 bits or 64.
import {
  assuming,
  type Condition,
  conditionOf,
  type Graph,
  isConstant,
  mask,
  maxOf,
  resize,
  signed,
  type Term,
  trailingZeros,
  within,
} from '@asmgold/terms';
import type { Restatement } from '../evaluate/walk.js';

/** Trips are numbered from 0, in this many bits. */
export const TRIP_WIDTH = 64;

/** A value that is `start + step · trip`. */
export interface Progression {
  start: Term;
  step: bigint;
}

type Order = 'slt' | 'ult';
const ORDERS: readonly Order[] = ['slt', 'ult'];

export interface Count {
  /** The number of trips that are begun, unless the loop is left by another way. At least 1. */
  total: Term;
  /** The position of the comparison that it comes from. */
  test: number;
  /** No total is greater. */
  most: bigint;
  /** The loop's own test for going on, in a given trip. */
  staysIn(trip: Term): Condition;
  /** Tells the graph that the counter does not wrap, so that extending it is counting in a wider register. */
  widen(trip: Term): void;
  /** The count of the same loop once some of its trips are made: the counter is at `start`, and `left` remain. */
  resumed(start: Term, left: Term): Count;
}

/** That on its way the counter never crosses the end of a signed or an unsigned range. */
interface Headroom {
  extension: 'sext' | 'zext';
  /** It is never negative either, so both extensions are one. */
  isNatural: boolean;
  /** That holds from a step before its start. */
  coversPrevious: boolean;
}

export const holds = (graph: Graph, kind: 'eq' | Order, a: Term, b: Term): Condition =>
  conditionOf(graph, graph.apply(kind, 1, [a, b]));

export const differs = (graph: Graph, a: Term, b: Term): Condition => graph.conditions.not(holds(graph, 'eq', a, b));

export const plus = (graph: Graph, term: Term, addend: bigint): Term =>
  graph.apply('add', term.width, [term, graph.constant(term.width, addend)]);

/** `start + stride · trip`. */
export function after(graph: Graph, start: Term, stride: Term, trip: Term): Term {
  const { width } = start;
  return graph.apply('add', width, [start, graph.apply('mul', width, [stride, resize(graph, trip, width)])]);
}

const valueIn = (graph: Graph, { start, step }: Progression, trip: Term) =>
  after(graph, start, graph.constant(start.width, step), trip);

/** Puts a guard in terms of `stays`, which in this trip is the same as the loop's own test. */
export function restatement(graph: Graph, count: Count, trip: Term, stays: Condition): Restatement {
  const { conditions } = graph;
  const own = count.staysIn(trip);
  const guard = (written: Condition, path: Condition) =>
    own === stays || own.subject === undefined
      ? written
      : conditions.or(
          conditions.and(stays, conditions.constrain(written, conditions.and(path, own))),
          conditions.andNot(conditions.constrain(written, conditions.andNot(path, own)), stays),
        );
  return { test: count.test, guard };
}

/** What is known of a loop while its count is looked for. */
export interface Circuit {
  graph: Graph;
  entry: Condition;
  back: Condition;
  /** The position of the comparison at hand. */
  test: number;
}

/** A counter that is compared with a limit. */
class Race {
  private readonly graph: Graph;
  private readonly isRising: boolean;
  private readonly pace: bigint;
  private readonly isPowerOfTwo: boolean;

  constructor(
    private readonly circuit: Circuit,
    /** As the loop's trace has it. */
    private readonly current: Term,
    private readonly counter: Progression,
    private readonly limit: Term,
  ) {
    this.graph = circuit.graph;
    this.isRising = counter.step > 0n;
    this.pace = this.isRising ? counter.step : -counter.step;
    this.isPowerOfTwo = (this.pace & (this.pace - 1n)) === 0n;
  }

  count(): Count | undefined {
    const { graph, limit } = this;
    const goesOnOnlyIf = (test: (value: Term) => Condition) =>
      graph.conditions.implies(this.circuit.back, test(this.current));
    for (const order of ORDERS) {
      const isShort = (value: Term) => this.precedes(order, value, limit);
      const isWithin = (value: Term) => graph.conditions.not(this.precedes(order, limit, value));
      const beyond = this.advanced(limit, 1n);
      const count = goesOnOnlyIf(isShort)
        ? this.passing(order, limit, isShort)
        : goesOnOnlyIf(isWithin) &&
          this.onEntry(this.precedes(order, limit, beyond)) &&
          this.passing(order, beyond, isWithin);
      if (count) return count;
    }
    const isOther = (value: Term) => differs(graph, value, limit);
    return goesOnOnlyIf(isOther) ? this.reaching(limit, isOther) : undefined;
  }

  private onEntry(condition: Condition): boolean {
    return this.graph.conditions.implies(this.circuit.entry, condition);
  }

  /** In the direction in which the counter moves. */
  private precedes(order: Order, a: Term, b: Term): Condition {
    return this.isRising ? holds(this.graph, order, a, b) : holds(this.graph, order, b, a);
  }

  private advanced(term: Term, distance: bigint): Term {
    return plus(this.graph, term, this.isRising ? distance : -distance);
  }

  private distanceTo(stop: Term): Term {
    const { start } = this.counter;
    return this.graph.apply('sub', stop.width, this.isRising ? [stop, start] : [start, stop]);
  }

  /** The counter's first value, or the one a step before it, where that is known not to lie past the stop. */
  private origin(order: Order, stop: Term): Term | undefined {
    const { start } = this.counter;
    const previous = this.advanced(start, -this.pace);
    // Any other step could wrap on its way to the start, and still land on the stop by going all the way round.
    if (this.isPowerOfTwo && this.onEntry(this.precedes(order, previous, stop))) return previous;
    return this.onEntry(this.graph.conditions.not(this.precedes(order, stop, start))) ? start : undefined;
  }

  /** The loop ends at the first value that is not before `bound`. */
  private passing(order: Order, bound: Term, stays: (value: Term) => Condition): Count | undefined {
    const distance = this.distanceTo(bound);
    const excess = isConstant(distance) ? (this.pace - (distance.constant % this.pace)) % this.pace : 0n;
    const stop = this.advanced(bound, excess);
    if (excess > 0n && !this.onEntry(this.precedes(order, bound, stop))) return undefined;
    return this.origin(order, stop) && this.reaching(stop, stays);
  }

  /** Absent unless the counter is sure to land on `stop`. */
  private reaching(stop: Term, stays: (value: Term) => Condition): Count | undefined {
    const { graph, counter } = this;
    const total = this.tripsOver(this.distanceTo(stop));
    if (total === undefined) return undefined;
    const half = 1n << BigInt(Math.max(0, stop.width - trailingZeros(this.pace) - 1));
    const simpler = assuming(graph, total, this.circuit.entry);
    const most = maxOf(total) > half && this.onEntry(within(graph, simpler, 0n, half + 1n)) ? half : maxOf(total);
    const headrooms = stop.width < TRIP_WIDTH ? ORDERS.flatMap((order) => this.headroom(order, stop) ?? []) : [];
    const from = (start: Term, trips: Term, bound: bigint): Count => ({
      total: trips,
      test: this.circuit.test,
      most: bound,
      staysIn: (trip) => stays(valueIn(graph, { ...counter, start }, trip)),
      widen: (trip) => widen(graph, { ...counter, start }, headrooms, trip),
      resumed: (later, left) => from(later, left, maxOf(left)),
    });
    return from(counter.start, simpler, most);
  }

  private tripsOver(distance: Term): Term | undefined {
    const { graph, pace } = this;
    if (isConstant(distance)) {
      const total = distance.constant / pace + 1n;
      const isExact = distance.constant % pace === 0n && total <= mask(TRIP_WIDTH);
      return isExact ? graph.constant(TRIP_WIDTH, total) : undefined;
    }
    const zeros = trailingZeros(pace);
    if (!this.isPowerOfTwo) return undefined;
    if (zeros > 0 && !this.onEntry(within(graph, resize(graph, distance, zeros), 0n, 1n))) return undefined;
    const paces = (length: Term) =>
      resize(graph, graph.apply('lshr', length.width, [length, graph.constant(32, BigInt(zeros))]), TRIP_WIDTH);
    // Compilers work out the whole length, so that is the simpler term.
    const whole = plus(graph, distance, pace);
    const isPositive = (length: Term) => this.onEntry(differs(graph, length, graph.constant(length.width, 0n)));
    if (isPositive(whole) || isPositive(assuming(graph, whole, this.circuit.entry))) return paces(whole);
    return distance.width - zeros < TRIP_WIDTH ? plus(graph, paces(distance), 1n) : undefined;
  }

  private headroom(order: Order, stop: Term): Headroom | undefined {
    const { graph } = this;
    const origin = this.origin(order, stop);
    if (origin === undefined) return undefined;
    const isNegative = holds(graph, 'slt', this.isRising ? origin : stop, graph.constant(stop.width, 0n));
    return {
      extension: order === 'slt' ? 'sext' : 'zext',
      isNatural: order === 'slt' && this.onEntry(graph.conditions.not(isNegative)),
      coversPrevious: origin !== this.counter.start,
    };
  }
}

function widen(graph: Graph, { start, step }: Progression, headrooms: readonly Headroom[], trip: Term): void {
  for (const { extension, isNatural, coversPrevious } of headrooms) {
    const narrow = { start: coversPrevious ? plus(graph, start, -step) : start, step };
    const wide = { start: graph.apply(extension, TRIP_WIDTH, [narrow.start]), step };
    for (const each of coversPrevious ? [trip, plus(graph, trip, 1n)] : [trip]) {
      const value = valueIn(graph, narrow, each);
      // Steps that add up to a whole turn leave a term that means something outside the loop too.
      if (value.loop !== trip.loop) continue;
      for (const kind of isNatural ? (['sext', 'zext'] as const) : [extension])
        graph.assume(kind, [value], valueIn(graph, wide, each));
    }
  }
}

/** The count that a comparison of two values gives, if one is a counter and the other stands still. */
export function countOf(
  circuit: Circuit,
  compared: readonly [Term, Term],
  progressionOf: (term: Term) => Progression | undefined,
): Count | undefined {
  const [a, b] = compared.map(progressionOf);
  if (!a || !b || (a.step === 0n) === (b.step === 0n)) return undefined;
  const [current, limit] = a.step === 0n ? [compared[1], compared[0]] : compared;
  if (limit !== (a.step === 0n ? a : b).start) return undefined;
  const counter = a.step === 0n ? b : a;
  return new Race(circuit, current, { ...counter, step: signed(current.width, counter.step) }, limit).count();
}
