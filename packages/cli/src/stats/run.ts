import { type StatsOptions, stats } from '@asmgold/diff/stats';
import type { ReadOptions } from '@asmgold/host/files';
import { readInput } from '@asmgold/host/io';
import { checkMemory } from '@asmgold/host/memory';
import { renderStats, type StatsFormat } from '@asmgold/report/stats';
import { wantsColor } from '../color.js';
import { forOutput, print } from '../output.js';
import { withProgress } from '../progress.js';
import { cleanlyStopped } from '../signals.js';

interface StatsFlags extends ReadOptions, StatsOptions {
  format: StatsFormat;
  ptxas?: boolean;
  ptxasOption?: string[];
  verbose?: boolean;
}

export async function runStats(path: string, flags: StatsFlags): Promise<void> {
  const { file, text } = await readInput(path, flags);
  const options = { ...flags, file, ptxasOptions: flags.ptxasOption };
  checkMemory(file, text);
  const withPtxas = async (signal: AbortSignal) =>
    (await import('@asmgold/host')).statsWithPtxas(text, { ...options, signal });
  const result = await withProgress((show) => {
    show(`analysing ${file}`, text.length);
    return flags.ptxas ? cleanlyStopped(withPtxas) : stats(text, options);
  });
  const report = await renderStats(result, flags.format, { verbose: flags.verbose, color: wantsColor() });
  print(flags.format === 'json' ? forOutput(report) : report);
}
