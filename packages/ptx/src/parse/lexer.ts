import { countNewlines, InputError, positionAt, printable } from '@asmgold/base';

/** A `word` takes in its dotted tail (`ld.global.f32`, `%tid.x`); a `directive` is one `.word`, without the dot. */
export type TokenKind = 'word' | 'directive' | 'number' | 'string' | 'mark' | 'end';

const NEWLINE = 10;
const QUOTE = 34;
const PERCENT = 37;
const STAR = 42;
const COMMA = 44;
const DOT = 46;
const SLASH = 47;
const SEMICOLON = 59;
const CLOSING_BRACE = 125;
const NO_BREAK_SPACE = 0xa0;
const BYTE_ORDER_MARK = 0xfeff;

const OTHER = 0;
const BLANK = 1;
const MARK = 2;
const OPERATOR = 3;
const DIGIT = 4;
const LETTER = 5;
/** By UTF-16 code unit. */
const CLASSES = new Uint8Array(0x10000);
for (let code = 0; code < 128; code++) {
  const char = String.fromCharCode(code);
  if (/[A-Za-z_$]/.test(char)) CLASSES[code] = LETTER;
  else if (/\d/.test(char)) CLASSES[code] = DIGIT;
  else if (/\s/.test(char)) CLASSES[code] = BLANK;
  else if ('<>=!&|'.includes(char)) CLASSES[code] = OPERATOR;
  else if ('{}[](),;:@+-*/%~^?#'.includes(char)) CLASSES[code] = MARK;
}
CLASSES[NO_BREAK_SPACE] = BLANK;

// A compiled pattern is quick from its first use, and a loop only once the optimizer has come to it.
const WORD_TAIL = /[\w$]*/y;
const DOTTED_TAIL = /[\w$]*(?:\.[\w$]+(?:::[\w$]*){0,64}){0,64}/y;

