// Sets each count against running the loop, on counters of 8 bits.
import { Budget } from '@asmgold/base';
import { ALWAYS, Graph, RULE_FAMILIES } from '@asmgold/terms';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { after, countOf, holds } from '../src/loops/counts.js';
import { substitution } from '../src/loops/substitute.js';

const signedOf = (value) => BigInt.asIntN(8, value);
const unsignedOf = (value) => BigInt.asUintN(8, value);
const MEANINGS = { eq: (a, b) => a === b, ult: (a, b) => a < b, slt: (a, b) => signedOf(a) < signedOf(b) };

const relation = fc.record({ kind: fc.constantFrom('eq', 'ult', 'slt'), swaps: fc.boolean(), negates: fc.boolean() });
const isTrue = ({ kind, swaps, negates }, a, b) => MEANINGS[kind](swaps ? b : a, swaps ? a : b) !== negates;
function conditionOf(graph, { kind, swaps, negates }, a, b) {
  const condition = holds(graph, kind, swaps ? b : a, swaps ? a : b);
  return negates ? graph.conditions.not(condition) : condition;
}

const byte = fc.oneof(fc.constantFrom(0n, 1n, 2n, 3n, 126n, 127n, 128n, 129n, 254n, 255n), fc.bigInt(0n, 255n));
const operand = fc.record({ value: byte, isKnown: fc.boolean(), mask: fc.constantFrom(255n, 255n, 252n, 124n) });
const loops = fc.record({
  first: operand,
  limit: operand,
  step: fc.constantFrom(1n, -1n, 2n, 4n, -4n, 3n, -3n, 5n),
  stays: relation,
  guard: fc.option(relation),
});

/** `if (guard(i, limit)) do i += step; while (stays(i, limit))`. False where it has no count, or is not entered. */
function check({ step, stays, guard, ...operands }) {
  const graph = new Graph(new Budget(1e6), RULE_FAMILIES);
  const number = (value, width = 8) => graph.constant(width, value);
  const given = new Map();
  const [first, limit] = [operands.first, operands.limit].map(({ value, isKnown, mask }, index) => {
    given.set(graph.input(`input ${index}`, 8), number(value));
    const whole = isKnown ? number(value) : graph.input(`input ${index}`, 8);
    return { term: graph.apply('and', 8, [whole, number(mask)]), value: value & mask };
  });
  if (guard && !isTrue(guard, first.value, limit.value)) return false;

  const entry = guard ? conditionOf(graph, guard, first.term, limit.term) : ALWAYS;
  const counter = graph.fresh('variable', 8, 1);
  const back = graph.conditions.and(entry, conditionOf(graph, stays, counter, limit.term));
  const start = graph.apply('add', 8, [first.term, number(step)]);
  const progressionOf = (term) => (term === counter ? { start, step: unsignedOf(step) } : { start: term, step: 0n });
  const count = countOf({ graph, entry, back, test: 0 }, [counter, limit.term], progressionOf);
  if (count === undefined) return false;

  const valueIn = (trip) => unsignedOf(first.value + step * (trip + 1n));
  let trips = 1n;
  while (trips < 300n && isTrue(stays, valueIn(trips - 1n), limit.value)) trips++;
  const total = substitution(graph, 0, given)(count.total).constant;
  // The test that was found may be weaker than the loop's own, which then leaves sooner.
  const own = (value) => conditionOf(graph, stays, value, limit.term);
  const isOwnTest = count.staysIn(counter) === own(after(graph, start, number(step), counter));
  expect(isOwnTest ? trips === total : trips <= total).toBe(true);
  expect(total <= count.most).toBe(true);

  const trip = graph.fresh('variable', 64, 2);
  count.widen(trip);
  const value = after(graph, start, number(step), trip);
  for (const each of [0n, trips / 2n, trips - 1n]) {
    const at = substitution(graph, 0, new Map([...given, [trip, number(each, 64)]]));
    expect(at(graph.apply('zext', 64, [value])).constant).toBe(valueIn(each));
    expect(at(graph.apply('sext', 64, [value])).constant).toBe(BigInt.asUintN(64, signedOf(valueIn(each))));
  }
  return true;
}

test('a count is the number of trips, and a counter that it widens does not wrap', () => {
  let counted = 0;
  const numRuns = Number(process.env.FUZZ_RUNS ?? 3000);
  fc.assert(
    fc.property(loops, (loop) => void (check(loop) && counted++)),
    { seed: 1, numRuns },
  );
  expect(counted).toBeGreaterThan(numRuns / 20);
});
