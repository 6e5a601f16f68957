import { type Both, both, numbering } from '@asmgold/base';
import type { Attempt, Findings } from './attempt.js';
import type { ValueNumbers } from './proof.js';

/** `lengths` are those of the bodies. */
export function valueNumbers({ graph }: Attempt, { traces }: Findings, lengths: Both<number>): ValueNumbers {
  const numberOf = numbering<string>();
  return both((side) => {
    const numbers = new Int32Array(lengths[side]);
    for (const { position, results } of traces[side].computations) {
      const [earlier, id] = [numbers[position], results[0]?.id ?? 0];
      // A statement that ran in several copies equals another only if it does in each.
      numbers[position] = earlier ? graph.size + 1 + numberOf(`${earlier} ${id}`) : id;
    }
    return numbers;
  });
}
