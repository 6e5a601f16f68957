import { Char, Class, type Codes, skip } from '../characters.js';
import type { SourcePosition } from '../document.js';
import { isMainSource, withoutSandbox } from '../source-files.js';
import { type Listing, lineText, Trait } from './listing.js';

/** The positions that a listing names, and for each line the index of the one in force. Index 0 is null. */
export interface Positions {
  all: (SourcePosition | null)[];
  current: Int32Array;
  /** For each of `all`, its file's path as written. Undefined where the listing only says that it is the main source. */
  paths: (string | undefined)[];
}

interface SourceFile {
  written: string;
  path: string;
  main: boolean;
}

const FILE = /^\s*\.(cv_)?file\s+(\d+)\s+"([^"]+)"(?:\s+"([^"]+)")?/;
const CODE_VIEW_LOC = /^\s*\.cv_loc\s+\d+\s+(\d+)\s+(\d+)\s+(\d+)/;
const CC65_LINE = /^\s*\.dbg\s+line,\s*"([^"]+)",\s*(\d+)/;
const MAIN_SOURCE_LINE = /^\s*(?:\.d2line\s+(\d+)|\.stabn\s+68,0,(\d+),)/;
const SOURCE_END_STAB = /^\s*\.stabn\s+(?:100|132),0,\d+,/;

function sourceFile(path: string): SourceFile {
  return { written: path, path: withoutSandbox(path), main: isMainSource(path) };
}

function numberedFiles(listing: Listing): Map<number, SourceFile> {
  const files = new Map<number, SourceFile>();
  const { count, traits } = listing;
  for (let line = 0; line < count; line++) {
    const match = traits[line]! & Trait.SourceFile ? FILE.exec(lineText(listing, line)) : null;
    if (match === null) continue;
    const [, codeView, number, first, second] = match;
    // CodeView's second string is a checksum; DWARF's is a name within the first.
    if (codeView !== undefined || second === undefined) files.set(Number(number), sourceFile(first!));
    else files.set(Number(number), sourceFile(second.startsWith('/') ? second : `${first}/${second}`));
  }
  return files;
}

function decimal(codes: Codes, start: number, end: number): number {
  let value = 0;
  for (let at = start; at < end; at++) value = value * 10 + codes[at]! - Char.Zero;
  return value;
}

/** Follows the line directives through the listing. Also marks the stabs that are a `Trait.SourceEnd`. */
export function trackPositions(listing: Listing, showMainName: boolean): Positions {
  const { codes, count, starts, traits } = listing;
  const files = numberedFiles(listing);
  const all: Positions['all'] = [null];
  const paths: Positions['paths'] = [undefined];

  function position(file: SourceFile | undefined, line: number, column: number): SourcePosition | undefined {
    if (file === undefined) return undefined;
    paths[all.length] = file.written;
    const found: SourcePosition = { file: file.main && !showMainName ? null : file.path, line };
    if (column !== 0) found.column = column;
    if (showMainName) found.mainsource = file.main;
    return found;
  }

  // Optimized code has more `.loc` lines than instructions, so this one form is read without a regex.
  function readLoc(operands: number): SourcePosition | undefined {
    const fileStart = skip(Class.Blank, codes, operands);
    const fileEnd = skip(Class.Digit, codes, fileStart);
    const lineStart = skip(Class.Blank, codes, fileEnd);
    const lineEnd = skip(Class.Digit, codes, lineStart);
    const columnStart = skip(Class.Blank, codes, lineEnd);
    if (fileStart === operands || lineStart === fileEnd || columnStart === lineEnd) return undefined;
    const file = files.get(decimal(codes, fileStart, fileEnd));
    const column = decimal(codes, columnStart, skip(Class.Digit, codes, columnStart));
    return position(file, decimal(codes, lineStart, lineEnd), column);
  }

  function read(line: number): SourcePosition | undefined {
    const dot = skip(Class.Blank, codes, starts[line]!);
    if (codes[dot + 1] === Char.SmallL) return readLoc(dot + '.loc'.length);
    const directive = lineText(listing, line);
    if (SOURCE_END_STAB.test(directive)) traits[line]! |= Trait.SourceEnd;
    const codeView = CODE_VIEW_LOC.exec(directive);
    if (codeView) return position(files.get(Number(codeView[1])), Number(codeView[2]), Number(codeView[3]));
    const cc65 = CC65_LINE.exec(directive);
    if (cc65) return position(sourceFile(cc65[1]!), Number(cc65[2]), 0);
    const main = MAIN_SOURCE_LINE.exec(directive);
    return main ? { file: null, line: Number(main[1] ?? main[2]) } : undefined;
  }

  const current = new Int32Array(count);
  let index = 0;
  for (let line = 0; line < count; line++) {
    const found = traits[line]! & Trait.SourceLine ? read(line) : undefined;
    if (found !== undefined) index = all.push(found) - 1;
    if (traits[line]! & (Trait.BlockEnd | Trait.SourceEnd)) index = 0;
    current[line] = index;
  }
  return { all, current, paths };
}
