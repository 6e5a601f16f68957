import { InputError } from '@asmgold/base';
import { closerOf } from '../listing/brackets.js';
import { documentOf } from '../listing/document.js';
import { type SplitLine, type Syntax, sampleOf, splitLines } from '../listing/split.js';
import type { Language } from '../view.js';
import { ModuleReader, NAMING } from './module.js';
import { isAlias } from './runs.js';
import { withoutLocations } from './statements.js';

const SYNTAX: Syntax = {
  // A name that starts with a digit has only digits, so `%0-1` is a subtraction.
  word: /@"(?:[^"\\]|\\.){0,4096}"|[%^#!](?:\d+|[A-Za-z_$.-][\w.$-]*)|@?[\w.$]+/y,
  startsComment: (line, at, before) =>
    line.startsWith('//', at) && !(isInDialectText(before) && line.slice(at, at + 4096).includes('>')),
};
const MARK =
  /^[ \t]*(?:(?:builtin\.)?module(?: @| attributes | \{)|"\w{1,64}\.[\w.]{1,64}"\(|\w{1,64}\.func |(?:%[\w:]{1,64} = )[a-z_]{2,64}\.[a-z][\w.]{0,64} )/m;
// What `--split-input-file` and `--mlir-print-ir-after-all` put between modules.
const SEPARATOR = /^\/\/ -----/;

/** What stands within `#dialect<…>` or `!dialect<…>` is the dialect's own text, so `//` starts no comment there. */
function isInDialectText(before: string[]): boolean {
  let depth = 0;
  for (let at = Math.max(1, before.length - 256); at < before.length; at++) {
    if (before[at] === '<' && (depth > 0 || /^[#!]./.test(before[at - 1]!))) depth++;
    else if (before[at] === '>' && before[at - 1] !== '-' && depth > 0) depth--;
  }
  return depth > 0;
}

/** With the locations gone, nothing names these, unless an attribute holds one as data. */
function withoutLocationAliases(lines: SplitLine[]): SplitLine[] {
  const isLocation = (line: SplitLine) =>
    isAlias(line) && line.pieces[4] === 'loc' && closerOf(line.pieces, 5) === line.pieces.length - 1;
  const names = new Set(lines.filter(isLocation).map(({ pieces }) => pieces[0]));
  const rest = lines.filter((line) => !isLocation(line));
  return rest.some(({ pieces }) => pieces.some((piece) => names.has(piece))) ? lines : rest;
}

export const mlir: Language = {
  name: 'mlir',
  extensions: ['.mlir', '.ttir', '.ttgir', '.glir'],
  recognizes: (text) => MARK.test(sampleOf(text)),
  read(text, options) {
    const { file } = options;
    const separators = text.split('\n').flatMap((line, index) => (SEPARATOR.test(line) ? [index + 1] : []));
    const modules: SplitLine[][] = [[]];
    for (const line of splitLines(text, SYNTAX, file)) {
      while (separators[modules.length - 1]! < line.line) modules.push([]);
      modules.at(-1)!.push(withoutLocations(line));
    }
    const listings = modules
      .map(withoutLocationAliases)
      .filter((lines) => lines.length > 0)
      .map((lines, index) => ({
        ...new ModuleReader(options).read(lines),
        heading: index > 0 ? '// -----' : undefined,
      }));
    if (listings.length === 0) throw new InputError('holds no MLIR', { file, line: 1, column: 1 });
    return documentOf(listings, NAMING);
  },
};
