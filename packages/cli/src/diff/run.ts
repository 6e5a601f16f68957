import { writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { InputError } from '@asmgold/base';
import type { DiffResult, Verdict } from '@asmgold/diff';
import type { CompareOptions } from '@asmgold/host';
import { diffPaths } from '@asmgold/host';
import { fileError } from '@asmgold/host/files';
import { readInput } from '@asmgold/host/io';
import { type Format, renderDiff } from '@asmgold/report';
import { wantsColor } from '../color.js';
import { expectToCompare } from '../engine.js';
import { forOutput, print, warn } from '../output.js';
import { type ShowProgress, withProgress } from '../progress.js';
import { exitStatus } from './status.js';

export interface DiffFlags extends CompareOptions {
  git?: string;
  staged?: boolean;
  patch?: string;
  format: Format;
  accept: Verdict;
  output?: string;
  verbose?: boolean;
}

/** Git passes a driver a path alone when it is unmerged, 7 arguments for a change, and 2 more for a rename or a copy. */
function isDriverCall(args: string[]): boolean {
  if (args.length === 1) return process.env.GIT_DIFF_PATH_TOTAL !== undefined;
  return args.length >= 7 && args.length <= 9 && [args[3]!, args[6]!].every((mode) => /^(\d{6}|\.)$/.test(mode));
}

async function compare(paths: string[], flags: DiffFlags): Promise<DiffResult> {
  if (flags.git !== undefined || flags.staged) {
    return (await import('@asmgold/host')).diffGit({ ...flags, range: flags.git, paths });
  }
  if (flags.patch !== undefined) {
    if (paths.length > 0) throw new InputError('--patch takes no other file');
    const { file, text } = await readInput(flags.patch, flags);
    return (await import('@asmgold/host')).diffPatch(text, { ...flags, file });
  }
  if (paths.length !== 2) throw new InputError('diff needs OLD and NEW, or one of --git, --staged and --patch');
  return diffPaths(paths[0]!, paths[1]!, flags);
}

function writeReport(report: string, { output, format }: DiffFlags): void {
  try {
    if (output === undefined || output === '-') print(format === 'json' ? forOutput(report) : report);
    else writeFileSync(output, report);
  } catch (error) {
    throw fileError(error, output!);
  }
}

const FORMAT_OF_EXTENSION: Record<string, Format> = {
  '.html': 'html',
  '.md': 'markdown',
  '.json': 'json',
  '.patch': 'patch',
};

export async function runDiff(paths: string[], given: Omit<DiffFlags, 'format'> & { format?: Format }): Promise<void> {
  const format = given.format ?? FORMAT_OF_EXTENSION[extname(given.output ?? '').toLowerCase()] ?? 'text';
  const flags = { ...given, format };
  if (isDriverCall(paths)) {
    print(await (await import('./driver.js')).driverOutput(paths, flags));
    return;
  }
  const result = await withProgress((show) => {
    const onStatus: ShowProgress = (status, length = 0) => {
      expectToCompare(length);
      show(status, length);
    };
    return compare(paths, { ...flags, raw: flags.format === 'html', onStatus });
  });
  // Set before writing, so that a reader which closes the pipe early does not turn a change into a match.
  process.exitCode = exitStatus(result, flags.accept);
  const color = (flags.output ?? '-') === '-' && wantsColor();
  const report = await renderDiff(result, flags.format, { ...flags, color });
  writeReport(report, flags);
  for (const { error } of result.files) if (error) warn(error);
}
