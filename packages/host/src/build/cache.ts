// What compilers gave before, by a hash of all that went in. Anything here may be deleted at any time.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { follow } from '../compare/source.js';
import { fileError, readBytes } from '../files.js';

const DAY_MS = 24 * 60 * 60 * 1000;
const OUTPUT_LIFE_MS = 30 * DAY_MS;

export function cacheFolder(given?: string): string {
  const { ASMGOLD_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return resolve(
    given || ASMGOLD_CACHE || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), '.cache'), 'asmgold'),
  );
}

/** Makes a folder of the cache, and clears it of what has not been used for `lifeMs`. */
export function tidied(folder: string, lifeMs = DAY_MS): string {
  try {
    mkdirSync(folder, { recursive: true });
    for (const path of readdirSync(folder).map((name) => join(folder, name))) {
      if ((follow(path)?.mtimeMs ?? Infinity) < Date.now() - lifeMs) rmSync(path, { recursive: true, force: true });
    }
    return folder;
  } catch (error) {
    throw fileError(error, `cannot use the cache ${folder}, which ASMGOLD_CACHE moves`);
  }
}

export class OutputCache {
  private readonly folder: string;

  constructor(cache: string) {
    this.folder = tidied(join(cache, 'compiled'), OUTPUT_LIFE_MS);
  }

  get(key: string): Uint8Array | undefined {
    const file = join(this.folder, key);
    if (!existsSync(file)) return undefined;
    utimesSync(file, new Date(), new Date());
    return readBytes(file, { maxFileMb: Infinity });
  }

  /** A full disk costs the entry, and not the comparison. */
  set(key: string, bytes: Uint8Array): void {
    const temporary = join(this.folder, `${key}.${process.pid}.tmp`);
    try {
      writeFileSync(temporary, bytes, { flush: true });
      renameSync(temporary, join(this.folder, key));
    } catch {
      rmSync(temporary, { force: true });
    }
  }
}
