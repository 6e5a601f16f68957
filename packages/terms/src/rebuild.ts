import { isCalculable } from './arithmetic.js';
import { chooseAmong } from './choices.js';
import type { Graph } from './graph.js';
import { resize, slice } from './sums.js';
import type { Operation, Term } from './term.js';

/** The operands of a term that rules may rewrite once those are simpler. Other terms have none. */
export function operandsOf(term: Term): readonly Term[] {
  if (term.kind === 'sum')
    return term.parts.map(({ atom }) => atom).filter((atom, at, all) => at === 0 || atom !== all[at - 1]);
  return term.kind === 'choice' || isCalculable(term.kind) ? term.args : [];
}

/** The same operation on other operands, in normal form. Each must be as wide as the one that it replaces. */
export function rebuild(graph: Graph, term: Term, replace: (operand: Term) => Term): Term {
  const { kind, width } = term;
  if (operandsOf(term).every((operand) => replace(operand) === operand)) return term;
  if (kind === 'choice')
    return chooseAmong(
      graph,
      term.conditions,
      term.args.map((value) => replace(value)),
    );
  if (kind === 'sum') {
    return term.parts.reduce(
      (total, { atom, shift, factor }) => {
        const field = resize(graph, slice(graph, replace(atom), shift, atom.width - shift), width);
        return graph.apply('add', width, [total, graph.apply('mul', width, [field, graph.constant(width, factor)])]);
      },
      graph.constant(width, term.constant),
    );
  }
  const args = term.args.map(replace);
  if (kind === 'product')
    return args.map((arg) => resize(graph, arg, width)).reduce((a, b) => graph.apply('mul', width, [a, b]));
  return args.reduce((a, b) => graph.apply(kind as Operation, width, [a, b]));
}
