import type { Bit } from '../bit.js';
import type { Graph, Rule, RuleFamily } from '../graph.js';
import { bitsOf, fromBits, slice, zeroExtend } from '../sums.js';
import { isConstant, type Term } from '../term.js';

function extend(graph: Graph, field: Term, width: number, withSign: boolean): Term {
  if (field.width === width) return field;
  return withSign ? graph.apply('sext', width, [field]) : zeroExtend(graph, field, width);
}

/** `bfe` and `bfi` look at the low eight bits of a position or a length. */
const lowByte = ({ constant }: Term) => Number(constant & 0xffn);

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

/** bfe(x, p, n) = bits p to p + n of x, as far as x reaches, extended with zeros or with the last of them */
const extract: Rule = {
  name: 'extract a field',
  operations: ['ubfe', 'sbfe'],
  rewrite(graph, { kind, width, args: [value, position, length] }) {
    if (!isConstant(position!) || !isConstant(length!)) return undefined;
    if (lowByte(length!) === 0 || (kind === 'ubfe' && lowByte(position!) >= width)) return graph.constant(width, 0n);
    const from = Math.min(lowByte(position!), width - 1);
    const field = slice(graph, value!, from, Math.min(lowByte(length!), width - from));
    return extend(graph, field, width, kind === 'sbfe');
  },
};

/** bfi(x, y, p, n) = y, with bits p to p + n taken from the low end of x */
const insert: Rule = {
  name: 'insert a field',
  operations: ['bfi'],
  rewrite(graph, { width, args: [field, base, position, length] }) {
    if (!isConstant(position!) || !isConstant(length!)) return undefined;
    const inserted = bitsOf(graph, field!).slice(0, lowByte(length!));
    const bits = bitsOf(graph, base!).map((bit, index) => inserted[index - lowByte(position!)] ?? bit);
    return fromBits(graph, bits, width);
  },
};

/** prmt(x, y, s) = for each digit of s, that byte of y:x, or eight copies of its sign when the digit is 8 or more */
const permute: Rule = {
  name: 'permute bytes',
  operations: ['prmt'],
  rewrite(graph, { width, args: [low, high, selector] }) {
    if (!isConstant(selector!)) return undefined;
    const source = [...bitsOf(graph, low!), ...bitsOf(graph, high!)];
    const bits = Array.from({ length: width }, (_, index): Bit => {
      const digit = (Number(selector!.constant) >>> (4 * (index >> 3))) & 15;
      return source[8 * (digit & 7) + (digit < 8 ? index & 7 : 7)]!;
    });
    return fromBits(graph, bits, width);
  },
};

/** {x, y} = x + 2ⁿ·y */
const pack: Rule = {
  name: 'pack',
  operations: ['concat'],
  rewrite: (graph, { width, args }) =>
    fromBits(graph, ([] as Bit[]).concat(...args.map((arg) => bitsOf(graph, arg))), width),
};

export const bitFields: RuleFamily = { name: 'bit fields', rules: [shiftRight, extract, insert, permute, pack] };
