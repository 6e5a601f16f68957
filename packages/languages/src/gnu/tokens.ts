import { markMnemonic } from '../listing/operation.js';
import { mention, plain, reference } from '../listing/tokens.js';
import type { Local, Statement, Token } from '../view.js';
import { kernelIn } from './amdgpu.js';
import type { Section } from './sections.js';
import type { AssemblyLine } from './statements.js';
import type { Symbols } from './symbols.js';

/** How many of a section's dots may be followed by a symbol's name: `.data.rel.ro.local.NAME`. */
const SECTION_PARTS = 6;
const SHARED_WORDS = 1 << 16;

const around = (before: string, name: Token, after: string) =>
  [plain(before), name, plain(after)].filter(({ text }) => text !== '');

/** Turns pieces into tokens, in which names are labels or references to items. */
export class Tokenizer {
  /** The labels that lie within an item. */
  readonly locals = new Map<string, Local>();
  private readonly words = new Map<string, Token>();

  constructor(private readonly symbols: Symbols) {}

  statement(each: AssemblyLine): Statement {
    const { line, kind, name, pieces, source } = each;
    if (kind === 'metadata') return { line, tokens: this.metadata(each) };
    const tokens: Token[] = [];
    const hasNames = kind === 'label' || kind === 'assignment' || this.symbols.usedBy(each).length > 0;
    for (const piece of pieces) {
      const isOperation = tokens.length === 0 && kind !== 'label' && kind !== 'assignment';
      const found = isOperation || !hasNames ? undefined : this.symbols.mentionIn(piece, each);
      if (found?.before) tokens.push(plain(found.before));
      tokens.push(found ? this.name(found.name, kind === 'label' && found.name === name) : this.word(piece));
      if (found?.after) tokens.push(plain(found.after));
    }
    return { line, tokens: (kind === 'instruction' ? markMnemonic(tokens) : tokens).slice(), source };
  }

  /** With a section for each symbol, the symbol's name is part of the section's: `.rodata..L__unnamed_1`. */
  section({ pieces }: Section, isRenamed: (name: string) => boolean): Token[] {
    return pieces.flatMap((piece) => {
      const quote = piece.startsWith('"') ? '"' : '';
      let start = quote.length;
      for (let part = 0; part < SECTION_PARTS; part++) {
        const name = piece.slice(start, piece.length - quote.length);
        if (isRenamed(name) || (part === 0 && this.locals.has(name)))
          return around(piece.slice(0, start), this.name(name), quote);
        const mark = name.search(/[.$]/);
        if (mark === -1) break;
        start += mark + 1;
      }
      return this.word(piece);
    });
  }

  private metadata(line: AssemblyLine): Token[] {
    const tokens = line.pieces.map((piece) => this.word(piece));
    const [kernel = '', rest = ''] = kernelIn(line) ?? [];
    if (this.symbols.isDefined(kernel)) tokens.splice(-1, 1, ...around('', this.name(kernel), rest));
    return tokens.filter(({ text }) => text !== '');
  }

  private name(name: string, defines = false): Token {
    const local = this.locals.get(name);
    return local ? mention(local, defines) : reference(name);
  }

  private word(piece: string): Token {
    if (piece.length === 1) return plain(piece);
    let token = this.words.get(piece);
    if (token) return token;
    // A label that the listing lacks keeps its name, which the normal form must then give to no other.
    token = /^(?:\.L|L[A-Z]|\$[A-Z])/.test(piece) ? reference(piece) : plain(piece);
    if (this.words.size < SHARED_WORDS) this.words.set(piece, token);
    return token;
  }
}
