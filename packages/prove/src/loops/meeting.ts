// Decides what to do when both sides have come to a loop, or one has and the other has not.
//
// Most loops match as they stand. For the rest, one side's loop is put in other shapes until it fits: rotated, peeled,
// or with several trips taken as one. Failing that it may be unrolled to its end. Every shape runs the same
// instructions in the same order as the loop itself, so a wrong choice costs a proof and never makes one.
import { type Both, both, cached, otherThan, SIDES, type Side } from '@asmgold/base';
import type { Loop } from '@asmgold/ir';
import { isConstant, NEVER, type Term } from '@asmgold/terms';
import { passAlone, travelAlone } from '../evaluate/evaluate.js';
import {
  dependsOnLanes,
  exitingBlocks,
  isKeptRolled,
  sizeOfLoop,
  turningPoints,
  workOf,
} from '../evaluate/loop-shapes.js';
import { absorb, type Trace } from '../evaluate/trace.js';
import type { Arrival, Edge, Passing, Walk } from '../evaluate/walk.js';
import { TRIP_WIDTH } from './counts.js';
import { copying, MOST_COPIES, MOST_PEELED, ONE_FOR_ONE, type Plan, planByCounts } from './pace.js';
import { type Entrant, type History, type Matcher, noHistory, type Pairing, pairLoops } from './pairing.js';
import { copiesToEnd, type Leftover, type Survey, survey } from './survey.js';

const GUESS_STEPS = 2000;
const MOST_ROTATIONS = 3;
/** Unrolled code may be this many statements longer than both functions. */
const UNROLL_ALLOWANCE = 2000;

/** A loop, after whatever was taken off its front. */
interface Shape extends Entrant {
  front?: { name: string; trace: Trace; exits: Edge[] };
}

/** A side that has no passing stays where it is. */
type Decision = Partial<Both<Passing>>;

/** What each meeting leaves for the next. */
export interface Trail {
  /** The loops that follow are likely to be remainders of one that was unrolled. */
  expectsRemainders: boolean;
  /** Where a side's next arrival is at the loop that it has just been through. */
  leftovers: Partial<Both<Leftover>>;
}

export class Meeting {
  private readonly plain = new Map<Side, Shape>();

  constructor(
    private readonly matcher: Matcher,
    private readonly walks: Both<Walk>,
    private readonly arrivals: Partial<Both<Arrival>>,
    private readonly history: History,
    private readonly trail: Trail,
  ) {}

  decide(): Decision {
    const { leftovers } = this.trail;
    const earlier = { ...leftovers };
    const decision = this.choose();
    for (const side of SIDES) if (decision[side] && leftovers[side] === earlier[side]) leftovers[side] = undefined;
    return decision;
  }

  private choose(): Decision {
    const { old, new: now } = this.arrivals;
    if (!old || !now) return this.unroll(old ? 'old' : 'new') ?? this.passAlone(old ? 'old' : 'new');

    const shapes = both((side) => this.asItStands(side));
    const plan = this.planOneForOne(shapes);
    const pairing = plan && this.pair(shapes, plan);
    if (pairing && isInStep(pairing) && (this.surplus() === 0 || this.fits(pairing)))
      return this.accept(shapes, plan, pairing);

    const decision = this.reshape(shapes) ?? this.unrollEither();
    if (decision) return decision;
    if (this.surplus() !== 0 && !(pairing && isInStep(pairing)))
      return this.passAlone(this.surplus() > 0 ? 'old' : 'new');
    // The proof may have failed, but values in these loops and after them can still be equal.
    return this.accept(shapes, ONE_FOR_ONE, pairing ?? this.pair(shapes, ONE_FOR_ONE));
  }

  /** How many more loops the old side has from here to the end of what encloses them. */
  private surplus(): number {
    const ahead = both((side) => this.walks[side].program.loopsAhead.get(this.arrivals[side]!.loop)!);
    return ahead.old - ahead.new;
  }

  private shapeOf(side: Side, arrival: Arrival, front?: Shape['front']): Shape {
    const walk = this.walks[side];
    let known: Survey | undefined;
    const take = () =>
      this.matcher.onSide(side, () => survey(walk, arrival, front ? undefined : this.trail.leftovers[side]));
    return {
      walk,
      arrival,
      front,
      get survey() {
        known ??= take();
        return known;
      },
    };
  }

  private asItStands(side: Side): Shape {
    return cached(this.plain, side, () => this.shapeOf(side, this.arrivals[side]!));
  }

