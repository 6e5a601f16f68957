// Writes the files of a revision, of the index or of the working tree to another folder. It changes none of the three.
import { constants, copyFileSync, lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { follow } from '../compare/source.js';
import { fileError } from '../files.js';
import { listUntracked } from './changes.js';
import { findCommit } from './range.js';
import { git } from './run.js';

/** None of these may send git to the repository's own index or working tree. */
const PLAIN = ['core.splitIndex', 'core.sparseCheckout', 'core.fsmonitor', 'core.bare'].flatMap((name) => [
  '-c',
  `${name}=false`,
]);
const SUBMODULE = /^160000 (\w+) \d\t(.*)$/s;

/** `load` gives the command that fills an index of our own, with its input. */
function exportIndex(root: string, folder: string, load: string[], input?: string): void {
  mkdirSync(folder, { recursive: true });
  const index = `${folder}.asmgold-index`;
  const call = { cwd: root, env: { GIT_INDEX_FILE: index, GIT_WORK_TREE: folder } };
  git([...PLAIN, ...load], { ...call, input });
  git([...PLAIN, 'checkout-index', '--all', '--force'], call);
  const entries = git([...PLAIN, 'ls-files', '--stage', '-z'], call).split('\0');
  rmSync(index, { force: true });
  for (const [, id, path] of entries.flatMap((entry) => (SUBMODULE.test(entry) ? [SUBMODULE.exec(entry)!] : []))) {
    const inner = join(root, path!);
    // One that is not here stays empty, as it would in a checkout.
    if (follow(join(inner, '.git')) && findCommit(id!, inner)) exportRevision(inner, id!, join(folder, path!));
  }
}

export function exportRevision(root: string, id: string, folder: string): void {
  exportIndex(root, folder, ['read-tree', id]);
}

export function exportStaged(root: string, folder: string): void {
  exportIndex(root, folder, ['update-index', '-z', '--index-info'], git(['ls-files', '--stage', '-z'], { cwd: root }));
}

/** With the files that are yet to be added, but not those that git ignores or a build folder. */
export function exportWorkTree(root: string, folder: string): void {
  const paths = git(['ls-files', '--cached', '-z'], { cwd: root })
    .split('\0')
    .concat(listUntracked({ cwd: root }));
  mkdirSync(folder, { recursive: true });
  for (const path of new Set(paths)) {
    const [from, to] = [join(root, path), join(folder, path)];
    if (path === '') continue;
    try {
      const stats = lstatSync(from, { throwIfNoEntry: false });
      if (!stats) continue;
      mkdirSync(dirname(to), { recursive: true });
      // Not `cpSync`, which looks through a link on Node 24.
      if (stats.isSymbolicLink()) symlinkSync(readlinkSync(from), to);
      else if (!stats.isDirectory()) copyFileSync(from, to, constants.COPYFILE_FICLONE);
      else if (follow(join(from, '.git'))) exportWorkTree(from, to);
    } catch (error) {
      throw fileError(error, from);
    }
  }
}
