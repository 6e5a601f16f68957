// Evaluates two loops as one: a trip of each, side by side, until what is assumed of their variables holds.
import { type Both, both, SIDES, type Side } from '@asmgold/base';
import { ALWAYS, type Graph, isConstant, NEVER, overflowOf, type Term } from '@asmgold/terms';
import type { Equality } from '../equality.js';
import type { LoopRun, Trace } from '../evaluate/trace.js';
import { beginTrip, endTrip, initialValues } from '../evaluate/trip.js';
import type { Arrival, Edge, Journey, Passage, Walk } from '../evaluate/walk.js';
import { Reuse } from '../reuse.js';
import { after, plus, TRIP_WIDTH } from './counts.js';
import { Pace, type Plan } from './pace.js';
import { substitution } from './substitute.js';
import type { Survey } from './survey.js';
import { type Colours, LoopVariables, Namesakes } from './variables.js';

/** What has been learnt of a pair of loops, and of the pairs inside it. */
export interface History {
  colours: Colours;
  inner: Map<string, History>;
}

export const noHistory = (): History => ({ colours: new Map(), inner: new Map() });

/** What the loops of one proof share. */
export interface Matcher {
  graph: Graph;
  equality: Equality;
  /** Does one side's work in that side's name. */
  onSide<Result>(side: Side, work: () => Result): Result;
  /** Takes both journeys to their ends, matching the loops on the way. */
  together(walks: Both<Walk>, journeys: Both<Journey>, history: History): Both<Passage>;
}

export interface Entrant {
  /** The walk that has come to the loop. */
  walk: Walk;
  arrival: Arrival;
  survey: Survey;
}

export interface Finish {
  run: LoopRun;
  trace: Trace;
  exits: Edge[];
  /** Into the trips that are left over. */
  onward: Edge | undefined;
}

export interface Pairing {
  finishes: Both<Finish>;
  /** Each side carries something that the other does not. */
  hasStrangers: boolean;
}

/** A `Reuse` of their own for two walks. */
export function branchBoth({ graph, equality }: Matcher, walks: Both<Walk>, identity: number): Both<Walk> {
  const reuse = new Reuse(graph, equality);
  return {
    old: walks.old.branch(identity, (term, path) => reuse.offer(term, path)),
    new: walks.new.branch(identity, (term, path) => reuse.take(term, path)),
  };
}

/** Each side's counters in terms of the trip, and the first values of its other variables. */
function startingValues({ graph, equality }: Matcher, entrants: Both<Entrant>, pace: Pace) {
  const initials = both((side) => initialValues(entrants[side].walk, entrants[side].arrival));
  const strides = both((side) => Array.from(entrants[side].survey.inductions.values(), ({ stride }) => stride));
  const entry = entrants.new.arrival.edge.condition;
  const starts = new Namesakes(
    equality,
    entry,
    both((side) => [...initials[side].values()]),
  );
  const steps = new Namesakes(equality, entry, strides);
  return both((side) => {
    const [trip] = pace.ownTrips(side) as [Term];
    const counters = new Map<number, Term>();
    const others = new Map<number, Term>();
    for (const [slot, own] of initials[side]) {
      const initial = starts.of(own);
      const induction = entrants[side].survey.inductions.get(slot);
      if (induction === undefined) {
        others.set(slot, initial);
        continue;
      }
      const value = after(graph, initial, steps.of(induction.stride), trip);
      counters.set(slot, value);
      if (induction.wideStride === undefined || value.loop !== trip.loop) continue;
      const { condition } = entrants[side].arrival.edge;
      const wide = after(graph, overflowOf(graph).signExtend(initial, condition), induction.wideStride, trip);
      overflowOf(graph).assume(value, wide, condition);
    }
    return { counters, others };
  });
}

export function pairLoops(matcher: Matcher, entrants: Both<Entrant>, plan: Plan, history: History): Pairing {
  const { graph, equality } = matcher;
  const { conditions } = graph;
  const identity = graph.nextLoop();
  const pace = new Pace(
    graph,
    identity,
    plan,
    both((side) => entrants[side].survey.count),
  );
  const starts = startingValues(matcher, entrants, pace);
  const entry = entrants.new.arrival.edge.condition;
  const others = both((side) => starts[side].others);
  const bounds = both((side) => entrants[side].survey.bounds);
  const variables = new LoopVariables(graph, equality, identity, entry, history.colours, others, bounds);
  const copies = both((side) => pace.copies(side));
  const outer = both((side) => entrants[side].walk);

  for (;;) {
    const forgetFacts = overflowOf(graph).checkpoint();
    const walks = branchBoth(matcher, outer, identity);
    const trips = both((side) =>
      beginTrip(walks[side], entrants[side].arrival, new Map([...starts[side].counters, ...variables.values(side)])),
    );
    const journeys = both((side) => walks[side].trips(trips[side][1], copies[side]));
    const passages = matcher.together(walks, journeys, history);
    const backs = both((side) =>
      narrowed(graph, passages[side].onward, side === plan.leftover?.side ? pace.continues : ALWAYS),
    );
    const back = backs.old?.condition ?? NEVER;
    const slots = both((side) => backs[side]?.slots);
    if (!variables.settle(slots, back)) {
      forgetFacts();
      continue;
    }

    const isLast = conditions.not(pace.continues);
    const finishes = both((side): Finish => {
      const [run] = trips[side];
      endTrip(run, backs[side]);
      const counter = { initial: graph.constant(TRIP_WIDTH, 0n), value: pace.trip, next: plus(graph, pace.trip, 1n) };
      run.variables = [counter, ...variables.variables(side)];
      const onward = side === plan.leftover?.side ? narrowed(graph, passages[side].onward, isLast) : undefined;
      return { run, trace: walks[side].trace, exits: passages[side].exits, onward };
    });
    if (plan.total) for (const side of SIDES) closeCounters(graph, outer[side], finishes[side], pace, plan.total);
    for (const side of SIDES) {
      const test = plan.total && entrants[side].survey.count!.staysIn(pace.trip);
      for (const token of [test, ...starts[side].counters.values()])
        matcher.onSide(side, () => graph.onUse?.('induction variables', token));
    }
    return { finishes, hasStrangers: variables.haveStrangers };
  }
}

function narrowed(graph: Graph, edge: Edge | undefined, when: Pace['continues']): Edge | undefined {
  const condition = graph.conditions.and(edge?.condition ?? NEVER, when);
  return condition === NEVER ? undefined : { ...edge!, condition };
}

/** Where control leaves because the count is up, the trip is the last, so a counter's value has a closed form. */
function closeCounters(graph: Graph, { program }: Walk, finish: Finish, pace: Pace, total: Term): void {
  const close = substitution(graph, pace.trip.loop, new Map([[pace.trip, plus(graph, total, -1n)]]));
  const isLast = ({ condition }: Pick<Edge, 'condition'>) => graph.conditions.and(condition, pace.continues) === NEVER;
  const closed = (edge: Edge): Edge => {
    if (!isLast(edge)) return edge;
    const live = program.liveIn[edge.target.index]!;
    return { ...edge, slots: new Map(live.map((slot) => [slot, close(edge.slots.get(slot)!)])) };
  };
  finish.exits = finish.exits.map(closed);
  finish.onward &&= closed(finish.onward);
  for (const ending of finish.trace.endings) if (isLast(ending)) ending.values = ending.values.map(close);
  // The loop does the work of that form, so the other side may not do it beyond a read of a clock.
  for (const work of [...finish.trace.work]) {
    const value = close(work.value);
    if (value !== work.value && !isConstant(value)) finish.trace.work.push({ ...work, value });
  }
}