  /** The loop with its first test, or its first trips, run beforehand. */
  private *otherShapes(side: Side): Generator<Shape> {
    const { loop, edge } = this.arrivals[side]!;
    const { program, identity } = this.walks[side];
    const fronts = turningPoints(program, loop)
      .slice(0, MOST_ROTATIONS)
      .map((point) => (walk: Walk) => walk.stretch(loop, edge, point));
    for (let trips = 1; trips <= MOST_PEELED && loop.children.length === 0; trips++)
      fronts.push((walk) => walk.trips({ loop, edge }, new Array(trips).fill(undefined)));
    for (const [index, front] of fronts.entries()) {
      const walk = this.walks[side].branch(identity);
      const { onward, exits } = this.matcher.onSide(side, () => travelAlone(walk, front(walk)));
      if (onward)
        yield this.shapeOf(side, { loop, edge: onward }, { name: `front ${index}`, trace: walk.trace, exits });
    }
  }

  private reshape(plain: Both<Shape>): Decision | undefined {
    const direct = this.tryUnrolling(plain);
    if (direct) return direct;
    for (const side of SIDES) {
      const other = plain[otherThan(side)];
      const [own, theirs] = [plain[side].arrival.edge.condition, other.arrival.edge.condition];
      // What is run beforehand can only narrow the condition of entry, or shorten the count.
      if (!this.matcher.graph.conditions.implies(theirs, own)) continue;
      if (own === theirs && !(other.survey.count && plain[side].survey.count)) continue;
      for (const shape of this.otherShapes(side)) {
        const shapes = { ...plain, [side]: shape };
        const decision = this.attempt(shapes, this.planOneForOne(shapes)) ?? this.tryUnrolling(shapes, [side]);
        if (decision) return decision;
      }
    }
    return undefined;
  }

  private planOneForOne({ old, new: now }: Both<Shape>): Plan | undefined {
    const { condition } = old.arrival.edge;
    if (condition !== now.arrival.edge.condition) return undefined;
    const [total, other] = [old.survey.count?.total, now.survey.count?.total];
    if (!total || !other) return ONE_FOR_ONE;
    return this.matcher.equality.mismatch(total, other, condition, GUESS_STEPS) ? undefined : { ...ONE_FOR_ONE, total };
  }

  /** Takes several trips of the side `fine` for one of the other. */
  private tryUnrolling(shapes: Both<Shape>, fineSides: readonly Side[] = SIDES): Decision | undefined {
    const { graph } = this.matcher;
    for (const fine of fineSides) {
      const [small, large] = [shapes[fine], shapes[otherThan(fine)]];
      if (!graph.conditions.implies(large.arrival.edge.condition, small.arrival.edge.condition)) continue;
      const decision =
        this.attempt(shapes, this.planByCounts(shapes, fine)) ?? this.attempt(shapes, planByTests(shapes, fine));
      if (decision) return decision;
    }
    return undefined;
  }

  private planByCounts(shapes: Both<Shape>, fine: Side): Plan | undefined {
    const [old, now] = [shapes.old.survey.count, shapes.new.survey.count];
    if (!old || !now || old.total === now.total) return undefined;
    const work = both((side) => workOf(shapes[side].walk.program, shapes[side].arrival.loop));
    return planByCounts(this.matcher.graph, { old, new: now }, fine, work[otherThan(fine)] / work[fine]);
  }

  private attempt(shapes: Both<Shape>, plan: Plan | undefined): Decision | undefined {
    if (plan === undefined) return undefined;
    if (plan.leftover) return this.attemptWithLeftover(shapes, plan, plan.leftover);
    const pairing = this.pair(shapes, plan);
    return this.fits(pairing) ? this.accept(shapes, plan, pairing) : undefined;
  }

  /** The fine loop makes the joint trips and then the rest, or only the rest where the other loop is passed by. */
  private attemptWithLeftover(shapes: Both<Shape>, plan: Plan, { side, trips }: NonNullable<Plan['leftover']>) {
    const { graph } = this.matcher;
    const fine = shapes[side];
    const { loop, edge } = fine.arrival;
    const { condition } = shapes[otherThan(side)].arrival.edge;
    const bypass = graph.conditions.andNot(edge.condition, condition);
    const number = (value: number) => graph.constant(TRIP_WIDTH, BigInt(value));
    // Lanes that meet in some trip of one loop would part, where some make that trip in the loop and some after it.
    const keepsLanesTogether =
      bypass === NEVER && (trips === number(0) || (isConstant(trips) && isConstant(plan.total!)));
    if (!keepsLanesTogether && dependsOnLanes(fine.walk.program, loop)) return undefined;

    const count = fine.survey.count!;
    if (this.matcher.equality.mismatch(count.total, trips, bypass, GUESS_STEPS)) return undefined;

    const joined = { ...shapes, [side]: { ...fine, arrival: { loop, edge: { ...edge, condition } } } };
    const pairing = this.pair(joined, plan);
    if (!this.fits(pairing)) return undefined;
    const again = [{ ...edge, condition: bypass }, pairing.finishes[side].onward].filter(
      (each): each is Edge => each !== undefined && each.condition !== NEVER,
    );
    if (again.length > 0) this.trail.leftovers[side] = { count, trips };
    return this.accept(shapes, plan, pairing, { [side]: again });
  }

