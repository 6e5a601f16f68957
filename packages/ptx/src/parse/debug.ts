import type { SourcePosition } from '../syntax.js';
import { readCount } from './constants.js';
import type { Lexer } from './lexer.js';

const LINE_MARKER = /#[ \t]*(?:line[ \t]+)?\d+(?:[ \t]+"[^"\n]*"[ \t\d]*)?(?=\r?\n|$)/y;
const DWARF_LINE = /@@DWARF\b.*/y;
const ELF_SECTION_FLAGS = /,[ \t]*"\w*"[ \t]*,[ \t]*@\w+/y;
/** Lines of one byte each, which is nearly all that a debug section holds. The last is left, as a list may go on from it. */
const PLAIN_BYTES = /(?:\.b8 \d+[ \t]*(?:\/\/[^\n]*)?\n[ \t]*(?=\.b8 )){1,256}/y;
const COMMENT = /[ \t]*\/\/.{0,1000}/y;
const FRAME = /^([^:]+):(\d+)(?::(\d+))?/;
/** Python's packages, and the headers of the system and of the CUDA toolkit. */
const LIBRARY =
  /(?:site|dist)-packages[/\\]|triton[/\\]language[/\\]|^\/usr\/(?:include|lib)\/|cuda.{0,80}[/\\]include[/\\]/i;
const DATA = new Set(['b8', 'b16', 'b32', 'b64']);

/** Reads a module's debug data, of which only source positions are kept. Each form is read by its grammar, so that no code can go with it. */
export class DebugReader {
  /** Set by the latest `.loc`. */
  position: SourcePosition | undefined;
  private readonly files = new Map<string, string>();
  private readonly positions: SourcePosition[] = [];
  private readonly callers = new Map<SourcePosition, SourcePosition>();
  /** The inlined positions by their numbers, as an `inlined_at` names one. */
  private readonly latest = new Map<string, SourcePosition>();
  private inBracelessSection = false;

  constructor(private readonly lexer: Lexer) {}

  /** Reads one piece of debug data, if one starts here. */
  accept(): boolean {
    const { lexer } = this;
    if (lexer.at('@')) return lexer.skip(DWARF_LINE);
    if (lexer.at('#')) {
      return lexer.skip(LINE_MARKER) || lexer.fail("'#' lines are not PTX: run the C preprocessor on this file first");
    }
    if (lexer.atDirective('loc')) this.readLocation();
    else if (lexer.atDirective('file')) this.readFile();
    else if (lexer.atDirective('section')) this.readSection();
    else return this.inBracelessSection && this.acceptData();
    return true;
  }

  /**
   * Puts names in place of file numbers, since a `.file` may follow its uses. Code from a library takes the position at
   * which the user's code calls it.
   */
  finish(): void {
    const paths = new Map([...this.files.values()].map((path) => [path.split(/[/\\]/).at(-1)!, path]));
    for (const position of this.positions)
      position.file = this.files.get(position.file) ?? paths.get(position.file) ?? position.file;
    // A caller is listed before what is inlined at it, so it has moved already.
    for (const [position, caller] of this.callers) if (LIBRARY.test(position.file)) Object.assign(position, caller);
    this.positions.length = 0;
    this.callers.clear();
    this.latest.clear();
  }

  private note(file: string, line: number, column: number, caller: SourcePosition | undefined): SourcePosition {
    const position = { file, line, column };
    this.positions.push(position);
    if (caller) this.callers.set(position, caller);
    return position;
  }

  private readLocation(): void {
    const { lexer } = this;
    lexer.next();
    const file = String(readCount(lexer));
    const line = readCount(lexer);
    let caller = this.callerInComment();
    const column = lexer.is('number') ? readCount(lexer) : 0;
    while (lexer.accept(',')) {
      if (lexer.text !== 'function_name' && lexer.text !== 'inlined_at')
        lexer.unexpected('function_name or inlined_at');
      if (lexer.next() === 'function_name') this.readValue();
      else {
        const at = [String(readCount(lexer)), readCount(lexer), readCount(lexer)] as const;
        caller = this.latest.get(at.join(' ')) ?? (at[1] === 0 ? undefined : this.note(...at, undefined));
      }
    }
    this.position = line === 0 ? undefined : this.note(file, line, column, caller);
    if (this.position && caller) this.latest.set(`${file} ${line} ${column}`, this.position);
    else if (this.latest.size > 0) this.latest.delete(`${file} ${line} ${column}`);
  }

  /** Triton names the callers only in a comment: `.loc 2 263 15 // standard.py:263:15 @[ kernels.py:76:19 ]`. */
  private callerInComment(): SourcePosition | undefined {
    const comment = this.lexer.following(COMMENT);
    if (!comment?.includes(' @[ ')) return undefined;
    const frames = comment.split(' @[ ').slice(1);
    return frames.reduceRight<SourcePosition | undefined>((caller, frame) => {
      const [, file, line, column = 0] = FRAME.exec(frame) ?? [];
      return file === undefined ? caller : this.note(file, Number(line), Number(column), caller);
    }, undefined);
  }

  private readFile(): void {
    const { lexer } = this;
    lexer.next();
    const index = String(readCount(lexer));
    let path = lexer.read('string', 'a file name').slice(1, -1);
    if (lexer.is('string')) {
      const name = lexer.next().slice(1, -1);
      path = name.startsWith('/') ? name : `${path}/${name}`;
    }
    this.files.set(index, path);
    while (lexer.accept(',')) readCount(lexer);
  }

  private readSection(): void {
    const { lexer } = this;
    lexer.next();
    if (!lexer.is('directive') || !lexer.text.includes('debug')) lexer.unexpected('the name of a debug section');
    lexer.next();
    this.inBracelessSection = lexer.skip(ELF_SECTION_FLAGS);
    if (this.inBracelessSection) return;
    lexer.expect('{');
    while (!lexer.accept('}'))
      if (!lexer.skip(PLAIN_BYTES) && !this.acceptData()) lexer.unexpected("debug data or '}'");
  }

  private acceptData(): boolean {
    const { lexer } = this;
    if (lexer.is('word') && lexer.isFollowedBy(/\s*:/y)) {
      lexer.next();
      lexer.next();
    } else if (lexer.is('directive') && DATA.has(lexer.text)) {
      lexer.next();
      do this.readValue();
      while (lexer.accept(','));
    } else return false;
    return true;
  }

  /** `1`, `-1`, `.debug_abbrev`, `end-start`, `label+4`. */
  private readValue(): void {
    const { lexer } = this;
    lexer.accept('-');
    do {
      if (lexer.is('mark') || lexer.is('end')) lexer.unexpected('a value');
      lexer.next();
    } while (lexer.accept('+') || lexer.accept('-'));
  }
}
