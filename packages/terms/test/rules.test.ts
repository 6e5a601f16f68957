// Runs the rules themselves, on symbolic operands, and has Z3 prove each rewrite that they make.
import { afterAll, describe, expect, test } from 'vitest';
import { init, killThreads } from 'z3-solver';
import { assuming, conditionOf, RULE_FAMILIES } from '../src/index.js';
import { maxOf } from '../src/ranges.js';
import { reciprocal } from '../src/rules/division.js';
import { EXAMPLES } from './support/examples.js';
import { builder } from './support/expressions.js';
import { literal, Script } from './support/smt.js';

const z3 = await init();
// A bound in steps, so a proof that is too hard fails on every machine alike.
z3.setParam('rlimit', 20_000_000);
z3.setParam('rewriter.som', true);
const context = z3.Context('rules');
afterAll(() => killThreads(z3.em));

/** `unsat` when the claim holds for every value of its inputs. */
async function refute(state, tactics = ['simplify', 'fpa2bv', 'simplify', 'qfbv']) {
  const script = new Script();
  const claim = state(script);
  const solver = context.AndThen(...tactics).solver();
  solver.fromString(`${script.lines.join('\n')}(assert (not ${claim}))`);
  const answer = await solver.check();
  solver.release();
  return answer;
}

function refuteRewrite({ node, result }) {
  return refute((script) => {
    if (node.kind === 'float') return script.sameFloat(node, result);
    const value = script.value(result);
    return `(and (= ${script.value(node)} ${value}) (bvule ${value} ${literal(result.width, maxOf(result))}))`;
  });
}

/** Every rewrite that one family makes while `build` runs. */
function rewritesOf(family, build, width, options) {
  const rewrites = [];
  const recording = (rule) => ({
    ...rule,
    rewrite(graph, node) {
      const result = rule.rewrite(graph, node);
      if (result) rewrites.push({ rule: rule.name, node, result });
      return result;
    },
  });
  const others = RULE_FAMILIES.map((each) => (each.name === family.name ? undefined : each));
  const families = others.map((each) => each ?? { ...family, rules: family.rules.map(recording) });
  build(builder(width, { families, ...options }));
  return rewrites;
}

async function expectProved(rewrites) {
  for (const rewrite of rewrites) {
    const { rule, node } = rewrite;
    const operands = node.args.map((arg) => (arg.kind === 'constant' ? arg.constant : arg.kind));
    expect(await refuteRewrite(rewrite), `${rule}: ${node.kind} ${node.name} of ${operands}`).toBe('unsat');
  }
}

describe.each(RULE_FAMILIES)('$name', (family) => {
  const { widths, build } = EXAMPLES[family.name];

  test.each(widths)('each rule fires and is proved at %i bits', async (width) => {
    const rewrites = rewritesOf(family, build, width);
    const fired = new Set(rewrites.filter(({ node }) => node.args[0].width === width).map(({ rule }) => rule));
    const expected = family.rules.map(({ name }) => name);
    expect([...fired].sort()).toEqual(expected.sort());
    await expectProved(rewrites);
  });
});

const familyNamed = (name) => RULE_FAMILIES.find((family) => family.name === name);

// With other signs on each side, Z3 has to compare two multipliers, which it can do only in a small format.
test('signs move between factors, as is proved at 8 bits', async () => {
  const build = ({ x, y, z, top, xor, float }) => {
    const negated = float('neg', {}, x);
    float('mul', { rounding: 'rm' }, y, negated);
    float('mul', { rounding: 'rz' }, xor(y, top), negated);
    float('fma', { rounding: 'rn' }, y, negated, xor(z, top));
    float('round', { rounding: 'rn' }, float('mul', { rounding: 'rz' }, negated, z));
  };
  await expectProved(rewritesOf(familyNamed('floats'), build, 8));
});

