import { groupBy } from '@asmgold/base';
import { atomOf, indexOf, invert, invertIf, isInverted, isKnown, ONE, ZERO } from '../bit.js';
import { predicate, select } from '../choices.js';
import { ALWAYS } from '../conditions.js';
import type { Graph, Rule, RuleFamily } from '../graph.js';
import { conditionOf, within } from '../intervals.js';
import { mask, power, wrap } from '../numbers.js';
import { maxOf } from '../ranges.js';
import { bitsOf, fromBits } from '../sums.js';
import { type Bit, type Condition, extremeOf, isConstant, type Kind, type Operation, type Term } from '../term.js';

const MOST_EXTREMES = 16;

/** max(x, −x) = x < 0 ? −x : x */
const absolute: Rule = {
  name: 'absolute value',
  operations: ['smax'],
  rewrite(graph, { width, args }) {
    const [a, b] = args.toSorted((x, y) => x.id - y.id) as [Term, Term];
    const total = graph.apply('add', width, [a, b]);
    if (!isConstant(total) || total.constant !== 0n) return undefined;
    return select(graph, within(graph, a, power(width - 1), power(width - 1)), b, a);
  },
};

function boundOf(kind: Kind, operands: readonly Term[]): bigint {
  const maxes = operands.map(maxOf).sort((a, b) => Number(a - b));
  const greatestSigned = mask(operands[0]!.width - 1);
  if (kind === 'umin') return maxes[0]!;
  return kind === 'smax' && maxes[0]! <= greatestSigned ? greatestSigned : maxes.at(-1)!;
}

/** min and max are associative, commutative and idempotent */
const flattenExtremes: Rule = {
  name: 'reassociate min and max',
  operations: ['umin', 'umax', 'smin', 'smax'],
  rewrite(graph, { kind, width, args }) {
    const opened = args.flatMap((arg) => (arg.kind === kind ? arg.args : arg));
    const operands = [...new Set(opened.length > MOST_EXTREMES ? args : opened)].sort((a, b) => a.id - b.id);
    return operands.length === 1 ? operands[0] : graph.term(kind, width, operands, { max: boundOf(kind, operands) });
  },
};

/** max(x, y) < z = x < z ∧ y < z, min(x, y) < z = x < z ∨ y < z, and their mirror images */
const compareExtreme: Rule = {
  name: 'compare with a min or max',
  operations: ['ult', 'slt'],
  rewrite(graph, { kind, args }) {
    const side = args.findIndex((arg) => extremeOf(arg)?.order === kind && !arg.args.some(extremeOf));
    const extreme = args[side];
    if (extreme === undefined) return undefined;
    const needsAll = extremeOf(extreme)!.isMax === (side === 0);
    const tests = extreme.args.map((arg) =>
      conditionOf(graph, graph.apply(kind as Operation, 1, args.with(side, arg))),
    );
    const { conditions } = graph;
    return predicate(
      graph,
      tests.reduce((a, b) => (needsAll ? conditions.and(a, b) : conditions.or(a, b))),
    );
  },
};

/** x < k and k < x say that x lies in an interval. So x > k = ¬(x < k + 1), unless k + 1 wraps. */
const lessThanConstant: Rule = {
  name: 'compare with a constant',
  operations: ['ult', 'slt'],
  rewrite(graph, { kind, args }) {
    const [a, b] = args as [Term, Term];
    const least = kind === 'slt' ? power(a.width - 1) : 0n;
    if (isConstant(b)) return predicate(graph, within(graph, a, least, wrap(a.width, b.constant - least)));
    if (!isConstant(a)) return undefined;
    return predicate(graph, within(graph, b, a.constant + 1n, wrap(a.width, least - a.constant - 1n)));
  },
};

/** Unsigned, x < y is the signed test where the signs agree, and otherwise says that y has its top bit set */
const unsignedAsSigned: Rule = {
  name: 'compare without sign',
  operations: ['ult'],
  rewrite(graph, { args }) {
    const { conditions } = graph;
    const half = power(args[0]!.width - 1);
    const [x, y] = args.map((arg) => within(graph, arg, half, half)) as [Condition, Condition];
    return predicate(graph, conditions.ite(conditions.xor(x, y), y, conditionOf(graph, graph.apply('slt', 1, args))));
  },
};

/** x < y = x − y is negative, taken one bit wider so that it cannot overflow */
const lessThan: Rule = {
  name: 'compare by difference',
  operations: ['slt'],
  rewrite(graph, { args }) {
    const { width } = args[0]!;
    const extended = args.map((arg) => graph.apply('sext', width + 1, [arg]));
    return predicate(graph, within(graph, graph.apply('sub', width + 1, extended), power(width), power(width)));
  },
};

/** Bits that are all clear exactly when this one is. */
function mustBeClear(graph: Graph, bit: Bit): Bit[] {
  if (isKnown(bit)) return [bit];
  const atom = atomOf(graph, bit);
  if (atom.kind !== (isInverted(bit) ? 'and' : 'or')) return [bit];
  const operands = atom.args.map((arg) => bitsOf(graph, arg)[indexOf(bit)]!);
  return isInverted(bit) ? operands.map(invert) : operands;
}

/** (x | y) == 0 = x == 0 ∧ y == 0, (x & y) == −1 likewise, and a packed word equals k when each of its fields does */
const equalFields: Rule = {
  name: 'equality field by field',
  operations: ['eq'],
  rewrite(graph, { args }) {
    const [value, constant] = isConstant(args[0]!) ? [args[1]!, args[0]!] : [args[0]!, args[1]!];
    if (!isConstant(constant) || isConstant(value)) return undefined;
    const wanted = bitsOf(graph, constant);
    const differences = bitsOf(graph, value).map((bit, index) => invertIf(bit, wanted[index] === ONE));
    const clear = new Set(([] as Bit[]).concat(...differences.map((bit) => mustBeClear(graph, bit))));
    clear.delete(ZERO);
    if (clear.has(ONE)) return graph.constant(1, 0n);
    const ascending = [...clear].sort((a, b) => a - b);
    const byAtom = groupBy(ascending, (bit) => atomOf(graph, bit));
    let all = ALWAYS;
    for (const bits of byAtom.values()) {
      const field = fromBits(
        graph,
        bits.map((bit) => invertIf(bit, isInverted(bit))),
        bits.length,
      );
      const pattern = bits.reduce((total, bit, index) => (isInverted(bit) ? total + power(index) : total), 0n);
      all = graph.conditions.and(all, within(graph, field, pattern, 1n));
    }
    return predicate(graph, all);
  },
};

/** x == y = x − y == 0 */
const equalByDifference: Rule = {
  name: 'equality by difference',
  operations: ['eq'],
  rewrite: (graph, { args }) => predicate(graph, within(graph, graph.apply('sub', args[0]!.width, args), 0n, 1n)),
};

export const comparisons: RuleFamily = {
  name: 'comparisons',
  rules: [
    absolute,
    flattenExtremes,
    compareExtreme,
    lessThanConstant,
    unsignedAsSigned,
    lessThan,
    equalFields,
    equalByDifference,
  ],
};
