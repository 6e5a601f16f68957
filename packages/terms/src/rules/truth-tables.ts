// Logic on a few whole words is known by its truth table. The first form that is built stands for all the others:
//
//   (x & y) | (~x & z)      (x & y) ^ (~x & z)      z ^ (x & (y ^ z))
import { cached } from '@asmgold/base';
import type { Graph } from '../graph.js';
import { affine } from '../sums.js';
import { byId, type Kind, type Term } from '../term.js';

/** For each input, the rows of a table of sixteen in which it is 1. */
const COLUMNS = [0xaaaa, 0xcccc, 0xf0f0, 0xff00];
const ALL_ROWS = 0xffff;
const DEPTH = 3;

const COMBINE: Partial<Record<Kind, (x: number, y: number) => number>> = {
  and: (x, y) => x & y,
  or: (x, y) => x | y,
  xor: (x, y) => x ^ y,
};

const complementOf = (graph: Graph, term: Term) => affine(graph, term.width, term, -1n, -1n);

/** `columnOf` is asked about each input: a word that is not logic, and is older than its complement. */
function tableOf(graph: Graph, term: Term, columnOf: (input: Term) => number, depth = DEPTH): number {
  const complement = term.kind === 'sum' ? complementOf(graph, term) : term;
  if (complement.id < term.id) return tableOf(graph, complement, columnOf, depth) ^ ALL_ROWS;
  const combine = depth > 0 ? COMBINE[term.kind] : undefined;
  if (combine === undefined) return columnOf(term);
  graph.budget.spend(term.args.length >> 2);
  return term.args.map((arg) => tableOf(graph, arg, columnOf, depth - 1)).reduce(combine);
}

const firstForms = new WeakMap<Graph, Map<string, Term>>();

/** For an `and`, an `or` or an `xor`. */
export function firstWithTable(graph: Graph, term: Term): Term {
  const found = new Set<Term>();
  tableOf(graph, term, (input) => found.add(input).size);
  if (found.size > COLUMNS.length) return term;
  const inputs = [...found].sort(byId);
  const table = tableOf(graph, term, (input) => COLUMNS[inputs.indexOf(input)]!);
  // A function and its complement share an entry: that of the one which is 0 where all inputs are.
  const isInverted = (table & 1) === 1;
  const plain = isInverted ? table ^ ALL_ROWS : table;
  const inverted = (value: Term) => (isInverted ? complementOf(graph, value) : value);
  const evident = plain === 0 ? graph.constant(term.width, 0n) : inputs[COLUMNS.indexOf(plain)];
  const known = cached(firstForms, graph, () => new Map<string, Term>());
  return inverted(evident ?? cached(known, `${plain} ${inputs.map(({ id }) => id)}`, () => inverted(term)));
}
