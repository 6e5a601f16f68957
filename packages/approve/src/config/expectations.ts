import { described, list, record, regex, text } from '@asmgold/base/schema';
import { PTXAS_MEASURES, type PtxasMeasure } from '@asmgold/census/ptxas';
import * as v from 'valibot';

const count = (least: number) =>
  v.pipe(v.number(), v.integer('must be a whole number'), v.minValue(least, `must be ${least} or more`));

const entries = {
  functions: v.optional(described('A regular expression for the names of the functions. By default, all.', regex)),
  operation: v.optional(described('What to count, such as "ld.local" or "llvm.intr.ctlz". "*" is any text.', text)),
  modifiers: v.optional(described('Count only operations with all of these, such as "volatile".', list(text))),
  attributes: v.optional(described('Count only operations with all of these: "key" or "key = value".', list(text))),
  bits: v.optional(described('Count only accesses of this width.', count(1))),
  ptxas: v.optional(
    described(
      'Bound this figure of the ptxas on the PATH, in place of a count.',
      v.picklist(Object.keys(PTXAS_MEASURES) as PtxasMeasure[]),
    ),
  ),
  exactly: v.optional(count(0)),
  atLeast: v.optional(count(1)),
  atMost: v.optional(count(0)),
  sameAs: v.optional(
    described(
      'The count must be that of the approved code, or of the input to the build.',
      v.picklist(['old', 'input']),
    ),
  ),
  total: v.optional(described('Count over all the functions together, rather than in each.', v.boolean())),
  tensorCores: v.optional(described('Whether tensor cores were requested. Falling back then fails.', v.boolean())),
  reason: v.optional(described('Shown when the rule fails.', text)),
};

type Written = v.InferOutput<ReturnType<typeof record<typeof entries>>>;

const SELECTORS = ['operation', 'modifiers', 'attributes', 'bits'] as const;
const COUNTS = ['exactly', 'atLeast', 'atMost', 'sameAs'] as const;

function faultOf(rule: Written): string | undefined {
  const given = (keys: readonly (keyof Written)[]) => keys.filter((key) => rule[key] !== undefined);
  if (rule.tensorCores !== undefined) {
    const [stray] = given([...SELECTORS, ...COUNTS, 'total', 'ptxas']);
    return stray && `"tensorCores" is a rule of its own, and cannot go with "${stray}"`;
  }
  const [stray] = rule.ptxas === undefined ? [] : given([...SELECTORS, 'total']);
  if (stray) return `"ptxas" bounds a figure of each function, and cannot go with "${stray}"`;
  if (given([...SELECTORS, 'ptxas']).length === 0)
    return `needs "tensorCores", "ptxas", or what to count: ${SELECTORS.join(', ')}`;
  const counts = given(COUNTS);
  if (counts.join() === 'atLeast,atMost')
    return rule.atLeast! > rule.atMost! ? '"atLeast" is above "atMost"' : undefined;
  return counts.length === 1
    ? undefined
    : 'needs one kind of count: "exactly", a range ("atLeast", "atMost") or "sameAs"';
}

function whole<Rule extends Written>() {
  return v.check<Rule, (issue: { input: Rule }) => string>(
    (rule) => faultOf(rule) === undefined,
    ({ input }) => faultOf(input)!,
  );
}

/** As test code gives them. */
export const expectationsSchema = list(v.pipe(record(entries), whole()));

export const suiteExpectationsSchema = v.array(
  v.pipe(
    record({
      fixtures: v.optional(described('A glob pattern for the fixtures that it applies to. By default, all.', text)),
      ...entries,
    }),
    whole(),
  ),
);
