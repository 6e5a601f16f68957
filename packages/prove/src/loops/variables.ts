// Finds which registers of two matched loops are always equal.
//
//   old: s = 0; t = 0; do { s += x[i]; t += y[i] } …      new: u = 0; v = 0; do { u += y[i]; v += x[i] } …
//
// Registers that start equal are assumed to stay equal, and share one term: at first all four. A trip is evaluated, and
// those whose next values differ are told apart: {s, v} and {t, u}. When a trip splits nothing, the assumption holds by
// induction. A register that no other starts like is its first value plus a gain, and gains are matched in the same way,
// which relates pointers that keep their distance.
import { type Both, both, cached, groupBy, SIDES, type Side } from '@asmgold/base';
import { type Condition, type Graph, mask, type Term } from '@asmgold/terms';
import type { Equality } from '../equality.js';
import type { Slots } from '../evaluate/thread.js';
import type { LoopVariable } from '../evaluate/trace.js';

/** The effort on a guess that two terms are equal, and how many wrong guesses a loop may make. */
const STEPS = 600;
const MOST_MISSES = 64;
const WIDEST_INTEGER = 64;

interface Member {
  side: Side;
  slot: number;
  /** The register holds this plus the variable. */
  offset: Term | undefined;
  variable: Omit<LoopVariable, 'value'>;
  /** The variable is never greater. */
  max: bigint | undefined;
}

interface Class {
  value: Term;
  members: Member[];
}

/** What earlier visits to a pair of loops told apart. An outer loop only ever assumes less, so that still holds. */
export type Colours = Map<string, number>;

const keyOf = ({ side, slot }: Member) => `${side} ${slot}`;

/** Gives the new side's terms as the old side has them, where one of those can be shown equal. */
export class Namesakes {
  private readonly olds: Set<Term>;
  private readonly unclaimed: Set<Term>;
  private readonly found = new Map<Term, Term>();
  private misses = 0;

  constructor(
    private readonly equality: Equality,
    private readonly condition: Condition,
    terms: Both<readonly Term[]>,
  ) {
    this.olds = new Set(terms.old);
    this.unclaimed = new Set(terms.old.filter(({ kind }) => kind !== 'undefined'));
    for (const term of terms.new) if (term.kind !== 'constant') this.unclaimed.delete(term);
  }

  of(term: Term): Term {
    if (this.olds.has(term) || term.kind === 'undefined') return term;
    return cached(this.found, term, () => {
      for (const old of this.unclaimed) {
        if (old.width !== term.width || (old.kind === 'constant' && term.kind === 'constant')) continue;
        if (this.misses === MOST_MISSES) break;
        if (!this.equality.mismatch(old, term, this.condition, STEPS)) return old;
        this.misses++;
      }
      return term;
    });
  }
}

export class LoopVariables {
  private classes: Class[];
  private misses = 0;

  constructor(
    private readonly graph: Graph,
    private readonly equality: Equality,
    private readonly identity: number,
    private readonly entry: Condition,
    private readonly colours: Colours,
    /** By slot. Equal values are one term. */
    initials: Both<Map<number, Term>>,
    bounds: Both<Map<number, bigint>>,
  ) {
    // Any two registers that were never written may be taken for equal.
    const startOf = ({ kind, id, width }: Term) => (kind === 'undefined' ? -width : id);
    const starts = both((side) => new Set(Array.from(initials[side].values(), startOf)));
    const members = SIDES.flatMap((side) =>
      Array.from(initials[side], ([slot, initial]): Member => {
        const isShared = SIDES.every((each) => starts[each].has(startOf(initial)));
        const isGain = !isShared && initial.width > 1 && initial.width <= WIDEST_INTEGER;
        const variable = { initial: isGain ? graph.constant(initial.width, 0n) : initial };
        return {
          side,
          slot,
          offset: isGain ? initial : undefined,
          variable,
          max: isGain ? undefined : bounds[side].get(slot),
        };
      }),
    );
    const groups = groupBy(members, (member) => `${colours.get(keyOf(member))} ${startOf(member.variable.initial)}`);
    this.classes = Array.from(groups.values(), (group) => this.classOf(group));
  }

  /** Whether each side has a variable that the other lacks. */
  get haveStrangers(): boolean {
    return SIDES.every((side) => this.classes.some(({ members }) => members.every((member) => member.side === side)));
  }

  /** What each register holds as a trip begins. */
  values(side: Side): Slots {
    return new Map(
      this.membersOn(side).map(([{ slot, offset }, value]) => [
        slot,
        offset ? this.graph.apply('add', value.width, [offset, value]) : value,
      ]),
    );
  }

  variables(side: Side): LoopVariable[] {
    return this.membersOn(side).map(([{ variable }, value]) => ({ ...variable, value }));
  }

  /** Tells apart what does not stay equal, given what goes back and when. True when the assumption held. */
  settle(backs: Both<Slots | undefined>, back: Condition): boolean {
    const before = this.classes.length;
    this.classes = this.classes.flatMap((assumed) => {
      for (const { side, slot, offset, variable } of assumed.members) {
        const next = backs[side]?.get(slot);
        variable.next = next && offset ? this.graph.apply('sub', next.width, [next, offset]) : next;
      }
      const groups = this.split(assumed.members, back);
      if (groups.length === 1) return assumed;
      return groups.map((group) => {
        const split = this.classOf(group);
        for (const member of group) this.colours.set(keyOf(member), split.value.id);
        return split;
      });
    });
    return this.classes.length === before;
  }

  private classOf(members: Member[]): Class {
    const { graph, identity } = this;
    const { width } = members[0]!.variable.initial;
    let max = mask(width);
    for (const member of members) if (member.max !== undefined && member.max < max) max = member.max;
    return {
      value: graph.term('variable', width, [], { name: `variable ${graph.size}`, loop: identity, max }),
      members,
    };
  }

  private membersOn(side: Side): [Member, Term][] {
    return this.classes.flatMap(({ value, members }) =>
      members.flatMap((member) => (member.side === side ? [[member, value] as [Member, Term]] : [])),
    );
  }

  private split(members: readonly Member[], back: Condition): Member[][] {
    const alike = [...groupBy(members, ({ variable }) => `${variable.initial.id} ${variable.next?.id}`).values()];
    // One side seldom holds a value in two ways, and trying all its pairs would take quadratic time.
    const open = new Set(alike.filter((group) => group.at(-1)!.side === 'old'));
    return alike.filter((group) => {
      if (group[0]!.side === 'old') return true;
      for (const partners of open) {
        if (this.stayEqual(partners[0]!, group[0]!, back)) {
          // It goes last, since the next is likely to have another partner.
          open.delete(partners);
          open.add(partners);
          for (const member of group) partners.push(member);
          return false;
        }
        if (++this.misses > MOST_MISSES) break;
      }
      return true;
    });
  }

  private stayEqual({ variable: old }: Member, { variable: now }: Member, back: Condition): boolean {
    const { equality } = this;
    const isNextEqual = old.next && now.next ? !equality.mismatch(old.next, now.next, back) : old.next === now.next;
    return isNextEqual && !equality.mismatch(old.initial, now.initial, this.entry);
  }
}
