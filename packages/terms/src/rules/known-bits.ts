import type { Rule, RuleFamily } from '../graph.js';
import { power } from '../numbers.js';
import { exactForm, maxOf, partsOf } from '../ranges.js';
import { affine, scaled, slice, sum, zeroExtend } from '../sums.js';
import { isConstant, type Kind, type Operation, type Term } from '../term.js';

const isNonNegative = (term: Term) => maxOf(term) < power(term.width - 1);

/** zext(Σ aᵢxᵢ) = Σ aᵢ·zext(xᵢ), over each stretch of bits that no carry leaves */
const extendWithZeros: Rule = {
  name: 'zero extension',
  operations: ['zext'],
  rewrite: (graph, { width, args: [value] }) => zeroExtend(graph, value!, width),
};

/** sext(x) = zext(x + 2ⁿ⁻¹) − 2ⁿ⁻¹, which opens a sum that cannot overflow */
const extendSmallSum: Rule = {
  name: 'sign extension of a sum that cannot overflow',
  operations: ['sext'],
  rewrite(graph, { width, args: [value] }) {
    if (value!.kind !== 'sum') return undefined;
    const half = power(value!.width - 1);
    const biased = affine(graph, value!.width, value!, 1n, half);
    return exactForm(biased) ? affine(graph, width, zeroExtend(graph, biased, width), 1n, -half) : undefined;
  },
};

/** sext(x) = zext(x) − 2ⁿ·(x >> n − 1), so it is zext(x) where the sign is known to be clear */
const extendWithSign: Rule = {
  name: 'sign extension',
  operations: ['sext'],
  rewrite(graph, { width, args: [value] }) {
    const low = zeroExtend(graph, value!, width);
    const sign = zeroExtend(graph, slice(graph, value!, value!.width - 1, 1), width);
    const weight = -power(value!.width);
    return sum(graph, width, low.constant + sign.constant * weight, [
      ...partsOf(low),
      ...scaled(partsOf(sign), weight),
    ]);
  },
};

const UNSIGNED_TWIN: Partial<Record<Kind, Operation>> = {
  sdiv: 'udiv',
  srem: 'urem',
  smin: 'umin',
  smax: 'umax',
  ashr: 'lshr',
};

/** A signed operation on values that are not negative is the unsigned one. What x / 0 gives may differ. */
const dropSign: Rule = {
  name: 'signed as unsigned',
  operations: ['sdiv', 'srem', 'smin', 'smax', 'ashr'],
  rewrite(graph, { kind, width, args }) {
    const [a, b] = args as [Term, Term];
    if (!isNonNegative(a) || (kind !== 'ashr' && !isNonNegative(b))) return undefined;
    if ((kind === 'sdiv' || kind === 'srem') && !(isConstant(b) && b.constant > 0n)) return undefined;
    return graph.apply(UNSIGNED_TWIN[kind]!, width, args);
  },
};

/** x >> n is no greater than x */
const boundShift: Rule = {
  name: 'bound a shift right',
  operations: ['lshr'],
  rewrite: (graph, { kind, width, args }) =>
    isConstant(args[1]!) ? undefined : graph.term(kind, width, args, { max: maxOf(args[0]!) }),
};

export const knownBits: RuleFamily = {
  name: 'known bits',
  rules: [extendWithZeros, extendSmallSum, extendWithSign, dropSign, boundShift],
};
