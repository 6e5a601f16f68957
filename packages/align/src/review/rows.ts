import type { Role } from '@asmgold/languages';

/** A piece of a printed statement. Joined, a row's segments are its text. */
export interface Segment {
  text: string;
  role: Role;
  /** A name that the compiler chose, unlike `%tid.x` or a physical register. */
  local?: boolean;
  /** This is where the statement differs from its partner. */
  differs?: boolean;
  /** A reading aid, such as the exact decimal value of a float literal. */
  note?: string;
}

/** One statement of a review diff. The new side is printed in the old side's names. */
export interface Row {
  mark: ' ' | '-' | '+';
  segments: Segment[];
  oldLine?: number;
  newLine?: number;
  /** Where the statement came from in the compiled program: `kernel.cu:12:5`. */
  source?: string;
  /** Why an added statement is marked, where it reads the same as the removed one. */
  why?: string;
  /** It is part of the item's interface. */
  inHeader?: boolean;
  /**
   * In a function that differs: it computes the differing value, or it is an access, an address or a branch on the way.
   */
  feeds?: 'value' | 'place';
}

export interface Hunk {
  oldStart: number;
  newStart: number;
  rows: Row[];
  /** What changed, in the field's terms: `rounding: .rn to .rz`. */
  changes: string[];
}
