import { InputError } from '@asmgold/base';
import { git } from './run.js';

/** The ids of commits or trees. Without `tip`, the new side is the working tree or the index. */
export interface Range {
  base: string;
  tip?: string;
}

export function emptyTree(cwd?: string): string {
  return git(['hash-object', '-t', 'tree', '--stdin'], { cwd });
}

export function isShallow(cwd?: string): boolean {
  return git(['rev-parse', '--is-shallow-repository'], { cwd }) === 'true';
}

function findObject(revision: string, cwd?: string): string | undefined {
  const id = git(['rev-parse', '--verify', '--quiet', '--end-of-options', revision], { cwd, statuses: [0, 1] });
  return /^[0-9a-f]+$/.test(id) ? id : undefined;
}

/** In two steps, since a suffix would become part of the path in `HEAD:kernels`. */
function findAs(type: 'commit' | 'tree', revision: string, cwd?: string): string | undefined {
  const id = revision.includes(':') ? findObject(revision, cwd) : revision;
  return id && findObject(`${id}^{${type}}`, cwd);
}

export const findCommit = (revision: string, cwd?: string): string | undefined => findAs('commit', revision, cwd);

/** Read from the commit itself, since a shallow clone hides the parents of its oldest commits. */
export function parentsOf(id: string, cwd?: string): string[] {
  const header = git(['cat-file', 'commit', id], { cwd }).split('\n\n', 1)[0]!;
  return header.match(/(?<=^parent )\w+/gm) ?? [];
}

function findMergeBase(first: string, second: string, cwd?: string): string | undefined {
  return git(['merge-base', first, second], { cwd, statuses: [0, 1] }) || undefined;
}

/** A shallow clone usually follows one branch, so any other has to be asked for by name. */
function fetchAdvice(revision: string, cwd?: string): string {
  const name = revision.split(/[~^]/, 1)[0]!;
  const isBranch = /^\w[\w./-]*$/.test(name) && !/^[0-9a-f]{7,}$/.test(name) && !findCommit(name, cwd);
  const branch = name.replace(/^origin\//, '');
  const refspec = isBranch ? ` origin ${branch}:${branch === name ? name : `refs/remotes/${name}`}` : '';
  return `this clone is shallow: run "git fetch --unshallow${refspec}", or give actions/checkout "fetch-depth: 0"`;
}

function commit(revision: string, cwd?: string): string {
  const id = findCommit(revision || 'HEAD', cwd);
  if (id) return id;
  if (revision && findAs('tree', revision, cwd))
    throw new InputError(`'${revision}' is a tree, which has no history; use A..B`);
  if (revision.includes(':') && findObject(revision, cwd)) {
    throw new InputError(`'${revision}' is a file; give its revision, and then its path`);
  }
  const fault = `unknown revision '${revision || 'HEAD'}'`;
  if (findCommit(`origin/${revision}`, cwd)) throw new InputError(`${fault}; 'origin/${revision}' exists`);
  throw new InputError(isShallow(cwd) ? `${fault}; ${fetchAdvice(revision, cwd)}` : fault);
}

function commitOrTree(revision: string, cwd?: string): string {
  const name = revision || 'HEAD';
  return findCommit(name, cwd) ?? findAs('tree', name, cwd) ?? commit(name, cwd);
}

/** Reads `A...B`, `A..B`, `A^!`, `A^-` and `A` as `git diff` does. With no range, the base is HEAD, if there is one yet. */
export function resolveRange(range: string | undefined, cwd?: string): Range {
  if (range === undefined) return { base: findCommit('HEAD', cwd) ?? emptyTree(cwd) };
  // An unset shell variable must not turn into "HEAD against the working tree", which would match.
  if (range === '') throw new InputError('the range is empty');
  const [, child, parent = ''] = /^(.+)\^(?:!|-(\d*))$/.exec(range) ?? [];
  if (child) {
    const tip = commit(child, cwd);
    const isRoot = parent === '' && parentsOf(tip, cwd).length === 0;
    return { base: isRoot ? emptyTree(cwd) : commit(`${child}^${parent}`, cwd), tip };
  }
  const dots = /\.\.\.?/.exec(range);
  if (!dots) return { base: commitOrTree(range, cwd) };

  const ends = [range.slice(0, dots.index), range.slice(dots.index + dots[0].length)] as const;
  if (dots[0] === '..') return { base: commitOrTree(ends[0], cwd), tip: commitOrTree(ends[1], cwd) };
  const [branch, tip] = [commit(ends[0], cwd), commit(ends[1], cwd)];
  const base = findMergeBase(branch, tip, cwd);
  if (base) return { base, tip };
  const fault = `the two ends of '${range}' have no commit in common`;
  throw new InputError(isShallow(cwd) ? `${fault}; ${fetchAdvice('HEAD', cwd)}` : fault);
}
