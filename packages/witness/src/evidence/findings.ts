// A compared launch, in the words of the result.
import { both } from '@asmgold/base';
import { bytesOfType, isMild, type Problem, type RunResult, type Site } from '@asmgold/execute';
import type { Difference, Rounded, RunCosts } from '../behaviour.js';
import { elementText } from '../compare/elements.js';
import { type Discrepancy, mapOf } from '../compare/outputs.js';
import type { Compared } from '../compare/runner.js';
import { describeLaunch } from '../launches/describe.js';

/** What kept a run from finishing cleanly. */
export function problemOf({ status, problems }: RunResult): Problem {
  return problems.filter((it) => !isMild(it)).at(status === 'race' ? 0 : -1)!;
}

export const launchText = ({ launches, results }: Compared): string =>
  describeLaunch(launches.new, (name) => results.old.outputs.get(name)?.read !== undefined);

export function costsOf(compared: Compared): RunCosts {
  const { results } = compared;
  return {
    launch: launchText(compared),
    ...both((side) => ({ instructions: results[side].instructions, ...results[side].counts })),
  };
}

export function differenceOf({ results, outputs: pairs }: Compared, discrepancy: Discrepancy | undefined): Difference {
  const { status } = results.new;
  if (status !== 'finished') return { kind: 'status', status, problem: problemOf(results.new) };
  if (!discrepancy) return { kind: 'printed', printed: both((side) => results[side].printed) };
  const { outputs, index } = discrepancy;
  const siteOf = ({ function: name, line, text, source }: Site): Site => ({
    function: name,
    line,
    text,
    ...(source && { source }),
  });
  const stores = both((side) => outputs[side].storedBy(index));
  return {
    kind: 'value',
    output: outputs.new.name,
    index,
    type: outputs.old.type,
    values: both((side) => elementText(outputs[side], index)),
    storedBy: { ...(stores.old && { old: siteOf(stores.old) }), ...(stores.new && { new: siteOf(stores.new) }) },
    outputs: pairs.flatMap((pair) => mapOf(pair, bytesOfType(pair.old.type)) ?? []),
  };
}

/** The largest among those that rounding explains, relative to the largest of the values that differ in its output. */
export function largestErrorIn(explained: Discrepancy[]): Rounded['largestError'] {
  const finite = explained.filter(({ distance }) => Number.isFinite(distance));
  const scales = new Map<string, number>();
  for (const { outputs, index, distance } of finite) {
    const size = Math.abs(Number(outputs.old.element(index)));
    scales.set(
      outputs.old.name,
      Math.max(scales.get(outputs.old.name) ?? 0, Number.isFinite(size) ? size : 0, distance),
    );
  }
  const relativeOf = ({ outputs, distance }: Discrepancy) => distance / (scales.get(outputs.old.name) || 1);
  const worst = finite.reduce((a, b) => (relativeOf(b) > relativeOf(a) ? b : a), finite[0]!);
  if (!worst) return undefined;
  const { outputs, index, distance } = worst;
  const values = both((side) => elementText(outputs[side], index));
  return { output: outputs.new.name, index, values, absolute: distance, relative: relativeOf(worst) };
}
