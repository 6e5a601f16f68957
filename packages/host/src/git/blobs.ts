import { decodeText, InputError } from '@asmgold/base';
import { checkSize, DEFAULT_MAX_FILE_MB, type ReadOptions } from '../files.js';
import { git, gitBytes } from './run.js';

const LFS_POINTER = 'version https://git-lfs.github.com/spec/';
const BATCH_BYTES = 32 << 20;

export interface Blobs {
  has(id: string): boolean;
  /** The text of a blob that is the content of `file`. */
  read(id: string, file: string): string;
}

/** Fetches blobs by whole or abbreviated id, a batch at a time. They are best read in the order of `ids`. */
export function loadBlobs(ids: Iterable<string>, options: ReadOptions & { cwd?: string }): Blobs {
  const { cwd, maxFileMb = DEFAULT_MAX_FILE_MB } = options;
  const request = (list: string[]) => ({ cwd, input: list.map((id) => `${id}^{blob}\n`).join('') });

  const wanted = [...new Set(ids)];
  const sizes = new Map<string, number>();
  const answers = wanted.length === 0 ? [] : git(['cat-file', '--batch-check'], request(wanted)).split('\n');
  for (const [index, answer] of answers.entries()) {
    const [, type, size] = answer.split(' ');
    if (type === 'blob') sizes.set(wanted[index]!, Number(size));
  }

  const allowed = [...sizes].filter(([, size]) => size <= maxFileMb * 2 ** 20);
  const contents = new Map<string, Buffer>();

  function fetchFrom(first: string): void {
    let room = BATCH_BYTES;
    const chosen = allowed.slice(allowed.findIndex(([id]) => id === first)).filter(([id, size]) => {
      room -= size;
      return id === first || room >= 0;
    });
    // Each answer is a header line, the bytes, and a line break.
    const batch = gitBytes(['cat-file', '--batch', '--buffer'], request(chosen.map(([id]) => id)));
    let offset = 0;
    contents.clear();
    for (const [id, size] of chosen) {
      const start = batch.indexOf('\n', offset) + 1;
      contents.set(id, batch.subarray(start, start + size));
      offset = start + size + 1;
    }
  }

  return {
    has: (id) => sizes.has(id),
    read(id, file) {
      const size = sizes.get(id);
      if (size === undefined) throw new InputError(`this repository lacks its blob ${id}`, { file });
      checkSize(file, size, options);
      if (!contents.has(id)) fetchFrom(id);
      let bytes = contents.get(id)!;
      if (bytes.toString('latin1', 0, LFS_POINTER.length) === LFS_POINTER) {
        bytes = gitBytes(['cat-file', '--filters', `--path=${file}`, id], { cwd });
        checkSize(file, bytes.length, options);
      }
      return decodeText(bytes, file);
    },
  };
}
