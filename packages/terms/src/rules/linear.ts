import type { Graph, Rule, RuleFamily } from '../graph.js';
import { bitLength, mask, power } from '../numbers.js';
import { maxOf, partsOf } from '../ranges.js';
import { affine, scaled, sum, truncate } from '../sums.js';
import { isConstant, type Part, type Term } from '../term.js';

// Past these sizes an operation stays as written, which keeps the cost of each instruction bounded.
const MOST_PARTS = 64;
const MOST_PRODUCTS = 24;
const MOST_FACTORS = 4;
const PRODUCT_WIDTH = 128;

/** (k + Σ aᵢxᵢ) ± (l + Σ bᵢxᵢ) = (k ± l) + Σ (aᵢ ± bᵢ)xᵢ */
const collect: Rule = {
  name: 'collect like terms',
  operations: ['add', 'sub'],
  rewrite(graph, { kind, width, args: [a, b] }) {
    const sign = kind === 'add' ? 1n : -1n;
    if (isConstant(b!)) return affine(graph, width, a!, 1n, sign * b!.constant);
    const parts = partsOf(a!).concat(kind === 'add' ? partsOf(b!) : scaled(partsOf(b!), sign));
    const total = sum(graph, width, a!.constant + sign * b!.constant, parts);
    return total.parts.length > MOST_PARTS ? undefined : total;
  },
};

/** x << k = 2ᵏ·x */
const shiftLeft: Rule = {
  name: 'shift left by a constant',
  operations: ['shl'],
  rewrite(graph, { width, args: [value, amount] }) {
    if (!isConstant(amount!)) return undefined;
    return affine(graph, width, value!, amount!.constant < width ? power(Number(amount!.constant)) : 0n);
  },
};

/** k << n = k·(1 << n), so ~(−1 << n) is (1 << n) − 1 */
const shiftConstant: Rule = {
  name: 'shift a constant left',
  operations: ['shl'],
  rewrite(graph, { width, args: [value, amount] }) {
    if (!isConstant(value!) || value!.constant === 1n) return undefined;
    return affine(graph, width, graph.apply('shl', width, [graph.constant(width, 1n), amount!]), value!.constant);
  },
};

function factorsOf(graph: Graph, { atom, shift }: Part): readonly Term[] {
  if (shift === 0) return atom.kind === 'product' ? atom.args : [atom];
  return [sum(graph, atom.width - shift, 0n, [{ atom, shift, factor: 1n }])];
}

function product(graph: Graph, factors: Term[]): Term {
  const greatest = factors.reduce((total, factor) => total * maxOf(factor), 1n);
  const width = Math.min(bitLength(greatest), PRODUCT_WIDTH);
  factors.sort((a, b) => a.id - b.id);
  return graph.term('product', width, factors, { max: width === PRODUCT_WIDTH ? mask(width) : greatest });
}

/** (k + Σ aᵢxᵢ)(l + Σ bⱼyⱼ) = kl + Σ l·aᵢxᵢ + Σ k·bⱼyⱼ + Σ aᵢbⱼ·xᵢyⱼ */
const distribute: Rule = {
  name: 'multiply out',
  operations: ['mul'],
  rewrite(graph, { width, args: [a, b] }) {
    if (isConstant(b!)) return affine(graph, width, a!, b!.constant);
    const [left, right] = [partsOf(a!), partsOf(b!)];
    if (left.length * right.length > MOST_PRODUCTS) return undefined;
    const parts = [...scaled(left, b!.constant), ...scaled(right, a!.constant)];
    for (const x of left) {
      for (const y of right) {
        const factors = [...factorsOf(graph, x), ...factorsOf(graph, y)];
        if (factors.length > MOST_FACTORS) return undefined;
        parts.push({ atom: product(graph, factors), shift: 0, factor: x.factor * y.factor });
      }
    }
    return sum(graph, width, a!.constant * b!.constant, parts);
  },
};

/** x + y = y + x, x·y = y·x, where they are too large to open */
const commute: Rule = {
  name: 'commute',
  operations: ['add', 'mul'],
  rewrite: (graph, { kind, width, args }) =>
    graph.term(
      kind,
      width,
      args.toSorted((a, b) => a.id - b.id),
    ),
};

/** (Σ aᵢxᵢ) mod 2ⁿ = (Σ (aᵢ mod 2ⁿ)xᵢ) mod 2ⁿ */
const narrow: Rule = {
  name: 'truncation distributes',
  operations: ['trunc'],
  rewrite: (graph, { width, args: [value] }) => truncate(graph, value!, width),
};

export const linear: RuleFamily = {
  name: 'integer linear form',
  rules: [collect, shiftLeft, shiftConstant, distribute, commute, narrow],
};
