import { basename, join } from 'node:path';
import { InputError } from '@asmgold/base';
import { namedSource } from '../io.js';
import { carryOut, nothingToCompare } from './compare.js';
import { folderPairs } from './folders.js';
import { holdsMachineCode } from './kinds.js';
import { type CompareOptions, sourcesOf } from './pair.js';
import { planComparison } from './plan.js';
import type { ShardResult } from './shards.js';
import { follow, type Source } from './source.js';

/**
 * Compares two files or two folders; `-` is standard input. A file against a folder means the file of that name in
 * it. Between two files a fault is thrown; in folders it is the `error` of its file.
 */
export async function diffPaths(oldPath: string, newPath: string, options: CompareOptions = {}): Promise<ShardResult> {
  if (oldPath === '-' && newPath === '-') throw new InputError('only one side can be standard input');
  const [oldIsFolder, newIsFolder] = [oldPath, newPath].map((path) => path !== '-' && follow(path)?.isDirectory());

  if (oldIsFolder && newIsFolder) {
    const plan = planComparison(folderPairs({ old: oldPath, new: newPath }, options), options);
    if (plan.pairs.length > 0) return carryOut(plan, options);
    throw nothingToCompare(`found no PTX or other assembly in ${oldPath} or ${newPath}`, plan, 'compile them first');
  }
  // The side that is named outright is read first: if it is missing, that is the fault to report.
  const inFolder = (folder: string, { file }: Source) => namedSource(join(folder, basename(file)), options);
  const named = await namedSource(oldIsFolder ? newPath : oldPath, options);
  const pair = oldIsFolder
    ? { old: await inFolder(oldPath, named), new: named }
    : { old: named, new: await (newIsFolder ? inFolder(newPath, named) : namedSource(newPath, options)) };
  const kind = sourcesOf(pair).some(holdsMachineCode) ? 'binary' : 'assembly';
  return carryOut({ pairs: [{ ...pair, kind, isAlone: true }], skipped: [] }, options);
}
