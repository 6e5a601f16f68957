import { type Both, numbering, SIDES, type Side } from '@asmgold/base';
import { isConstant, type Term } from '@asmgold/terms';
import type { Program } from './evaluate/program.js';
import type { Computation, Trace } from './evaluate/trace.js';
import type { ValueNumbers } from './proof.js';

/** A second evaluation pays where it may spare a review more statements than these, and so many for each edit. */
const FEW = 20;
const RESPELLED_PER_EDIT = 8;
/** Where more of the statements without an equal are spelt differently, they are other code. */
const MOST_RESPELLED = 3 / 4;

export function valueNumbers(
  programs: Both<Program>,
  traces: Both<Trace>,
  handedOn?: Map<Computation, Term>,
): ValueNumbers {
  const numberOf = numbering<string>();
  const numbersOf = (side: Side, replaced?: Map<Computation, Term>) => {
    const numbers = new Int32Array(programs[side].fn.body!.length);
    for (const computation of traces[side].computations) {
      const { position, results } = computation;
      const earlier = numbers[position];
      const id = (replaced?.get(computation) ?? results[0])?.id ?? 0;
      // A statement that ran in several copies equals another only if it does in each.
      numbers[position] = earlier ? -1 - numberOf(`${earlier} ${id}`) : id;
    }
    return numbers;
  };
  return { old: numbersOf('old'), new: numbersOf('new'), handedOn: handedOn && numbersOf('old', handedOn) };
}

function sharedNumbers(numbers: ValueNumbers): Set<number> {
  const olds = new Set(numbers.old);
  return new Set(numbers.new.filter((number) => number !== 0 && olds.has(number)));
}

/** The new computations that have no equal, though the old side has all their operands. */
function countEdits(traces: Both<Trace>, numbers: ValueNumbers, shared: Set<number>): number {
  const known = new Set<Term>();
  for (const { operands } of traces.old.computations) for (const term of operands) known.add(term);
  const isKnown = (term: Term) => known.has(term) || isConstant(term);
  return traces.new.computations.filter(
    ({ position, operands, results, access }) =>
      results.length > 0 && !access && !shared.has(numbers.new[position]!) && operands.every(isKnown),
  ).length;
}

/** Whether many statements that have no equal are spelt differently, and come from few edits. */
export function hidesChurn(programs: Both<Program>, traces: Both<Trace>, numbers: ValueNumbers): boolean {
  const shared = sharedNumbers(numbers);
  const surplus = new Map<string, number>();
  let lone = 0;
  for (const side of SIDES) {
    for (const [position, number] of numbers[side].entries()) {
      const statement = programs[side].body[position]!;
      if (number === 0 || shared.has(number) || statement.kind !== 'instruction') continue;
      lone++;
      const spelling = `${statement.opcode} ${statement.modifiers}`;
      surplus.set(spelling, (surplus.get(spelling) ?? 0) + (side === 'old' ? 1 : -1));
    }
  }
  const respelled = [...surplus.values()].reduce((total, count) => total + Math.abs(count), 0);
  if (respelled <= FEW || respelled > MOST_RESPELLED * lone) return false;
  return respelled >= RESPELLED_PER_EDIT * countEdits(traces, numbers, shared);
}

export const countShared = (numbers: ValueNumbers) => sharedNumbers(numbers).size;

/**
 * The old statements from which a value of both sides is computed. One that differs is part of a respelling, and no
 * edit.
 */
export function sourcesOfShared({ computations }: Trace, numbers: ValueNumbers): Set<number> {
  const shared = sharedNumbers(numbers);
  const [needed, positions] = [new Set<Term>(), new Set<number>()];
  for (const { position, operands, results } of computations.toReversed()) {
    if (!shared.has(numbers.old[position]!) && !needed.has(results[0]!)) continue;
    positions.add(position);
    for (const term of operands) needed.add(term);
  }
  return positions;
}
