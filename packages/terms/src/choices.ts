// A join, a `selp` and a guarded write all give a choice. A predicate is a choice of 1 and 0. Choices are flat, so the
// order of the tests does not show: `p ? (q ? x : y) : y` and `q ? (p ? x : y) : y` are both {p ∧ q → x; ¬(p ∧ q) → y}.
import { ALWAYS, NEVER } from './conditions.js';
import type { Graph } from './graph.js';
import { greatest } from './numbers.js';
import { maxOf } from './ranges.js';
import { type Condition, isConstant, type Term } from './term.js';

export type Alternative = readonly [Condition, Term];

/** Beyond this, choices stay nested: flattening a long run of guarded writes would take quadratic time. */
const MOST_FLATTENED = 10;

export function alternativesOf(term: Term): Alternative[] {
  return term.kind === 'choice' ? term.args.map((value, index) => [term.conditions[index]!, value]) : [[ALWAYS, term]];
}

export const isChoiceOfConstants = (term: Term): boolean => term.kind === 'choice' && term.args.every(isConstant);

function mayFlatten(alternatives: readonly Alternative[]): boolean {
  const most = Math.max(MOST_FLATTENED, alternatives.length);
  let count = 0;
  for (const alternative of alternatives) count += alternative[1].kind === 'choice' ? alternative[1].args.length : 1;
  if (count <= most) return true;
  return new Set(alternatives.flatMap(([, value]) => (value.kind === 'choice' ? value.args : value))).size <= most;
}

const choiceOf = (graph: Graph, values: Term[], conditions: Condition[]): Term =>
  graph.term('choice', values[0]!.width, values, { conditions, max: greatest(values.map(maxOf)) });

/** The conditions must exclude each other and cover `care`. Outside `care`, the result is arbitrary. */
export function choose(graph: Graph, alternatives: readonly Alternative[], care = ALWAYS): Term {
  const { conditions } = graph;
  const flatten = mayFlatten(alternatives);
  const merged = new Map<Term, Condition>();
  for (const [outer, value] of alternatives) {
    for (const [inner, leaf] of flatten ? alternativesOf(value) : [[ALWAYS, value] as const]) {
      const condition = conditions.constrain(conditions.and(outer, inner), care);
      if (condition !== NEVER) merged.set(leaf, conditions.or(merged.get(leaf) ?? NEVER, condition));
    }
  }
  const values = [...merged.keys()].sort((a, b) => a.id - b.id);
  if (values.length === 1) return values[0]!;
  return choiceOf(
    graph,
    values,
    values.map((value) => merged.get(value)!),
  );
}

export function select(graph: Graph, condition: Condition, then: Term, otherwise: Term, care = ALWAYS): Term {
  const { conditions } = graph;
  if (then.kind !== 'choice' && otherwise.kind !== 'choice') {
    const holds = conditions.constrain(condition, care);
    if (holds === ALWAYS || holds === NEVER || then === otherwise) return holds === NEVER ? otherwise : then;
    const fails = conditions.not(holds);
    return then.id < otherwise.id
      ? choiceOf(graph, [then, otherwise], [holds, fails])
      : choiceOf(graph, [otherwise, then], [fails, holds]);
  }
  const alternatives: Alternative[] = [
    [condition, then],
    [conditions.not(condition), otherwise],
  ];
  return choose(graph, alternatives, care);
}

/** Drops the alternatives that a path excludes. */
export function restrict(graph: Graph, term: Term, path: Condition): Term {
  if (term.kind !== 'choice' || path === ALWAYS) return term;
  let value = term;
  while (value.kind === 'choice' && value.conditions.some((each) => graph.conditions.constrain(each, path) !== each)) {
    value = choose(graph, alternativesOf(value), path);
  }
  return value;
}

export function predicate(graph: Graph, condition: Condition): Term {
  const [zero, one] = [graph.constant(1, 0n), graph.constant(1, 1n)];
  if (condition === ALWAYS || condition === NEVER) return condition === ALWAYS ? one : zero;
  const conditions = [graph.conditions.not(condition), condition];
  return zero.id < one.id
    ? graph.term('choice', 1, [zero, one], { conditions })
    : graph.term('choice', 1, [one, zero], { conditions: conditions.reverse() });
}
