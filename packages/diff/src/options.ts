import type { Both } from '@asmgold/base';
import type { Launch, RunOptions } from '@asmgold/execute';
import type { LaunchHints } from '@asmgold/witness';

/** One of `count` parts of a file's functions, from 0. */
export interface Share {
  index: number;
  count: number;
}

export interface DiffOptions {
  /** Default: detected from the texts, or else from the files' extensions. */
  language?: string;
  /** `false` gives verdicts and reasons alone, with no hunks, which is quicker. */
  review?: boolean;
  /** `false` leaves out the census difference. By default it comes with the hunks. */
  census?: boolean;
  /** `false` runs nothing, so a changed PTX function is `proved` or `unknown`. By default runs come with the hunks. */
  run?: boolean;
  /** The most instructions that the runs for one function may take. */
  runBudget?: number;
  /** Tried first, and taken as a start for other launches. One that names no kernel is for a module's only kernel. */
  launches?: readonly Launch[];
  /** Gives the bytes of a `file` that a launch names. */
  readLaunchFile?: RunOptions['readFile'];
  hints?: Partial<Both<LaunchHints>>;
  /** Adds the plain line diff, as `raw`. */
  raw?: boolean;
  /** The most steps that the proof of one function may take. */
  proofBudget?: number;
  maxScopeDepth?: number;
  /** Regular expressions for the parts of names that do not count, such as a generator's hash. */
  scrub?: readonly (string | RegExp)[];
  /** Called before a function that differs is proved and aligned, with the statements of both sides. It may throw. */
  beforeAnalysis?(name: string, statements: number): void;
  /** Called before each function is judged, and again before it is run. */
  onProgress?(progress: { done: number; total: number; name: string }): void;
}
