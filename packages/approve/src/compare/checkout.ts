// Debug information names the folder that a project was compiled in, which is another one in each checkout.
import { realpathSync } from 'node:fs';
import { parse } from 'node:path';

/** Stands for the project's folder in what a build gives. It is absolute, since readers know a path by that. */
export const PROJECT_FOLDER = '/asmgold-project';
/** The same for the folder of `{output}`, which is new in each run. */
export const SCRATCH_FOLDER = '/asmgold-output';

const escaped = (text: string) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/** Finds an existing folder at the start of a path: as it is named, without links, and in Windows' three spellings. */
export function folderPattern(folder: string): RegExp {
  const spellings = [folder, realpathSync(folder)]
    .filter((path) => path !== parse(path).root)
    .flatMap((path) => [path, path.replaceAll('\\', '/'), path.replaceAll('\\', '\\\\')]);
  const any = [...new Set(spellings)].map(escaped).join('|') || '(?!)';
  return new RegExp(`(?:(?<![\\w./-])|(?<=-[IL]))(?:${any})(?![\\w.-])`, 'g');
}

/** Whether `golden` is `output` with some one other folder wherever that has `folder`. */
export function isFromOtherFolder(golden: string, output: string, folder: RegExp | string): boolean {
  const pieces = output.split(folder);
  if (pieces.length === 1) return false;
  const length = (golden.length - pieces.reduce((sum, piece) => sum + piece.length, 0)) / (pieces.length - 1);
  const other = golden.slice(pieces[0]!.length, pieces[0]!.length + length);
  return /^[^\n"]+$/.test(other) && pieces.join(other) === golden;
}
