// Every integer comparison comes down to whether one term lies in an interval. This peels offsets,
// scales and extensions off that term, so that tests of one value end at one subject:
//
//   x + 5 <u 9          x < 4 ∨ x ≥ 2³² − 5       the offset moves into the interval, which wraps
//   x <s 0              x ≥ 2³¹                   a signed test is an interval too
//   (x >> 4) == 2       x ≥ 32 ∧ x < 48           a shift scales the interval
//   7 − x <u 3          x ≥ 5 ∧ x < 8             the leading factor is made positive
//   x <s y              one test of the 33-bit difference, which `y >s x` shares
import { alternativesOf, isChoiceOfConstants } from './choices.js';
import { ALWAYS, NEVER } from './conditions.js';
import { lowBitsOf } from './counts.js';
import type { Graph } from './graph.js';
import { bitLength, mask, power, trailingZeros, wrap } from './numbers.js';
import { fieldsOf, maxOf, partsOf, partsOfFields, spanOf } from './ranges.js';
import { affine, slice, sum } from './sums.js';
import { testByTable } from './tables.js';
import { type Condition, type Field, isConstant, type Term, viewsOf } from './term.js';

/** How many terms deep a test is pushed. */
const DEPTH = 6;
/** Of the difference by which two values of 32 bits are compared. */
const COMPARED_WIDTH = 33;
/** Of one term's tests. A `switch` may make thousands. */
const MOST_REMEMBERED = 16;

const divideUp = (value: bigint, exponent: number) => (value + mask(exponent)) >> BigInt(exponent);

/** `(term - start) mod 2^width < count`, given how to test `term < threshold`. */
function interval(graph: Graph, width: number, start: bigint, count: bigint, below: (threshold: bigint) => Condition) {
  const from = wrap(width, start);
  const to = from + count;
  const upToEnd = graph.conditions.andNot(below(to), below(from));
  return to > power(width) ? graph.conditions.or(upToEnd, below(to - power(width))) : upToEnd;
}

/** `subject < threshold`, with the subject's low bits as tests of their own where it is a count. */
function test(graph: Graph, subject: Term, threshold: bigint): Condition {
  const tabulated = testByTable(graph, subject, threshold);
  if (tabulated) return tabulated;
  const { conditions } = graph;
  const views = viewsOf(subject);
  views.clearBits ??= Array.from({ length: lowBitsOf(subject) }, (_, index) =>
    conditions.below(slice(graph, subject, index, 1), 1n),
  );
  const bits = views.clearBits.length;
  const below = (limit: bigint) =>
    limit === 0n ? NEVER : limit > maxOf(subject) ? ALWAYS : conditions.below(subject, limit);
  if (wrap(bits, threshold) === 0n) return below(threshold);
  let lowBelow = NEVER;
  for (let index = 0; index < bits; index++) {
    const isClear = views.clearBits[index]!;
    lowBelow = threshold & power(index) ? conditions.or(isClear, lowBelow) : conditions.and(isClear, lowBelow);
  }
  const floor = threshold - wrap(bits, threshold);
  return conditions.or(below(floor), conditions.and(below(floor + power(bits)), lowBelow));
}

/** `term < threshold`, for a term with nothing left to peel at this width. */
function subjectBelow(graph: Graph, term: Term, threshold: bigint, depth: number): Condition {
  const { conditions } = graph;
  if (isChoiceOfConstants(term) || (depth >= 0 && term.kind === 'choice' && term.args.some(isConstant))) {
    return alternativesOf(term)
      .map(([condition, value]) => conditions.and(condition, within(graph, value, 0n, threshold, depth)))
      .reduce((a, b) => conditions.or(a, b));
  }
  const part = term.parts.length === 1 ? term.parts[0] : undefined;
  if (depth >= 0 && part?.factor === 1n && term.constant === 0n) {
    const isWhole = maxOf(part.atom) < power(part.shift + term.width);
    if (isWhole) return within(graph, part.atom, 0n, threshold * power(part.shift), depth);
  }
  return (depth >= 0 ? byBounds(graph, term, threshold, depth) : undefined) ?? test(graph, term, threshold);
}

