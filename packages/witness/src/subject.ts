import { type Both, cached, type Side } from '@asmgold/base';
import type { Executable, Launch, RunOptions } from '@asmgold/execute';
import { type Decoded, decode } from '@asmgold/isa';
import type { PtxFunction } from '@asmgold/ptx';
import type { LaunchHints } from './behaviour.js';

/** One side of a function that is to be run. */
export interface Version {
  executable: Executable;
  fn: PtxFunction;
  /** It and every function that it may call. */
  reach: readonly PtxFunction[];
  /** The lines, in any of those, of the statements that are not known to be the same on the other side. */
  marked: ReadonlySet<number>;
  hints?: LaunchHints;
}

export interface Subject extends Both<Version> {
  /** The one name that a module variable goes by on both sides. */
  keyOf(name: string, side: Side): string;
  /** The old side's names for the variables whose initializers changed. */
  changedTables?: readonly string[];
  /** The prover found that ptxas may round the sides otherwise. */
  mayRoundOtherwise?: boolean;
  /** The user's own, for this function. */
  launches: readonly Launch[];
  readFile?: RunOptions['readFile'];
}

const decoded = new WeakMap<Version['reach'], readonly Decoded[]>();

export const instructionsOf = ({ reach }: Pick<Version, 'reach'>): readonly Decoded[] =>
  cached(decoded, reach, () =>
    reach.flatMap(({ body }) => body!.filter((it) => it.kind === 'instruction')).map((it) => decode(it)),
  );

const MOST_EDITED_LINES = 6;

/** So few lines are marked that it is likelier an edit than another compiler's work. */
export const isSmallEdit = ({ old, new: now }: Subject): boolean =>
  old.marked.size + now.marked.size <= MOST_EDITED_LINES;

export const markedIn = (version: Version): Decoded[] =>
  instructionsOf(version).filter(({ instruction }) => version.marked.has(instruction.line));
