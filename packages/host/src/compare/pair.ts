import { extname } from 'node:path';
import { InputError } from '@asmgold/base';
import type { DiffOptions } from '@asmgold/diff';
import { LANGUAGES } from '@asmgold/languages';
import { type ReadOptions, readText } from '../files.js';

export interface CompareOptions extends ReadOptions, Omit<DiffOptions, 'onProgress' | 'beforeAnalysis'> {
  /** Called often, with a line that says how far the work has come. */
  onStatus?: (status: string, length?: number) => void;
}

/** A file that is read when its turn comes, so that a fault in it is its own. */
export interface Source {
  file: string;
  read(): string;
}

/** One side is `null` where the file was added or removed. */
export interface Pair {
  old: Source | null;
  new: Source | null;
}

/** Among many files, the name decides which are compared. How each is read depends on its content. */
export function languageOfFile(path: string): string | undefined {
  const extension = extname(path).toLowerCase();
  return LANGUAGES.find(({ extensions }) => extensions.includes(extension))?.name;
}

export function diskSource(path: string, options: ReadOptions, file = path): Source {
  return { file, read: () => readText(path, options) };
}

export function unreadableSource(file: string, reason: string): Source {
  return {
    file,
    read() {
      throw new InputError(reason, { file });
    },
  };
}
