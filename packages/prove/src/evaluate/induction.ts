// Loop variables that gain a fixed amount each trip, written in terms of the number of trips made.

import type { Graph } from '@asmgold/terms';
import { type Condition, conditionOf, isConstant, mask, predicate, resize, type Term } from '@asmgold/terms';
import type { Program } from './program.js';
import type { Trace } from './trace.js';

export interface Induction {
  stride: Term;
  /** For a stride of ±1: values, fixed during the loop, at which the loop ends when the variable reaches them. */
  limits: Term[];
}

const holds = (graph: Graph, kind: 'eq' | 'slt' | 'ult', a: Term, b: Term) =>
  conditionOf(graph, graph.apply(kind, 1, [a, b]));

/** By slot, from the trace of one loop that was run on its own. */
export function findInductions(graph: Graph, { body }: Program, { loops, steps }: Trace): Map<number, Induction> {
  const { variables, identity, back, loop } = loops[0]!;
  const compared = loop.blocks.flatMap(({ start, end }) =>
    body.slice(start, end).flatMap((statement, offset) => {
      const operands =
        statement.kind === 'instruction' && statement.opcode === 'setp' && steps[start + offset]?.operands;
      return operands ? [operands] : [];
    }),
  );
  const inductions = new Map<number, Induction>();
  for (const { slot, value, next } of variables) {
    if (next === undefined || value.width === 1 || value.width > 64) continue;
    const stride = graph.apply('sub', value.width, [next, value]);
    if (stride.loop >= identity) continue;
    const isUnit = isConstant(stride) && (stride.constant === 1n || stride.constant === mask(value.width));
    const stopsAt = (limit: Term) => {
      const [low, high] = stride.constant === 1n ? [next, limit] : [limit, next];
      const differs = graph.conditions.not(holds(graph, 'eq', low, high));
      const tests = [differs, holds(graph, 'slt', low, high), holds(graph, 'ult', low, high)];
      return tests.some((test) => graph.conditions.implies(back, test));
    };
    graph.budget.spend(compared.length >> 3);
    const others = isUnit ? compared.filter((operands) => operands.includes(next)).flat() : [];
    const limits = others.filter((other) => other.loop < identity && other.width === value.width && stopsAt(other));
    inductions.set(slot, { stride, limits });
  }
  return inductions;
}

/**
 * initial + stride · trips. A counter that starts short of its limit stops there before it can wrap. So
 * `i + 1 < n` is `i + 1 != n`, and extending the counter is the same as counting in a wider register.
 */
export function closedForm(
  graph: Graph,
  { stride, limits }: Induction,
  initial: Term,
  trips: Term,
  entry: Condition,
): Term {
  const after = (start: Term, step: Term) =>
    graph.apply('add', start.width, [
      start,
      graph.apply('mul', start.width, [step, resize(graph, trips, start.width)]),
    ]);
  const value = after(initial, stride);
  const next = graph.apply('add', value.width, [value, stride]);
  for (const limit of limits) {
    const ascending = (counter: Term): [Term, Term] => (stride.constant === 1n ? [counter, limit] : [limit, counter]);
    for (const [less, extend] of [
      ['slt', 'sext'],
      ['ult', 'zext'],
    ] as const) {
      if (!graph.conditions.implies(entry, holds(graph, less, ...ascending(initial)))) continue;
      graph.assume(less, ascending(next), predicate(graph, graph.conditions.not(holds(graph, 'eq', next, limit))));
      if (value.width === trips.width) continue;
      const wideStride = graph.apply('sext', trips.width, [stride]);
      const wide = after(graph.apply(extend, trips.width, [initial]), wideStride);
      graph.assume(extend, [value], wide);
      graph.assume(extend, [next], graph.apply('add', wide.width, [wide, wideStride]));
    }
  }
  return value;
}
