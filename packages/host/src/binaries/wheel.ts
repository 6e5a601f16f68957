import { InputError } from '@asmgold/base';
import { unzipSync } from 'fflate/browser';
import { isCompiled, kindOfName } from '../compare/kinds.js';
import { memorySource, type Source } from '../compare/source.js';
import { checkSize, type ReadOptions } from '../files.js';

export const isWheel = (source: Source) => /\.whl$/i.test(source.file) && source.head()[0] === 0x50;

/** What differs between two builds of one library: Python's tag, and the hash that auditwheel adds. */
const BUILD_TAG = /\.(?:cpython-|cp\d|pypy\d|abi3)[^./]*(?=\.)|-[\da-f]{8}(?=\.so)/g;

const mayHoldCode = (name: string) => isCompiled(kindOfName(name) ?? 'binary');

/** The files of a wheel, or those that may hold compiled code, each by a name that is the same in the next release. */
export function membersOf(wheel: Source, which: 'all' | 'code', options: ReadOptions): Map<string, Source> {
  let files: Record<string, Uint8Array>;
  let size = 0;
  try {
    files = unzipSync(wheel.bytes(), {
      filter({ name, originalSize }) {
        if (name.endsWith('/') || /\.dist-info\//.test(name) || (which === 'code' && !mayHoldCode(name))) return false;
        size += originalSize;
        checkSize(`the content of ${wheel.file}`, size, options);
        return true;
      },
    });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`is no whole wheel: ${(error as Error).message}`, { file: wheel.file });
  }
  const members = new Map<string, Source>();
  for (const name of Object.keys(files).sort()) {
    const key = name.replace(BUILD_TAG, '');
    members.set(members.has(key) ? `${name}\0` : key, memorySource(`${wheel.file}/${name}`, files[name]!));
  }
  return members;
}
