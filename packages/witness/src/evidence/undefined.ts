// Launches on which the old side does what its source leaves undefined, so that another compiler may do anything.
import { dividesIntegers } from '@asmgold/execute';
import type { Compared } from '../compare/runner.js';
import type { Landmarks } from '../launches/data.js';
import { HUGE_SIZE } from '../launches/trial.js';
import { roleOf } from '../roles/regions.js';
import { instructionsOf, type Subject } from '../subject.js';

/**
 * A huge size is there to take the old side far into a buffer. Where it went nowhere near, its own arithmetic wrapped,
 * which compilers take never to happen; unless the code tests for such a size.
 */
export function mayHaveOverflowed({ trial, results }: Compared, { integers }: Landmarks): boolean {
  // The same goes for an index in the data that takes only the new side past 31 bits.
  const kinds = [trial.data, ...trial.exceptions.values()];
  const isFar = (offset: number) => offset >= 2 ** 31 || (offset < -(2 ** 31) && kinds.includes('keys'));
  const hasLargeIndices = kinds.includes('keys') || kinds.includes('far indices');
  if (hasLargeIndices && results.new.problems.some(({ address }) => address && isFar(address.offset))) return true;
  const wraps = [...trial.values].some(([input, value]) => {
    const isSize = input.mayWrap && roleOf(input).type === 's32' && (input.isIndex || input.isCompared);
    return isSize && Math.abs(Number(value)) >= (input.isMultiplied ? HUGE_SIZE : 2 ** 30);
  });
  const wentFar = [...results.old.outputs.values()].some(
    ({ read, written }) => Math.max(read?.end ?? 0, written?.end ?? 0) >= 2 ** 31,
  );
  return wraps && !wentFar && !integers.some((value) => Math.abs(value) >= HUGE_SIZE && Math.abs(value) < 2 ** 31 - 2);
}

/** The line at which the old side first divides an integer by zero, whose result PTX leaves to the machine. */
export function zeroDivisorIn({ results }: Compared, { old }: Subject): number | undefined {
  const divisions = new Set(
    instructionsOf(old)
      .filter(dividesIntegers)
      .map(({ instruction }) => instruction.line),
  );
  let found: number | undefined;
  results.old.forEachExecuted((line, _, zeros) => {
    if (zeros > 0 && divisions.has(line)) found ??= line;
  });
  return found;
}
