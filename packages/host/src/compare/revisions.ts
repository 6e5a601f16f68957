import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '@asmgold/base';
import { type DiffResult, diffResult } from '@asmgold/diff';
import { loadBlobs } from '../git/blobs.js';
import { type Entry, listChanges } from '../git/changes.js';
import { emptyTree, findCommit, resolveRange } from '../git/range.js';
import { git, workTreeRoot } from '../git/run.js';
import { comparePairs } from './compare.js';
import { type CompareOptions, diskSource, languageOfFile, type Pair, type Source, unreadableSource } from './pair.js';

export interface GitOptions extends CompareOptions {
  /** `A...B`, `A..B`, `A^!`, or one revision to compare with the working tree. HEAD by default. */
  range?: string;
  /** Compare with the index instead of the working tree. */
  staged?: boolean;
  /** Git pathspecs. A file named outright is read whatever its extension. */
  paths?: string[];
  /** Any folder in the repository. */
  cwd?: string;
}

/** Compares the assembly that differs between two states of a git repository. */
export function diffGit(options: GitOptions = {}): DiffResult {
  const { cwd, paths = [], staged } = options;
  const range = resolveRange(options.range, cwd);
  if (staged && range.tip) throw new InputError('--staged compares the index with one revision, not with a range');
  // `git diff A B` is a habit.
  const [first = ''] = paths;
  if (/^\w/.test(first) && !existsSync(resolve(cwd ?? '.', first)) && findCommit(first, cwd)) {
    throw new InputError(`'${first}' is a revision, not a path; write a range as A..B`);
  }

  // A bare repository has no root, but can still compare commits.
  const root = range.tip ? undefined : workTreeRoot(cwd);
  const prefix = git(['rev-parse', '--show-prefix'], { cwd });
  const named = new Set(paths.map((path) => resolve('/', prefix, path)));
  const isWanted = (entry: Entry | null) =>
    entry && (languageOfFile(entry.path) || named.has(resolve('/', entry.path)));

  const changes = listChanges(range, options).filter((change) => isWanted(change.old) || isWanted(change.new));
  if (changes.length === 0) {
    const everything = listChanges({ base: emptyTree(cwd), tip: range.base }, options);
    if (!everything.some((change) => isWanted(change.new))) {
      throw new InputError(
        `git tracks no PTX or other assembly ${paths.length > 0 ? `under ${paths.join(', ')}` : 'here'}`,
      );
    }
  }

  const blobs = loadBlobs(
    changes.flatMap((change) => [change.old?.id ?? [], change.new?.id ?? []].flat()),
    options,
  );
  const source = (entry: Entry | null): Source | null => {
    if (!entry) return null;
    const { path, id } = entry;
    if (entry.isLink) return unreadableSource(path, 'is a symbolic link, of which git keeps only the target');
    return id ? { file: path, read: () => blobs.read(id, path) } : diskSource(join(root!, path), options, path);
  };
  const pairs = changes.map(
    (change): Pair => ({
      old: source(change.old),
      new: change.isUnmerged ? unreadableSource(change.new!.path, 'has unresolved conflicts') : source(change.new),
    }),
  );
  return diffResult(comparePairs(pairs, options));
}
