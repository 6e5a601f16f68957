import { counted, groupBy } from '@asmgold/base';
import { type DataType, decode, isInteger, semanticsOf } from '@asmgold/isa';
import { type Condition, NEVER, type Term } from '@asmgold/terms';
import { ascending, type Finding, listOrRange } from './finding.js';
import type { Values } from './values.js';

interface Division {
  line: number;
  /** Absent for a reciprocal. */
  dividend: Term | undefined;
  divisor: Term;
  isInteger: boolean;
  width: number;
  path: Condition;
  loop: number;
}

const FRACTION_BITS: Record<string, number> = { f32: 23, f64: 52 };

/** ptxas multiplies where an integer divisor is constant or a float one is a power of two, and folds two constants. */
function staysDivision(type: DataType, divisor: Term, dividend: Term | undefined): boolean {
  if (divisor.kind !== 'constant') return true;
  if (dividend === undefined || dividend.kind === 'constant') return false;
  return BigInt.asUintN(FRACTION_BITS[type.name] ?? 0, divisor.constant) !== 0n;
}

function divisionsOf({ executed }: Values): Division[] {
  const divisions = executed.filter(({ instruction }) => decode(instruction).semantics.category === 'division');
  return divisions.flatMap(({ instruction, step: { operands, path, loop } }) => {
    const [type, divisor] = [semanticsOf(instruction).types[0], operands.at(-1)];
    if (!type || !divisor || !staysDivision(type, divisor, operands.at(-2))) return [];
    const { line } = instruction;
    return [{ line, dividend: operands.at(-2), divisor, isInteger: isInteger(type), width: type.width, path, loop }];
  });
}

/** The first, and those after it that one thread can run with it: the two arms of a branch do not add up. */
function together({ graph }: Values, divisions: Division[]): Division[] {
  let shared = divisions[0]!.path;
  return divisions.filter(({ path }) => {
    const both = graph.conditions.and(shared, path);
    if (both !== NEVER) shared = both;
    return both !== NEVER;
  });
}

const FLOAT_ADVICE = {
  hypothesis: 'One reciprocal and a multiplication for each could replace them.',
  notVerified: 'Whether the different rounding is acceptable, and how much of the work ptxas already shares.',
  step: 'Compute the reciprocal once, multiply by it, and compare the results.',
};

const INTEGER_ADVICE = {
  hypothesis: 'A precomputed multiplier and shift could replace them.',
  notVerified: 'The range of the operands, and how much of the work ptxas already shares.',
  step: 'Make the divisor a compile-time constant, or pass in a precomputed multiplier and shift.',
};

export function sharedDenominators(values: Values, explained: ReadonlySet<number>): Finding[] {
  const groups = groupBy(divisionsOf(values), ({ line, divisor, isInteger, loop }) =>
    explained.has(line) ? undefined : `${divisor.id} ${isInteger} ${loop}`,
  );
  const findings = [...groups.values()].flatMap((candidates) => {
    const divisions = together(values, candidates);
    // A quotient and its remainder are one division.
    const count = new Set(divisions.map(({ dividend }) => dividend)).size;
    // Working out an integer multiplier takes a division itself, so two gain nothing.
    return count < (divisions[0]!.isInteger ? 3 : 2) ? [] : [{ divisions, count, ...divisions[0]! }];
  });
  // Compilers give a 64-bit division a 32-bit twin, for small operands.
  const wide = findings.filter(({ isInteger, width }) => isInteger && width === 64);
  const twins = new Set(wide.map(({ divisor }) => values.graph.apply('trunc', 32, [divisor])));
  return findings
    .filter(({ divisor }) => !twins.has(divisor))
    .map(({ divisions, count, isInteger, width }) => {
      const type = `${width}-bit ${isInteger ? 'integer' : 'float'}`;
      return {
        kind: 'shared-denominator',
        subject: type,
        lines: divisions.map(({ line }) => line),
        observed: `${count} different ${type} values are divided by one denominator.`,
        ...(isInteger ? INTEGER_ADVICE : FLOAT_ADVICE),
      };
    });
}

export function invariantDivisors(values: Values): Finding[] {
  // Loops are numbered as they are entered, so a term of an earlier one is fixed in this one.
  const byLoop = groupBy(divisionsOf(values), ({ isInteger, divisor, loop }) =>
    isInteger && divisor.loop < loop ? values.loops.get(loop) : undefined,
  );
  return Array.from(byLoop, ([{ loop }, divisions]) => {
    const widths = listOrRange(ascending(divisions.map(({ width }) => width)));
    return {
      kind: 'invariant-divisor',
      subject: 'integer',
      lines: divisions.map(({ line }) => line),
      observed: `The loop at line ${loop.header.line} has ${counted(divisions.length, 'integer division')} of ${widths} bits by a value that it never changes.`,
      hypothesis: 'A multiplier and shift computed before the loop, or a running quotient, could replace the division.',
      notVerified: 'How often the loop runs, and how much of the work ptxas already moves out of it.',
      step: INTEGER_ADVICE.step,
    };
  });
}
