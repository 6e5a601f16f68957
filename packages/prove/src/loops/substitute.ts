import { cached } from '@asmgold/base';
import { type Graph, rebuild, type Term } from '@asmgold/terms';

/** Counters and addresses lie near the top of a term. */
const DEPTH = 8;

/**
 * Replaces variables of one loop within arithmetic. What lies deeper, or under a load, an opaque instruction or a
 * condition, keeps the variable.
 */
export function substitution(graph: Graph, identity: number, values: ReadonlyMap<Term, Term>): (term: Term) => Term {
  const results = new Map(values);
  const substitute = (term: Term, depth: number): Term =>
    term.loop < identity
      ? term
      : cached(results, term, () =>
          depth === 0 ? term : rebuild(graph, term, (operand) => substitute(operand, depth - 1)),
        );
  return (term) => substitute(term, DEPTH);
}
