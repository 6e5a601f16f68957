// What a path condition says about a sum:
//
//   i ≥ 2                  zext(i − 2) is zext(i) − 2, and the sign bit of i is clear
//   x ≥ 0 and y > 0        the signed x / y is the unsigned one, and x % y is x − y·(x / y)
import type { Graph } from './graph.js';
import { within } from './intervals.js';
import { mask, power } from './numbers.js';
import { maxOf, partsOf } from './ranges.js';
import { rebuild } from './rebuild.js';
import { affine, resize, scaled, slice, sum, zeroExtend } from './sums.js';
import type { Condition, Kind, Operation, Part, Term } from './term.js';

/** For each division, the one that gives its quotient. */
const QUOTIENTS: Partial<Record<Kind, Operation>> = { udiv: 'udiv', urem: 'udiv', sdiv: 'sdiv', srem: 'sdiv' };

class Facts {
  constructor(
    private readonly graph: Graph,
    private readonly condition: Condition,
  ) {}

  /** It looks one level into the atoms of the sum. */
  simplify(term: Term): Term {
    const { graph } = this;
    return this.withFields(term, (part) => {
      const field = this.field(part, term.width);
      if (field !== undefined) return field;
      const { atom, shift } = part;
      const inner = this.atom(atom);
      return inner === atom ? undefined : resize(graph, slice(graph, inner, shift, atom.width - shift), term.width);
    });
  }

  private holds(term: Term, start: bigint, count: bigint): boolean {
    return this.graph.conditions.implies(this.condition, within(this.graph, term, start, count));
  }

  private atom(atom: Term): Term {
    if (atom.kind === 'product')
      return rebuild(this.graph, atom, (factor) => this.withFields(factor, (part) => this.field(part, factor.width)));
    const isSign = (part: Part) => part.shift > 0 && part.shift === part.atom.width - 1;
    if (atom.kind === 'sum' && atom.parts.some(isSign))
      return this.withFields(atom, (part) => (isSign(part) ? this.field(part, atom.width) : undefined));
    return this.division(atom) ?? atom;
  }

  /** What a division by zero gives fits none of these identities. */
  private division({ kind, width, args }: Term): Term | undefined {
    const { graph } = this;
    const written = QUOTIENTS[kind];
    if (written === undefined || kind === 'udiv' || !this.holds(args[1]!, 1n, mask(width))) return undefined;
    const isUnsigned = written === 'udiv' || args.every((arg) => this.holds(arg, 0n, power(width - 1)));
    const quotient = graph.apply(isUnsigned ? 'udiv' : 'sdiv', width, args);
    if (kind === 'sdiv') return quotient;
    return graph.apply('sub', width, [args[0]!, graph.apply('mul', width, [quotient, args[1]!])]);
  }

  /** `atom >> shift` as a simpler term of the given width, where the condition allows. */
  private field({ atom, shift }: Part, width: number): Term | undefined {
    const { graph } = this;
    for (const value of [0n, maxOf(atom) >> BigInt(shift)]) {
      if (this.holds(atom, value * power(shift), power(shift))) return graph.constant(width, value);
    }
    const offset = atom.constant;
    const isNegation = offset === 0n && atom.parts.length === 1 && atom.parts[0]!.factor === mask(atom.width);
    if (isNegation && shift === 0 && width > atom.width && this.holds(atom, 1n, mask(atom.width))) {
      const negated = zeroExtend(graph, affine(graph, atom.width, atom, -1n), width);
      return affine(graph, width, negated, -1n, power(atom.width));
    }
    if (offset === 0n || offset % power(shift) !== 0n || width <= atom.width) return undefined;
    const base = affine(graph, atom.width, atom, 1n, -offset);
    const wrapsFrom = power(atom.width) - offset;
    const carried = this.holds(base, 0n, wrapsFrom)
      ? offset
      : this.holds(base, wrapsFrom, offset)
        ? -wrapsFrom
        : undefined;
    if (carried === undefined) return undefined;
    const field = zeroExtend(graph, slice(graph, base, shift, atom.width - shift), width);
    return affine(graph, width, field, 1n, carried >> BigInt(shift));
  }

  private withFields(term: Term, fieldOf: (part: Part) => Term | undefined): Term {
    const fields = partsOf(term).map(fieldOf);
    if (fields.every((field) => field === undefined)) return term;
    let { constant } = term;
    const parts = partsOf(term).flatMap((part, at) => {
      const field = fields[at];
      if (field === undefined) return part;
      constant += field.constant * part.factor;
      return scaled(partsOf(field), part.factor);
    });
    return sum(this.graph, term.width, constant, parts);
  }
}

/** A term that is equal to `term` wherever the condition holds. */
export const assuming = (graph: Graph, term: Term, condition: Condition): Term =>
  new Facts(graph, condition).simplify(term);
