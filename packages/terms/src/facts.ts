// What a path condition says about a sum. After `if (i >= 2)`, `zext(i - 2)` is `zext(i) - 2`, and the
// sign bit of `i` is clear.
import type { Graph } from './graph.js';
import { within } from './intervals.js';
import { mask, power } from './numbers.js';
import { maxOf, partsOf } from './ranges.js';
import { rebuild } from './rebuild.js';
import { affine, resize, scaled, slice, sum, zeroExtend } from './sums.js';
import type { Condition, Part, Term } from './term.js';

/** `atom >> shift` as a simpler term of the given width, where the condition allows. */
function knownField(graph: Graph, { atom, shift }: Part, width: number, condition: Condition): Term | undefined {
  const holds = (term: Term, start: bigint, count: bigint) =>
    graph.conditions.implies(condition, within(graph, term, start, count));
  for (const value of [0n, maxOf(atom) >> BigInt(shift)]) {
    if (holds(atom, value * power(shift), power(shift))) return graph.constant(width, value);
  }
  const offset = atom.constant;
  const isNegation = offset === 0n && atom.parts.length === 1 && atom.parts[0]!.factor === mask(atom.width);
  if (isNegation && shift === 0 && width > atom.width && holds(atom, 1n, mask(atom.width))) {
    const negated = zeroExtend(graph, affine(graph, atom.width, atom, -1n), width);
    return affine(graph, width, negated, -1n, power(atom.width));
  }
  if (offset === 0n || offset % power(shift) !== 0n || width <= atom.width) return undefined;
  const base = affine(graph, atom.width, atom, 1n, -offset);
  const wrapsFrom = power(atom.width) - offset;
  const carried = holds(base, 0n, wrapsFrom) ? offset : holds(base, wrapsFrom, offset) ? -wrapsFrom : undefined;
  if (carried === undefined) return undefined;
  const field = zeroExtend(graph, slice(graph, base, shift, atom.width - shift), width);
  return affine(graph, width, field, 1n, carried >> BigInt(shift));
}

function withFields(graph: Graph, term: Term, fieldOf: (part: Part) => Term | undefined): Term {
  let { constant } = term;
  const parts = partsOf(term).flatMap((part) => {
    const field = fieldOf(part);
    if (field === undefined) return part;
    constant += field.constant * part.factor;
    return scaled(partsOf(field), part.factor);
  });
  return sum(graph, term.width, constant, parts);
}

/** A term that is equal to `term` wherever the condition holds. It looks into products, one level deep. */
export function assuming(graph: Graph, term: Term, condition: Condition): Term {
  const inFactor = (factor: Term) =>
    withFields(graph, factor, (part) => knownField(graph, part, factor.width, condition));
  return withFields(graph, term, (part) => {
    const field = knownField(graph, part, term.width, condition);
    if (field !== undefined || part.atom.kind !== 'product' || part.shift !== 0) return field;
    const product = rebuild(graph, part.atom, inFactor);
    return product === part.atom ? undefined : resize(graph, product, term.width);
  });
}
