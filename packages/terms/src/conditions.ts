// Binary decision diagrams over `subject < threshold`. Tests of one subject are adjacent and ascending,
// and the diagram knows that a lower threshold implies a higher one. So `x == 3`, `x < 4 && x > 2` and
// a jump table all reduce to one node:
//
//   x < 3 ── yes → NEVER
//     └ no → x < 4 ── yes → ALWAYS
//              └ no → NEVER
//
// It knows nothing of how two subjects are related, so `intervals.ts` brings tests of one value to one subject.

import type { Budget } from '@asmgold/base';
import { cached } from '@asmgold/base';
import { partsOf } from './ranges.js';
import type { Condition, Term } from './term.js';
import { TripleTable } from './triple-table.js';

function leaf(id: number): Condition {
  const node = {
    id,
    subject: undefined,
    rank: 0,
    threshold: 0n,
    test: 0,
    high: {},
    low: {},
    loop: 0,
    index: undefined,
  };
  return Object.assign(node, { high: node, low: node }) as Condition;
}

export const NEVER = leaf(0);
export const ALWAYS = leaf(1);

const AND = 0;
const OR = 1;
const AND_NOT = 2;
const CONSTRAIN = 3;
const FIRST_SELECTOR_RANK = 2 ** 29;

function shortcut(operator: number, f: Condition, g: Condition): Condition | undefined {
  switch (operator) {
    case AND:
      return f === NEVER || g === ALWAYS || f === g ? f : g === NEVER || f === ALWAYS ? g : undefined;
    case OR:
      return f === ALWAYS || g === NEVER || f === g ? f : g === ALWAYS || f === NEVER ? g : undefined;
    case AND_NOT:
      return f === NEVER || g === ALWAYS || f === g ? NEVER : g === NEVER ? f : undefined;
    default:
      return f.rank === 0 || g.rank === 0 ? f : f === g ? ALWAYS : undefined;
  }
}

function firstTest(f: Condition, g: Condition): Condition {
  if (f.rank !== g.rank) return f.rank > g.rank ? f : g;
  return f.test === g.test || f.threshold < g.threshold ? f : g;
}

const whenTrue = (f: Condition, test: Condition) => (f.rank === test.rank ? f.high : f);
const whenFalse = (f: Condition, test: Condition) => (f.test === test.test ? f.low : f);

type Test = Pick<Condition, 'subject' | 'rank' | 'threshold' | 'test'>;

export class Conditions {
  /** By id. */
  private readonly nodes = [NEVER, ALWAYS];
  private readonly unique = new TripleTable();
  private readonly results = new TripleTable();
  private readonly subjects = new Map<Term, { rank: number; tests: Map<bigint, Condition> }>();
  private readonly selectors = new Set<Term>();

  constructor(private readonly budget: Budget) {}

  /**
   * Says that a `switch` chooses by this value. Its tests then go above all others: beneath the tests that
   * its cases make, they would double a diagram with each case.
   */
  markSelector(value: Term): void {
    for (const { atom } of partsOf(value)) this.selectors.add(atom);
  }

  /** `subject < threshold`. Newer subjects go on top, so extending a long path condition takes one step. */
  below(subject: Term, threshold: bigint): Condition {
    const known = this.subjects.get(subject)?.tests.get(threshold);
    if (known !== undefined) return known;
    const { rank, tests } = cached(this.subjects, subject, () => ({
      rank: this.nextRank(subject),
      tests: new Map<bigint, Condition>(),
    }));
    const condition = this.node({ subject, rank, threshold, test: this.nodes.length }, ALWAYS, NEVER);
    tests.set(threshold, condition);
    return condition;
  }

  and(f: Condition, g: Condition): Condition {
    return this.combine(AND, f, g);
  }

  or(f: Condition, g: Condition): Condition {
    return this.combine(OR, f, g);
  }

  andNot(f: Condition, g: Condition): Condition {
    return this.combine(AND_NOT, f, g);
  }

  not(f: Condition): Condition {
    return this.combine(AND_NOT, ALWAYS, f);
  }

  xor(f: Condition, g: Condition): Condition {
    return this.or(this.andNot(f, g), this.andNot(g, f));
  }

  /** `f ? g : h` */
  ite(f: Condition, g: Condition, h: Condition): Condition {
    return g === h ? g : this.or(this.and(f, g), this.andNot(h, f));
  }

  implies(f: Condition, g: Condition): boolean {
    return this.andNot(f, g) === NEVER;
  }

  /**
   * A condition that agrees with `f` wherever `care` holds (the generalised cofactor). Conditions that
   * agree there give one result, and a partition stays a partition.
   */
  constrain(f: Condition, care: Condition): Condition {
    return this.combine(CONSTRAIN, f, care);
  }

  private nextRank(subject: Term): number {
    const isSelector = this.selectors.size > 0 && partsOf(subject).every(({ atom }) => this.selectors.has(atom));
    return this.subjects.size + (isSelector ? FIRST_SELECTOR_RANK : 1);
  }

  private node({ subject, rank, threshold, test }: Test, high: Condition, low: Condition): Condition {
    if (high === low || (low.rank === rank && low.high === high)) return low;
    let id = this.unique.get(test, high.id, low.id);
    if (id === -1) {
      id = this.nodes.length;
      const loop = Math.max(subject!.loop, high.loop, low.loop);
      const own = subject!.index;
      const index = (high.rank === 0 || high.index === own) && (low.rank === 0 || low.index === own) ? own : undefined;
      this.nodes.push({ id, subject, rank, threshold, test, high, low, loop, index });
      this.unique.add(test, high.id, low.id, id);
    }
    return this.nodes[id]!;
  }

  private known(operator: number, f: Condition, g: Condition): Condition | undefined {
    const result = f.rank === 0 || g.rank === 0 || f === g ? shortcut(operator, f, g) : undefined;
    if (result !== undefined) return result;
    const id = this.results.get(operator, f.id, g.id);
    return id === -1 ? undefined : this.nodes[id];
  }

  // A diagram is as deep as a kernel has branches, so this keeps its own stack.
  private combine(operator: number, left: Condition, right: Condition): Condition {
    let result = this.known(operator, left, right);
    if (result !== undefined) return result;
    const pending = [left, right];
    for (let top = 0; top >= 0; ) {
      const f = pending[top]!;
      const g = pending[top + 1]!;
      const test = firstTest(f, g);
      // Where nothing is cared for on one side of the test, the other side stands for both.
      const highOnly = operator === CONSTRAIN && whenFalse(g, test) === NEVER;
      const lowOnly = operator === CONSTRAIN && whenTrue(g, test) === NEVER;
      let fNext = lowOnly ? whenFalse(f, test) : whenTrue(f, test);
      let gNext = lowOnly ? whenFalse(g, test) : whenTrue(g, test);
      const high = this.known(operator, fNext, gNext);
      let low = high;
      if (high !== undefined && !highOnly && !lowOnly) {
        fNext = whenFalse(f, test);
        gNext = whenFalse(g, test);
        low = this.known(operator, fNext, gNext);
      }
      if (low === undefined) {
        top += 2;
        pending[top] = fNext;
        pending[top + 1] = gNext;
      } else {
        this.budget.spend();
        result = this.node(test, high!, low);
        this.results.add(operator, f.id, g.id, result.id);
        top -= 2;
      }
    }
    return result!;
  }
}
