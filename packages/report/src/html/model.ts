// What the html file embeds for its script. Everything is text, ready to show.

import type { Row } from '@asmgold/align';
import type { ItemVerdict } from '@asmgold/diff';

export interface PageRow {
  mark: Row['mark'];
  text: string;
  oldLine?: number;
  newLine?: number;
  /** The start and end offsets of each part that differs from the row's partner. */
  edits?: [number, number][];
  note?: string;
}

export interface PageHunk {
  title: string;
  rows: PageRow[];
}

export interface PageEntry {
  /** Its index in `Page.entries`, and its address in the page. */
  id: number;
  file: number;
  symbol: string;
  name: string;
  shortName: string;
  kind: string;
  /** The raw lines outside a file's functions are an entry too, with no verdict. */
  verdict?: ItemVerdict;
  stat: string;
  facts: string[];
  /** The symbols whose change makes this one changed. */
  causes: string[];
  /** The entries that share one change, if there are several. The first stands for them in the list. */
  group?: number;
  hunks: PageHunk[];
  raw?: PageHunk[];
}

export interface PageFile {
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
  /** Worst first within each file. */
  entries: PageEntry[];
}
