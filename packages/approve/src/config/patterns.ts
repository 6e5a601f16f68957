import { posix } from 'node:path';
import { groupBy } from '@asmgold/base';
import picomatch from 'picomatch';
import { escapePath } from 'tinyglobby';

export const extensionOf = (file: string) => posix.extname(file).slice(1).toLowerCase();

/** A glob for the files of `folder` that have the extensions of `files`. */
export function patternFor(folder: string, files: string[], depth: '*' | '**/*'): string {
  const extensions = [...new Set(files.map(extensionOf))].sort();
  return posix.join(
    escapePath(folder),
    `${depth}.${extensions.length > 1 ? `{${extensions.join(',')}}` : extensions[0]}`,
  );
}

const byTopFolder = (files: string[]) => groupBy(files, (file) => (file.includes('/') ? file.split('/')[0]! : ''));
const patternBelow = (folder: string, files: string[]) => patternFor(folder, files, folder === '' ? '*' : '**/*');

/** One pattern for each top-level folder. */
export function patternsFor(files: string[]): string[] {
  return Array.from(byTopFolder(files), ([folder, members]) => patternBelow(folder, members));
}

/** `pattern`, less the other `files` that it would take; or, where that is shorter, the members by name. */
export function exactly(members: string[], pattern: string, files: string[]): string[] {
  const [matches, wanted] = [picomatch(pattern, { nocase: true }), new Set(members)];
  const others = files.filter((file) => matches(file) && !wanted.has(file));
  const isShorter = others.length < members.length && members.every((file) => matches(file));
  return isShorter ? [pattern, ...others.map((file) => `!${escapePath(file)}`)] : members.map(escapePath);
}

export function patternsForExactly(members: string[], files: string[]): string[] {
  return [...byTopFolder(members)].flatMap(([folder, group]) => exactly(group, patternBelow(folder, group), files));
}
