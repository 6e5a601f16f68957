import { InputError, listed } from '@asmgold/base';
import { type FileStats, noMatchError, type StatsResult, statsOf } from '@asmgold/diff/stats';
import { demanglerFor } from '@asmgold/report/names';
import { listingsOf } from './binaries/listings.js';
import type { BinaryOptions } from './binaries/options.js';
import { filesUnder } from './compare/folders.js';
import { isCompiled, kindOf } from './compare/kinds.js';
import { follow, type Source } from './compare/source.js';
import type { CostOptions } from './cost/options.js';
import { addPtxasFigures, type PtxasOptions } from './cost/stats.js';
import { namedSource } from './io.js';
import { checkMemory } from './memory.js';

export interface StatsPathsOptions extends Omit<PtxasOptions, 'file'>, BinaryOptions, CostOptions {
  onStatus?: (status: string, length?: number) => void;
}

async function sourcesAt(path: string, options: StatsPathsOptions): Promise<Source[]> {
  if (path === '-' || !follow(path)?.isDirectory()) return [await namedSource(path, options)];
  const found = [...filesUnder(path, options).values()].filter((source) => isCompiled(kindOf(source)));
  if (found.length === 0) throw new InputError(`found no PTX or other assembly in ${path}`);
  return found.sort((a, b) => (a.file < b.file ? -1 : 1));
}

/**
 * The census of files, folders and binaries, with an entry for each listing; `-` is standard input. Of several files,
 * one that cannot be read has an `error`, and does not hide the rest.
 */
export async function statsOfPaths(paths: readonly string[], options: StatsPathsOptions = {}): Promise<StatsResult> {
  if (paths.filter((path) => path === '-').length > 1) throw new InputError('only one file can be standard input');
  const sources = (await Promise.all(paths.map((path) => sourcesAt(path, options)))).flat();
  const files: { text: string; result: FileStats }[] = [];
  const names: string[] = [];
  for (const source of sources) {
    try {
      options.onStatus?.(`opening ${source.file}`, source.size());
      for (const { file, text, language = options.language } of listingsOf(source, options)) {
        checkMemory(file, text);
        options.onStatus?.(`analysing ${file}`, text.length);
        const demangle = options.demangle ?? (options.functions && (await demanglerFor([text])));
        const { result, passedOver } = statsOf(text, { ...options, file, language, demangle });
        for (const name of passedOver) names.push(name);
        if (result.functions.length > 0 || !options.functions) files.push({ text: options.ptxas ? text : '', result });
      }
    } catch (error) {
      if (!(error instanceof InputError) || sources.length === 1) throw error;
      files.push({
        text: '',
        result: { schema: 1, file: source.file, language: 'unknown', functions: [], error: error.message },
      });
    }
  }
  if (files.length === 0 && options.functions)
    throw noMatchError(options.functions, names, sources.length === 1 ? sources[0]!.file : undefined);
  if (files.length === 0) throw new InputError(`found no compiled code in ${listed(paths)}`);
  if (options.ptxas) await addPtxasFigures(files, options);
  return { schema: 1, files: files.map(({ result }) => result) };
}
