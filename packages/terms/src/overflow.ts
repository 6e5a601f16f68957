// What follows from being told that some signed arithmetic does not overflow: the sign extension of its result is the
// same arithmetic on the extended operands.
//
//   @p add.s32 j, i, 1        assume(j, sext(i) + 1, p)
//   cvt.s64.s32 d, j          sext(i) + 1 where p holds, and sext(i + 1) elsewhere
//
// A fact holds only where its instruction runs. Otherwise an index that was narrowed would pass on the word of a branch
// that is never taken.
import { cached } from '@asmgold/base';
import { type Alternative, alternativesOf, choose, select } from './choices.js';
import { assuming } from './facts.js';
import type { Graph } from './graph.js';
import { power } from './numbers.js';
import { maxOf } from './ranges.js';
import { affine, slice, zeroExtend } from './sums.js';
import type { Condition, Term } from './term.js';

export const WIDE = 64;

interface Fact {
  wide: Term;
  when: Condition;
}

class Overflow {
  private readonly facts = new Map<Term, Fact[]>();
  /** Each term that a fact was given for, with those that it had before. */
  private readonly journal: [Term, Fact[] | undefined][] = [];
  /** These were extended before any fact was known. They stay whole, so that every extension of one is one node. */
  private readonly closed = new Set<Term>();

  constructor(private readonly graph: Graph) {}

  /** Says that where `when` holds, `term` extended by its sign is `wide`. */
  assume(term: Term, wide: Term, when: Condition): void {
    if (this.closed.has(term) || wide === this.graph.apply('sext', WIDE, [term])) return;
    const earlier = this.facts.get(term);
    const facts = earlier ?? [];
    const index = facts.findIndex((each) => each.wide === wide);
    const fact = { wide, when: index === -1 ? when : this.graph.conditions.or(facts[index]!.when, when) };
    this.journal.push([term, earlier]);
    this.facts.set(term, index === -1 ? [...facts, fact] : facts.with(index, fact));
  }

  /** Gives a way to take back what is assumed from now on, in case it comes from a wrong guess at what runs. */
  checkpoint(): () => void {
    const { length } = this.journal;
    return () => {
      for (const [term, earlier] of this.journal.splice(length).reverse()) {
        if (earlier) this.facts.set(term, earlier);
        else this.facts.delete(term);
      }
    };
  }

  /** Equal to the sign extension of `term` wherever `where` holds. */
  signExtend(term: Term, where: Condition): Term {
    const { graph } = this;
    const { conditions } = graph;
    const facts = this.facts.get(term);
    if (facts === undefined && term.kind === 'choice' && term.args.some((arg) => this.facts.has(arg))) {
      const extended = ([when, value]: Alternative): Alternative => [
        when,
        this.byFacts(value, conditions.and(where, when)),
      ];
      return choose(graph, alternativesOf(term).map(extended), where);
    }
    return this.byFacts(term, where);
  }

  /** zext(x) = sext(x) + 2ⁿ·(the sign of x) */
  zeroExtend(term: Term, where: Condition): Term {
    const { graph } = this;
    if (!this.facts.has(term)) return graph.apply('zext', WIDE, [term]);
    const wide = this.byFacts(term, where);
    if (maxOf(assuming(graph, wide, where)) < power(WIDE - 1)) return wide;
    const sign = zeroExtend(graph, slice(graph, term, term.width - 1, 1), WIDE);
    return graph.apply('add', WIDE, [wide, affine(graph, WIDE, sign, power(term.width))]);
  }

  private byFacts(term: Term, where: Condition): Term {
    const { graph } = this;
    const facts = this.facts.get(term);
    if (facts === undefined) this.closed.add(term);
    const fact = facts?.find(({ when }) => graph.conditions.implies(where, when)) ?? facts?.[0];
    const plain = graph.apply('sext', WIDE, [term]);
    return fact ? select(graph, fact.when, fact.wide, plain, where) : plain;
  }
}

const known = new WeakMap<Graph, Overflow>();

export const overflowOf = (graph: Graph): Overflow => cached(known, graph, () => new Overflow(graph));
