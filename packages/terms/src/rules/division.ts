// A division by a constant becomes what compilers make of it, a multiplication by a rounded-up reciprocal (Granlund
// and Montgomery). At 32 bits, x / 3 is (x · 0xAAAAAAAB) >> 33, and x % 3 is x less three times that.
import type { Graph, Rule, RuleFamily } from '../graph.js';
import { mask, power, signed, trailingZeros } from '../numbers.js';
import { isConstant, type Operation, type Term } from '../term.js';

/** The least shift from `width` up at which `x * multiplier >> shift` is `x / divisor` for every x up to `max`. */
export function reciprocal(divisor: bigint, max: bigint, width: number): { multiplier: bigint; shift: number } {
  // The error is greatest just below a multiple of the divisor.
  const worst = max - ((max + 1n) % divisor);
  for (let shift = width; ; shift++) {
    const multiplier = power(shift) / divisor + 1n;
    if (worst * (multiplier * divisor - power(shift)) < power(shift)) return { multiplier, shift };
  }
}

function tools(graph: Graph, width: number) {
  const apply = (kind: Operation, ...args: Term[]) => graph.apply(kind, args[0]!.width, args);
  const shift = (kind: Operation, x: Term, amount: number) => apply(kind, x, graph.constant(32, BigInt(amount)));
  const high = (extend: 'zext' | 'sext', x: Term, multiplier: bigint) => {
    const product = apply('mul', graph.apply(extend, 2 * width, [x]), graph.constant(2 * width, multiplier));
    return graph.apply('trunc', width, [shift('lshr', product, width)]);
  };
  return { apply, shift, high };
}

const isPowerOfTwo = (value: bigint) => (value & (value - 1n)) === 0n;

function unsignedQuotient(graph: Graph, x: Term, divisor: bigint, max: bigint): Term {
  const { width } = x;
  const { apply, shift, high } = tools(graph, width);
  const zeros = trailingZeros(divisor);
  if (isPowerOfTwo(divisor)) return shift('lshr', x, zeros);
  const { multiplier, shift: amount } = reciprocal(divisor, max, width);
  if (multiplier <= mask(width)) return shift('lshr', high('zext', x, multiplier), amount - width);
  if (zeros > 0)
    return unsignedQuotient(graph, shift('lshr', x, zeros), divisor >> BigInt(zeros), max >> BigInt(zeros));
  // The multiplier has one bit too many, which is added back without overflow.
  const low = high('zext', x, multiplier - power(width));
  return shift('lshr', apply('add', shift('lshr', apply('sub', x, low), 1), low), amount - width - 1);
}

/** For a divisor above 0. It rounds towards zero, so a negative quotient is one more than the shift gives. */
function signedQuotient(graph: Graph, x: Term, divisor: bigint): Term {
  const { width } = x;
  const { apply, shift, high } = tools(graph, width);
  if (isPowerOfTwo(divisor)) {
    const bias = shift('lshr', shift('ashr', x, width - 1), width - trailingZeros(divisor));
    return shift('ashr', apply('add', x, bias), trailingZeros(divisor));
  }
  const { multiplier, shift: amount } = reciprocal(divisor, mask(width - 1), width);
  const product = high('sext', x, signed(width, multiplier));
  const whole = multiplier < power(width - 1) ? product : apply('add', product, x);
  return apply('add', shift('ashr', whole, amount - width), shift('lshr', whole, width - 1));
}

const isUsable = (kind: Operation, divisor: Term) =>
  isConstant(divisor) && (kind === 'udiv' ? divisor.constant : signed(divisor.width, divisor.constant)) > 0n;

/** x / k = (x · ⌈2ˢ / k⌉) >> s, for a large enough s; x / 2ˢ = x >> s */
const divide: Rule = {
  name: 'division by a constant',
  operations: ['udiv', 'sdiv'],
  rewrite(graph, { kind, width, args: [x, divisor] }) {
    if (!isUsable(kind as Operation, divisor!)) return undefined;
    return kind === 'udiv'
      ? unsignedQuotient(graph, x!, divisor!.constant, mask(width))
      : signedQuotient(graph, x!, divisor!.constant);
  },
};

/** x % k = x − k · (x / k), for a constant k above 0 */
const remainder: Rule = {
  name: 'remainder by a constant',
  operations: ['urem', 'srem'],
  rewrite(graph, { kind, width, args }) {
    const division = kind === 'urem' ? 'udiv' : 'sdiv';
    if (!isUsable(division, args[1]!)) return undefined;
    const { apply } = tools(graph, width);
    return apply('sub', args[0]!, apply('mul', apply(division, ...args), args[1]!));
  },
};

export const division: RuleFamily = { name: 'division', rules: [divide, remainder] };
