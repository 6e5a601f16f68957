// A text report's sections. A file is named again wherever the order of the entries comes back to it.
import { groupBy, grouped, runsOf } from '@asmgold/base';
import type { FileDiff } from '@asmgold/diff';
import type { Entry } from './outline.js';

/** A note that so many files have is said once. */
const FEWEST_SHARING = 3;

export interface Section {
  file: FileDiff;
  entries: Entry[];
  /** Only in a file's last section, which its churn closes. */
  notes?: string[];
}

/** For each note that many files have, how many. */
export function sharedNotesOf(files: readonly FileDiff[]): Map<string, number> {
  const alike = groupBy(
    files.flatMap(({ notes }) => notes),
    (note) => note,
  );
  return new Map(
    [...alike].flatMap(([note, { length }]) => (length >= FEWEST_SHARING ? [[note, length] as const] : [])),
  );
}

/** Files that could not be read come first, and those with nothing but churn last. */
export function sectionsOf(files: readonly FileDiff[], entries: Entry[], sharedNotes: Map<string, number>): Section[] {
  const runs = runsOf(entries, ({ file }) => file).map((run): Section => ({ file: run[0]!.file, entries: run }));
  const lastRuns = new Map(runs.map((run) => [run.file, run]));
  const shownElsewhere = groupBy(
    entries.flatMap(({ file, repeats }) => repeats.filter((it) => it.file !== file)),
    ({ file }) => file,
  );
  const bare: Section[] = [];
  for (const file of files) {
    const last = lastRuns.get(file) ?? { file, entries: [] };
    if (!lastRuns.has(file)) bare.push(last);
    last.notes = file.notes.filter((note) => !sharedNotes.has(note));
    if (shownElsewhere.has(file))
      last.notes.unshift(`${grouped(shownElsewhere.get(file)!.length)} shown above, with the same change`);
  }
  return [...bare.filter(({ file }) => file.error), ...runs, ...bare.filter(({ file }) => !file.error)];
}
