// What the html file embeds for its script. Everything is text, ready to show.

import type { Row } from '@asmgold/align';
import type { ItemVerdict } from '@asmgold/diff';
import type { OutputMap } from '@asmgold/witness';
import type { Fact } from '../fact.js';
import type { Status as ItemStatus } from '../items.js';

/** A statement, by its line in either file. */
export type Lines = Pick<Row, 'oldLine' | 'newLine'>;

export interface PageRow extends Lines {
  mark: Row['mark'];
  text: string;
  /** The start and end offsets of each part that differs from the row's partner. */
  edits?: [number, number][];
  note?: string;
}

export interface PageHunk {
  title: string;
  rows: PageRow[];
  /** The differing value is computed from it. */
  feeds?: boolean;
}

export type PageOutput = OutputMap;

/** What the list colours and filters by. The raw lines outside a file's functions are an entry too. */
export type Status = ItemStatus | 'outside';

export interface PageEntry {
  /** Its index in `Page.entries`. */
  id: number;
  file: number;
  /** With the file's path and the module, its address. */
  symbol: string;
  module?: string;
  name: string;
  shortName: string;
  kind: string;
  verdict?: ItemVerdict;
  status: Status;
  stat: string;
  facts: Fact[];
  /** Of a witness. */
  outputs?: PageOutput[];
  /** The rule families that its proof used, each with what it sees through. */
  rules: [name: string, meaning?: string][];
  /** The symbols whose change makes this one changed. */
  causes: string[];
  /** The entries that share one change, if there are several. The first stands for them in the list. */
  group?: number;
  hunks: PageHunk[];
  raw?: PageHunk[];
}

export interface PageFile {
  path: string;
  name: string;
  title: string;
  notes: string[];
  error?: string;
}

/** The marked lines of the raw diff, by what they turned out to be. */
export interface Churn {
  review: number;
  /** In a changed function, but only renumbered, respelled or moved. */
  incidental: number;
  equivalent: number;
  renamed: number;
}

export interface Page {
  summary: string;
  churn: Churn;
  files: PageFile[];
  /** Worst first. */
  entries: PageEntry[];
}
