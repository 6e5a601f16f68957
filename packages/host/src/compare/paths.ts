import { basename, join } from 'node:path';
import { InputError } from '@asmgold/base';
import { type DiffResult, diffResult } from '@asmgold/diff';
import { readInput } from '../io.js';
import { comparePair, comparePairs } from './compare.js';
import { folderPairs, follow } from './folders.js';
import type { CompareOptions, Source } from './pair.js';

async function readSource(path: string, options: CompareOptions): Promise<Source> {
  const { file, text } = await readInput(path, options);
  return { file, read: () => text };
}

/**
 * Compares two files or two folders; `-` is standard input. A file against a folder means the file of that name in
 * it. Between two files a fault is thrown; in folders it is the `error` of its file.
 */
export async function diffPaths(oldPath: string, newPath: string, options: CompareOptions = {}): Promise<DiffResult> {
  if (oldPath === '-' && newPath === '-') throw new InputError('only one side can be standard input');
  const [oldIsFolder, newIsFolder] = [oldPath, newPath].map((path) => path !== '-' && follow(path)?.isDirectory());

  if (oldIsFolder && newIsFolder) {
    const files = comparePairs(folderPairs(oldPath, newPath, options), options);
    if (files.length === 0) throw new InputError(`found no PTX or other assembly in ${oldPath} or ${newPath}`);
    return diffResult(files);
  }
  // The side that is named outright is read first: if it is missing, that is the fault to report.
  const inFolder = (folder: string, { file }: Source) => readSource(join(folder, basename(file)), options);
  const named = await readSource(oldIsFolder ? newPath : oldPath, options);
  const pair = oldIsFolder
    ? { old: await inFolder(oldPath, named), new: named }
    : { old: named, new: await (newIsFolder ? inFolder(newPath, named) : readSource(newPath, options)) };
  return diffResult([comparePair(pair, options)]);
}
