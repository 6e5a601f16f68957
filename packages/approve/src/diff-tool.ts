import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { InputError } from '@asmgold/base';
import { inScratchFolder } from '@asmgold/host/scratch';
import { failures } from './report/words.js';
import type { CaseResult } from './result.js';
import { twinOf } from './store/golden-file.js';

/** Its own declarations do not compile under strict settings. */
interface Reporter {
  canReportOn(received: string): boolean;
  report(approved: string, received: string, options: { blockUntilReporterExits: boolean }): void;
  /** How a reporter that is a program starts it. */
  spawnSync?(program: string, args: string[]): void;
}

/** Shows each failed golden file of a case, and waits for the tool to close. */
export type DiffTool = (root: string, failure: CaseResult) => Promise<void>;

/** The package's main module is avoided: it loads an HTTP client and adds an exit hook. */
const FACTORY = 'approvals/lib/Reporting/ReporterFactory.js';

/** They show no diff: one wraps others, and one offers a command that would approve past the expectations. */
const NOT_TOOLS = ['multi', 'copycommand'];
/** These return at once unless asked to wait. */
const EDITORS = ['vscode', 'codium'];

function loadReporter(name: string): Reporter {
  const require = createRequire(import.meta.url);
  let factory: string;
  try {
    factory = require.resolve(FACTORY);
  } catch {
    throw new InputError('--diff-tool needs the approvals package: npm install --save-dev approvals');
  }
  const names = readdirSync(join(dirname(factory), 'Reporters'))
    .flatMap((file) => /^(\w+)Reporter\.js$/.exec(file)?.[1] ?? [])
    .filter((each) => !NOT_TOOLS.includes(each));
  if (!names.includes(name)) throw new InputError(`unknown diff tool "${name}"; valid tools: ${names.join(', ')}`);
  try {
    return require(factory).ReporterFactory.loadReporter(name);
  } catch {
    throw new InputError(`the diff tool ${name} does not run on this system`);
  }
}

/** One of the reporters of the `approvals` package. */
export function loadDiffTool(written: string): DiffTool {
  const name = written.toLowerCase();
  const reporter = loadReporter(name);
  // Its own way keeps only a megabyte of the output, and throws after a tool that takes the terminal, as vim does.
  reporter.spawnSync = (program, args) => {
    const { error } = spawnSync(program, EDITORS.includes(name) ? ['--wait', ...args] : args, { stdio: 'inherit' });
    if (error) throw error;
  };
  return (root, failure) =>
    inScratchFolder(async (folder) => {
      for (const { path } of failures(failure)) {
        const received = twinOf(join(root, path));
        if (!existsSync(received)) continue;
        if (!reporter.canReportOn(received)) throw new InputError(`the diff tool ${name} is not installed`);
        let approved = join(root, path);
        // A reporter would create the missing golden, empty.
        if (!existsSync(approved)) {
          approved = join(folder, basename(path));
          writeFileSync(approved, '');
        }
        // Reporters put the received file first, which in a unified diff shows the change undone.
        const [right, left] = name === 'gitdiff' ? [received, approved] : [approved, received];
        try {
          reporter.report(right, left, { blockUntilReporterExits: true });
        } catch (error) {
          throw new InputError(`the diff tool ${name} failed: ${(error as Error).message}`);
        }
      }
    });
}
