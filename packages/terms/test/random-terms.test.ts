// Z3 proves the rules on chosen constants. Here random nests of operations, with random constants, must
// give the value that plain arithmetic gives.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ALWAYS, assuming, conditionOf, NEVER, operandsOf, rebuild, restrict } from '../src/index.js';
import { maxOf } from '../src/ranges.js';
import { builder } from './support/expressions.js';

const RUNS = Number(process.env.RANDOM_TERMS ?? 1500);
const { asUintN: wrap, asIntN: signed } = BigInt;
const clamp = (amount) => (amount > 200n ? 200n : amount);

/** On unsigned operands of width `w`. What division by zero gives is arbitrary, and here differs by sign. */
const MEANING = {
  add: (_, a, b) => a + b,
  sub: (_, a, b) => a - b,
  mul: (_, a, b) => a * b,
  and: (_, a, b) => a & b,
  or: (_, a, b) => a | b,
  xor: (_, a, b) => a ^ b,
  umin: (_, a, b) => (a - b < 0n ? a : b),
  smax: (w, a, b) => (signed(w, a) > signed(w, b) ? a : b),
  umax: (_, a, b) => (a - b > 0n ? a : b),
  udiv: (_, a, b) => (b ? a / b : -1n),
  urem: (_, a, b) => (b ? a % b : 5n),
  sdiv: (w, a, b) => (b ? signed(w, a) / signed(w, b) : 3n),
  srem: (w, a, b) => (b ? signed(w, a) % signed(w, b) : 7n),
  shl: (_, a, b) => a << clamp(b),
  lshr: (_, a, b) => a >> clamp(b),
  ashr: (w, a, b) => signed(w, a) >> clamp(b),
  eq: (_, a, b) => BigInt(a === b),
  ult: (_, a, b) => BigInt(a < b),
  slt: (w, a, b) => BigInt(signed(w, a) < signed(w, b)),
};

function interpreter(inputs) {
  const known = new Map();
  const holds = (node) =>
    node === ALWAYS || node === NEVER
      ? node === ALWAYS
      : holds(value(node.subject) < node.threshold ? node.high : node.low);
  const compute = (term) => {
    const { kind, args } = term;
    if (kind === 'input') return inputs[term.name];
    if (kind === 'choice') return value(args.find((_, index) => holds(term.conditions[index])));
    if (kind === 'sum' || kind === 'constant') {
      return term.parts.reduce(
        (total, { atom, shift, factor }) => total + factor * (value(atom) >> BigInt(shift)),
        term.constant,
      );
    }
    return args.map(value).reduce((a, b) => MEANING[kind === 'product' ? 'mul' : kind](term.width, a, b));
  };
  const value = (term) => {
    if (!known.has(term)) known.set(term, wrap(term.width, compute(term)));
    return known.get(term);
  };
  return { value, holds };
}

const number = fc.oneof(
  fc.bigInt(-9n, 40n),
  fc
    .tuple(fc.bigInt(0n, 64n), fc.bigInt(0n, 64n), fc.bigInt(-1n, 1n))
    .map(([high, low, off]) => (1n << high) - (low > 31n ? 0n : 1n << low) + off),
  fc.bigInt(0n, 1n << 64n),
);
const COMMON = ['add', 'sub', 'and', 'or', 'shl', 'lshr', 'ashr', 'zext', 'sext', 'wide', 'select'];
const step = fc.record({
  kind: fc.constantFrom(...Object.keys(MEANING), ...COMMON, ...COMMON),
  picks: fc.array(fc.nat(5), { minLength: 3, maxLength: 3 }),
  constant: fc.option(number, { freq: 2 }),
  bits: fc.constantFrom(1, 3, 8, 12, 15),
});
const inputSet = fc.record({
  x: number,
  y: number,
  z: number,
  small: fc.oneof(fc.bigInt(0n, 1000n), fc.constantFrom(0n, 1000n)),
  tid: fc.bigInt(0n, 95n),
});

/** Each entry pairs a term with the values that it should have. */
function applyStep(tools, pool, { kind, picks, constant, bits }) {
  const { graph, width } = tools;
  const [a, picked, c] = picks.map((pick) => pool.at(-1 - (pick % pool.length)));
  const fixed = (value, at) => ({ term: graph.constant(at, value), values: a.values.map(() => wrap(at, value)) });
  const entry = (term, value) => ({ term, values: a.values.map((_, run) => wrap(width, value(run))) });
  if (kind === 'zext' || kind === 'sext') {
    return entry(tools[kind](tools.trunc(a.term, bits), width), (run) =>
      (kind === 'zext' ? wrap : signed)(bits, a.values[run]),
    );
  }
  if (kind === 'select')
    return entry(
      tools.select(tools.ult(c.term, bits), a.term, picked.term),
      (run) => (c.values[run] < bits ? a : picked).values[run],
    );
  const b = /sh[lr]/.test(kind)
    ? fixed(wrap(7, constant ?? BigInt(bits)), 32)
    : constant === null
      ? picked
      : fixed(constant, width);
  if (kind === 'wide') {
    const [extend, read] = bits % 2 ? [tools.sext, signed] : [tools.zext, wrap];
    const operation = bits > 8 ? 'mul' : 'add';
    const whole = tools[operation](extend(a.term, 2 * width), extend(b.term, 2 * width));
    const value = (run) =>
      MEANING[operation](0, read(width, a.values[run]), read(width, b.values[run])) >> BigInt(width - picks[2]);
    return entry(tools.trunc(tools.lshr(whole, width - picks[2]), width), value);
  }
  const term = tools[kind](a.term, b.term);
  return entry(term.width === 1 ? tools.zext(term, width) : term, (run) =>
    MEANING[kind](width, a.values[run], b.values[run]),
  );
}

test('normal forms keep the value of random operations', () => {
  const program = fc.record({
    width: fc.constantFrom(16, 32, 64),
    lowBits: fc.constantFrom(0, 4),
    steps: fc.array(step, { minLength: 4, maxLength: 12 }),
    inputs: fc.array(inputSet, { minLength: 8, maxLength: 8 }),
    bound: number,
    ofIndex: fc.constantFrom(false, false, true),
  });
  const property = fc.property(program, ({ width, lowBits, steps, inputs, bound, ofIndex }) => {
    const tools = builder(width, { lowBits });
    const { graph } = tools;
    const pool = (ofIndex ? ['x', 'tid', 'tid', 'tid'] : ['z', 'small', 'y', 'x']).map((name) => ({
      term: tools[name],
      values: inputs.map((set) => wrap(width, set[name])),
    }));
    for (const each of steps) pool.push(applyStep(tools, pool, each));
    const path = conditionOf(graph, tools.slt(pool.at(-3).term, bound));
    for (const [run, set] of inputs.entries()) {
      const { value, holds } = interpreter(set);
      for (const { term, values } of pool) {
        const narrowed = rebuild(graph, term, (operand) => restrict(graph, operand, path));
        const forms = holds(path) ? [term, restrict(graph, term, path), assuming(graph, term, path), narrowed] : [term];
        if (forms.some((form) => value(form) !== values[run]))
          expect(forms.map(value)).toEqual(forms.map(() => values[run]));
        if (![term, ...operandsOf(term)].every((each) => value(each) <= maxOf(each)))
          throw new Error('a value exceeds its bound');
      }
    }
  });
  fc.assert(property, { seed: RUNS, numRuns: RUNS });
});
