// What a changed function is said to do, and the evidence for it.
import type { Both } from '@asmgold/base';
import type { Counts, ElementType, Launch, Problem, RunStatus, Site } from '@asmgold/execute';

/** The same results on every launch that both sides accept. */
export interface Proved {
  kind: 'proved';
  assumes: string[];
}

/** Both sides' counts on one launch that both finished. They speak of work, never of time. */
export interface RunCosts extends Both<Counts & { instructions: number }> {
  /** That launch in one line. */
  launch: string;
}

interface Runs {
  /** How many launches the old side finished cleanly, and so were compared. */
  runs: number;
  /** How many statements are marked or store what those compute, on both sides together, and how many of them those launches ran. */
  coverage: { marked: number; reached: number };
  counts?: RunCosts;
}

/** The same bits on every launch tried, and those ran every marked statement that can run. No proof. */
export interface Tested extends Runs {
  kind: 'tested';
  assumes: string[];
}

/** The results differ, or may on a GPU, by no more than the sides' own rounding explains. */
export interface Rounded extends Runs {
  kind: 'rounding';
  assumes: string[];
  /** The inexact operations that one side has and the other lacks: `tanh.approx.f32`. Empty where only their order differs. */
  operations: Both<string[]>;
  /** Absent where the bits were the same on every launch. `relative` is to the largest value of its output. */
  largestError?: { output: string; index: number; values: Both<string>; absolute: number; relative: number };
}

/** Where in one output the sides differ. */
export interface OutputMap {
  name: string;
  type: ElementType;
  /** The elements from the first that either side wrote to the last, without `end`. */
  start: number;
  end: number;
  differing: number;
  /** For equal runs of those elements, the largest difference, relative to the larger value: 0 for none, at most 1. */
  bins: number[];
}

export type Difference =
  /** The first element that differs by more than rounding explains. A side that never stored it has no `storedBy`. */
  | {
      kind: 'value';
      output: string;
      index: number;
      type: ElementType;
      values: Both<string>;
      storedBy: Partial<Both<Site>>;
      outputs: OutputMap[];
    }
  /** The new side faults, races, traps or hangs. */
  | { kind: 'status'; status: Exclude<RunStatus, 'finished'>; problem: Problem }
  | { kind: 'printed'; printed: Both<string> };

/** On a launch that the old side finishes cleanly, the new side does something else. */
export interface Differs {
  kind: 'differs';
  /** Each is valid for `run`. */
  launches: Both<Launch>;
  /** The launch in one line. */
  launch: string;
  difference: Difference;
  /** What is unusual about the launch. Empty where a plain one shows the difference. */
  needs: string[];
  counts?: RunCosts;
  /** Where the launches were saved, if they were. */
  files?: Both<string>;
  /** With `files`: the PTX to run them on, which is a saved copy where a side was not a file. */
  code?: Both<string>;
}

export interface Unknown {
  kind: 'unknown';
  why: string;
  /** The lines of the statements that had to run, and that no launch reached. */
  unreached?: Both<number[]>;
}

export type Behaviour = Proved | Tested | Rounded | Differs | Unknown;

/** What is known of how one side's kernels are launched, as from a Triton cache. */
export interface LaunchHints {
  block?: number[];
  /** Dynamic shared memory. */
  sharedBytes?: number;
  /** By parameter: a number of which it is always a multiple. */
  multiples?: (number | undefined)[];
}
