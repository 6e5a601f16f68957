import type { Hunk } from '@asmgold/align';
import type { CensusDiff } from '@asmgold/census';
import type { Unseen } from '@asmgold/languages';

export type { Unseen };

/** From best to worst. */
export const VERDICTS = ['identical', 'renamed', 'equivalent', 'changed'] as const;
export type Verdict = (typeof VERDICTS)[number];
export type ItemVerdict = Verdict | 'added' | 'removed';

export function worstVerdict(verdicts: Iterable<ItemVerdict>): Verdict {
  let worst = 0;
  for (const verdict of verdicts) {
    worst = Math.max(worst, VERDICTS.indexOf(verdict === 'added' || verdict === 'removed' ? 'changed' : verdict));
  }
  return VERDICTS[worst]!;
}

export function isAccepted(verdict: ItemVerdict, accept: Verdict): boolean {
  return worstVerdict([verdict, accept]) === accept;
}

export type Reason =
  /** Its own statements differ. The lines are the first place where the sides part. With `sole`, `detail` is all that differs. */
  | { kind: 'code'; detail: string; oldLine?: number; newLine?: number; sole?: boolean }
  /** Its name, linkage, parameters or tuning directives differ. */
  | { kind: 'interface'; detail: string }
  /** Something that it reaches changed; the lines are shown there. */
  | { kind: 'dependency'; detail: string; names: string[] }
  | { kind: 'budget'; detail: string };

/** A function with a body, or a module-level item such as a variable or the target. */
export interface ItemDiff {
  /** As written; the new name where the two differ. */
  name: string;
  oldName?: string;
  /** What it is, as a noun for reports: `kernel`, `function`, `variable`, `directive`. */
  kind: string;
  /** Which module it is in, where the file holds several: `sm_80`. */
  module?: string;
  verdict: ItemVerdict;
  /** Why it is `changed`. */
  reasons: Reason[];
  /** The rule families that an `equivalent` proof used. */
  rules: string[];
  /** The first and last line on each side. */
  oldLines?: [number, number];
  newLines?: [number, number];
  /** Empty for churn, and where only a dependency changed. */
  hunks: Hunk[];
  /** How its counts and findings differ, if it is `changed`, or `equivalent` with other memory accesses. */
  census?: CensusDiff;
  /** On request: the plain line diff of a function's own lines. */
  raw?: Hunk[];
}

export interface FileDiff {
  /** `null` where the file is on one side only. */
  old: string | null;
  new: string | null;
  language: string;
  verdict: Verdict;
  /** File-wide churn, a line each: `nvcc 12.9 to 13.3`. */
  notes: string[];
  /** What the listings leave out, and so was not compared. */
  unseen?: Unseen[];
  functions: ItemDiff[];
  /** Module-level items that are not `identical`. */
  items: ItemDiff[];
  /** On request: the plain line diff of the lines outside functions. */
  raw?: Hunk[];
  /** Why a side could not be read, with its position. The verdict is then `changed`. */
  error?: string;
}

/** A file that differs and was not compared, since it holds no compiled code. */
export interface Skipped {
  file: string;
  /** A `source` would have to be compiled. */
  kind: 'source' | 'other';
}

export interface DiffResult {
  schema: 1;
  verdict: Verdict;
  files: FileDiff[];
  skipped?: Skipped[];
}
