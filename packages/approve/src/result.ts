import type { ExpectationResult } from '@asmgold/census/expectations';
import type { FileDiff, Level, Unseen, Verdict } from '@asmgold/diff';

/** `new` is a golden that nobody has approved yet. */
export type GoldenVerdict = Verdict | 'new';

/** How an output stands to its golden. */
export interface Comparison {
  verdict: GoldenVerdict;
  /** Why, where the verdict and the diff do not tell. */
  reason?: string;
  /** The difference by function, where the texts could be read as code. */
  diff?: FileDiff;
  /** Otherwise, the lines of a unified diff. */
  patch?: string[];
}

export interface GoldenResult extends Comparison {
  /** From the project's root. For an inline golden, the test file and line. */
  path: string;
  /** A baseline is listed only where no other golden shows that it fails. */
  kind: 'filtered' | 'normalized' | 'baseline' | 'results' | 'text';
  /** The filter set, as the config gives it. */
  filters?: string;
  /** For a `changed` golden: `proved`, `tested` or `rounding`, if accepting that lets it through. */
  level?: Level;
  status: 'passed' | 'failed' | 'approved';
}

/** One fixture of one suite, or one golden of a test. */
export interface CaseResult {
  name: string;
  suite?: string;
  fixture: string;
  status: 'passed' | 'failed' | 'approved' | 'error';
  goldens: GoldenResult[];
  /** One for each of the suite's expectations that applies to the fixture. */
  expectations?: ExpectationResult[];
  /** Broken rules that hold whatever the goldens say, and launches that did not finish cleanly. They fail the case and block its approval. */
  violations: string[];
  /** What its binary holds that no golden does, and so was not compared. */
  unseen?: Unseen[];
  /** Its goldens pass, but have no baseline in today's format: `approve` has `updated` them, or that is still `due`. */
  upgrade?: 'due' | 'updated';
  /** Why the case could not be run, or its goldens not written. */
  error?: string;
  /** What the failed command printed. */
  log?: string;
}

export interface RunResult {
  schema: 1;
  status: 'passed' | 'failed' | 'error';
  /** The folder that paths are relative to. */
  root: string;
  cases: CaseResult[];
  /** Goldens that no case claims. Only a run of every case looks for them. */
  orphans: string[];
  /** The orphans that were removed. */
  pruned: string[];
  warnings: string[];
  /** Nothing was written: `approved` and `pruned` say what would have been. */
  dryRun: boolean;
}

export function caseStatus({ error, violations, goldens }: Omit<CaseResult, 'status'>): CaseResult['status'] {
  if (error !== undefined) return 'error';
  if (violations.length > 0 || goldens.some((golden) => golden.status === 'failed')) return 'failed';
  return goldens.some((golden) => golden.status === 'approved') ? 'approved' : 'passed';
}

export function runStatus(cases: CaseResult[]): RunResult['status'] {
  return (['error', 'failed'] as const).find((status) => cases.some((each) => each.status === status)) ?? 'passed';
}
