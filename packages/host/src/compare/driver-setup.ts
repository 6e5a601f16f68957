import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { shellWord } from '@asmgold/base';
import { addMissingLines } from '../files.js';
import { git, workTreeRoot } from '../git/run.js';

/** Ends the header that the diff driver prints. What follows is a report, not hunks. */
export const DRIVER_MARK = 'asmgold review';

const RULES = ['*.ptx diff=asmgold', '*.PTX diff=asmgold'];

/**
 * Makes `git diff` show PTX through asmgold in the repository around `cwd`. The command goes in the clone's own config
 * and names this installation, which need not be on the PATH.
 */
export function setUpGitDriver({ cwd }: { cwd?: string } = {}): void {
  const attributes = join(workTreeRoot(cwd), '.gitattributes');
  const cli = fileURLToPath(new URL('cli.js', import.meta.url));
  // Git hands the command to a POSIX shell, on Windows too.
  git(['config', '--local', 'diff.asmgold.command', `${shellWord(process.execPath)} ${shellWord(cli)} diff --`], {
    cwd,
  });

  addMissingLines(attributes, RULES);
}
