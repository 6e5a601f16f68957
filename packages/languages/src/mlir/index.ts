import { InputError } from '@asmgold/base';
import { documentOf } from '../listing/document.js';
import { type SplitLine, type Syntax, sampleOf, splitLines } from '../listing/split.js';
import type { Language } from '../view.js';
import { isAlias, ModuleReader, NAMING } from './module.js';
import { withoutLocations } from './statements.js';

const SYNTAX: Syntax = {
  word: /@"[^"\\]*"|[%^@][\w.$-]+|[#!]?[\w.$]+/y,
  startsComment: (line, at) => line.startsWith('//', at),
};
const MARK =
  /^[ \t]*(?:(?:builtin\.)?module(?: @| attributes | \{)|"\w{1,64}\.[\w.]{1,64}"\(|\w{1,64}\.func |(?:%[\w:]{1,64} = )[a-z_]{2,64}\.[a-z][\w.]{0,64} )/m;
// What `--split-input-file` and `--mlir-print-ir-after-all` put between modules.
const SEPARATOR = /^\/\/ -----/;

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
      const bare = withoutLocations(line);
      if (!(isAlias(bare) && bare.pieces.at(-1) === '=')) modules.at(-1)!.push(bare);
    }
    const listings = modules
      .filter((lines) => lines.length > 0)
      .map((lines, index) => ({
        ...new ModuleReader(options).read(lines),
        heading: index > 0 ? '// -----' : undefined,
      }));
    if (listings.length === 0) throw new InputError('holds no MLIR', { file, line: 1, column: 1 });
    return documentOf(listings, NAMING);
  },
};
