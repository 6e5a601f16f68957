import { type Both, both, numbering, SIDES } from '@asmgold/base';
import type { Program } from './evaluate/program.js';
import type { Trace } from './evaluate/trace.js';
import type { ValueNumbers } from './proof.js';

/** So few statements without a like on the other side are the edit itself. */
const FEW = 8;

export function valueNumbers(programs: Both<Program>, traces: Both<Trace>): ValueNumbers {
  const numberOf = numbering<string>();
  return both((side) => {
    const numbers = new Int32Array(programs[side].fn.body!.length);
    for (const { position, results } of traces[side].computations) {
      const [earlier, id] = [numbers[position], results[0]?.id ?? 0];
      // A statement that ran in several copies equals another only if it does in each.
      numbers[position] = earlier ? -1 - numberOf(`${earlier} ${id}`) : id;
    }
    return numbers;
  });
}

function sharedNumbers(numbers: ValueNumbers): Set<number> {
  const olds = new Set(numbers.old);
  return new Set(numbers.new.filter((number) => number !== 0 && olds.has(number)));
}

/** Whether the statements that have no equal are spelt differently in more than a few places. */
export function leavesChurn(programs: Both<Program>, numbers: ValueNumbers): boolean {
  const shared = sharedNumbers(numbers);
  const surplus = new Map<string, number>();
  for (const side of SIDES) {
    for (const [position, number] of numbers[side].entries()) {
      const statement = programs[side].body[position]!;
      if (number === 0 || shared.has(number) || statement.kind !== 'instruction') continue;
      const spelling = `${statement.opcode} ${statement.modifiers}`;
      surplus.set(spelling, (surplus.get(spelling) ?? 0) + (side === 'old' ? 1 : -1));
    }
  }
  return [...surplus.values()].reduce((total, count) => total + Math.abs(count), 0) > FEW;
}

/** What `sure` finds on both sides stands; every other statement goes by `lenient`, where that reached it. */
export function combined(sure: ValueNumbers, lenient: ValueNumbers): ValueNumbers {
  const shared = sharedNumbers(sure);
  // A value that either numbering found on both sides is one value in both.
  const sureOf = new Map<number, number>();
  for (const [position, number] of sure.old.entries())
    if (shared.has(number)) sureOf.set(lenient.old[position]!, number);
  const numbers = both((side) =>
    sure[side].map((number, position) => {
      const other = lenient[side][position]!;
      const known = shared.has(number) || other === 0 ? number : sureOf.get(other);
      return known === undefined ? 2 * other + 1 : 2 * known;
    }),
  );
  return { ...numbers, sure: both((side) => Uint8Array.from(sure[side], (number) => Number(shared.has(number)))) };
}
