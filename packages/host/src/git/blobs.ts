import { InputError } from '@asmgold/base';
import { HEAD_BYTES, type Source } from '../compare/source.js';
import { checkSize, type ReadOptions } from '../files.js';
import { git, gitBytes, gitHead } from './run.js';

const LFS_POINTER = 'version https://git-lfs.github.com/spec/';
const BATCH_BYTES = 32 << 20;

export interface Blobs {
  has(id: string): boolean;
  /** A blob as the content of `file`. */
  source(id: string, file: string): Source;
}

/** Fetches blobs by whole or abbreviated id, or as `REVISION:PATH`, a batch at a time. They are best read in the order of `ids`. */
export function loadBlobs(ids: Iterable<string>, options: ReadOptions & { cwd?: string }): Blobs {
  const { cwd } = options;
  const request = (list: string[]) => ({
    cwd,
    input: list.map((id) => `${id}${id.includes(':') ? '' : '^{blob}'}\n`).join(''),
  });

  const wanted = [...new Set(ids)];
  const sizes = new Map<string, number>();
  const wholeIds = new Map<string, string>();
  const answers = wanted.length === 0 ? [] : git(['cat-file', '--batch-check'], request(wanted)).split('\n');
  for (const [index, answer] of answers.entries()) {
    const [, id, size] = /^([\da-f]+) blob (\d+)$/.exec(answer) ?? [];
    if (id === undefined) continue;
    sizes.set(wanted[index]!, Number(size));
    wholeIds.set(wanted[index]!, id);
  }

  const listed = [...sizes];
  const places = new Map(listed.map(([id], index) => [id, index]));
  const contents = new Map<string, Buffer>();

  function fetchFrom(first: string): void {
    const start = places.get(first)!;
    let end = start + 1;
    for (let room = BATCH_BYTES; end < listed.length && listed[end]![1] <= room; end++) room -= listed[end]![1];
    const chosen = listed.slice(start, end);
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

  function source(id: string, file: string): Source {
    function size(): number {
      if (!sizes.has(id)) throw new InputError(`this repository lacks its blob ${id}`, { file });
      return sizes.get(id)!;
    }
    function stored(): Buffer {
      if (!contents.has(id)) fetchFrom(id);
      return contents.get(id)!;
    }
    const isPointer = () => stored().toString('latin1', 0, LFS_POINTER.length) === LFS_POINTER;
    return {
      file,
      size,
      digest: () => wholeIds.get(id) ?? id,
      bytes() {
        checkSize(file, size(), options);
        const bytes = isPointer() ? gitBytes(['cat-file', '--filters', `--path=${file}`, id], { cwd }) : stored();
        checkSize(file, bytes.length, options);
        return bytes;
      },
      head() {
        if (size() > BATCH_BYTES) return gitHead(['cat-file', 'blob', id], HEAD_BYTES, cwd);
        // A look at it would download it all.
        if (isPointer()) throw new InputError('is in Git LFS', { file });
        return stored().subarray(0, HEAD_BYTES);
      },
    };
  }

  return { has: (id) => sizes.has(id), source };
}
