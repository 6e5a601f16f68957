import { predicate } from '../choices.js';
import type { Graph, Rule, RuleFamily } from '../graph.js';
import { power } from '../numbers.js';
import { byId, type Condition, isConstant, type Term } from '../term.js';

const INFINITY: Record<number, bigint> = { 32: 0x7f800000n, 64: 0x7ff0000000000000n };

const isNumber = (term: Term) => isConstant(term) && term.constant % power(term.width - 1) <= INFINITY[term.width]!;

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
      return conditions.or(test(`lt${suffix}`, [x, y]), test(`lt${suffix}`, [y, x]));
    case 'num':
      return isNumber(y) ? isOrdered(x) : conditions.and(isOrdered(x), isOrdered(y));
    case 'lt':
      return test(`lt${suffix}`, [x, y]);
    default:
      return x === y ? isOrdered(x) : test(relation + suffix, relation === 'eq' ? [x, y].sort(byId) : [x, y]);
  }
}

/** x > y = y < x; a comparison negates only into its unordered twin: geu(x, y) = ¬lt(x, y) */
const compare: Rule = {
  name: 'mirror and negate a float comparison',
  operations: ['fcompare'],
  rewrite(graph, { name, args: [x, y] }) {
    const [relation, flush] = name.split('.') as [string, string?];
    const twin = ORDERED_TWIN[relation];
    const ordered = orderedTest(graph, twin ?? relation, flush ? '.ftz' : '', x!, y!);
    return predicate(graph, twin ? graph.conditions.not(ordered) : ordered);
  },
};

const ARITHMETIC = /^(add|sub|mul|fma|min|max)(\.r[nzmp])?(?:\.ftz)?(?:\.sat)?\.f(?:32|64)$/;

/** x − k = x + (−k), for a constant that is not NaN */
const subtractConstant: Rule = {
  name: 'subtract a constant',
  operations: ['opaque'],
  rewrite(graph, { name, width, args: [x, k] }) {
    if (ARITHMETIC.exec(name)?.[1] !== 'sub' || !isNumber(k!)) return undefined;
    const negated = graph.constant(width, k!.constant ^ power(width - 1));
    return graph.apply('opaque', width, [x!, negated], name.replace('sub', 'add'));
  },
};

/** True of an unrounded product, and of anything through which ptxas might see one. */
function mayFuse({ kind, name }: Term): boolean {
  return kind === 'choice' || /^(?:mul(?!\.r[nzmp])|neg|abs)\b/.test(name);
}

/** x + y = y + x, and likewise ×, min, max and the factors of fma; but ptxas fuses the first of two unrounded products */
const commute: Rule = {
  name: 'commute float operands',
  operations: ['opaque'],
  rewrite(graph, { name, width, args }) {
    const [, opcode, rounding] = ARITHMETIC.exec(name) ?? [];
    if (opcode === undefined || opcode === 'sub') return undefined;
    if (opcode === 'add' && rounding === undefined && args.every(mayFuse)) return undefined;
    return graph.term('symmetric', width, [...args.slice(0, 2).sort(byId), ...args.slice(2)], { name });
  },
};

export const floats: RuleFamily = { name: 'floats', rules: [compare, subtractConstant, commute] };