  private pair(shapes: Both<Shape>, plan: Plan): Pairing {
    const key = String(
      SIDES.map((side) => [shapes[side].arrival.loop.header.index, shapes[side].front?.name, plan.copies[side]]),
    );
    return pairLoops(this.matcher, shapes, plan, cached(this.history.inner, key, noHistory));
  }

  private fits(pairing: Pairing): boolean {
    const { old, new: now } = both((side) => pairing.finishes[side].run);
    const isKept = (state: Term, index: number) =>
      !this.matcher.equality.mismatch(state, now.backMemory[index]!, old.back);
    return isInStep(pairing) && !pairing.hasStrangers && old.backMemory.every(isKept);
  }

  private accept(shapes: Both<Shape>, plan: Plan, pairing: Pairing, again: Partial<Both<Edge[]>> = {}): Decision {
    const passings = both((side): Passing => {
      const { front } = shapes[side];
      const { trace, exits } = pairing.finishes[side];
      if (front) absorb(this.walks[side].trace, front.trace);
      absorb(this.walks[side].trace, trace);
      return { kind: 'passed', exits: front ? [...front.exits, ...exits] : exits, again: again[side] };
    });
    const isRolled = both((side) => isKeptRolled(this.walks[side].program, shapes[side].arrival.loop));
    const { old, new: now } = plan.copies;
    const { loop } = shapes.new.arrival;
    const isShort = (side: Side) => {
      const { count } = shapes[side].survey;
      return count !== undefined && count.most <= MOST_COPIES;
    };
    // A loop that may make many trips is no remainder, and its differences are its own.
    this.trail.expectsRemainders &&= SIDES.some(isShort);
    if (isRolled.old !== isRolled.new) this.note(loop, `${isRolled.new ? 'gains' : 'loses'} .pragma "nounroll"`);
    if (old !== now) this.note(loop, old > 1 ? `is unrolled ${old} times as far` : `is unrolled 1/${now} as far`);
    this.trail.expectsRemainders = old !== now;
    return passings;
  }

  private note({ header }: Loop, what: string, side: Side = 'new'): void {
    // A remainder goes with the factor, which has been noted.
    if (this.trail.expectsRemainders) return;
    this.walks.new.trace.tuning.push(
      `${side === 'old' ? "the old side's" : 'the'} loop at line ${header.line} ${what}`,
    );
  }

  private unrollEither(): Decision | undefined {
    const sizes = both((side) => sizeOfLoop(this.arrivals[side]!.loop));
    const surplus = this.surplus();
    const expectsRemainders = this.trail.expectsRemainders || SIDES.some((side) => this.trail.leftovers[side]);
    const areAlike = 4 * Math.abs(sizes.old - sizes.new) < Math.max(sizes.old, sizes.new);
    if (surplus === 0 && areAlike && !expectsRemainders) return undefined;
    // The new side can take up the old side's terms, but not the other way round.
    const first = surplus >= 0 || expectsRemainders ? 'old' : 'new';
    return this.unroll(first) ?? this.unroll(otherThan(first));
  }

  private unroll(side: Side): Decision | undefined {
    const shape = this.asItStands(side);
    const { loop } = shape.arrival;
    const room = this.walks.old.program.body.length + this.walks.new.program.body.length + UNROLL_ALLOWANCE;
    const copies = this.matcher.onSide(side, () =>
      copiesToEnd(shape.walk, shape.arrival, shape.survey, room / sizeOfLoop(loop)),
    );
    if (copies === undefined) return undefined;
    if (!this.trail.leftovers[side]) {
      this.note(loop, side === 'old' ? 'is unrolled completely' : 'was unrolled completely before', side);
      this.trail.expectsRemainders = true;
    }
    return { [side]: { kind: 'unrolled', copies } };
  }

  private passAlone(side: Side): Decision {
    this.trail.expectsRemainders = false;
    return { [side]: this.matcher.onSide(side, () => passAlone(this.walks[side], this.arrivals[side]!)) };
  }
}

function isInStep({ finishes: { old, new: now } }: Pairing): boolean {
  return old.run.condition === now.run.condition && old.run.back === now.run.back;
}

/** For a loop that was unrolled with a test after each copy. */
function planByTests(shapes: Both<Shape>, fine: Side): Plan | undefined {
  if (shapes.old.arrival.edge.condition !== shapes.new.arrival.edge.condition) return undefined;
  const tests = both((side) => exitingBlocks(shapes[side].walk.program, shapes[side].arrival.loop).length);
  const copies = tests[otherThan(fine)] / tests[fine];
  return Number.isInteger(copies) && copies > 1 && copies <= MOST_COPIES
    ? { copies: copying(fine, copies) }
    : undefined;
}
