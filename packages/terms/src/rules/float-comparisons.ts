import type { FloatFormat } from '@asmgold/isa';
import { predicate } from '../choices.js';
import { NEVER } from '../conditions.js';
import type { Graph, Rule } from '../graph.js';
import { power } from '../numbers.js';
import { byId, type Condition, isConstant, type Term } from '../term.js';

const INFINITY: Partial<Record<FloatFormat, bigint>> = {
  f16: 0x7c00n,
  bf16: 0x7f80n,
  f32: 0x7f800000n,
  f64: 0x7ff0000000000000n,
};

/** A constant that is not NaN. */
export const isNumber = (term: Term, format: FloatFormat): boolean =>
  isConstant(term) && term.constant % power(term.width - 1) <= (INFINITY[format] ?? -1n);

/** Each comparison that is true of NaN, with the one that it negates. */
const ORDERED_TWIN: Record<string, string> = {
  geu: 'lt',
  gtu: 'le',
  leu: 'gt',
  ltu: 'ge',
  neu: 'eq',
  equ: 'ne',
  nan: 'num',
};

function orderedTest(graph: Graph, relation: string, suffix: string, x: Term, y: Term): Condition {
  const { conditions } = graph;
  const test = (name: string, args: Term[]) =>
    conditions.not(conditions.below(graph.term('fcompare', 1, args, { name }), 1n));
  const isOrdered = (value: Term) => test('eq', [value, value]);
  switch (relation) {
    case 'gt':
    case 'ge':
      return orderedTest(graph, relation.replace('g', 'l'), suffix, y, x);
    case 'ne':
      return conditions.or(orderedTest(graph, 'lt', suffix, x, y), orderedTest(graph, 'gt', suffix, x, y));
    case 'num':
      return isNumber(y, y.width === 32 ? 'f32' : 'f64') ? isOrdered(x) : conditions.and(isOrdered(x), isOrdered(y));
    case 'lt':
      return x === y ? NEVER : test(`lt${suffix}`, [x, y]);
    default:
      return x === y ? isOrdered(x) : test(relation + suffix, relation === 'eq' ? [x, y].sort(byId) : [x, y]);
  }
}

/** x > y = y < x; a comparison negates only into its unordered twin: geu(x, y) = ¬lt(x, y) */
export const compareFloats: Rule = {
  name: 'mirror and negate a float comparison',
  operations: ['fcompare'],
  rewrite(graph, { name, args: [x, y] }) {
    const [relation, flush] = name.split('.') as [string, string?];
    const twin = ORDERED_TWIN[relation];
    const ordered = orderedTest(graph, twin ?? relation, flush ? '.ftz' : '', x!, y!);
    return predicate(graph, twin ? graph.conditions.not(ordered) : ordered);
  },
};
