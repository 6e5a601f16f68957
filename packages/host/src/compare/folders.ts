import { readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { type Both, both } from '@asmgold/base';
import { fileError, type ReadOptions } from '../files.js';
import type { Pair } from './pair.js';
import { diskSource, follow, type Source, unreadableSource } from './source.js';

/** The files under `root`, by relative path. Glob libraries pass over unreadable folders and broken links. */
export function filesUnder(root: string, options: ReadOptions): Map<string, Source> {
  const found = new Map<string, Source>();
  const pending = [{ folder: '', ancestors: [] as string[] }];
  for (const { folder, ancestors } of pending) {
    try {
      const real = realpathSync(join(root, folder));
      if (ancestors.includes(real)) continue;
      for (const entry of readdirSync(real, { withFileTypes: true })) {
        const relative = join(folder, entry.name);
        const path = join(root, relative);
        const kind = entry.isSymbolicLink() ? follow(path) : entry;
        if (kind?.isDirectory()) {
          if (entry.name !== '.git') pending.push({ folder: relative, ancestors: [...ancestors, real] });
        } else {
          const isSpecial = kind && !kind.isFile();
          found.set(relative, isSpecial ? unreadableSource(path, 'is not a regular file') : diskSource(path, options));
        }
      }
    } catch (error) {
      throw fileError(error, join(root, folder));
    }
  }
  return found;
}

export function folderPairs(folders: Both<string>, options: ReadOptions): Pair[] {
  const files = both((side) => filesUnder(folders[side], options));
  const names = new Set([...files.old.keys(), ...files.new.keys()]);
  return [...names].sort().map((name) => both((side) => files[side].get(name) ?? null));
}
