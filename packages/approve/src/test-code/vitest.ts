// `import 'asmgold/vitest'` adds these matchers and their types.

import type { Expectation } from '@asmgold/census/expectations';
import { diffTexts, isAccepted, type Level, levelOf } from '@asmgold/diff';
import { chai, expect, type MatcherState } from 'vitest';
import { validLevel } from '../compare/verdict.js';
import { checkExpectations, type ExpectationOptions } from '../expectations.js';
import { comparisonLines } from '../report/text.js';
import { requireString } from '../require-string.js';
import { callSite, siteOf } from './call-site.js';
import type { RunningOptions } from './compare.js';
import { type TestOptions, type VerifyOptions, withLaunchFiles } from './decide.js';
import { failureOf } from './expectations.js';
import { checkFile } from './file-golden.js';
import { checkInline } from './inline-golden.js';

export type EquivalenceOptions = RunningOptions & { accept?: Level };

export interface AsmgoldMatchers {
  /** Matches a golden file. A relative path starts at the test file's folder. A missing golden fails. */
  toMatchApproved(path: string | URL, options?: VerifyOptions): void;
  /** Matches a template literal, which `asmgold approve` and `vitest -u` rewrite. */
  toMatchInlineGolden(golden: string, options?: VerifyOptions): void;
  /** The two PTX modules differ by no more than `accept`, which is `equivalent` by default. */
  toBeEquivalentPtx(expected: string, options?: EquivalenceOptions): void;
  /** Meets every rule, whatever any golden says. A vacuous rule passes with a warning. */
  toMeetExpectations(rules: readonly Expectation[], options?: ExpectationOptions): void;
}

declare module 'vitest' {
  // Its type parameters differ between versions of vitest, and a merged declaration may leave out those with defaults.
  interface Matchers extends AsmgoldMatchers {}
}

function goldenMatch(state: MatcherState, options: VerifyOptions, check: (options: TestOptions) => string | undefined) {
  if (state.isNot) throw new Error('a golden cannot be matched with .not');
  const isRunnerUpdating = state.snapshotState.snapshotUpdateState === 'all';
  const failure = check({ ...options, isRunnerUpdating });
  return { pass: failure === undefined, message: () => failure ?? '' };
}

function toMatchApproved(this: MatcherState, text: string, path: string | URL, options: VerifyOptions = {}) {
  return goldenMatch(this, options, (settled) => checkFile(text, path, settled, this.testPath));
}

function toMatchInlineGolden(this: MatcherState, text: string, golden: string, options: VerifyOptions = {}) {
  // After `.resolves` the test is no longer on the stack, and vitest keeps the trace from before it waited.
  const earlier: Error | undefined = chai.util.flag(this.assertion, 'error');
  const site = earlier ? siteOf(earlier) : callSite(toMatchInlineGolden);
  return goldenMatch(this, options, (settled) => checkInline(text, golden, settled, site));
}

function toBeEquivalentPtx(
  this: MatcherState,
  text: string,
  expected: string,
  { accept = 'equivalent', ...running }: EquivalenceOptions = {},
) {
  for (const side of [text, expected]) requireString(side);
  const diff = diffTexts(
    { file: 'expected', text: expected },
    { file: 'received', text },
    { ...withLaunchFiles(running, this.testPath), language: 'ptx' },
  );
  const lines = () => [`the PTX is ${levelOf(diff)}`, ...comparisonLines({ verdict: diff.verdict, diff }, {})];
  return { pass: isAccepted(diff, validLevel(accept)), message: () => lines().join('\n') };
}

function toMeetExpectations(text: string, rules: readonly Expectation[], options?: ExpectationOptions) {
  const failure = failureOf(checkExpectations(text, rules, options));
  return { pass: failure === undefined, message: () => failure ?? 'every expectation held' };
}

expect.extend({ toMeetExpectations, toMatchApproved, toMatchInlineGolden, toBeEquivalentPtx });
