import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { InputError, tidy } from '@asmgold/base';
import { readPtxasLog } from '@asmgold/census/ptxas-log';
import { type FileStats, type StatsOptions, stats } from '@asmgold/diff/stats';
import { fileError } from './files.js';
import { inScratchFolder } from './scratch.js';

export interface PtxasOptions extends StatsOptions {
  /** Further arguments, such as `-arch=sm_90` or `-maxrregcount=64`. */
  ptxasOptions?: string[];
  /** Stops ptxas. */
  signal?: AbortSignal;
}

const INPUT = 'input.ptx';
const NAMES_ARCHITECTURE = /^(?:-arch|--gpu-name)\b/;

async function assemble(folder: string, args: string[], stop?: AbortSignal): Promise<{ log: string; failed: boolean }> {
  const words = ['-v', ...args, join(folder, INPUT), '-o', join(folder, 'output.cubin')];
  try {
    const { stdout, stderr } = await promisify(execFile)('ptxas', words, { maxBuffer: Infinity, signal: stop });
    return { log: stdout + stderr, failed: false };
  } catch (error) {
    const { code, signal, stdout, stderr } = error as Record<string, string | number | undefined>;
    if (code === 'ENOENT')
      throw new InputError('--ptxas needs ptxas, which is not on the PATH; it comes with the CUDA Toolkit');
    if (typeof code === 'string') throw fileError(error, 'cannot run ptxas');
    return { log: `${stdout}${stderr}` || `it ended with ${signal ?? `status ${code}`}`, failed: true };
  }
}

/** What ptxas prints for the module, built as a whole program where it can be. */
function ptxasLog(text: string, { file, target, functions }: FileStats, options: PtxasOptions): Promise<string> {
  const given = options.ptxasOptions ?? [];
  return inScratchFolder(async (folder) => {
    writeFileSync(join(folder, INPUT), tidy(text));
    let architecture = target && !given.some((word) => NAMES_ARCHITECTURE.test(word)) ? [`-arch=${target}`] : [];
    let linking = functions.some(({ kind }) => kind === 'kernel') ? [] : ['-c'];
    for (;;) {
      const { log, failed } = await assemble(folder, [...architecture, ...linking, ...given], options.signal);
      if (!failed) return log;
      // PTX for a GPU that this ptxas has dropped still builds for its default one, which the figures name.
      if (architecture.length > 0 && log.includes("option 'gpu-name'")) architecture = [];
      else if (linking.length === 0 && log.includes('Unresolved extern')) linking = ['-c'];
      else {
        const fault = log.split('\n').find((line) => /\b(?:error|fatal) +:/.test(line)) ?? log.trim();
        const line = /, line (\d+);/.exec(fault)?.[1];
        throw new InputError(`ptxas failed: ${fault.replace(/^.*?(?:error|fatal) +: /, '').trim()}`, {
          file,
          line: line === undefined ? undefined : Number(line),
        });
      }
    }
  });
}

/** `stats`, with the figures of the ptxas that is on the PATH. */
export async function statsWithPtxas(text: string, options: PtxasOptions = {}): Promise<FileStats> {
  const result = stats(text, options);
  if (result.language !== 'ptx') throw new InputError(`--ptxas needs PTX, and this is ${result.language}`, options);
  const figures = readPtxasLog(await ptxasLog(text, result, options));
  for (const fn of result.functions) {
    if (figures.has(fn.name)) fn.ptxas = figures.get(fn.name);
    else fn.notes.push('ptxas gave no figures for it, as happens when it is inlined or unused');
  }
  return result;
}
