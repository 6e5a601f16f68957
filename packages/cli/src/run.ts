import { counted, grouped, InputError } from '@asmgold/base';
import { LaunchError, type RunPtxOptions, runPtx } from '@asmgold/execute';
import type { ReadOptions } from '@asmgold/host/files';
import { readCode, readInput } from '@asmgold/host/io';
import { readLaunchFile, writeOutputs } from '@asmgold/host/launches';
import { checkMemory } from '@asmgold/host/memory';
import { renderLaunch } from '@asmgold/report/launch';
import { wantsColor } from './color.js';
import { EXIT } from './exit-status.js';
import { forOutput, print } from './output.js';
import { withProgress } from './progress.js';

interface RunFlags extends ReadOptions, RunPtxOptions {
  launch?: string;
  out?: string;
  format: 'text' | 'json';
  verbose?: boolean;
  maxMemoryMb: number;
}

export async function runKernel(path: string, flags: RunFlags): Promise<void> {
  if (flags.launch === undefined) throw new InputError('give a launch with --launch');
  if (path === '-' && flags.launch === '-') throw new InputError('only one of the two files can be standard input');
  const { file, text } = await readCode(path, { ...flags, language: 'ptx' });
  const json = await readInput(flags.launch, flags);
  const { launch, arrays, readFile } = readLaunchFile(json.file, flags, json.text);
  checkMemory(file, text);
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
