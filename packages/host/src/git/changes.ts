import type { Range } from './range.js';
import { git } from './run.js';

/** A file on one side of a change. Its path starts at the root of the repository. */
export interface Entry {
  path: string;
  isLink: boolean;
  /** Absent where the content is in the working tree. */
  id?: string;
}

export interface Change {
  old: Entry | null;
  new: Entry | null;
  isUnmerged: boolean;
}

interface Selection {
  cwd?: string;
  /** Git pathspecs, relative to `cwd`. */
  paths?: string[];
  staged?: boolean;
}

// Every setting of the user's that bears on the list is overridden. Refreshing leaves out files that were only touched.
const RAW_DIFF = [
  ...['-c', 'diff.autoRefreshIndex=true', 'diff', '--raw', '-z', '--no-abbrev', '--no-color', '--no-relative'],
  ...['--find-renames', '--ignore-submodules'],
];
const LINK_MODE = '120000';
const NO_FILE_MODES = ['000000', '160000']; // absent, and a submodule

function entry(mode: string, id: string, path: string): Entry | null {
  if (NO_FILE_MODES.includes(mode)) return null;
  return { path, isLink: mode === LINK_MODE, id: /^0+$/.test(id) ? undefined : id };
}

export function listChanges({ base, tip }: Range, { cwd, paths = [], staged }: Selection): Change[] {
  const sides = tip ? [base, tip] : staged ? ['--cached', base] : [base];
  const fields = git([...RAW_DIFF, ...sides, '--', ...paths], { cwd }).split('\0');

  const changes: Change[] = [];
  for (let next = 0; next < fields.length - 1; ) {
    const [oldMode, newMode, oldId, newId, status] = fields[next++]!.slice(1).split(' ');
    const oldPath = fields[next++]!;
    const newPath = status!.startsWith('R') ? fields[next++]! : oldPath;
    const isUnmerged = status === 'U';
    changes.push({
      old: entry(oldMode!, oldId!, oldPath),
      new: isUnmerged ? { path: newPath, isLink: false } : entry(newMode!, newId!, newPath),
      isUnmerged,
    });
  }
  return changes;
}
