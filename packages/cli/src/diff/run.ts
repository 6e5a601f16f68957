import { writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import type { Level } from '@asmgold/diff';
import { fileError } from '@asmgold/host/files';
import { type Format, renderDiff } from '@asmgold/report';
import { wantsColor } from '../color.js';
import { forOutput, print, warn } from '../output.js';
import { withTunedProgress } from '../progress.js';
import { compare, type Request, withLaunches } from './request.js';
import { exitStatus } from './status.js';

export interface DiffFlags extends Request {
  format: Format;
  accept: Level;
  output?: string;
  verbose?: boolean;
  ptxasOption?: string[];
}

/** Git passes a driver a path alone when it is unmerged, 7 arguments for a change, and 2 more for a rename or a copy. */
function isDriverCall(args: string[]): boolean {
  if (args.length === 1) return process.env.GIT_DIFF_PATH_TOTAL !== undefined;
  return args.length >= 7 && args.length <= 9 && [args[3]!, args[6]!].every((mode) => /^(\d{6}|\.)$/.test(mode));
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
  const format =
    given.format ?? FORMAT_OF_EXTENSION[extname(given.output ?? '').toLowerCase()] ?? (given.shard ? 'json' : 'text');
  const flags = { ...given, format, ptxasOptions: given.ptxasOption };
  if (isDriverCall(paths)) {
    print(await (await import('./driver.js')).driverOutput(paths, await withLaunches(flags)));
    return;
  }
  const warnings: string[] = [];
  const onWarning = (message: string) => warnings.push(message);
  const result = await withTunedProgress((onStatus) => {
    // Shards may be merged into a report of any format.
    return compare(paths, { ...flags, raw: flags.format === 'html' || flags.shard !== undefined, onStatus, onWarning });
  });
  // Set before writing, so that a reader which closes the pipe early does not turn a change into a match.
  process.exitCode = exitStatus(result, flags.accept);
  const color = (flags.output ?? '-') === '-' && wantsColor();
  const report = await renderDiff(result, flags.format, { ...flags, color });
  writeReport(report, flags);
  for (const warning of warnings) warn(warning);
  for (const { error } of result.files) if (error) warn(error);
}
