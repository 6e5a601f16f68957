import { sameCounts, withinBounds } from './expectations/counts.js';
import { ptxasBounds } from './expectations/ptxas.js';
import { type Expectation, type ExpectationResult, firstOf, type OtherSide, ruleWords } from './expectations/rule.js';
import type { Subject } from './expectations/subject.js';
import { tensorStates } from './expectations/tensor-cores.js';
import { whyUnmatchable } from './expectations/vocabulary.js';

export type {
  CountRule,
  Expectation,
  ExpectationResult,
  OtherSide,
  PtxasRule,
  TensorRule,
  TensorState,
} from './expectations/rule.js';
export type { Subject } from './expectations/subject.js';

function outcomeOf(rule: Expectation, all: Subject[], sideOf: (side: OtherSide) => Subject[]) {
  const pattern = new RegExp(rule.functions ?? '');
  const matches = ({ name, demangled }: Subject) => pattern.test(name) || pattern.test(demangled?.() ?? name);
  const subjects = all.filter(matches);
  if (subjects.length === 0) {
    const names = all.map(({ name, demangled }) => demangled?.() ?? name);
    const detail =
      all.length === 0 ? 'there is no function' : `no function matches; there are ${firstOf(names, 8, ', ')}`;
    return { status: 'failed', detail } as const;
  }
  if (rule.tensorCores !== undefined) return tensorStates(rule, subjects);
  if (rule.sameAs === undefined) return rule.ptxas ? ptxasBounds(rule, subjects) : withinBounds(rule, subjects);
  // A golden may hold a name in another numbering, which the pattern misses.
  const keys = new Set(subjects.map(({ key }) => key));
  const others = sideOf(rule.sameAs).filter((other) => keys.has(other.key) || matches(other));
  return rule.ptxas ? ptxasBounds(rule, subjects, others) : sameCounts(rule, subjects, others);
}

/** The rules must be valid. `sideOf` is called only for a side that a rule names. */
export function judgeExpectations(
  rules: readonly Expectation[],
  subjects: Subject[],
  sideOf: (side: OtherSide) => Subject[],
): ExpectationResult[] {
  return rules.map((rule) => {
    const outcome = outcomeOf(rule, subjects, sideOf);
    const isCounted = outcome.status !== 'failed' && rule.tensorCores === undefined && rule.ptxas === undefined;
    const detail = isCounted ? whyUnmatchable(rule, subjects) : undefined;
    if (detail !== undefined) return { rule: ruleWords(rule), status: 'vacuous', detail };
    const why = outcome.status === 'failed' && rule.reason ? ` (${rule.reason})` : '';
    return { rule: ruleWords(rule) + why, ...outcome };
  });
}
