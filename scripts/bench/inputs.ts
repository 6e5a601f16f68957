// Inputs are made on demand and kept in .cache/bench.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const fromRoot = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const CACHE = fromRoot('.cache/bench');
const SOURCES = fromRoot('scripts/bench/sources');

/** A path in the cache whose folder exists. */
export function cachePath(name: string): string {
  const path = join(CACHE, name);
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

export function emptyFolder(name: string): string {
  rmSync(cachePath(name), { recursive: true, force: true });
  return dirname(cachePath(`${name}/any`));
}

export function written(name: string, text: string): string {
  const path = cachePath(name);
  writeFileSync(path, text);
  return path;
}

/** Whether the program is installed. If not, says what is skipped. */
export function hasProgram(program: string, neededFor: string): boolean {
  const found = spawnSync(program, ['--version']).error === undefined;
  if (!found) console.log(`\nskipped ${neededFor}: ${program} is not installed`);
  return found;
}

/** Compiles a file of sources/ into `name`. Gives undefined, and says so, when the compiler is missing. */
export function compiled(name: string, source: string, [compiler, ...flags]: string[]): string | undefined {
  const recipe = createHash('sha256')
    .update(`${compiler} ${flags}`)
    .update(readFileSync(join(SOURCES, source)));
  const path = cachePath(join(recipe.digest('hex').slice(0, 12), name));
  if (existsSync(path)) return path;
  if (!hasProgram(compiler!, name)) return undefined;
  console.error(`compiling ${name}`);
  const run = spawnSync(compiler!, [...flags, source, '-o', `${path}.part`], { cwd: SOURCES, encoding: 'utf8' });
  if (run.status !== 0) throw new Error(`${compiler} failed on ${source}: ${run.stderr}`);
  renameSync(`${path}.part`, path);
  return path;
}

/** Such as `big.s, 13.8 MB`. */
export function describeFile(path: string): string {
  return `${basename(path)}, ${(statSync(path).size / 1e6).toFixed(1)} MB`;
}
