// How much a run of data directives holds, and how it ends.

import { isStringData, VALUE_BYTES } from '@asmgold/filters/syntax/gnu';
import { BLANK, solid } from '../listing/split.js';
import type { AssemblyLine } from './statements.js';
import { isComma, ROW_BREAK } from './tables.js';

const ESCAPE = /\\(?:[0-7]{1,3}|x[\da-f]+|.)/gi;
const ENDS_IN_ZERO = /(?:^|[^\\])(?:\\\\)*\\(?:0{1,3}|x0+)"$/;

function bytesOfLine({ name, pieces }: AssemblyLine, wordBytes: number): number {
  if (isStringData(name)) {
    if (name === '.incbin' || name === '.base64') return 0;
    const strings = pieces.filter((piece) => piece.startsWith('"'));
    const characters = strings.reduce((sum, string) => sum + string.replace(ESCAPE, '.').length - 2, 0);
    return characters + (name === '.ascii' ? 0 : 1);
  }
  if (name === '.fill') return Number(solid(pieces)[1]) * Number(solid(pieces)[3] ?? 1) || 0;
  let [bytes, width] = [0, 0];
  for (let at = 0; at < pieces.length; at++) {
    if (at > 0 && pieces[at - 1] !== ROW_BREAK) {
      if (isComma(pieces[at]!)) bytes += width;
      continue;
    }
    const directive = at === 0 ? name : pieces[at]!;
    width = directive === '.word' ? wordBytes : (VALUE_BYTES.get(directive) ?? 0);
    const isCounted = /^\.(?:zero|space|skip)$/.test(directive) && pieces[at + 1] === BLANK;
    bytes += isCounted ? Number(pieces[at + 2]) || 0 : width;
  }
  return bytes;
}

/** At least this many bytes: what cannot be counted adds none. */
export function bytesOf(lines: AssemblyLine[], wordBytes: number): number {
  return lines.reduce((bytes, line) => bytes + (line.kind === 'data' ? bytesOfLine(line, wordBytes) : 0), 0);
}

/** `open` is a string with no terminator, which a reader follows into whatever comes next. */
export function endingOf(lines: AssemblyLine[]): 'terminated' | 'open' | 'numbers' {
  const data = lines.filter(({ kind }) => kind === 'data');
  const last = data.at(-1);
  if (last?.name === '.ascii') return ENDS_IN_ZERO.test(last.pieces.at(-1)!.slice(-64)) ? 'terminated' : 'open';
  if (last && /^\.(?:asciz|string)/.test(last.name)) return 'terminated';
  const endsInZero =
    last !== undefined && (last.name === '.zero' || last.name === '.space' || last.pieces.at(-1) === '0');
  if (!data.some(({ name }) => isStringData(name))) return 'numbers';
  return endsInZero ? 'terminated' : 'open';
}
