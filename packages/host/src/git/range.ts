import { InputError } from '@asmgold/base';
import { git } from './run.js';

/** Object ids. Without `tip`, the new side is the working tree or the index. */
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

export function findCommit(revision: string, cwd?: string): string | undefined {
  const id = git(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`], {
    cwd,
    statuses: [0, 1],
  });
  return /^[0-9a-f]+$/.test(id) ? id : undefined;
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
  const fault = `unknown revision '${revision || 'HEAD'}'`;
  if (findCommit(`origin/${revision}`, cwd)) throw new InputError(`${fault}; 'origin/${revision}' exists`);
  throw new InputError(isShallow(cwd) ? `${fault}; ${fetchAdvice(revision, cwd)}` : fault);
}

/** Reads `A...B`, `A..B`, `A^!`, `A^-` and `A` as `git diff` does. With no range, the base is HEAD, if there is one yet. */
export function resolveRange(range: string | undefined, cwd?: string): Range {
  if (range === undefined) return { base: findCommit('HEAD', cwd) ?? emptyTree(cwd) };
  // An unset shell variable must not turn into "HEAD against the working tree", which would match.
  if (range === '') throw new InputError('the range is empty');
  const [, child, parent = ''] = /^(.+)\^(?:!|-(\d*))$/.exec(range) ?? [];
  if (child) return resolveRange(`${child}^${parent}..${child}`, cwd);
  const dots = /\.\.\.?/.exec(range);
  if (!dots) return { base: commit(range, cwd) };

  const left = commit(range.slice(0, dots.index), cwd);
  const tip = commit(range.slice(dots.index + dots[0].length), cwd);
  const base = dots[0] === '..' ? left : findMergeBase(left, tip, cwd);
  if (base) return { base, tip };
  const fault = `the two ends of '${range}' have no commit in common`;
  throw new InputError(isShallow(cwd) ? `${fault}; ${fetchAdvice('HEAD', cwd)}` : fault);
}
