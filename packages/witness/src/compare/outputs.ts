// Whether the differences between two finished runs are more than rounding.
//
// No fixed tolerance can tell: 1e-4 is a bug in a copy, and nothing in a long sum. So each side is run again with every
// inexact result nudged within its error bound, which shows how far each element moves by rounding alone.
import { type Both, both, SIDES, type Side } from '@asmgold/base';
import {
  bytesOfType,
  differingElements,
  isFloatType,
  type Output,
  type RunOptions,
  type RunResult,
} from '@asmgold/execute';
import type { OutputMap } from '../behaviour.js';
import { distance, retyped, spacingAt } from './elements.js';

/** A few nudged runs reach about half as far as the worst case that matters. */
const SLACK = 2;
/** An element is a witness only if it is still unexplained after so many nudged runs of each side. */
const ROUNDS = 8;
/** One that is less than this many times too far is a close call, and gets more rounds. */
const CLOSE_CALL = 32;
const MOST_ROUNDS = 48;
/** No launch's own. One filling may happen to leave a maximum or a test as it was. */
const JUNK_SEEDS = [-1, -2, -3];
const BINS = 128;

export interface Discrepancy {
  outputs: Both<Output>;
  index: number;
  distance: number;
}

interface Suspect extends Discrepancy {
  values: Both<number | bigint>;
  spread: Both<number>;
}

export type Rerun = (side: Side, options: RunOptions) => RunResult;

export interface Comparison {
  /** In the order of the outputs, and then by index. */
  unexplained: Discrepancy[];
  /** The same number in other bits: zeros of both signs, or two NaNs. */
  respelled: Discrepancy[];
  explained: Discrepancy[];
  /** There were differences, and all were in what the old side made of memory that it never wrote. */
  isGarbage: boolean;
  /** Some that rounding explains depend on what the new side finds where it never wrote. */
  isUnsteady?: boolean;
}

export function pairOutputs(results: Both<RunResult>, keyOf: (name: string, side: Side) => string): Both<Output>[] {
  const key = ({ kind, name }: Output, side: Side) => (kind === 'variable' ? keyOf(name, side) : name);
  const others = new Map(Array.from(results.new.outputs.values(), (output) => [key(output, 'new'), output]));
  return [...results.old.outputs.values()].flatMap((old) => {
    const now = others.get(key(old, 'old'));
    if (!now) return [];
    const { type } = isFloatType(now.type) && !isFloatType(old.type) ? now : old;
    return { old: retyped(old, type), new: retyped(now, type) };
  });
}

/** The name of something that a side stored to, and that the other has no counterpart of. */
export function uncompared(results: Both<RunResult>, pairs: Both<Output>[]): string | undefined {
  const bytesIn = ({ length, type }: Output) => length * bytesOfType(type);
  const isCovered = ({ name, written }: Output, side: Side) =>
    !written ||
    pairs.some((pair) => pair[side].name === name && SIDES.every((each) => written.end <= bytesIn(pair[each])));
  return SIDES.flatMap((side) => [...results[side].outputs.values()].filter((it) => !isCovered(it, side)))[0]?.name;
}

const elementIn = ({ outputs }: RunResult, { name, type }: Output, index: number) =>
  retyped(outputs.get(name)!, type).element(index);

function suspectsIn(outputs: Both<Output>): Suspect[] {
  const length = Math.min(outputs.old.length, outputs.new.length);
  return [...differingElements(outputs.old, outputs.new)]
    .filter((index) => index < length)
    .map((index) => {
      const values = both((side) => outputs[side].element(index));
      return {
        outputs,
        index,
        values,
        distance: distance(outputs.old.type, values.old, values.new),
        spread: { old: 0, new: 0 },
      };
    });
}

/** What the old side made of memory that it never wrote is no result. */
function withoutGarbage(suspects: Suspect[], rerun: Rerun, seed: number): Suspect[] {
  if (suspects.length === 0) return [];
  const again = rerun('old', { seed });
  if (again.status !== 'finished') return [];
  return suspects.filter(({ outputs: { old }, index, values }) => Object.is(elementIn(again, old, index), values.old));
}