const TWO_CHARACTER_OPERATORS = new Set(['<<', '>>', '<=', '>=', '==', '!=', '&&', '||']);
const DECIMAL_FLOAT = /(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?/y;

const NOT_UTF8 = 'holds bytes that are not UTF-8';

/** A cursor over PTX text that holds one token, so that memory does not grow with the input. */
export class Lexer {
  kind: TokenKind = 'end';
  text = '';
  /** The token if it is punctuation, and otherwise empty. */
  mark = '';
  start = 0;
  line = 1;
  /** Where the token before this one ended. Only blanks and comments lie between there and `start`. */
  previousEnd = 0;
  previousLine = 1;
  private end = 0;

  constructor(
    readonly source: string,
    private readonly file: string | undefined,
  ) {
    if (source.charCodeAt(0) === BYTE_ORDER_MARK) this.end = 1;
    this.next();
  }

  /** Moves on, and returns the text of the token that it leaves. */
  next(): string {
    const { source, text } = this;
    this.previousEnd = this.end;
    this.previousLine = this.line;
    const start = this.skipBlanks(this.end);
    this.start = start;
    this.mark = '';
    if (start >= source.length) {
      this.take('end', start, start);
      return text;
    }
    const code = source.charCodeAt(start);
    const type = CLASSES[code];
    if (type === LETTER || (code === PERCENT && this.classAt(start + 1) >= DIGIT)) {
      this.take('word', start, this.endOf(DOTTED_TAIL, start + 1));
    } else if (type === MARK || type === OPERATOR) {
      const long = type === OPERATOR && TWO_CHARACTER_OPERATORS.has(source.slice(start, start + 2));
      this.take('mark', start, start + (long ? 2 : 1));
      this.mark = this.text;
    } else if (type === DIGIT || (code === DOT && this.classAt(start + 1) === DIGIT)) {
      this.take('number', start, this.numberEnd(start));
    } else if (code === DOT && this.classAt(start + 1) === LETTER) {
      this.take('directive', start + 1, this.endOf(WORD_TAIL, start + 1));
    } else if (code === QUOTE) {
      this.take('string', start, this.stringEnd(start));
    } else if (code === 0 && !/[^\0\s]/.test(source.slice(start))) {
      this.take('end', source.length, source.length);
    } else {
      const char = String.fromCodePoint(source.codePointAt(start)!);
      this.fail(char === '\ufffd' ? NOT_UTF8 : `unexpected character '${printable(char)}'`);
    }
    return text;
  }

  // Methods rather than comparisons, which TypeScript would take to hold across `next()`.
  is(kind: TokenKind): boolean {
    return this.kind === kind;
  }

  at(mark: string): boolean {
    return this.mark === mark;
  }

  atDirective(name: string): boolean {
    return this.kind === 'directive' && this.text === name;
  }

  accept(mark: string): boolean {
    if (this.mark !== mark) return false;
    this.next();
    return true;
  }

  expect(mark: string): void {
    if (!this.accept(mark)) this.unexpected(`'${mark}'`);
  }

  read(kind: TokenKind, what: string): string {
    return this.kind === kind ? this.next() : this.unexpected(what);
  }

  name(): string {
    return this.kind === 'word' && !this.text.includes('.') ? this.next() : this.unexpected('a name');
  }

  /** With its quotes. Two strings that were damaged in decoding could look alike, so they are refused. */
  string(): string {
    if (this.text.includes('\ufffd')) this.fail(NOT_UTF8);
    return this.read('string', 'a string');
  }

  /** A word with its dotted tail, which blanks may break up: `add .s32`. */
  dottedWord(what: string): string {
    let word = this.read('word', what);
    while (this.kind === 'directive' && this.line === this.previousLine) word += `.${this.next()}`;
    return word;
  }

  /** One or more items with commas between. */
  list<Item>(readItem: () => Item): Item[] {
    const items = [readItem()];
    while (this.accept(',')) items.push(readItem());
    return items;
  }

  /** `(a, b)`, `()`, or nothing at all. */
  parenthesized<Item>(readItem: () => Item): Item[] {
    if (!this.accept('(')) return [];
    const items = this.at(')') ? [] : this.list(readItem);
    this.expect(')');
    return items;
  }

  get startsLine(): boolean {
    return this.start === 0 || this.source.charCodeAt(this.start - 1) === NEWLINE;
  }

  /** Whether a comma, a semicolon or a closing brace stands right after this token. */
  get endsOperand(): boolean {
    const code = this.source.charCodeAt(this.end);
    return code === COMMA || code === SEMICOLON || code === CLOSING_BRACE;
  }

  get nameFollows(): boolean {
    return this.classAt(this.end) !== DIGIT && this.isFollowedBy(/\s*[%A-Za-z_$]/y);
  }

  /** Whether the sticky pattern matches the raw text after this token. */
  isFollowedBy(pattern: RegExp): boolean {
    pattern.lastIndex = this.end;
    return pattern.test(this.source);
  }

  /** What the sticky pattern matches of the raw text after this token. */
  following(pattern: RegExp): string | undefined {
    return this.isFollowedBy(pattern) ? this.source.slice(this.end, pattern.lastIndex) : undefined;
  }

  /** Whether the sticky pattern matches the raw text from this token on. */
  matches(pattern: RegExp): boolean {
    pattern.lastIndex = this.start;
    return pattern.test(this.source);
  }

  /** Passes over that text if so. */
  skip(pattern: RegExp): boolean {
    if (!this.matches(pattern)) return false;
    this.skipTo(pattern.lastIndex);
    return true;
  }

  skipTo(end: number): void {
    this.end = end;
    this.line += countNewlines(this.source.slice(this.start, end));
    this.next();
  }

  /** Reads from an earlier place, and then comes back. */
  revisit<Result>(start: number, line: number, read: () => Result): Result {
    const here = { ...this };
    Object.assign(this, { end: start, line });
    this.next();
    try {
      return read();
    } finally {
      Object.assign(this, here);
    }
  }

  unexpected(wanted: string): never {
    if (this.kind === 'end') this.fail(`expected ${wanted}, but the text ends: is it truncated?`, this.previousEnd);
    const found = this.source.slice(this.start, Math.min(this.end, this.start + 40));
    this.fail(`expected ${wanted}, found '${printable(found)}'`);
  }

  fail(reason: string, offset = this.start): never {
    throw new InputError(reason, { file: this.file, ...positionAt(this.source, offset) });
  }

  private take(kind: TokenKind, start: number, end: number): void {
    this.kind = kind;
    this.text = this.source.slice(start, end);
    this.end = end;
  }

  private classAt(offset: number): number {
    return offset < this.source.length ? CLASSES[this.source.charCodeAt(offset)]! : OTHER;
  }

  private skipBlanks(from: number): number {
    const { source } = this;
    let at = from;
    while (at < source.length) {
      const code = source.charCodeAt(at);
      if (CLASSES[code] === BLANK) {
        if (code === NEWLINE) this.line++;
        at++;
      } else if (code === SLASH && source.charCodeAt(at + 1) === SLASH) {
        const end = source.indexOf('\n', at);
        at = end === -1 ? source.length : end;
      } else if (code === SLASH && source.charCodeAt(at + 1) === STAR) {
        const end = source.indexOf('*/', at + 2);
        if (end === -1) this.fail('this comment is never closed', at);
        this.line += countNewlines(source.slice(at, end));
        at = end + 2;
      } else break;
    }
    return at;
  }

  private endOf(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    pattern.test(this.source);
    return pattern.lastIndex;
  }

  private numberEnd(start: number): number {
    const end = this.endOf(WORD_TAIL, start);
    const mayGoOn = this.source.charCodeAt(end) === DOT || (this.source.charCodeAt(end - 1) | 32) === 101;
    if (!mayGoOn) return end;
    return this.endOf(WORD_TAIL, Math.max(end, this.endOf(DECIMAL_FLOAT, start)));
  }

  // As in ptxas, a backslash escapes nothing: Windows paths may end in one.
  private stringEnd(start: number): number {
    for (let at = start + 1; at < this.source.length; at++) {
      const code = this.source.charCodeAt(at);
      if (code === QUOTE) return at + 1;
      if (code === NEWLINE) break;
    }
    this.fail('this string is never closed');
  }
}
