// Forgetting what a value is made of proves less, and keeps diagrams small.
import { type Condition, conditionOf, type Graph, predicate, type Term } from '@asmgold/terms';

/** The same value, which no rule looks into. */
export const sealed = (graph: Graph, term: Term): Term => graph.term('opaque', term.width, [term], { name: 'sealed' });

/** The same condition, as a single test. */
export const sealedCondition = (graph: Graph, condition: Condition): Condition =>
  conditionOf(graph, sealed(graph, predicate(graph, condition)));
