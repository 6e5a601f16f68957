import { type StatsPathsOptions, statsOfPaths } from '@asmgold/host/stats';
import { renderStats, type StatsFormat } from '@asmgold/report/stats';
import { wantsColor } from '../color.js';
import { EXIT } from '../exit-status.js';
import { forOutput, print, warn } from '../output.js';
import { withTunedProgress } from '../progress.js';
import { cleanlyStopped } from '../signals.js';

interface StatsFlags extends StatsPathsOptions {
  format: StatsFormat;
  ptxasOption?: string[];
  verbose?: boolean;
}

export async function runStats(paths: string[], flags: StatsFlags): Promise<void> {
  const result = await withTunedProgress((onStatus) => {
    const survey = (signal?: AbortSignal) =>
      statsOfPaths(paths, { ...flags, ptxasOptions: flags.ptxasOption, onStatus, signal });
    return flags.ptxas ? cleanlyStopped(survey) : survey();
  });
  const [first, ...others] = result.files;
  const isOneFile =
    paths.length === 1 && others.length === 0 && first!.file === (paths[0] === '-' ? '<stdin>' : paths[0]);
  const errors = result.files.flatMap(({ error }) => error ?? []);
  if (errors.length > 0) process.exitCode = EXIT.failure;
  const report = await renderStats(isOneFile ? first! : result, flags.format, {
    verbose: flags.verbose,
    color: wantsColor(),
  });
  print(flags.format === 'json' ? forOutput(report) : report);
  for (const error of errors) warn(error);
}
