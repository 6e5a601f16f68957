import type { Graph, Rule, RuleFamily } from '../graph.js';
import { bitsOf, fromBits, slice, zeroExtend } from '../sums.js';
import { type Bit, isConstant, type Term } from '../term.js';

function extend(graph: Graph, field: Term, width: number, withSign: boolean): Term {
  if (field.width === width) return field;
  return withSign ? graph.apply('sext', width, [field]) : zeroExtend(graph, field, width);
}

/** x >> k = the bits of x from k up, extended with zeros or with the sign */
const shiftRight: Rule = {
  name: 'shift right by a constant',
  operations: ['lshr', 'ashr'],
  rewrite(graph, { kind, width, args: [value, amount] }) {
    if (!isConstant(amount!)) return undefined;
    if (kind === 'lshr' && amount!.constant >= width) return graph.constant(width, 0n);
    const from = Math.min(Number(amount!.constant), width - 1);
    return extend(graph, slice(graph, value!, from, width - from), width, kind === 'ashr');
  },
};

/** {x, y} = x + 2ⁿ·y */
const pack: Rule = {
  name: 'pack',
  operations: ['concat'],
  rewrite: (graph, { width, args }) =>
    fromBits(graph, ([] as Bit[]).concat(...args.map((arg) => bitsOf(graph, arg))), width),
};

export const bitFields: RuleFamily = { name: 'bit fields', rules: [shiftRight, pack] };
