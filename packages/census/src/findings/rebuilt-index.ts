import { append } from '@asmgold/base';
import type { Finding } from './finding.js';
import { isDivision, Polynomials, quotientOf, quotientsIn } from './polynomials.js';
import type { Values } from './values.js';

/** An index is rebuilt by the addition in which the quotient cancels out: `q * d + (n - q * d)`. */
export function rebuiltIndices({ executed }: Values): Finding[] {
  const polynomials = new Polynomials();
  const splits = new Map<string, number[]>();
  const joins = new Map<string, number[]>();
  for (const { instruction, step } of executed) {
    const { opcode, line } = instruction;
    const result = step.results[0];
    if (result && isDivision(result) && (opcode === 'div' || opcode === 'rem'))
      append(splits, quotientOf(result), line);
    if (!result || splits.size === 0 || (opcode !== 'add' && opcode !== 'mad')) continue;
    const used = new Set(step.operands.flatMap((operand) => quotientsIn(polynomials.of(operand))));
    if (used.size === 0) continue;
    const total = polynomials.of(result);
    // A sum that was too large to open hides its quotients.
    if (total.has(`${result.id} `) && result.parts.length > 0) continue;
    for (const kept of quotientsIn(total)) used.delete(kept);
    for (const quotient of used) if (splits.has(quotient)) append(joins, quotient, line);
  }
  return Array.from(joins, ([quotient, lines]) => ({
    kind: 'rebuilt-index',
    subject: 'index',
    lines: splits.get(quotient)!.concat(lines),
    observed: `Line ${splits.get(quotient)![0]} splits a value into quotient and remainder, and line ${lines[0]} puts them together with the same divisor.`,
    hypothesis: 'The original value could serve as the index, and the division may then be unneeded.',
    notVerified: 'That no step overflows, and that nothing else needs the quotient or the remainder.',
    step: 'Index with the original value where the layout is contiguous.',
  }));
}
