// How the trips of two loops line up.
//
//   old: for (i = 0; i < n; i++) f(i)
//   new: for (i = 0; i != (n & ~3); i += 4) { f(i); f(i + 1); f(i + 2); f(i + 3) }, and then a remainder
//
// One joint trip is one of the new loop and four copies of the old body. The counts show that the old loop cannot end
// between those copies, and that it has `n & 3` trips left over when the new one ends.
import { type Both, both, otherThan, SIDES, type Side } from '@asmgold/base';
import { ALWAYS, type Condition, type Graph, maxOf, type Term } from '@asmgold/terms';
import { sealedCondition } from '../evaluate/sealed.js';
import type { Copies } from '../evaluate/walk.js';
import { after, type Count, differs, plus, restatement, TRIP_WIDTH } from './counts.js';

/** Compilers unroll by no more than this. */
export const MOST_COPIES = 32;
/** How many trips they peel from either end of a loop. */
export const MOST_PEELED = 2;

/** Accesses that were merged or shared can hide this much of a factor. */
const NEAR = 4;

export interface Plan {
  /** How many copies of each side's body make one joint trip. */
  copies: Both<number>;
  /** The number of joint trips, where both sides count theirs. */
  total?: Term;
  /** The side that may have trips left after that, and how many. */
  leftover?: { side: Side; trips: Term };
}

export const ONE_FOR_ONE: Plan = { copies: { old: 1, new: 1 } };

export const copying = (fine: Side, copies: number): Both<number> => both((side) => (side === fine ? copies : 1));

/**
 * The plan in which several trips of the side `fine` make one of the other, if the counts allow one. Constant counts may
 * allow several, of which the one nearest to `likely` copies is taken.
 */
export function planByCounts(graph: Graph, counts: Both<Count>, fine: Side, likely: number): Plan | undefined {
  const { total, most } = counts[otherThan(fine)];
  const factors = Array.from({ length: MOST_COPIES }, (_, index) => index + 1).filter(
    (copies) =>
      copies * NEAR >= likely && copies <= likely * NEAR && BigInt(copies + 1) * most <= 1n << BigInt(TRIP_WIDTH),
  );
  for (const copies of factors.sort((a, b) => Math.abs(a - likely) - Math.abs(b - likely))) {
    const trips = after(graph, counts[fine].total, graph.constant(TRIP_WIDTH, BigInt(-copies)), total);
    if (maxOf(trips) <= (copies === 1 ? MOST_PEELED : copies - 1))
      return { copies: copying(fine, copies), total, leftover: { side: fine, trips } };
  }
  return undefined;
}

/** A plan, put in terms of one variable that numbers the joint trips. */
export class Pace {
  readonly trip: Term;
  /** That the counted trips are not yet over; `ALWAYS` where none are counted. */
  readonly continues: Condition;

  constructor(
    private readonly graph: Graph,
    identity: number,
    private readonly plan: Plan,
    private readonly counts: Both<Count | undefined>,
  ) {
    const { total, leftover } = plan;
    const bounds = leftover ? [counts[otherThan(leftover.side)]] : total ? [counts.old, counts.new] : [];
    // Never a constant, so that what is said of the trips is said of this loop alone.
    let most = 1n << BigInt(TRIP_WIDTH);
    for (const count of bounds) if (count!.most < most) most = count!.most;
    const name = `trip of ${identity}`;
    this.trip = graph.term('variable', TRIP_WIDTH, [], { name, loop: identity, max: most > 2n ? most - 1n : 1n });
    this.continues = total ? differs(graph, plus(graph, this.trip, 1n), total) : ALWAYS;
    // It stays in every later path condition, where one test costs less than several.
    if (total && this.continues.subject) this.continues = sealedCondition(graph, this.continues);
    for (const side of SIDES) {
      // Only the counts can show that the later copies' trips are not past the last.
      for (const trip of this.ownTrips(side).slice(0, leftover ? undefined : 1)) counts[side]?.widen(trip);
    }
  }

  /** The number of the side's own trip that each copy of its body makes. */
  ownTrips(side: Side): Term[] {
    const { graph } = this;
    const copies = this.plan.copies[side];
    const number = (value: number) => graph.constant(TRIP_WIDTH, BigInt(value));
    return Array.from({ length: copies }, (_, copy) => after(graph, number(copy), number(copies), this.trip));
  }

  copies(side: Side): Copies {
    const { graph, counts, continues, trip } = this;
    const { total, leftover } = this.plan;
    if (total === undefined) return this.ownTrips(side).map(() => undefined);
    if (leftover === undefined) {
      // Either side may come to test the other's terms, which are equal to its own.
      const restate = both((each) => restatement(graph, counts[each]!, trip, continues));
      return [
        { ...restate[side], guard: (written, path) => restate.new.guard(restate.old.guard(written, path), path) },
      ];
    }
    if (side !== leftover.side) return [restatement(graph, counts[side]!, trip, continues)];
    const goesOn = graph.conditions.or(continues, differs(graph, leftover.trips, graph.constant(TRIP_WIDTH, 0n)));
    return this.ownTrips(side).map((own, copy, all) =>
      restatement(graph, counts[side]!, own, copy === all.length - 1 ? goesOn : ALWAYS),
    );
  }
}
