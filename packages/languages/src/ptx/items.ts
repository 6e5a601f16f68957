// A parsed PTX module in the neutral view.

import { cached, countNewlines } from '@asmgold/base';
import { dataType } from '@asmgold/isa';
import type * as Ptx from '@asmgold/ptx';
import {
  declarationText,
  globalsOf,
  hasBody,
  isCompilerNamed,
  isNumbered,
  isPrivate,
  printHeader,
  printStatement,
  stemOf,
} from '@asmgold/ptx';
import { plain, remark } from '../listing/tokens.js';
import { textOf } from '../statements.js';
import type { Item, Local, Statement, Token } from '../view.js';

export interface PtxLocal extends Local {
  symbol: Ptx.PtxSymbol;
}

/** With the syntax that it was printed from. */
export interface PtxStatement extends Statement {
  instruction?: Ptx.Instruction;
  owner?: Ptx.PtxFunction;
  /** The name of a directive. */
  directive?: string;
  declaration?: Ptx.Declaration;
}

export interface PtxItem extends Item {
  symbol?: Ptx.PtxSymbol;
  isExtern?: boolean;
  /** For a function with a body: its syntax, and the statement behind each of `body`. */
  code?: { syntax: Ptx.PtxFunction; body: Ptx.Statement[]; mentionOf(symbol: Ptx.PtxSymbol): Token };
}

/** A longer initializer is split into rows, so that a changed element does not show all the others. */
const ROW_LENGTH = 32;

const ROLES = {
  opcode: 'opcode',
  modifier: 'modifier',
  keyword: 'modifier',
  special: 'register',
  mark: 'plain',
  literal: 'literal',
} as const;

export function isCode({ kind }: Ptx.Statement): boolean {
  // Names are resolved, so the braces of a scope say nothing more.
  return kind !== 'open' && kind !== 'close';
}

function rowsOf({ line, tokens, declaration }: PtxStatement): PtxStatement[] {
  const rows: PtxStatement[] = [];
  let [start, count] = [0, 0];
  const addRow = (end: number) => {
    rows.push({ line, tokens: tokens.slice(start, end), declaration: start === 0 ? declaration : undefined });
    start = end;
  };
  tokens.forEach((token, index) => {
    if (token.text === ', ' && ++count % ROW_LENGTH === 0) addRow(index + 1);
  });
  addRow(tokens.length);
  return rows;
}

const positionText = ({ file, line, column }: Ptx.SourcePosition) => `${file}:${line}${column ? `:${column}` : ''}`;

type Outline = Omit<PtxItem, 'body' | 'written'>;

/** Most items are the same text on both sides, so the body waits until it is asked for. */
class WrittenItem implements PtxItem {
  declare kind: PtxItem['kind'];
  declare name: string;
  declare header: Statement[];
  declare lines: [number, number];
  private built: Statement[] | undefined;

  constructor(
    outline: Outline,
    readonly written: PtxItem['written'],
    private readonly build: () => Statement[],
  ) {
    Object.assign(this, outline);
  }

  get body(): Statement[] {
    this.built ??= this.build();
    return this.built;
  }
}

export class ItemReader {
  private readonly mentions: Token[] = [];
  private readonly words = new Map<Ptx.Token['kind'], Map<string, Token>>();
  private readonly types = new Map<Ptx.Declaration, string>();

  constructor(private readonly text: string) {}

  itemsOf(module: Ptx.PtxModule): PtxItem[] {
    const items = new Map<string, PtxItem>();
    for (const syntax of module.items) {
      const item =
        syntax.kind === 'function'
          ? this.function(syntax)
          : syntax.kind === 'variable'
            ? this.variable(syntax)
            : this.directive(syntax);
      const known = items.get(item.name);
      // A definition says all that its declarations do; an alias is its prototype's definition.
      if (known && syntax.kind === 'directive' && syntax.name === 'alias')
        items.set(item.name, { ...item, header: known.header });
      else if (!known || (isDeclaration(known) && !isDeclaration(item))) {
        items.delete(item.name);
        items.set(item.name, item);
      }
    }
    for (const syntax of module.items)
      if (syntax.kind === 'function') noteLinkage(syntax, items.get(syntax.symbol.name)!);
    return [...items.values()];
  }

