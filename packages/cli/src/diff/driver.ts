// The external diff driver. Git gives up at a driver's first failure, so whatever cannot be compared is shown as text.

import { printable } from '@asmgold/base';
import { diffResult } from '@asmgold/diff';
import { type CompareOptions, comparePair, DRIVER_MARK, diskSource, languageOfFile } from '@asmgold/host';
import { git } from '@asmgold/host/git';
import { type RenderOptions, renderDiff } from '@asmgold/report';
import { wantsColor } from '../color.js';

interface GitFile {
  path: string;
  /** Where git put the content. */
  file: string;
  id: string;
  mode: string;
}

const exists = (side: GitFile) => side.mode !== '.';

/** In the C-style quotes that git uses, where the name needs them. */
function quoted(path: string): string {
  const escaped = [...path].map((char) =>
    char === printable(char) && !'"\\\t'.includes(char)
      ? char
      : [...Buffer.from(char)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join(''),
  );
  return escaped.join('') === path ? path : `"${escaped.join('')}"`;
}

function blobId({ path, file, id }: GitFile): string {
  if (id === '.') return '0000000';
  // Git passes zeros for a file in the working tree.
  return /^0+$/.test(id) ? git(['hash-object', `--path=${path}`, '--', file], { statuses: [0, 128] }) || id : id;
}

/** Git's own header, from which `--patch` can find the files again when this output is piped to it. */
function header(old: GitFile, now: GitFile): string[] {
  const lines = [`diff --git ${quoted(`a/${old.path}`)} ${quoted(`b/${now.path}`)}`];
  if (!exists(old)) lines.push(`new file mode ${now.mode}`);
  else if (!exists(now)) lines.push(`deleted file mode ${old.mode}`);
  else if (old.mode !== now.mode) lines.push(`old mode ${old.mode}`, `new mode ${now.mode}`);
  return [...lines, `index ${blobId(old).slice(0, 12)}..${blobId(now).slice(0, 12)}`];
}

function textDiff(old: GitFile, now: GitFile, color: boolean): string {
  const flags = ['--no-index', '--no-ext-diff', '--no-textconv', color ? '--color' : '--no-color'];
  const files = [old, now].map((side) => (exists(side) ? side.file : '/dev/null'));
  const output = git(['diff', ...flags, '--', ...files], { statuses: [0, 1] });
  const hunks = output.search(/^.{0,16}@@ -\d/m);
  const [oldName, newName] = [
    exists(old) ? quoted(`a/${old.path}`) : '/dev/null',
    exists(now) ? quoted(`b/${now.path}`) : '/dev/null',
  ];
  if (hunks !== -1) return `--- ${oldName}\n+++ ${newName}\n${output.slice(hunks)}\n`;
  return /^Binary files /m.test(output) ? `Binary files ${oldName} and ${newName} differ\n` : '';
}

/** What to print for one call by git. */
export async function driverOutput(args: string[], flags: CompareOptions & RenderOptions): Promise<string> {
  const [path = '', oldFile = '', oldId = '', oldMode = '', newFile = '', newId = '', newMode = '', newPath = path] =
    args;
  if (args.length === 1) return `* Unmerged path ${quoted(path)}\n`;
  const old = { path, file: oldFile, id: oldId, mode: oldMode };
  const now = { path: newPath, file: newFile, id: newId, mode: newMode };
  const lines = header(old, now);
  // Git knows its own colour settings, and whether a pager stands between us and the terminal.
  const gitColors = git(['config', '--get-colorbool', 'color.diff', String(process.stdout.isTTY === true)]) === 'true';
  const color = wantsColor(gitColors);
  // As GIT_EXTERNAL_DIFF the driver is given every file. One with no telling name counts only if it is wholly PTX.
  const isAssembly = languageOfFile(newPath) !== undefined;
  const options = { ...flags, color, language: isAssembly ? undefined : 'ptx' };

  // Git deletes its own copies, so a witness must not point at them.
  const source = (side: GitFile) =>
    exists(side)
      ? { ...diskSource(side.file, options, side.path), ...(side.file !== side.path && { path: undefined }) }
      : null;
  try {
    const result = diffResult([comparePair({ old: source(old), new: source(now) }, options)]);
    return [...lines, DRIVER_MARK, await renderDiff(result, 'text', options)].join('\n');
  } catch (error) {
    if (isAssembly) lines.push(printable(`asmgold: ${(error as Error).message}; showing the plain diff`));
    return [...lines, textDiff(old, now, color)].join('\n');
  }
}
