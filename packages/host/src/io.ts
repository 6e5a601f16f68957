import { createReadStream, statSync } from 'node:fs';
import { decodeText } from '@asmgold/base';
import type { BinaryOptions } from './binaries/options.js';
import { diskSource, follow, memorySource, type Source, textOf } from './compare/source.js';
import { checkSize, fileError, type ReadOptions, readBytes } from './files.js';

export interface Input {
  /** The name to show in messages. */
  file: string;
  text: string;
}

/** Reads a file named on the command line; `-` is standard input. */
export async function readInputBytes(path: string, options: ReadOptions): Promise<{ file: string; bytes: Uint8Array }> {
  const file = path === '-' ? '<stdin>' : path;
  try {
    if (path !== '-' && statSync(path).isFile()) return { file, bytes: readBytes(path, options) };
    // A pipe does not tell its size, and may never end.
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      checkSize(file, size, options);
      chunks.push(chunk);
    }
    return { file, bytes: Buffer.concat(chunks) };
  } catch (error) {
    throw fileError(error, file);
  }
}

export async function readInput(path: string, options: ReadOptions): Promise<Input> {
  const { file, bytes } = await readInputBytes(path, options);
  return { file, text: decodeText(bytes, file) };
}

/** A pipe can be read only once. */
export async function namedSource(path: string, options: ReadOptions): Promise<Source> {
  if (path !== '-' && follow(path)?.isFile()) return diskSource(path, options);
  const { file, bytes } = await readInputBytes(path, options);
  return memorySource(file, bytes);
}

/** As `readInput`, but a binary gives its listing. */
export async function readCode(path: string, options: BinaryOptions): Promise<Input> {
  const source = await namedSource(path, options);
  if (!source.head().includes(0)) return { file: source.file, text: textOf(source) };
  const { file, text } = (await import('./binaries/listings.js')).soleListingOf(source, options);
  return { file, text };
}
