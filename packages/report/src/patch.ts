import type { Hunk } from '@asmgold/align';
import { printable } from '@asmgold/base';
import type { DiffResult, FileDiff, ItemDiff } from '@asmgold/diff';
import { describeCensus } from './census.js';
import { explain } from './explain.js';
import { fileTitle, itemsOf, needsLook, rowText } from './items.js';
import type { RenderOptions } from './options.js';
import { palette } from './palette.js';

function hunkLines({ oldStart, newStart, rows }: Hunk, owner: string, options: RenderOptions): string[] {
  const { cyan, green, red } = palette(options);
  const paint = { ' ': String, '-': red, '+': green };
  const without = (mark: string) => rows.filter((row) => row.mark !== mark).length;
  return [
    cyan(`@@ -${oldStart},${without('+')} +${newStart},${without('-')} @@ ${printable(owner)}`),
    ...rows.map((row) => paint[row.mark](row.mark + printable(rowText(row)))),
  ];
}

/** What needs a look but has no lines to show, so that such a file never gives an empty patch. */
function comments(file: FileDiff, options: RenderOptions): string[] {
  if (file.error !== undefined) return [`could not be read: ${file.error}`];
  const items = itemsOf(file).filter((item) => needsLook(item, options));
  const lineless = items
    .filter(({ hunks }) => hunks.length === 0)
    .map((item) => [`${item.name} is ${item.verdict}`, ...explain({ ...item, census: undefined }, {})].join('; '));
  if (file.verdict !== 'changed') return lineless;
  return [...(items.length === 0 ? [`${fileTitle(file)} is changed`] : []), ...file.notes, ...lineless];
}

function fileLines(file: FileDiff, options: RenderOptions): string[] {
  const { bold, dim } = palette(options);
  const censuses = file.functions.flatMap(({ name, census }) => describeCensus(census).map((it) => `${name}: ${it}`));
  const remarks = [...comments(file, options), ...censuses].map((comment) => dim(`# ${printable(comment)}`));
  const linesOf = ({ hunks, module }: ItemDiff, name: string) =>
    hunks.flatMap((hunk) => hunkLines(hunk, module === undefined ? name : `[${module}] ${name}`, options));
  const hunks = [
    ...file.items.flatMap((item) => linesOf(item, '(module)')),
    ...file.functions.flatMap((item) => linesOf(item, item.name)),
  ];
  if (remarks.length === 0 && hunks.length === 0) return [];
  const header = [`--- ${file.old ?? '/dev/null'}`, `+++ ${file.new ?? '/dev/null'}`];
  return [...header.map((line) => bold(printable(line))), ...remarks, ...hunks];
}

export function renderPatch({ files, skipped = [] }: DiffResult, options: RenderOptions): string {
  return files
    .flatMap((file) => fileLines(file, options))
    .concat(skipped.map(({ file }) => palette(options).dim(`# not compared: ${printable(file)}`)))
    .map((line) => `${line}\n`)
    .join('');
}
