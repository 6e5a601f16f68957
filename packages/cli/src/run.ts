import { counted, grouped, InputError, printable } from '@asmgold/base';
import { LaunchError, type RunPtxOptions, runPtx } from '@asmgold/execute';
import type { ReadOptions } from '@asmgold/host/files';
import { readCode, readInput } from '@asmgold/host/io';
import { readLaunchFile, writeOutputs } from '@asmgold/host/launches';
import { renderLaunch } from '@asmgold/report/launch';
import { wantsColor } from './color.js';
import { EXIT } from './exit-status.js';
import { forOutput, print } from './output.js';
import { withProgress } from './progress.js';

interface RunFlags extends ReadOptions, RunPtxOptions {
  launch?: string;
  kernel?: string;
  out?: string;
  format: 'text' | 'json';
  verbose?: boolean;
  maxMemoryMb: number;
}

/** The check loads every language's reader, which takes longer than most runs, and so short a text always fits. */
async function checkMemory(file: string, text: string): Promise<void> {
  if (text.length > 2 ** 16) (await import('@asmgold/host/memory')).checkMemory(file, text);
}

async function printGuess(path: string, flags: RunFlags): Promise<void> {
  const { file, text } = await readInput(path, flags);
  await checkMemory(file, text);
  const { guessLaunch } = await import('@asmgold/witness');
  const launch = guessLaunch(text, { ...flags, file });
  print(forOutput(`${JSON.stringify(launch, null, 2)}\n`));
  console.error(
    `This is a guess at a launch of ${printable(launch.kernel!)}. Save it, edit it, and pass it with --launch.`,
  );
}

export async function runKernel(path: string, flags: RunFlags): Promise<void> {
  if (flags.launch === undefined) return printGuess(path, flags);
  if (flags.kernel !== undefined)
    throw new InputError('--kernel is for guessing a launch; a launch file names its own');
  if (path === '-' && flags.launch === '-') throw new InputError('only one of the two files can be standard input');
  const { file, text } = await readCode(path, { ...flags, language: 'ptx' });
  const json = await readInput(flags.launch, flags);
  const { launch, arrays, readFile } = readLaunchFile(json.file, flags, json.text);
  await checkMemory(file, text);
  const result = await withProgress((show) => {
    show(`reading ${file}`, text.length);
    const onProgress: RunPtxOptions['onProgress'] = ({ instructions, blocksDone, blocks }) =>
      show(`${grouped(blocksDone)} of ${counted(blocks, 'block')} done, ${counted(instructions, 'instruction')}`);
    try {
      return runPtx(text, launch, { ...flags, file, readFile, onProgress, maxMemory: flags.maxMemoryMb * 2 ** 20 });
    } catch (error) {
      throw error instanceof LaunchError ? new InputError(error.reason, { file: json.file }) : error;
    }
  });
  const report = renderLaunch(result, flags.format, { file, verbose: flags.verbose, color: wantsColor() });
  print(flags.format === 'json' ? forOutput(report) : report);
  if (flags.out !== undefined) writeOutputs(flags.out, result, arrays);
  process.exitCode = result.status === 'finished' ? EXIT.clean : EXIT.differences;
}
