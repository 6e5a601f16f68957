import { cached, InputError } from '@asmgold/base';
import { validated } from '@asmgold/base/schema';
import {
  type Expectation,
  type ExpectationResult,
  judgeExpectations,
  type OtherSide,
  type Subject,
} from '@asmgold/census/expectations';
import { type StatsOptions, subjectsOf } from '@asmgold/diff/stats';
import { ptxasFiguresOf } from '@asmgold/host/cost';
import type { Code } from './compare/code.js';
import { expectationsSchema } from './config/expectations.js';
import { requireString } from './require-string.js';

export interface ExpectationOptions extends Omit<StatsOptions, 'functions'> {
  /** The earlier version, for `sameAs: 'old'`. */
  old?: string;
  /** What the pass or the compiler was given, for `sameAs: 'input'`. */
  input?: string;
}

/** `sideOf` gives nothing where there is no earlier version yet. */
export function judgeCode(
  code: Code,
  rules: readonly Expectation[],
  sideOf: (side: OtherSide) => Code | undefined,
  { language, maxScopeDepth, demangle }: StatsOptions,
): ExpectationResult[] {
  const read = (code: Code, language: string | undefined) =>
    subjectsOf(
      code.text,
      { file: code.file, language, maxScopeDepth, demangle },
      ptxasFiguresOf(code, { maxScopeDepth }),
    );
  const sides = new Map<OtherSide, Subject[]>();
  return judgeExpectations(rules, read(code, language), (side) =>
    cached(sides, side, () => {
      const other = sideOf(side);
      // A compiler's input is in another language than its output.
      return other ? read(other, side === 'old' ? language : undefined) : [];
    }),
  );
}

/** One result for each rule. Throws `InputError` for a rule that is not valid, or a text that cannot be read. */
export function checkExpectations(
  text: string,
  rules: readonly Expectation[],
  options: ExpectationOptions = {},
): ExpectationResult[] {
  requireString(text);
  validated(expectationsSchema, rules, 'expectations');
  const sideOf = (side: OtherSide) => {
    const other = options[side];
    if (other === undefined) throw new InputError(`sameAs: '${side}' needs the option '${side}', with that text`);
    return { file: side, text: other };
  };
  return judgeCode({ file: options.file ?? 'received', text }, rules, sideOf, options);
}

/** A line for each result that has the status. */
export function resultLines(results: readonly ExpectationResult[], status: ExpectationResult['status']): string[] {
  return results
    .filter((result) => result.status === status)
    .map(({ rule, detail }) => `expectation ${status === 'vacuous' ? 'is vacuous' : status}: ${rule}: ${detail}`);
}
