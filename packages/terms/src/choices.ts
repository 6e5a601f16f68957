// A join, a `selp` and a guarded write all give a choice. A predicate is a choice of 1 and 0. Choices are flat, so the
// order of the tests does not show: `p ? (q ? x : y) : y` and `q ? (p ? x : y) : y` are both {p ∧ q → x; ¬(p ∧ q) → y}.
import { ALWAYS, NEVER } from './conditions.js';
import type { Graph } from './graph.js';
import { greatest } from './numbers.js';
import { maxOf } from './ranges.js';
import { byId, type Condition, isConstant, type Term } from './term.js';

export type Alternative = readonly [Condition, Term];

/** Beyond this, choices stay nested: flattening a long run of guarded writes would take quadratic time. */
const MOST_FLATTENED = 10;

export function alternativesOf(term: Term): Alternative[] {
  return term.kind === 'choice' ? term.args.map((value, index) => [term.conditions[index]!, value]) : [[ALWAYS, term]];
}

export const isChoiceOfConstants = (term: Term): boolean => term.kind === 'choice' && term.args.every(isConstant);

function mayFlatten(values: readonly Term[]): boolean {
  const most = Math.max(MOST_FLATTENED, values.length);
  let count = 0;
  for (let at = 0; at < values.length; at++) count += values[at]!.kind === 'choice' ? values[at]!.args.length : 1;
  return count <= most || new Set(values.flatMap((it) => (it.kind === 'choice' ? it.args : it))).size <= most;
}

const choiceOf = (graph: Graph, values: Term[], conditions: Condition[]): Term =>
  graph.term('choice', values[0]!.width, values, { conditions, max: greatest(values.map(maxOf)) });

/** Each value where its condition holds. Those must exclude each other and cover `care`, outside which anything goes. */
export function chooseAmong(graph: Graph, whens: readonly Condition[], values: readonly Term[], care = ALWAYS): Term {
  const { conditions } = graph;
  const flatten = mayFlatten(values);
  const merged = new Map<Term, Condition>();
  const add = (leaf: Term, when: Condition) => {
    const condition = conditions.constrain(when, care);
    if (condition !== NEVER) merged.set(leaf, conditions.or(merged.get(leaf) ?? NEVER, condition));
  };
  for (let at = 0; at < values.length; at++) {
    const value = values[at]!;
    if (!flatten || value.kind !== 'choice') add(value, whens[at]!);
    else value.args.forEach((leaf, inner) => void add(leaf, conditions.and(whens[at]!, value.conditions[inner]!)));
  }
  const leaves = Array.from(merged.keys());
  if (leaves.length === 1) return leaves[0]!;
  if (leaves.length > 2) leaves.sort(byId);
  else if (leaves[0]!.id > leaves[1]!.id) leaves.reverse();
  return choiceOf(
    graph,
    leaves,
    leaves.map((leaf) => merged.get(leaf)!),
  );
}

export function choose(graph: Graph, alternatives: readonly Alternative[], care = ALWAYS): Term {
  const whens = alternatives.map((alternative) => alternative[0]);
  const values = alternatives.map((alternative) => alternative[1]);
  return chooseAmong(graph, whens, values, care);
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
  return chooseAmong(graph, [condition, conditions.not(condition)], [then, otherwise], care);
}

/** Drops the alternatives that a path excludes. */
export function restrict(graph: Graph, term: Term, path: Condition): Term {
  if (term.kind !== 'choice' || path === ALWAYS) return term;
  let value = term;
  while (value.kind === 'choice' && value.conditions.some((each) => graph.conditions.constrain(each, path) !== each)) {
    value = chooseAmong(graph, value.conditions, value.args, path);
  }
  return value;
}

export function predicate(graph: Graph, condition: Condition): Term {
  const zero = graph.constant(1, 0n);
  const one = graph.constant(1, 1n);
  if (condition === ALWAYS || condition === NEVER) return condition === ALWAYS ? one : zero;
  const conditions = [graph.conditions.not(condition), condition];
  return zero.id < one.id
    ? graph.term('choice', 1, [zero, one], { conditions })
    : graph.term('choice', 1, [one, zero], { conditions: conditions.reverse() });
}