  private function(syntax: Ptx.PtxFunction): PtxItem {
    const { symbol, line, endLine } = syntax;
    const printed = printHeader(syntax);
    const directives = syntax.directives.filter(({ name }) => name !== 'attribute');
    const firstDirective = printed.length - directives.length;
    const lastLine = directives[0]?.line ?? syntax.skimmed?.line ?? syntax.body?.[0]?.line ?? endLine;
    const header = printed.map(
      (tokens, index): PtxStatement => ({
        // Parameters carry no positions; compilers give each a line.
        line: directives[index - firstDirective]?.line ?? Math.min(line + index, lastLine),
        tokens: this.tokens(tokens),
        directive: directives[index - firstDirective]?.name,
        declaration: syntax.parameters[index - 1]?.declaration,
      }),
    );
    const item = { name: symbol.name, symbol, header, lines: [line, endLine] as [number, number] };
    if (!hasBody(syntax)) return { ...item, kind: 'declaration', incidental: true, body: [] };
    let body: Ptx.Statement[] | undefined;
    const code = {
      syntax,
      mentionOf: this.mentionOf,
      get body() {
        body ??= syntax.body!.filter(isCode);
        return body;
      },
    };
    const kind = syntax.entry ? 'kernel' : 'function';
    return this.withBody({ ...item, kind, stem: stemIfNumbered(symbol), code }, syntax, () =>
      code.body.map((statement) => this.statement(statement, syntax)),
    );
  }

  private withBody(item: Outline, syntax: Ptx.PtxFunction | Ptx.Variable, build: () => Statement[]): PtxItem {
    const references = globalsOf(syntax).map(({ name }) => name);
    return new WrittenItem(item, { text: this.text.slice(syntax.span.start, syntax.span.end), references }, build);
  }

  private variable(syntax: Ptx.Variable): PtxItem {
    const { symbol, line, span, declaration } = syntax;
    const isDefined = declaration.linkage !== 'extern';
    const item: Outline = {
      kind: 'variable',
      name: symbol.name,
      symbol,
      stem: isDefined ? stemIfNumbered(symbol) : undefined,
      incidental: isCompilerNamed(symbol),
      header: [],
      isExtern: !isDefined,
      lines: [line, line + countNewlines(this.text.slice(span.start, span.end))],
    };
    return this.withBody(item, syntax, () => rowsOf(this.statement(syntax)));
  }

  private directive(syntax: Ptx.Directive): PtxItem {
    const statement = this.statement(syntax);
    const alias = syntax.name === 'alias' ? statement.tokens.find((token) => token.refers) : undefined;
    const name = alias?.text ?? textOf(statement);
    return { kind: 'directive', name, header: [], body: [statement], lines: [syntax.line, syntax.line] };
  }

  private statement(syntax: Ptx.Statement, owner?: Ptx.PtxFunction): PtxStatement {
    const { line } = syntax;
    const tokens = this.tokens(printStatement(syntax));
    if (syntax.kind === 'variable') return { line, tokens, declaration: syntax.declaration };
    if (syntax.kind !== 'instruction')
      return { line, tokens, directive: syntax.kind === 'directive' ? syntax.name : undefined };
    return { line, tokens, source: syntax.source && positionText(syntax.source), instruction: syntax, owner };
  }

  private tokens(printed: Ptx.Token[]): Token[] {
    return printed.map((token) => {
      if (token.kind === 'symbol') return this.mentionOf(token.symbol);
      const { kind, text } = token;
      const words = this.words.get(kind) ?? cached(this.words, kind, () => new Map<string, Token>());
      return (
        words.get(text) ?? cached(words, text, () => ({ text, role: ROLES[kind], local: undefined, refers: false }))
      );
    });
  }

  private readonly mentionOf = (symbol: Ptx.PtxSymbol) => this.mentions[symbol.id] ?? this.mention(symbol);

  private mention(symbol: Ptx.PtxSymbol): Token {
    const { name, kind, id } = symbol;
    const width = kind === 'register' ? dataType(symbol.declaration?.type ?? '')?.width : undefined;
    const local: PtxLocal | undefined = isPrivate(symbol)
      ? { name, type: this.typeOf(symbol), width, symbol }
      : undefined;
    const role = kind === 'register' || kind === 'label' ? kind : 'symbol';
    this.mentions[id] = { text: name, role, local, refers: !local };
    return this.mentions[id];
  }

  /** The type of anything but a register stands in its declaration, which is compared as a statement. */
  private typeOf({ kind, name, declaration, keepsName }: Ptx.PtxSymbol): string {
    if (kind !== 'register') return kind;
    if (keepsName) return `the register ${name}`;
    // Without a declaration, only a register's prefix tells its type.
    if (!declaration) return name.replace(/\d{1,9}$/, '');
    return (
      this.types.get(declaration) ??
      cached(this.types, declaration, () => `${declarationText(declaration)}${declaration.dimensions}`)
    );
  }
}

/** ptxas heeds the linkage of a prototype where the definition gives another. */
function noteLinkage({ linkage, line }: Ptx.PtxFunction, { code, header }: PtxItem): void {
  if (!code || !linkage || linkage === 'extern' || linkage === code.syntax.linkage) return;
  header.push(remark(line, 'declared', plain(`.${linkage}`)));
}

function isDeclaration({ kind, isExtern = false }: PtxItem): boolean {
  return kind === 'declaration' || isExtern;
}

function stemIfNumbered(symbol: Ptx.PtxSymbol): string | undefined {
  return isNumbered(symbol) ? stemOf(symbol) : undefined;
}
