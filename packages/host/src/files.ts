import { appendFileSync, closeSync, existsSync, fstatSync, openSync, readFileSync } from 'node:fs';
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

/** Measured on dense PTX. Code with much debug data takes less. */
const HEAP_BYTES_PER_CHARACTER = 24;

/** Measured on one kernel of 100,000 instructions, of which none match. */
const HEAP_BYTES_PER_STATEMENT = 6000;

/** Node cannot recover from an exhausted heap, so work that would exhaust it is refused. */
function checkHeap(file: string, bytes: number, subject = ''): void {
  const neededMb = Math.ceil(bytes / 2 ** 20);
  // The module takes longer to load than a small file takes to read.
  if (neededMb < 16 || bytes < process.getBuiltinModule('v8').getHeapStatistics().heap_size_limit) return;
  const remedy = `NODE_OPTIONS=--max-old-space-size=${neededMb * 2} raises the limit`;
  const reason = `${subject}needs about ${neededMb} MB of memory, which is more than Node may use; ${remedy}`;
  throw new InputError(reason, { file });
}

/** Before texts are parsed. */
export function checkMemory(file: string, ...texts: (string | undefined)[]): void {
  checkHeap(file, texts.reduce((sum, text) => sum + (text?.length ?? 0), 0) * HEAP_BYTES_PER_CHARACTER);
}

/** How many threads could each parse so many characters, in the memory that is free. */
export function copiesInMemory(characters: number): number {
  const bytes = characters * HEAP_BYTES_PER_CHARACTER;
  return bytes < 2 ** 26 ? Infinity : process.availableMemory() / (2 * bytes);
}

/** Before a function is proved and aligned. */
export function checkAnalysisMemory(file: string, name: string, statements: number): void {
  checkHeap(file, statements * HEAP_BYTES_PER_STATEMENT, `comparing ${name} `);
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
