import { InputError, positionAt } from '@asmgold/base';

/** A line without its comments, as words, strings, single marks and single blanks. Never empty. */
export interface SplitLine {
  line: number;
  pieces: string[];
}

export interface Syntax {
  /** Sticky. */
  word: RegExp;
  /** Whether a comment runs from `at` to the end of the line. `before` is the line so far. */
  startsComment(line: string, at: number, before: string[]): boolean;
  hasBlockComments?: boolean;
  /** False where the line so far may already be a comment, in which `/*` opens nothing. */
  mayOpenComment?(before: string[]): boolean;
  /** Called where a comment of several lines has code both before it and after it. */
  onCutStatement?(line: number): void;
  /** Has character constants, and no blank after a comma within parentheses. */
  isAssembly?: boolean;
}

export const BLANK = ' ';
const CHARACTER = /'\\?.'?/y;

const isBlank = (code: number) => code === 32 || (code >= 9 && code <= 13) || code === 0xa0;

/** Gives blanks one spelling: none at the ends of a line or before a comma, and one after a comma. */
export function splitLines(text: string, syntax: Syntax, file: string | undefined): SplitLine[] {
  return [...eachLine(text, syntax, file)];
}

/** As `splitLines`, one line at a time. */
export function* eachLine(text: string, syntax: Syntax, file: string | undefined): Generator<SplitLine> {
  let openComment: number | undefined;
  let lastFilled = 0;
  for (let index = 0, start = 0; start < text.length; index++) {
    const feed = text.indexOf('\n', start);
    const line = text.slice(start, feed === -1 ? text.length : feed);
    start += line.length + 1;
    const pieces: string[] = [];
    let blank = false;
    let depth = 0;
    for (let at = 0; at < line.length; ) {
      if (openComment !== undefined) {
        const end = line.indexOf('*/', at);
        if (end === -1) break;
        const isCut = openComment === lastFilled && openComment <= index;
        if (isCut && line.slice(end + 2).trim() !== '') syntax.onCutStatement?.(index + 1);
        openComment = undefined;
        at = end + 2;
      } else if (isBlank(line.charCodeAt(at))) {
        blank = true;
        at++;
      } else if (syntax.hasBlockComments && line.startsWith('/*', at) && (syntax.mayOpenComment?.(pieces) ?? true)) {
        openComment = index + 1;
        blank = true;
        at += 2;
      } else {
        const piece = line.slice(at, pieceEnd(line, at, syntax));
        if (piece.length === 1 && syntax.startsComment(line, at, pieces)) {
          // LLVM's and MLIR's lexers also end a comment at a carriage return.
          at = line.indexOf('\r', at);
          if (at === -1) break;
          continue;
        }
        if (piece.includes('\ufffd')) throw notUtf8({ file, line: index + 1, column: at + 1 });
        if (pieces.at(-1) === ',') blank = !syntax.isAssembly || depth <= 0;
        if (blank && pieces.length > 0 && piece !== ',') pieces.push(BLANK);
        if (piece === '(') depth++;
        else if (piece === ')') depth--;
        pieces.push(piece);
        blank = false;
        at += piece.length;
      }
    }
    if (pieces.length === 0) continue;
    lastFilled = index + 1;
    // A copy has no room to spare, which halves the memory of a short line.
    yield { line: index + 1, pieces: pieces.slice() };
  }
  if (openComment !== undefined) throw new InputError('this comment is never closed', { file, line: openComment });
}

/** Two texts that were damaged in decoding could look alike, so they are refused. */
function notUtf8(place: { file: string | undefined; line: number; column: number }): InputError {
  return new InputError('holds bytes that are not UTF-8', place);
}

export function refuseDamagedText(text: string, file: string | undefined): void {
  const at = text.indexOf('\ufffd');
  if (at !== -1) throw notUtf8({ file, ...positionAt(text, at) });
}

function pieceEnd(line: string, at: number, { word, isAssembly }: Syntax): number {
  if (line[at] === '"') {
    let end = at + 1;
    while (end < line.length && line[end] !== '"') end += line[end] === '\\' ? 2 : 1;
    return end + 1;
  }
  const pattern = isAssembly && line[at] === "'" ? CHARACTER : word;
  pattern.lastIndex = at;
  return pattern.test(line) ? pattern.lastIndex : at + 1;
}

/** The pieces that are not blanks. */
export const solid = (pieces: string[]) => pieces.filter((piece) => piece !== BLANK);

/** The index after `at` and any blank that follows it. */
export const after = (pieces: string[], at: number) => (pieces[at + 1] === BLANK ? at + 2 : at + 1);

/** The start of a text, in which its language shows. Bounded, so that patterns cost little on any input. */
export const sampleOf = (text: string) => text.slice(0, 1 << 18);
