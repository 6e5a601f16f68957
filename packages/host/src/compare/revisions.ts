import { existsSync } from 'node:fs';
import { join, posix, relative, resolve, sep } from 'node:path';
import { both, cached, InputError, SIDES, type Side } from '@asmgold/base';
import { type Blobs, loadBlobs } from '../git/blobs.js';
import { type Change, type Entry, listChanges, listFiles, listUntracked } from '../git/changes.js';
import { emptyTree, findCommit, type Range, resolveRange } from '../git/range.js';
import { findWorkTree, git, workTreeRoot } from '../git/run.js';
import { carryOut, nothingToCompare } from './compare.js';
import { holdsMachineCode, isCompiled, kindOfName, languageOfFile } from './kinds.js';
import { type CompareOptions, notCompared, type Pair, sourcesOf } from './pair.js';
import { planComparison } from './plan.js';
import type { ShardResult } from './shards.js';
import { diskSource, follow, type Source, unreadableSource, withExtension } from './source.js';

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

/** The range that the options ask for. */
export function rangeOf({ range: asked, cwd, paths = [], staged }: GitOptions): Range {
  const range = resolveRange(asked, cwd);
  if (staged && range.tip) throw new InputError('--staged compares the index with one revision, not with a range');
  // `git diff A B` is a habit.
  const [first = ''] = paths;
  if (/^\w/.test(first) && !existsSync(resolve(cwd ?? '.', first)) && findCommit(first, cwd)) {
    throw new InputError(`'${first}' is a revision, not a path; write a range as A..B`);
  }
  return range;
}

/** What differs inside a submodule that moved, if its commits are here. `prefix` is that of the repository around it. */
function submodulePairs(change: Change, prefix: string, options: GitOptions): Pair[] {
  const { path } = (change.new ?? change.old)!;
  const root = findWorkTree(options.cwd);
  const cwd = root && join(root, path);
  const isHere = (id?: string) => id === undefined || findCommit(id, cwd) !== undefined;
  if (cwd && follow(join(cwd, '.git')) && isHere(change.old?.id) && isHere(change.new?.id)) {
    const range = { base: change.old?.id ?? emptyTree(cwd), tip: change.new ? change.new.id : emptyTree(cwd) };
    return changedPairs(range, { ...options, cwd, paths: [], staged: false }, `${prefix}${path}/`);
  }
  const pair = both((side) => change[side] && unreadableSource(prefix + path, 'is a submodule'));
  const reason = 'the submodule moved, and its commits are not here; "git submodule update --init" fetches them';
  return [{ ...pair, kind: 'binary', known: notCompared(pair, 'submodule', reason) }];
}

/** Finds the files beside those that changed, whether or not they changed too. One call to git serves an extension. */
function siblingFinder(range: Range, changes: Change[], options: GitOptions, prefix: string) {
  const nameOf = (side: Side, path: string, extension: string) =>
    `${side === 'old' ? range.base : (range.tip ?? ':0')}:${withExtension(path, extension)}`;
  const loaded = new Map<string, Blobs>();
  const load = (extension: string) => {
    const paths = changes
      .map(({ old, new: now }) => (now ?? old)!.path)
      .filter((path) => languageOfFile(path) && !path.includes('\n'));
    return loadBlobs(
      paths.flatMap((path) => SIDES.map((side) => nameOf(side, path, extension))),
      options,
    );
  };
  return (side: Side, path: string) => (extension: string) => {
    const [blobs, name] = [cached(loaded, extension, () => load(extension)), nameOf(side, path, extension)];
    const sibling = withExtension(path, extension);
    return blobs.has(name) ? { ...blobs.source(name, sibling), file: prefix + sibling } : undefined;
  };
}

export function changedPairs(range: Range, options: GitOptions, prefix = ''): Pair[] {
  // A bare repository has no root, but can still compare commits.
  const root = range.tip ? undefined : workTreeRoot(options.cwd);
  const changes = listChanges(range, options);
  const isRead = ({ old, new: now }: Change) => isCompiled(kindOfName((now ?? old)!.path) ?? 'assembly');
  // Those that will be read come first, so that their batches hold no others.
  const inOrder = changes.toSorted((a, b) => Number(isRead(b)) - Number(isRead(a)));
  const blobs = loadBlobs(
    inOrder.flatMap((change) => SIDES.flatMap((side) => (change[side]?.type === 'file' && change[side].id) || [])),
    options,
  );
  const siblingsOf = siblingFinder(range, changes, options, prefix);
  const source = (change: Change, side: Side): Source | null => {
    if (!change[side] || change[side].type === 'submodule') return null;
    const { path, type, id } = change[side];
    const file = prefix + path;
    if (change.isUnmerged && side === 'new') return unreadableSource(file, 'has unresolved conflicts');
    if (type === 'link') return unreadableSource(file, 'is a symbolic link, of which git keeps only the target');
    return id
      ? { ...blobs.source(id, path), file, sibling: siblingsOf(side, path) }
      : diskSource(join(root!, path), options, file);
  };
  return changes.flatMap((change) => {
    const pair = both((side) => source(change, side));
    const modules = { ...change, ...both((side) => (change[side]?.type === 'submodule' ? change[side] : null)) };
    const inside = modules.old || modules.new ? submodulePairs(modules, prefix, options) : [];
    return sourcesOf(pair).length > 0 ? [pair, ...inside] : inside;
  });
}

/** Git's diff passes over these. New assembly is a change all the same; a binary may be a leftover, and is only named. */
function untrackedPairs(options: GitOptions, named: string[]): Pair[] {
  const root = workTreeRoot(options.cwd);
  const isUntracked = (path: string) =>
    follow(join(root, path))?.isFile() && git(['--literal-pathspecs', 'ls-files', '--', path], { cwd: root }) === '';
  return [...new Set([...listUntracked(options), ...named.filter(isUntracked)])].flatMap((path): Pair[] => {
    const [pair, kind] = [{ old: null, new: diskSource(join(root, path), options, path) }, kindOfName(path)];
    if (named.includes(path) || kind === 'assembly' || kind === 'source') return [pair];
    return kind === 'binary' ? [{ ...pair, kind: 'other' }] : [];
  });
}

/** Compares the code that differs between two states of a git repository. */
export function diffGit(options: GitOptions = {}): ShardResult {
  const { cwd, paths = [] } = options;
  const range = rangeOf(options);
  const prefix = git(['rev-parse', '--show-prefix'], { cwd });
  const named = paths.map((path) =>
    posix.join(prefix, relative(cwd ?? '.', resolve(cwd ?? '.', path)).replaceAll(sep, '/')),
  );
  const isNamed = (path: string) => named.includes(path);
  const untracked = range.tip || options.staged ? [] : untrackedPairs(options, named);
  const pairs = changedPairs(range, options)
    .concat(untracked)
    .map((pair): Pair => {
      const sources = sourcesOf(pair);
      if (pair.kind || !isNamed(sources[0]!.file)) return pair;
      return { ...pair, kind: sources.some(holdsMachineCode) ? 'binary' : 'assembly' };
    });

  const plan = planComparison(pairs, options);
  const holdsCode = ({ path, type }: Entry) => type === 'submodule' || isNamed(path) || isCompiled(kindOfName(path));
  if (plan.pairs.length > 0 || listFiles(range, 'old', options).some(holdsCode)) return carryOut(plan, options);
  const place = paths.length > 0 ? `under ${paths.join(', ')}` : 'here';
  throw nothingToCompare(`git tracks no PTX or other assembly ${place}`, plan, '--build compiles them');
}
