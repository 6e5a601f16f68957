// Differences that nudged runs explain, and that are still not to be called rounding. Noise can be wide enough to hide a
// bug: threads that take their places by an atomic move every element, and each nudge of a bf16 is 0.4%.
import { groupBy } from '@asmgold/base';
import { bytesOfType, isFloatType, type Output } from '@asmgold/execute';
import type { Discrepancy } from '../compare/outputs.js';

/** Fewer elements than this may be a tie that fell the other way. */
const FEWEST = 8;
const LARGE_SHARE = 1 / 4;
/** Of data near 1, less than this is what is left where terms cancel. */
const NEGLIGIBLE = 1e-3;

const countWritten = (output: Output) =>
  output.writtenExtents().reduce((bytes, { start, end }) => bytes + end - start, 0) / bytesOfType(output.type);

/** An integer that is one off may be a float that was rounded to it. */
const isGross = ({ outputs: { old }, index, distance }: Discrepancy) =>
  distance > Math.max(LARGE_SHARE * Math.abs(Number(old.element(index))), isFloatType(old.type) ? NEGLIGIBLE : 1);

/**
 * For a plain launch. `narrowsAlike` says that the sides compute in 32 bits or more, and convert to narrow floats in the
 * same way. Then only the rare result that lies near halfway between two narrow floats can come out differently.
 */
export function whyNotRounding(explained: Discrepancy[], narrowsAlike: boolean): string | undefined {
  for (const [output, all] of groupBy(explained, ({ outputs }) => outputs.old)) {
    const many = Math.max(FEWEST, LARGE_SHARE * countWritten(output));
    if (all.filter(isGross).length >= many)
      return `${output.name} differs widely, but varies as much with rounding and the order in which threads run`;
    if (narrowsAlike && isFloatType(output.type) && bytesOfType(output.type) < 4 && all.length >= many / 2 + FEWEST / 2)
      return `the last bits of ${output.name} differ in more elements than the sides' wider arithmetic explains`;
  }
  return undefined;
}

/** It stored floats, and all were NaN. Any two programs agree on those. */
export function holdsNoNumber(output: Output): boolean {
  const size = bytesOfType(output.type);
  for (const { start, end } of isFloatType(output.type) ? output.writtenExtents() : [])
    for (let index = Math.floor(start / size); index < Math.min(end / size, output.length); index++)
      if (!Number.isNaN(output.element(index))) return false;
  return isFloatType(output.type);
}