/**
 * Where a sum is a signed value of any size plus a rest that is small, that value alone decides outside a narrow band.
 * Saying so shows that `tid < n` holds only if `n > 0`.
 */
function byBounds(graph: Graph, term: Term, threshold: bigint, depth: number): Condition | undefined {
  if (term.kind !== 'sum' || term.width !== COMPARED_WIDTH) return undefined;
  const fields = fieldsOf(term);
  const large = fields.find(
    ({ atom, length }) => atom.loop === 0 && atom.kind !== 'sum' && length === COMPARED_WIDTH - 2,
  )?.atom;
  if (large === undefined) return undefined;
  const [own, rest] = [true, false].map((isOwn) => fields.filter(({ atom }) => (atom === large) === isOwn)) as [
    Field[],
    Field[],
  ];
  const { low, high } = spanOf(rest);
  const { low: least, high: most } = spanOf(own);
  const floor = wrap(term.width, term.constant + low + least);
  if (rest.length === 0 || high - low >= power(COMPARED_WIDTH - 2)) return undefined;
  if (floor + (high - low) + (most - least) > mask(term.width)) return undefined;
  const value = sum(graph, term.width, -least, partsOfFields(own));
  const below = (limit: bigint) => within(graph, value, 0n, limit, depth);
  const { conditions } = graph;
  const inBand = conditions.and(below(threshold - floor), test(graph, term, threshold));
  return conditions.or(below(threshold - floor - (high - low)), inBand);
}

/** `(term - start) mod 2^width < count`. */
export function within(graph: Graph, term: Term, start: bigint, count: bigint, depth = DEPTH): Condition {
  const { width } = term;
  if (count <= 0n || count > mask(width)) return count <= 0n ? NEVER : ALWAYS;
  if (isConstant(term)) return wrap(width, term.constant - start) < count ? ALWAYS : NEVER;
  if (depth < DEPTH) return peeled(graph, term, start, count, depth);
  const views = viewsOf(term);
  views.intervals ??= [];
  const known = views.intervals.find((each) => each.start === start && each.count === count);
  const condition = known?.condition ?? peeled(graph, term, start, count, depth);
  if (!known && views.intervals.length < MOST_REMEMBERED) views.intervals.push({ start, count, condition });
  return condition;
}

function peeled(graph: Graph, term: Term, start: bigint, count: bigint, depth: number): Condition {
  const { width } = term;
  graph.budget.spend();
  const parts = partsOf(term);
  const from = wrap(width, start - term.constant);

  const zeros = trailingZeros(parts.reduce((all, { factor }) => all | factor, 0n));
  if (zeros > 0) {
    const divided = parts.map((part) => ({ ...part, factor: part.factor >> BigInt(zeros) }));
    const first = divideUp(from, zeros);
    return within(graph, sum(graph, width - zeros, 0n, divided), first, divideUp(from + count, zeros) - first, depth);
  }
  const leading = parts.find(({ factor }) => factor !== power(width - 1));
  if (leading && leading.factor > power(width - 1)) {
    return within(graph, affine(graph, width, term, -1n, term.constant), 1n - from - count, count, depth);
  }

  // Counting from the least value leaves no unreachable gap in which equal tests could disagree.
  const { low, high } = spanOf(fieldsOf(term));
  const isNarrow = high - low < mask(width);
  const least = isNarrow ? low : 0n;
  const span = isNarrow ? high - low : mask(width);
  const used = term.kind === 'sum' ? bitLength(span) : width;
  const subject = affine(graph, used, term, 1n, -least - term.constant);
  return interval(graph, width, from - least, count, (threshold) => {
    if (threshold === 0n || threshold > span) return threshold === 0n ? NEVER : ALWAYS;
    return used < width
      ? within(graph, subject, 0n, threshold, depth)
      : subjectBelow(graph, subject, threshold, depth - 1);
  });
}

const isOne = ({ constant }: Term) => constant === 1n;

/** When a one-bit term is 1. */
export function conditionOf(graph: Graph, term: Term): Condition {
  if (!isChoiceOfConstants(term)) return within(graph, term, 1n, 1n);
  return term.conditions[term.args.findIndex(isOne)]!;
}