/** `isSteady` says that noise has nothing to move. One round is then enough to catch a race that went unseen. */
export function compareOutputs(pairs: Both<Output>[], rerun: Rerun, isSteady: boolean): Comparison {
  const found = pairs.flatMap(suspectsIn);
  const suspects = JUNK_SEEDS.reduce((left, seed) => withoutGarbage(left, rerun, seed), found);
  const comparison: Comparison = {
    unexplained: [],
    respelled: suspects.filter((it) => it.distance === 0),
    explained: [],
    isGarbage: found.length > 0 && suspects.length === 0,
  };
  let open = suspects.filter((it) => it.distance > 0);
  const moved = new Set<Output>();
  const excessOf = ({ outputs: { old }, distance, spread, values }: Suspect) => {
    // A nudge that is too small to show in a narrow result may still have tipped its last bit.
    const tolerance = Math.max(
      SLACK * (spread.old + spread.new),
      moved.has(old) ? spacingAt(old.type, Number(values.old)) : 0,
    );
    return distance <= tolerance ? 1 : distance / tolerance;
  };
  for (let round = 0; round < 2 * MOST_ROUNDS && open.length > 0; round++) {
    const side = round % 2 === 0 ? 'old' : 'new';
    const nudged = rerun(side, { noise: round + 1, ...(side === 'old' && { seed: round }) });
    if (nudged.status !== 'finished') continue;
    for (const suspect of open) {
      const output = suspect.outputs[side];
      const movement = distance(output.type, elementIn(nudged, output, suspect.index), suspect.values[side]);
      suspect.spread[side] = Math.max(suspect.spread[side], movement);
      if (movement > 0) moved.add(suspect.outputs.old);
    }
    for (const suspect of open) if (excessOf(suspect) <= 1) comparison.explained.push(suspect);
    open = open.filter((suspect) => excessOf(suspect) > 1);
    const clear =
      round + 1 < 2 * (isSteady && moved.size === 0 ? 1 : ROUNDS)
        ? []
        : open.filter((suspect) => excessOf(suspect) > CLOSE_CALL);
    // A nudge leaves a result as it was half the time, so of many elements that only round, some sit still for long.
    if (clear.length > comparison.explained.length * 2 ** (ROUNDS + 2 - round / 2))
      return { ...comparison, unexplained: clear };
  }
  if (open.length > 0 || comparison.explained.length === 0) return { ...comparison, unexplained: open };
  const again = rerun('new', { seed: JUNK_SEEDS[0] });
  const isUnsteady =
    again.status !== 'finished' ||
    suspects.some(({ outputs, index, values }) => !Object.is(elementIn(again, outputs.new, index), values.new));
  return { ...comparison, isUnsteady };
}

export function mapOf(outputs: Both<Output>, bytesPerElement: number): OutputMap | undefined {
  const extents = [outputs.old.written, outputs.new.written].filter((extent) => extent !== undefined);
  if (extents.length === 0) return undefined;
  const start = Math.floor(Math.min(...extents.map((extent) => extent.start)) / bytesPerElement);
  const end = Math.ceil(Math.max(...extents.map((extent) => extent.end)) / bytesPerElement);
  const bins = new Array<number>(Math.min(BINS, end - start)).fill(0);
  const suspects = suspectsIn(outputs);
  for (const { index, distance, values } of suspects) {
    const bin = Math.floor(((index - start) * bins.length) / (end - start));
    const relative = distance / Math.max(Math.abs(Number(values.old)), Math.abs(Number(values.new)));
    bins[bin] = Math.max(bins[bin]!, relative > 0 && relative < 1 ? Number(relative.toPrecision(2)) : 1);
  }
  return { name: outputs.new.name, type: outputs.old.type, start, end, differing: suspects.length, bins };
}
