import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileError, type ReadOptions } from '../files.js';
import { diskSource, languageOfFile, type Pair, type Source, unreadableSource } from './pair.js';

/** What `path` leads to, or nothing where it cannot be followed. Reading it then tells why. */
export function follow(path: string) {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** The assembly under `root`, by relative path. Glob libraries pass over unreadable folders and broken links. */
function walk(root: string, options: ReadOptions): Map<string, Source> {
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
        } else if (languageOfFile(entry.name)) {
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

export function folderPairs(oldFolder: string, newFolder: string, options: ReadOptions): Pair[] {
  const before = walk(oldFolder, options);
  const after = walk(newFolder, options);
  return [...new Set([...before.keys(), ...after.keys()])]
    .sort()
    .map((name) => ({ old: before.get(name) ?? null, new: after.get(name) ?? null }));
}
