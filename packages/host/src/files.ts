import { appendFileSync, closeSync, existsSync, fstatSync, openSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { decodeText, InputError } from '@asmgold/base';

export const DEFAULT_MAX_FILE_MB = 256;

export interface ReadOptions {
  maxFileMb?: number;
}

export function checkSize(file: string, bytes: number, { maxFileMb = DEFAULT_MAX_FILE_MB }: ReadOptions): void {
  if (bytes > maxFileMb * 2 ** 20) {
    throw new InputError(`is larger than the limit of ${maxFileMb} MB; --max-file-mb raises it`, { file });
  }
}

/** Restates a failed system call as a message about `file`. Other errors pass through. */
export function fileError(error: unknown, file: string): unknown {
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return cause === undefined ? error : new InputError(cause, { file });
}

export function readBytes(file: string, options: ReadOptions = {}): Uint8Array {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    checkSize(file, fstatSync(descriptor).size, options);
    return readFileSync(descriptor);
  } catch (error) {
    throw fileError(error, file);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function readText(file: string, options?: ReadOptions): string {
  return decodeText(readBytes(file, options), file);
}

/** Appends the lines that a file such as `.gitignore` lacks, with its own line ends. Says whether it lacked any. */
export function addMissingLines(file: string, lines: string[]): boolean {
  const text = existsSync(file) ? readText(file) : '';
  const present = new Set(text.split('\n').map((line) => line.trimEnd()));
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const added = lines.filter((line) => !present.has(line)).map((line) => line + lineEnd);
  if (added.length === 0) return false;
  try {
    appendFileSync(file, (/[^\n]$/.test(text) ? lineEnd : '') + added.join(''));
  } catch (error) {
    throw fileError(error, file);
  }
  return true;
}

/** An absolute path, and each folder around it, the nearest first. */
export function foldersAbove(folder: string): string[] {
  const folders = [folder];
  while (dirname(folders.at(-1)!) !== folders.at(-1)) folders.push(dirname(folders.at(-1)!));
  return folders;
}
