import { type Both, both, SIDES } from '@asmgold/base';
import type { RunResult } from '@asmgold/execute';
import type { Decoded } from '@asmgold/isa';

/** How often instructions of each kind ran, summed over launches. */
export class Tally {
  readonly counts: Both<Map<string, number>>;
  private readonly kinds: Both<Map<number, string[]>>;

  /** Every kind that a side has is counted, if only as 0. */
  constructor(kinds: Both<Map<Decoded, string[]>>) {
    this.kinds = both(
      (side) => new Map(Array.from(kinds[side], ([{ instruction }, names]) => [instruction.line, names])),
    );
    this.counts = both((side) => new Map([...kinds[side].values()].flat().map((kind) => [kind, 0])));
  }

  add(results: Both<RunResult>): void {
    for (const side of SIDES) {
      const [kinds, counts] = [this.kinds[side], this.counts[side]];
      if (kinds.size === 0) continue;
      results[side].forEachExecuted((line, threads) => {
        const names = kinds.get(line);
        for (let at = 0; names && at < names.length; at++) counts.set(names[at]!, counts.get(names[at]!)! + threads);
      });
    }
  }

  /** How many more times the new side ran it. */
  growthOf(kind: string): number {
    return (this.counts.new.get(kind) ?? 0) - (this.counts.old.get(kind) ?? 0);
  }
}
