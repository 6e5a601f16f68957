import type { Hunk } from '@asmgold/align';
import type { CensusDiff } from '@asmgold/census';
import type { PtxasCost } from '@asmgold/census/ptxas';
import type { Unseen } from '@asmgold/languages';
import type { Behaviour } from '@asmgold/witness';

export type { Unseen };

/** From best to worst. */
export const VERDICTS = ['identical', 'renamed', 'equivalent', 'changed'] as const;
export type Verdict = (typeof VERDICTS)[number];
export type ItemVerdict = Verdict | 'added' | 'removed';

/** What may be accepted, from strictest to laxest: the verdicts, with the behaviours that pass between them. */
export const LEVELS = ['identical', 'renamed', 'equivalent', 'proved', 'tested', 'rounding', 'changed'] as const;
export type Level = (typeof LEVELS)[number];

export type Reason =
  /** Its own statements differ. The lines are the first place where the sides part. With `sole`, `detail` is all that differs. */
  | { kind: 'code'; detail: string; oldLine?: number; newLine?: number; sole?: boolean }
  /** Its name, linkage, parameters or tuning directives differ. */
  | { kind: 'interface'; detail: string }
  /** The bodies give the same results, but differ in a pragma, an access's width or the like. */
  | { kind: 'tuning'; detail: string }
  /** The bodies give the same results only under an assumption. */
  | { kind: 'assumption'; detail: string }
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
  /** For a changed PTX function: whether it still computes the same, with the evidence. */
  behaviour?: Behaviour;
  /** For a changed variable that the host cannot read: the level at which all functions that reach it pass. */
  passesAt?: Level;
  /** The rule families that the proof of its body used. */
  rules: string[];
  /** The first and last line on each side. */
  oldLines?: [number, number];
  newLines?: [number, number];
  /** Empty for churn, and where only a dependency changed. */
  hunks: Hunk[];
  /** How its counts and findings differ, if it is `changed`, or `equivalent` with other memory accesses. */
  census?: CensusDiff;
  /** On request: what ptxas makes of it on each side. */
  ptxas?: PtxasCost;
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
  /** For an entry of a Triton cache: whether the TTIR that it was compiled from differs, names and locations aside. */
  ttir?: 'same' | 'changed';
  /** It has a witness, but no file for `run` to replay it on: the new side came from a build, a binary or a revision. */
  isUnsaved?: boolean;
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
