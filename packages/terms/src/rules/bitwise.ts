import { above, atomOf, bitOf, indexOf, invert, invertIf, isInverted, isKnown, ONE, withRun, ZERO } from '../bit.js';
import type { Graph, Rule, RuleFamily } from '../graph.js';
import { bitLength, mask } from '../numbers.js';
import { maxOf } from '../ranges.js';
import { bitsOf, fromBits } from '../sums.js';
import type { Bit, Kind, Term } from '../term.js';
import { firstWithTable } from './truth-tables.js';

const MOST_OPERANDS = 16;
/** Rotations in a hash would otherwise shatter every word into single bits. */
const MOST_RUNS = 4;

/** The result where one bit is constant, or both are the same bit. */
function evident(kind: Kind, a: Bit, b: Bit): Bit | undefined {
  if (isKnown(b) && !isKnown(a)) return evident(kind, b, a);
  if (kind === 'xor') return isKnown(a) ? invertIf(b, a === ONE) : a === b ? ZERO : a === invert(b) ? ONE : undefined;
  const dominant = kind === 'and' ? ZERO : ONE;
  if (a === dominant || a === invert(b)) return dominant;
  return isKnown(a) || a === b ? b : undefined;
}

/** The operation as one flat, sorted node. */
function flatNode(graph: Graph, kind: Kind, width: number, operands: readonly Term[]): Term {
  const opened = operands.flatMap((operand) => (operand.kind === kind ? operand.args : operand));
  const kept = new Set<Term>();
  for (const operand of opened.length > MOST_OPERANDS ? operands : opened) {
    if (kind === 'xor' && kept.has(operand)) kept.delete(operand);
    else kept.add(operand);
  }
  const args = [...kept].sort((a, b) => a.id - b.id);
  if (args.length <= 1) return args[0] ?? graph.constant(width, 0n);
  const lengths = args.map((arg) => bitLength(maxOf(arg)));
  const max = mask(kind === 'and' ? Math.min(...lengths) : Math.max(...lengths));
  return firstWithTable(graph, graph.term(kind, width, args, { max }));
}

/**
 * The bits of `a op b` from these two bits upwards. The node is built on the whole atoms, lined up as
 * the bits are, so it is the same node whether a mask or a shift came before the operation or after.
 */
function alignedRun(graph: Graph, kind: Kind, a: Bit, b: Bit): readonly Bit[] {
  const below = Math.min(indexOf(a), indexOf(b));
  const columns = [a, b].map((bit) => {
    const atom = atomOf(graph, bit);
    const from = indexOf(bit) - below;
    const flips = kind !== 'xor' && isInverted(bit);
    const length = atom.width - from;
    return withRun(new Array<Bit>(length), invertIf(bitOf(atom, from), flips), length);
  });
  const width = Math.max(...columns.map((column) => column.length));
  const operands = columns.map((column) => fromBits(graph, column, width));
  const bits = bitsOf(graph, flatNode(graph, kind, width, operands)).slice(below);
  return kind === 'xor' && isInverted(a) !== isInverted(b) ? bits.map(invert) : bits;
}

/** Bit by bit: x & 0 = 0, x & 1 = x, x & x = x, x & ~x = 0, and likewise for | and ^. So disjoint | is +. */
const bitByBit: Rule = {
  name: 'bit by bit',
  operations: ['and', 'or', 'xor'],
  rewrite(graph, { kind, width, args: [a, b] }) {
    const [left, right] = [bitsOf(graph, a!), bitsOf(graph, b!)];
    const bits = left.map((bit, index) => evident(kind, bit, right[index]!));
    const continues = (index: number) =>
      left[index] === above(left[index - 1]!, 1) && right[index] === above(right[index - 1]!, 1);
    const starts: number[] = [];
    for (let index = bits.indexOf(undefined); index !== -1; index = bits.indexOf(undefined, index + 1))
      if (index === 0 || !continues(index)) starts.push(index);
    if (starts.length > MOST_RUNS) return undefined;
    for (const start of starts) {
      const run = alignedRun(graph, kind, left[start]!, right[start]!);
      for (let index = start; index === start || continues(index); index++) bits[index] = run[index - start];
    }
    return fromBits(graph, bits as Bit[], width);
  },
};

/** &, | and ^ are associative and commutative */
const reassociate: Rule = {
  name: 'reassociate',
  operations: ['and', 'or', 'xor'],
  rewrite: (graph, { kind, width, args }) => flatNode(graph, kind, width, args),
};

export const bitwise: RuleFamily = { name: 'bitwise logic', rules: [bitByBit, reassociate] };
