import { AssertionError } from 'node:assert';
import { printable } from '@asmgold/base';
import type { Expectation, ExpectationResult } from '@asmgold/census/expectations';
import { checkExpectations, type ExpectationOptions, resultLines } from '../expectations.js';

/** Warns of each vacuous rule, and gives the message of a failure. */
export function failureOf(results: ExpectationResult[]): string | undefined {
  for (const line of resultLines(results, 'vacuous')) console.warn(`asmgold: ${printable(line)}`);
  return resultLines(results, 'failed').map(printable).join('\n') || undefined;
}

/** Throws unless `text` meets every rule. No update of goldens can make it pass. */
export function verifyExpectations(
  text: string,
  rules: readonly Expectation[],
  options: ExpectationOptions = {},
): ExpectationResult[] {
  const results = checkExpectations(text, rules, options);
  const message = failureOf(results);
  if (message !== undefined) throw new AssertionError({ message, stackStartFn: verifyExpectations });
  return results;
}
