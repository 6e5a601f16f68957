import { InputError, tidy } from '@asmgold/base';
import type { PtxasFigures } from '@asmgold/census/ptxas';
import { type FileStats, type StatsOptions, stats } from '@asmgold/diff/stats';
import { inScratchFolder, inScratchFolderSync } from '../scratch.js';
import { runTask, runTaskUntil } from '../tools.js';
import { assemble } from './assemble.js';
import type { AssembleOptions } from './options.js';

export interface PtxasOptions extends StatsOptions, AssembleOptions {
  /** Stops ptxas. */
  signal?: AbortSignal;
}

/** Adds the figures of the ptxas that is on the PATH to the `result` of each PTX text. */
export async function addPtxasFigures(
  files: { text: string; result: FileStats }[],
  options: PtxasOptions,
): Promise<void> {
  const { file, language } = files[0]!.result;
  const inPtx = files.filter(({ result }) => result.language === 'ptx');
  if (inPtx.length === 0) throw new InputError(`--ptxas needs PTX, and this is ${language}`, { file });
  const sources = inPtx.map(({ text, result }) => ({ file: result.file, text: tidy(text) }));
  const finders = await inScratchFolder((folder) =>
    runTaskUntil(assemble(sources, folder, options), file, options.signal),
  );
  for (const [index, { result }] of inPtx.entries()) {
    for (const fn of result.functions) {
      const built = finders[index]!(fn.name, fn.lines[0]);
      if (built) fn.ptxas = built.figures;
      else fn.notes.push('ptxas gave no figures for it, as happens when it is inlined or unused');
    }
  }
}

/** `stats`, with the figures of the ptxas that is on the PATH. */
export async function statsWithPtxas(text: string, options: PtxasOptions = {}): Promise<FileStats> {
  const result = stats(text, options);
  await addPtxasFigures([{ text, result }], options);
  return result;
}

/** Gives a function's figures by its name and its line. ptxas runs when the first is asked for. */
export function ptxasFiguresOf(
  source: { file?: string; text: string },
  options: AssembleOptions,
): (name: string, line: number) => PtxasFigures | undefined {
  const build = (folder: string) =>
    runTask(assemble([{ ...source, text: tidy(source.text) }], folder, options), source.file)[0]!;
  let find: ReturnType<typeof build> | undefined;
  return (name, line) => {
    find ??= inScratchFolderSync(build);
    return find(name, line)?.figures;
  };
}
