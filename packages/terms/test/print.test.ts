import { expect, test } from 'vitest';
import { conditionOf, printCondition, printTerm } from '../src/index.js';
import { builder } from './support/expressions.js';

const { graph, x, y, add, and, mul, sub, udiv, ult, select } = builder(32);

test('a sum is printed by its bit fields', () => {
  expect(printTerm(add(and(x, 0xf0), mul(y, 3)))).toBe('(16*x[4:8] + 3*y):32');
  expect(printTerm(sub(sub(x, y), 0x12345))).toBe('(x - y - 0x12345):32');
});

test('a choice and a condition are printed by their tests', () => {
  expect(printTerm(select(ult(x, 7), y, 0))).toBe('{x < 7 → y; x ≥ 7 → 0}');
  const either = graph.conditions.or(conditionOf(graph, ult(x, 7)), conditionOf(graph, ult(2, y)));
  expect(printCondition(either)).toBe('(y ≥ 3 ∨ x < 7)');
});

test('what lies too deep is printed as an id', () => {
  const inner = udiv(x, y);
  expect(printTerm(udiv(inner, x), 1)).toBe(`udiv(#${inner.id}, x)`);
});
