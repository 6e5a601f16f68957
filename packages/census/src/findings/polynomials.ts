// Terms read as plain integers, as if nothing wrapped, with a remainder written as `n - d * (n / d)`.
// No proof could rest on this, but it shows what the source said through any extension and truncation.

import { cached } from '@asmgold/base';
import { signed, type Term } from '@asmgold/terms';

/** Coefficients by monomial: its symbols in order, each ended by a blank. */
export type Polynomial = ReadonlyMap<string, bigint>;

const MOST_MONOMIALS = 32;
const DEPTH = 16;
/** What a sum takes of an atom from this bit up only corrects for a sign or for wrapping. */
const CORRECTION = 24;

export const isDivision = ({ kind }: Term): boolean => /^[us](?:div|rem)$/.test(kind);

/** One symbol for the quotient of a division's operands. It starts with the width. */
export const quotientOf = ({ width, args }: Term): string => `q${width}:${args[0]!.id}/${args[1]!.id} `;

export function quotientsIn(polynomial: Polynomial): string[] {
  return [...polynomial.keys()].flatMap((monomial) => monomial.match(/q\S+ /g) ?? []);
}

const single = (monomial: string, coefficient = 1n): Polynomial => new Map([[monomial, coefficient]]);
const joined = (a: string, b: string) =>
  a && b
    ? (a + b)
        .split(/(?<= )/)
        .sort()
        .join('')
    : a + b;

/** `total + a * b` */
function plusProduct(total: Polynomial, a: Polynomial, b: Polynomial): Polynomial {
  const result = new Map(total);
  for (const [left, first] of a) {
    for (const [right, second] of b) {
      const monomial = joined(left, right);
      const coefficient = (result.get(monomial) ?? 0n) + first * second;
      if (coefficient === 0n) result.delete(monomial);
      else result.set(monomial, coefficient);
    }
  }
  return result;
}

const ZERO: Polynomial = new Map();
const isSmall = (polynomial: Polynomial) =>
  polynomial.size <= MOST_MONOMIALS && [...polynomial.keys()].every(({ length }) => length < 200);

export class Polynomials {
  private readonly known = new Map<Term, Polynomial>();

  of(term: Term, depth = DEPTH): Polynomial {
    return cached(this.known, term, () => {
      const opened = depth > 0 ? this.open(term, (inner) => this.of(inner, depth - 1)) : undefined;
      return opened && isSmall(opened) ? opened : single(`${term.id} `);
    });
  }

  private open(term: Term, of: (inner: Term) => Polynomial): Polynomial | undefined {
    const { kind, width, args } = term;
    if (kind === 'sum' || kind === 'constant') {
      let total = term.constant === 0n ? ZERO : single('', signed(width, term.constant));
      for (const { atom, shift, factor } of term.parts) {
        if (shift >= CORRECTION) continue;
        const part = shift === 0 ? of(atom) : single(`${atom.id}>${shift} `);
        total = plusProduct(total, part, single('', signed(width, factor)));
      }
      return total;
    }
    if (kind === 'product' || kind === 'mul') {
      const factors = args.map(of);
      const size = factors.reduce((product, factor) => product * factor.size, 1);
      return size > MOST_MONOMIALS ? undefined : factors.reduce((a, b) => plusProduct(ZERO, a, b));
    }
    if (kind.endsWith('div')) return single(quotientOf(term));
    if (kind.endsWith('rem')) return plusProduct(of(args[0]!), of(args[1]!), single(quotientOf(term), -1n));
    if (kind !== 'choice' || args.length !== 2) return undefined;
    // Compilers give a 64-bit division a 32-bit twin, for small operands. The wide one speaks for both.
    const arms = args.map(of);
    const divides = (arm: Polynomial, bits: number) => quotientsIn(arm).some((each) => each.startsWith(`q${bits}:`));
    const narrow = arms.findIndex((arm) => divides(arm, 32));
    return narrow !== -1 && divides(arms[1 - narrow]!, 64) ? arms[1 - narrow] : undefined;
  }
}
