import type { Compared } from '../compare/runner.js';
import type { Landmarks } from '../launches/data.js';
import { HUGE_SIZE } from '../launches/trial.js';
import { roleOf } from '../roles/regions.js';

/**
 * A huge size is there to take the old side far into a buffer. Where it went nowhere near, its own arithmetic wrapped,
 * which compilers take never to happen; unless the code tests for such a size.
 */
export function mayHaveOverflowed({ trial, results }: Compared, { integers }: Landmarks): boolean {
  const wraps = [...trial.values].some(([input, value]) => {
    const isSize = input.mayWrap && roleOf(input).type === 's32' && (input.isIndex || input.isCompared);
    return isSize && Math.abs(Number(value)) >= (input.isMultiplied ? HUGE_SIZE : 2 ** 30);
  });
  const wentFar = [...results.old.outputs.values()].some(
    ({ read, written }) => Math.max(read?.end ?? 0, written?.end ?? 0) >= 2 ** 31,
  );
  return wraps && !wentFar && !integers.some((value) => Math.abs(value) >= HUGE_SIZE && Math.abs(value) < 2 ** 31 - 2);
}