test('comparisons are proved with their low bits tested one by one', async () => {
  await expectProved(rewritesOf(familyNamed('comparisons'), EXAMPLES.comparisons.build, 32, { lowBits: 4 }));
});

test.each([8, 32, 64])('what a path condition says of a sum is proved at %i bits', async (width) => {
  const { graph, x, y, add, sub, mul, and, zext, sext, slt, ult, sdiv, srem, urem } = builder(width);
  for (const [term, test] of [
    [sext(x, 2 * width), slt(1, x)],
    [sext(x, 2 * width), slt(x, 0)],
    [zext(add(x, -2), 2 * width), slt(1, x)],
    [zext(sub(0, x), 2 * width), slt(x, 0)],
    [mul(sext(x, 2 * width), zext(y, 2 * width)), slt(1, x)],
    [zext(add(x, 7), 2 * width), ult(x, 100)],
    [sdiv(x, 32), slt(1, x)],
    // Z3 cannot see through a wider divider.
    ...(width === 8 ? [sdiv, srem, urem] : []).map((divide) => [divide(x, y), and(slt(1, x), slt(0, y))]),
  ]) {
    const condition = conditionOf(graph, test);
    const simpler = assuming(graph, term, condition);
    expect(simpler).not.toBe(term);
    expect(
      await refute(
        (script) => `(=> ${script.condition(condition)} (= ${script.value(term)} ${script.value(simpler)}))`,
      ),
    ).toBe('unsat');
  }
});

test.each([16, 32, 64])('each reciprocal gives the quotient of any number of %i bits', async (width) => {
  const max = (1n << BigInt(width)) - 1n;
  for (const divisor of [3n, 7n, 10n, 641n, 12345n, max - 1n]) {
    const { multiplier, shift } = reciprocal(divisor, max, width);
    const claim = (script) => {
      script.lines.push('(declare-const x Int)');
      return `(=> (<= 0 x ${max}) (= (div x ${divisor}) (div (* x ${multiplier}) ${1n << BigInt(shift)})))`;
    };
    expect(await refute(claim, ['simplify', 'smt']), `by ${divisor}`).toBe('unsat');
  }
});

test('tests of the thread index are proved, and are one node where they pick the same threads', async () => {
  const tools = ({ tid, add, and, xor, mul, lshr, shl, umin, urem, eq, ult, slt, select }) => [
    eq(tid, 0),
    eq(add(and(tid, 3), select(ult(tid, 4), 0, 1)), 0),
    ult(xor(tid, lshr(tid, 2)), 40),
    slt(mul(tid, tid), 900),
    eq(urem(umin(tid, 70), 3), 1),
    ult(shl(1, and(tid, 7)), 9),
  ];
  await expectProved(rewritesOf(familyNamed('comparisons'), tools, 32));
  const [first, second] = tools(builder(32));
  expect(first).toBe(second);
});

describe('a wrong rule is refuted', () => {
  const wrong = (family, operation, rewrite) => ({
    name: family,
    rules: [{ name: 'wrong', operations: [operation], rewrite }],
  });

  test('a shift amount that wraps, as in JavaScript', async () => {
    const family = wrong('integer linear form', 'shl', (graph, { width, args: [value, amount] }) =>
      graph.apply('mul', width, [value, graph.constant(width, 1n << (amount.constant % 32n))]),
    );
    const rewrites = rewritesOf(family, ({ x, shl }) => [shl(x, 31), shl(x, 32)], 32);
    expect([await refuteRewrite(rewrites[0]), await refuteRewrite(rewrites[1])]).toEqual(['unsat', 'sat']);
  });

  test('a float comparison that forgets NaN', async () => {
    const family = wrong('floats', 'fcompare', (graph, { args }) => graph.term('fcompare', 1, args, { name: 'ge' }));
    const [rewrite] = rewritesOf(family, ({ x, y, fcompare }) => fcompare('geu', x, y), 32);
    expect(await refuteRewrite(rewrite)).toBe('sat');
  });
});
