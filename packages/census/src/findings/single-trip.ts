import { cached } from '@asmgold/base';
import type { LoopRun } from '@asmgold/prove';
import { declaredSizes, type PtxFunction } from '@asmgold/ptx';
import { type Condition, maxOf, NEVER, operandsOf, rebuild, resize, signed, type Term, within } from '@asmgold/terms';
import type { Finding } from './finding.js';
import type { Values } from './values.js';

const WARP = 32;
const LARGEST_BLOCK = 1024;
/** Any grid may have this many blocks. */
const LARGE_GRID = 65_535;
/** With more, a 32-bit thread index could overflow, which compiled code does not allow for either. */
const MOST_BLOCKS = 2 ** 20;
/** A test that is more involved than this is left as it is, and so may hold. */
const DEPTH = 24;

/** The most threads that `.reqntid` or `.maxntid` allows in a block, and whether the first is there to fix its width. */
function declaredBlock(fn: PtxFunction): { most: number; isFixed: boolean } {
  const required = declaredSizes(fn, 'reqntid');
  const most = required?.[0] ?? declaredSizes(fn, 'maxntid')?.reduce((a, b) => a * b) ?? 0;
  return { most: most > 0 ? Math.min(most, LARGEST_BLOCK) : LARGEST_BLOCK, isFixed: required !== undefined };
}

interface Launch {
  /** `%tid.x` is below this. */
  threads: number;
  /** `%ntid.x` is `threads`. */
  isExact: boolean;
  hasLargeGrid?: boolean;
}

/** An unrolled loop counts its trips from `max(index, bound - step)`, which is the index if one step passes the bound. */
function withoutIdleMax(term: Term): Term {
  if (!term.kind.endsWith('max') || term.args.length !== 2) return term;
  const [floor, index] = term.args[0]!.kind === 'constant' ? term.args : term.args.toReversed();
  if (floor!.kind !== 'constant') return term;
  const isNegative = (value: bigint) => signed(term.width, value) < 0n;
  const isIdle = floor!.constant === 0n || (term.kind === 'smax' && isNegative(floor!.constant));
  return isIdle && !isNegative(maxOf(index!)) ? index! : term;
}

/** Whether a thread may go round again after the first trip. */
function mayRepeat({ graph }: Values, run: LoopRun, { threads, isExact, hasLargeGrid }: Launch): boolean {
  const { conditions } = graph;
  const below = (limit: number, { width, name }: Term) =>
    resize(graph, graph.input(`${name} below ${limit}`, width, BigInt(limit - 1)), width);
  function launched(input: Term): Term {
    const { name, width } = input;
    if (name === '%tid.x' && threads < LARGEST_BLOCK) return below(threads, input);
    if (name === '%ntid.x' && isExact) return graph.constant(width, BigInt(threads));
    if (name === '%ctaid.x') return below(MOST_BLOCKS, input);
    return name === '%nctaid.x' && hasLargeGrid ? graph.constant(width, BigInt(LARGE_GRID)) : input;
  }
  const initial = new Map(run.variables.map((variable) => [variable.value, variable.initial]));
  const terms = new Map<Term, Term>();
  function first(term: Term, depth: number): Term {
    if (term.kind === 'input') return launched(term);
    if (initial.has(term)) return first(initial.get(term)!, depth);
    if (depth === 0 || operandsOf(term).length === 0) return term;
    return cached(terms, term, () => withoutIdleMax(rebuild(graph, term, (operand) => first(operand, depth - 1))));
  }
  const tests = new Map<Condition, Condition>();
  function onFirstTrip(condition: Condition, depth: number): Condition {
    if (condition.loop < run.identity || depth === 0) return condition;
    return cached(tests, condition, () => {
      const holds = within(graph, first(condition.subject!, DEPTH), 0n, condition.threshold);
      const [high, low] = [onFirstTrip(condition.high, depth - 1), onFirstTrip(condition.low, depth - 1)];
      return conditions.or(conditions.and(holds, high), conditions.andNot(low, holds));
    });
  }
  return onFirstTrip(run.back, DEPTH) !== NEVER;
}

/** A launch in which no thread repeats the loop, in words; empty if that is every launch. */
function singleTripLaunch(values: Values, run: LoopRun): string | undefined {
  const { most, isFixed } = declaredBlock(values.fn);
  // The most favourable launch goes first, since it settles nearly every loop.
  if (mayRepeat(values, run, { threads: most, isExact: true, hasLargeGrid: true })) return undefined;
  if (!mayRepeat(values, run, { threads: most, isExact: isFixed })) return '';
  if (mayRepeat(values, run, { threads: most, isExact: true })) return 'a large enough grid';
  let threads = most;
  while (threads % (2 * WARP) === 0 && !mayRepeat(values, run, { threads: threads / 2, isExact: true })) threads /= 2;
  return `blocks of ${threads} threads`;
}

export function singleTrips(values: Values): Finding[] {
  return values.trace.loops.flatMap((run): Finding[] => {
    const launch = singleTripLaunch(values, run);
    if (launch === undefined) return [];
    const { header, latches } = run.loop;
    const { line } = header;
    return [
      {
        kind: 'single-trip',
        subject: 'loop',
        lines: [line, ...latches.flatMap(({ exit }) => exit?.line ?? [])],
        observed: `The loop at line ${line} has a back edge, but its bound allows only one trip${launch && ` with ${launch}`}.`,
        hypothesis: 'A plain condition could replace the loop, its counter and its branch.',
        notVerified: launch
          ? 'The size of the launch.'
          : 'That no index overflows, and whether ptxas already removes the branch.',
        step: 'If one trip is enough, write the loop as an if statement and assert the launch size.',
      },
    ];
  });
}
