// Walks both sides in step: each as far as its next loop, then the two loops together, and so on.
import { type Both, both, SIDES, type Side } from '@asmgold/base';
import type { Loop } from '@asmgold/ir';
import { type Graph, NEVER } from '@asmgold/terms';
import type { Equality } from '../equality.js';
import type { Journey, Passage, Passing, Walk } from '../evaluate/walk.js';
import { Meeting, type Trail } from './meeting.js';
import type { History, Matcher } from './pairing.js';

export class Lockstep implements Matcher {
  constructor(
    readonly graph: Graph,
    readonly equality: Equality,
    readonly onSide: <Result>(side: Side, work: () => Result) => Result,
  ) {}

  /** `onLoop` is called whenever the walks' traces have gained a loop. */
  together(walks: Both<Walk>, journeys: Both<Journey>, history: History, onLoop?: () => void): Both<Passage> {
    const states = both((side) => this.onSide(side, () => journeys[side].next()));
    const resume = (side: Side, passing: Passing | undefined) => {
      if (passing) states[side] = this.onSide(side, () => journeys[side].next(passing));
    };
    const postponed = new Set<Loop>();
    const trail: Trail = { expectsRemainders: false, leftovers: {} };
    while (!states.old.done || !states.new.done) {
      const arrivals = both((side) => {
        const state = states[side];
        return state.done ? undefined : state.value;
      });
      const { old, new: now } = arrivals;
      const areApart = old && now && this.graph.conditions.and(old.edge.condition, now.edge.condition) === NEVER;
      // The arms of a branch may come in another order.
      if (areApart && !postponed.has(now.loop)) {
        postponed.add(now.loop);
        resume('new', { kind: 'later' });
        continue;
      }
      postponed.clear();
      const passings = new Meeting(this, walks, arrivals, history, trail).decide();
      onLoop?.();
      for (const side of SIDES) resume(side, passings[side]);
    }
    return { old: states.old.value, new: states.new.value };
  }
}
