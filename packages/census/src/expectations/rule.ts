import { PTXAS_MEASURES, type PtxasMeasure } from '../ptxas/log.js';

interface Scope {
  /** A regular expression, searched for in each name, as written and demangled. By default, every function. */
  functions?: string;
  /** Shown with a failure. */
  reason?: string;
}

/** Which operations to count. `*` stands for any text in a name, a modifier or a value. */
export interface Selector {
  /** `ld`, `llvm.intr.ctlz`. In PTX and SASS it may bring modifiers, which match in any order: `ld.local`. */
  operation?: string;
  modifiers?: string[];
  /** `key`, or `key = value`. */
  attributes?: string[];
  /** The width of an access. */
  bits?: number;
}

/** `old` is the approved or earlier version; `input` is what a pass or a build started from. */
export type OtherSide = 'old' | 'input';

interface Bounds {
  exactly?: number;
  atLeast?: number;
  atMost?: number;
  sameAs?: OtherSide;
}

export interface CountRule extends Scope, Selector, Bounds {
  /** Holds of the sum over the functions. By default it must hold of each. */
  total?: boolean;
  tensorCores?: undefined;
  ptxas?: undefined;
}

/** Bounds a figure that ptxas gives for each function. */
export interface PtxasRule extends Scope, Bounds {
  ptxas: PtxasMeasure;
  tensorCores?: undefined;
}

export interface TensorRule extends Scope {
  /** Whether tensor cores were requested. With no `functions`, of every kernel. */
  tensorCores: boolean;
  ptxas?: undefined;
}

export type Expectation = CountRule | TensorRule | PtxasRule;

export type TensorState = 'not requested' | 'tensorized' | 'fell back';

export interface ExpectationResult {
  /** The rule in words. */
  rule: string;
  /** `vacuous` held, but tested nothing: both sides count 0, or no PTX could match the rule. */
  status: 'held' | 'vacuous' | 'failed';
  /** What was found, in one line. */
  detail: string;
  /** For a rule on tensor cores. */
  tensorCores?: { name: string; state: TensorState; counts: Record<string, number> }[];
}

function selectorWords({ operation = 'operation', modifiers = [], attributes = [], bits }: Selector): string {
  const marks = [...modifiers, ...attributes];
  return [operation, bits && `of ${bits} bits`, marks.length > 0 && `with ${marks.join(', ')}`]
    .filter(Boolean)
    .join(' ');
}

function countWords(rule: CountRule | PtxasRule): string {
  const { exactly, atLeast, atMost, sameAs } = rule;
  const when = sameAs === 'old' ? 'before' : 'in the input';
  if (sameAs && rule.ptxas) return `the same ${PTXAS_MEASURES[rule.ptxas]} as ${when}`;
  const what = rule.ptxas
    ? rule.ptxas === 'occupancy'
      ? 'percent occupancy'
      : PTXAS_MEASURES[rule.ptxas]
    : selectorWords(rule);
  if (sameAs) return `as many ${what} as ${when}`;
  if (exactly === 0 || atMost === 0) return `no ${what}`;
  const bounds = Object.entries({ exactly, 'at least': atLeast, 'at most': atMost });
  return `${bounds.flatMap((bound) => (bound[1] === undefined ? [] : bound.join(' '))).join(' and ')} ${what}`;
}

/** `at least 1 ld.global of 128 bits in /saxpy/` */
export function ruleWords(rule: Expectation): string {
  const scope = rule.functions === undefined ? '' : ` in /${rule.functions}/`;
  if (rule.tensorCores !== undefined) return `tensor cores ${rule.tensorCores ? '' : 'not '}requested${scope}`;
  return `${countWords(rule)}${scope}${!rule.ptxas && rule.total ? ', in total' : ''}`;
}

/** The first few, and a count of the rest. */
export function firstOf(parts: readonly (string | number)[], most: number, separator: string): string {
  return (
    parts.slice(0, most).join(separator) + (parts.length > most ? `${separator}and ${parts.length - most} more` : '')
  );
}
