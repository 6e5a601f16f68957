import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { decodeText, InputError } from '@asmgold/base';
import { fileError, type ReadOptions, readBytes } from '../files.js';

/** Enough to tell what a file holds, after the comments that a compiler opens it with. */
export const HEAD_BYTES = 4096;
const CHUNK_BYTES = 1 << 20;

/** A file that is read when its turn comes, so that a fault in it is its own. Each reader may throw an `InputError`. */
export interface Source {
  /** The name to show. */
  file: string;
  /** Where it is on disk, if it is. */
  path?: string;
  size(): number;
  bytes(): Uint8Array;
  /** Its first bytes, whatever the limit on its size. */
  head(): Uint8Array;
  /** Its id as a git blob. */
  digest(): string;
  /** The file beside it with another extension, if there is one. */
  sibling?(extension: string): Source | undefined;
}

export const textOf = (source: Source): string => decodeText(source.bytes(), source.file);

export const withExtension = (path: string, extension: string): string => path.replace(/\.[^./\\]*$|$/, extension);

/** A part of Node's `Stats`, which the library's types may not name. */
interface FileFacts {
  isFile(): boolean;
  isDirectory(): boolean;
  size: number;
  mtimeMs: number;
}

/** What `path` leads to, or nothing where it cannot be followed. Reading it then tells why. */
export function follow(path: string): FileFacts | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export function blobId(size: number, chunks: Iterable<Uint8Array>, algorithm = 'sha1'): string {
  // The module takes longer to load than two small files take to compare.
  const hash = process.getBuiltinModule('crypto').createHash(algorithm).update(`blob ${size}\0`);
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}

function* chunksOf(path: string, length: number): Generator<Uint8Array> {
  const descriptor = openSync(path, 'r');
  try {
    const chunk = Buffer.allocUnsafe(length);
    for (let read = readSync(descriptor, chunk); read > 0; read = readSync(descriptor, chunk)) {
      yield chunk.subarray(0, read);
    }
  } finally {
    closeSync(descriptor);
  }
}

export function diskSource(path: string, options: ReadOptions, file = path): Source {
  function attempt<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw fileError(error, file);
    }
  }
  const size = () => attempt(() => statSync(path).size);
  let digest: string | undefined;
  return {
    file,
    path,
    size,
    bytes: () => readBytes(path, options),
    head: () =>
      attempt(() => {
        const [first = new Uint8Array()] = chunksOf(path, HEAD_BYTES);
        return first;
      }),
    digest: () => (digest ??= attempt(() => blobId(size(), chunksOf(path, Math.min(size() + 1, CHUNK_BYTES))))),
    sibling(extension) {
      const other = withExtension(path, extension);
      return follow(other)?.isFile() ? diskSource(other, options, withExtension(file, extension)) : undefined;
    },
  };
}

export function memorySource(file: string, bytes: Uint8Array): Source {
  return {
    file,
    size: () => bytes.length,
    bytes: () => bytes,
    head: () => bytes.subarray(0, HEAD_BYTES),
    digest: () => blobId(bytes.length, [bytes]),
  };
}

export function unreadableSource(file: string, reason: string): Source {
  const refuse = () => {
    throw new InputError(reason, { file });
  };
  return { file, size: refuse, bytes: refuse, head: refuse, digest: refuse };
}

/** What `read` gives, or nothing if the input is at fault. For a look ahead: the fault is told when its turn comes. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
