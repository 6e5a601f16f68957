import type { Hunk } from '@asmgold/align';
import { printable } from '@asmgold/base';
import type { DiffResult, FileDiff, ItemDiff } from '@asmgold/diff';
import { describeCensus } from './census.js';
import { evidenceOf } from './evidence.js';
import { factsOf } from './explain.js';
import { factText } from './fact.js';
import { fileTitle, needsLook, rowText } from './items.js';
import type { RenderOptions } from './options.js';
import { worstFirst } from './outline.js';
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

/** What needs a look but has no lines to show, so that such a file never gives an empty patch; and all evidence. */
function comments(file: FileDiff, options: RenderOptions): string[] {
  if (file.error !== undefined) return [`could not be read: ${file.error}`];
  const items = worstFirst([file], (item) => needsLook(item, options)).map(({ item }) => item);
  const remarks = items.flatMap((item) => {
    if (item.hunks.length > 0) return evidenceOf(item, file).map((fact) => `${item.name}: ${factText(fact)}`);
    const facts = factsOf({ file, item: { ...item, census: undefined } }, {});
    return [[`${item.name} is ${item.verdict}`, ...facts.map(factText)].join('; ')];
  });
  if (file.verdict !== 'changed') return remarks;
  return [...(items.length === 0 ? [`${fileTitle(file)} is changed`] : []), ...file.notes, ...remarks];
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
