import { cached } from '@asmgold/base';
import { partsOf, type Term, trailingZeros } from '@asmgold/terms';
import type { Values } from './values.js';

const COUNTS_BY_ONE = /^%(?:tid|ctaid|laneid)\b/;
const DEPTH = 6;

/**
 * Gives the exponent of the smallest step that an address takes between threads or trips, which bounds its
 * alignment. `unknown` is the exponent for a parameter or a loaded value: 0 assumes the worst, `Infinity` the best.
 */
export function strideFinder({ graph, trace }: Values, unknown: number): (term: Term) => number {
  const variables = new Map(trace.loops.flatMap((run) => run.variables.map((each) => [each.value, each] as const)));
  const known = new Map<Term, number>();
  function ofAtom(atom: Term, depth: number): number {
    if (atom.kind === 'sum') return stride(atom, depth - 1);
    // ptxas decides where a variable lies.
    if (atom.name.startsWith('&')) return Infinity;
    if (COUNTS_BY_ONE.test(atom.name)) return 0;
    const variable = variables.get(atom);
    if (variable?.next === undefined) return unknown;
    const gain = graph.apply('sub', atom.width, [variable.next, atom]);
    const perTrip = gain.constant === 0n ? Infinity : trailingZeros(gain.constant);
    return Math.min(perTrip, stride(gain, depth - 1), stride(variable.initial, depth - 1));
  }
  function stride(term: Term, depth: number): number {
    if (depth === 0) return unknown;
    const ofParts = () =>
      partsOf(term).map(({ atom, shift, factor }) => trailingZeros(factor) + Math.max(0, ofAtom(atom, depth) - shift));
    return cached(known, term, () => Math.min(...ofParts()));
  }
  return (term) => stride(term, DEPTH);
}
