// Pairs the loops of the two sides, and finds which of their variables are always equal.
//
// Variables that start equal are assumed to stay equal, and share one term. Where their next values
// then differ, they get different colours and both sides are evaluated again. When nothing splits,
// the assumption holds by induction over the trips.

import { append, type Both, cached, SIDES, type Side } from '@asmgold/base';
import type { Graph, Term } from '@asmgold/terms';
import type { Equality } from './equality.js';
import type { LoopEntry, LoopRun, LoopVariable } from './evaluate/trace.js';

const STEPS = 600;

interface Group {
  colour: number;
  initial: Term;
  value: Term;
  sides: Set<Side>;
}

export class LoopMatching {
  private readonly colours = new Map<string, number>();
  private lastColour = 0;
  private unpaired = new Map<string, number[]>();
  private groups = new Map<number, Map<string, Group>>();

  constructor(
    private readonly graph: Graph,
    private readonly equality: Equality,
  ) {}

  startRound(): void {
    this.unpaired = new Map();
    this.groups = new Map();
  }

  /** Two loops are one when they lie in the same loop and are entered under the same condition. */
  identify(side: Side, { parent, condition }: LoopEntry): number {
    const key = `${parent} ${condition.id}`;
    if (side === 'new') return this.unpaired.get(key)?.shift() ?? this.graph.nextLoop();
    const identity = this.graph.nextLoop();
    append(this.unpaired, key, identity);
    return identity;
  }

  variable(side: Side, entry: LoopEntry, identity: number, slot: number, initial: Term): Term {
    const groups = cached(this.groups, identity, () => new Map<string, Group>());
    const colour = this.colours.get(colourKey(side, entry, slot)) ?? 0;
    const key = `${colour} ${initial.width} ${initial.kind === 'undefined' ? '' : initial.id}`;
    const startsEqual = (group: Group) =>
      group.colour === colour &&
      !group.sides.has(side) &&
      !this.equality.mismatch(group.initial, initial, entry.condition, STEPS);
    const group = groups.get(key) ??
      (side === 'new' ? [...groups.values()].find(startsEqual) : undefined) ?? {
        colour,
        initial,
        value: this.graph.fresh('variable', initial.width, identity),
        sides: new Set(),
      };
    groups.set(key, group);
    group.sides.add(side);
    return group.value;
  }

  /** Tells apart the variables that share a term and do not stay equal. True when there were any. */
  split(loops: Both<readonly LoopRun[]>): boolean {
    const sharing = new Map<Term, Member[]>();
    for (const side of SIDES) {
      for (const run of loops[side]) {
        for (const variable of run.variables) {
          append(sharing, variable.value, { side, run, variable });
        }
      }
    }
    let hasSplit = false;
    for (const members of sharing.values()) {
      const classes = this.classify(members);
      if (classes.length === 1) continue;
      hasSplit = true;
      for (const equals of classes) {
        this.lastColour++;
        for (const { side, run, variable } of equals)
          this.colours.set(colourKey(side, run, variable.slot), this.lastColour);
      }
    }
    return hasSplit;
  }

  private classify(members: readonly Member[]): Member[][] {
    const classes: Member[][] = [];
    const byValues = new Map<string, Member[]>();
    for (const member of members) {
      const key = `${member.variable.initial.id} ${member.variable.next?.id}`;
      // One side seldom holds a value in two ways, and trying all its pairs would take quadratic time.
      const isOpen = (equals: Member[]) => equals.at(-1)!.side !== member.side && this.stayEqual(equals[0]!, member);
      const equals = byValues.get(key) ?? classes.find(isOpen) ?? classes[classes.push([]) - 1]!;
      byValues.set(key, equals);
      equals.push(member);
    }
    return classes;
  }

  private stayEqual({ run, variable: a }: Member, { variable: b }: Member): boolean {
    const { equality } = this;
    const nextEqual = a.next && b.next ? !equality.mismatch(a.next, b.next, run.back) : a.next === b.next;
    return nextEqual && !equality.mismatch(a.initial, b.initial, run.condition);
  }
}

interface Member {
  side: Side;
  run: LoopRun;
  variable: LoopVariable;
}

const colourKey = (side: Side, { loop }: LoopEntry, slot: number) => `${side} ${loop.header.index} ${slot}`;
