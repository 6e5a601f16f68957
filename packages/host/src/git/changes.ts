import type { Both, Side } from '@asmgold/base';
import { emptyTree, type Range } from './range.js';
import { git } from './run.js';

/** A file on one side of a change. Its path starts at the root of the repository. */
export interface Entry {
  path: string;
  type: 'file' | 'link' | 'submodule';
  /** Absent where the content is in the working tree. A submodule's is a commit. */
  id?: string;
}

export interface Change extends Both<Entry | null> {
  isUnmerged: boolean;
}

export interface Selection {
  cwd?: string;
  /** Git pathspecs, relative to `cwd`. */
  paths?: string[];
  staged?: boolean;
}

// Every setting of the user's that bears on the list is overridden. Refreshing leaves out files that were only touched.
const RAW_DIFF = [
  ...['-c', 'diff.autoRefreshIndex=true', 'diff', '--raw', '-z', '--no-abbrev', '--no-color', '--no-relative'],
  ...['--no-renames', '--ignore-submodules=untracked'],
];
const NO_FILE = '000000';
const TYPE_OF_MODE: Record<string, Entry['type']> = { '120000': 'link', '160000': 'submodule' };

function entry(mode: string, id: string, path: string): Entry | null {
  return mode === NO_FILE ? null : { path, type: TYPE_OF_MODE[mode] ?? 'file', id: /^0+$/.test(id) ? undefined : id };
}

/** By path: a file that moved is one removed and one added. */
export function listChanges({ base, tip }: Range, { cwd, paths = [], staged }: Selection): Change[] {
  const sides = tip ? [base, tip] : staged ? ['--cached', base] : [base];
  const fields = git([...RAW_DIFF, ...sides, '--', ...paths], { cwd }).split('\0');

  const changes: Change[] = [];
  for (let next = 0; next < fields.length - 1; next += 2) {
    const [oldMode, newMode, oldId, newId, status] = fields[next]!.slice(1).split(' ');
    const path = fields[next + 1]!;
    const isUnmerged = status === 'U';
    const now: Entry | null = isUnmerged ? { path, type: 'file' } : entry(newMode!, newId!, path);
    changes.push({ old: entry(oldMode!, oldId!, path), new: now, isUnmerged });
  }
  return changes;
}

/** All the files of one side of a range. */
export function listFiles(range: Range, side: Side, selection: Selection): Entry[] {
  const everything = { base: emptyTree(selection.cwd), tip: side === 'old' ? range.base : range.tip };
  return listChanges(everything, selection).flatMap((change) => change.new ?? []);
}

/** The files that are yet to be added, from the root: none that git ignores, and none in a CMake build folder. */
export function listUntracked({ cwd, paths = [] }: Selection): string[] {
  const list = ['ls-files', '--others', '--exclude-standard', '--full-name', '-z'];
  // With exclusions alone, ls-files would keep to the current folder, unlike diff.
  const everywhere = paths.every((path) => /^:(?:[!^]|\([^)]*exclude)/.test(path)) ? [':/'] : [];
  const found = git([...list, '--', ...everywhere, ...paths], { cwd }).split('\0');
  const builds = found.flatMap((path) => /^(.+\/)CMakeCache\.txt$/s.exec(path)?.[1] ?? []);
  return found.filter((path) => path !== '' && !builds.some((build) => path.startsWith(build)));
}
