import type { Local, Statement } from '@asmgold/languages';
import type { Row } from './review/rows.js';

/** A statement at its place in the review. Context is the old side's. */
export interface Aligned {
  mark: Row['mark'];
  statement: Statement;
  /** What stands for it on the other side. */
  partner?: Statement;
  /** A marked statement that is shown away from its partner. */
  moved?: boolean;
  /** Why it is marked, for where its text does not show that. */
  reason?: string;
  /** It branches or jumps. */
  steers?: boolean;
  inHeader?: boolean;
  /** Some statement that reads its result is marked too. */
  hasMarkedUser?: boolean;
}

/**
 * Both sides as one listing: without its additions it is the old side, and without its removals it reads as the new.
 */
export interface Alignment {
  listing: Aligned[];
  /** The old local by whose name each new one is shown. */
  oldLocals: Map<Local, Local>;
  /** About how much there is to read. */
  cost: number;
}
