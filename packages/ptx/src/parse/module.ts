import { define } from '../definitions.js';
import {
  type Directive,
  isPragma,
  type PtxFunction,
  type PtxModule,
  type PtxSymbol,
  type Statement,
} from '../syntax.js';
import { acceptCuobjdumpBanner, atCuobjdumpBanner, producerOf } from './banner.js';
import { readCount } from './constants.js';
import { atLinkage, readAttribute, readDeclaration, readLinkage, SPACES, withDimensions } from './declarations.js';
import { readPragma, readTuning } from './directives.js';
import { Lexer } from './lexer.js';
import { keepNamesakesApart, keepUsersNames } from './namesakes.js';
import { isPartOfFunction, keepRegisterNames, sideEntries } from './pastes.js';
import { type Skim, skimBody } from './skim.js';
import { StatementReader } from './statements.js';

export const DEFAULT_MAX_SCOPE_DEPTH = 256;

export const tooDeep = (limit: number) =>
  `scopes are nested more than ${limit} deep: raise the limit with --max-scope-depth`;

export interface ParseOptions {
  /** Named in errors. */
  file?: string;
  maxScopeDepth?: number;
  /** Leaves each body that is plainly valid unparsed until it is asked for. */
  isLazy?: boolean;
}

const MODULE_DIRECTIVES = new Set(['version', 'target', 'address_size', 'entry', 'func', 'section', 'file', 'alias']);
const BODY_DIRECTIVES = new Set(['reg', 'param', 'local']);
// What a filtered view leaves of a prototype whose name stood on a line of its own.
const PROTOTYPE_REMAINS = /\(\s*\)(?:\s*;)?/y;
// Stricter than a statement, so that prose and other assembly are not taken for pasted PTX.
const PASTED_CODE = /@!?[%\w$]|[\w$]+\s*:|[a-z]\w*\.\w|(?:ret|exit|trap)\s*;|(?:bra|call)\s/y;

/** One module for each `.version`. Throws an `InputError` with a position at anything that is not PTX. */
export function parsePtx(
  text: string,
  { file, maxScopeDepth = DEFAULT_MAX_SCOPE_DEPTH, isLazy = false }: ParseOptions = {},
): PtxModule[] {
  const lexer = new Lexer(text, file);
  const modules: PtxModule[] = [];
  while (!lexer.is('end')) {
    const module = new ModuleReader(lexer, maxScopeDepth, isLazy).read();
    if (module.version || module.target.length > 0 || module.items.length > 0) modules.push(module);
  }
  return modules.length > 0 ? modules : lexer.fail('holds no PTX', 0);
}

class ModuleReader {
  private readonly module: PtxModule = { target: [], items: [] };
  private readonly statements: StatementReader;
  private readonly defined = new Set<PtxSymbol>();
  private headlessCount = 0;

  constructor(
    private readonly lexer: Lexer,
    private readonly maxScopeDepth: number,
    private readonly isLazy: boolean,
  ) {
    this.statements = new StatementReader(lexer);
  }

  /** Text with no `.version` may come from a filtered view, which loses some headers and braces. */
  private get isPaste(): boolean {
    return this.module.version === undefined;
  }

  read(): PtxModule {
    const { lexer, module } = this;
    for (let banner = acceptCuobjdumpBanner(lexer); banner; banner = acceptCuobjdumpBanner(lexer)) {
      module.ptxasOptions = banner.ptxasOptions;
    }
    if (lexer.atDirective('version')) {
      module.producer = producerOf(lexer.source.slice(lexer.previousEnd, lexer.start));
      lexer.next();
      module.version = /^\d+\.\d+$/.test(lexer.text) ? lexer.next() : lexer.unexpected('a version such as 8.0');
    }
    while (!lexer.is('end') && !lexer.atDirective('version') && !atCuobjdumpBanner(lexer)) this.item();
    this.statements.debug.finish();
    keepNamesakesApart(module);
    keepUsersNames(module);
    return module;
  }

  private item(): void {
    const { lexer, module, statements } = this;
    const { line, start } = lexer;
    if (statements.debug.accept() || (this.isPaste && lexer.skip(PROTOTYPE_REMAINS))) return;
    if (this.isPaste && this.atPastedCode()) this.headless();
    else if (lexer.atDirective('target')) {
      lexer.next();
      for (const word of lexer.list(() => lexer.name())) module.target.push(word);
    } else if (lexer.atDirective('address_size') && module.addressSize === undefined) {
      lexer.next();
      module.addressSize = readCount(lexer);
    } else if (lexer.atDirective('pragma')) module.items.push(readPragma(lexer));
    else if (lexer.atDirective('alias')) {
      lexer.next();
      const operands = lexer.list(() => statements.operands.label(lexer.name()));
      lexer.expect(';');
      module.items.push({ kind: 'directive', line, name: 'alias', operands, text: '' });
    } else {
      const linkage = readLinkage(lexer);
      if (lexer.atDirective('entry') || lexer.atDirective('func')) this.function(linkage, line, start);
      else if (lexer.is('directive') && SPACES.has(lexer.text)) {
        for (const variable of statements.variables(linkage, line, start)) module.items.push(variable);
      } else lexer.unexpected('a PTX function, variable or directive');
    }
  }

  private atPastedCode(): boolean {
    const { lexer } = this;
    if (lexer.is('directive')) return BODY_DIRECTIVES.has(lexer.text);
    return lexer.at('{') || lexer.matches(PASTED_CODE);
  }

  private atModuleItem(): boolean {
    const { lexer } = this;
    return lexer.is('end') || (lexer.is('directive') && (MODULE_DIRECTIVES.has(lexer.text) || !!atLinkage(lexer)));
  }

  private function(linkage: PtxFunction['linkage'], line: number, start: number): void {
    const { lexer } = this;
    const { scopes } = this.statements;
    const entry = lexer.next() === 'entry';
    const directives: Directive[] = [];
    if (lexer.atDirective('attribute')) {
      const text = readAttribute(lexer).slice('.attribute'.length);
      directives.push({ kind: 'directive', line, name: 'attribute', operands: [], text });
    }
    scopes.enter();
    const results = entry ? [] : this.parameters();
    const nameStart = lexer.start;
    const symbol = scopes.global(lexer.name());
    const parameters = this.parameters();
    while (lexer.is('directive') && !this.atModuleItem() && !SPACES.has(lexer.text)) {
      if (this.statements.debug.accept()) continue;
      directives.push(lexer.atDirective('pragma') ? readPragma(lexer) : readTuning(lexer));
    }
    // Old clang puts a label and debug data here.
    while (lexer.skip(/[\w$]+:/y) || this.statements.debug.accept());
    const hasBody = lexer.at('{');
    if (symbol.kind === 'variable' || (hasBody && this.defined.has(symbol))) {
      lexer.fail(`'${symbol.name}' is defined twice`, nameStart);
    }
    symbol.kind = 'function';
    if (hasBody) this.defined.add(symbol);
    // Old prototypes have no `;`, but one at the end of the text is a function cut short.
    else if (!lexer.accept(';') && !lexer.is('directive')) lexer.unexpected("'{' or ';'");
    const brace = { start: lexer.start, line: lexer.line };
    const skim =
      hasBody && this.isLazy && !this.isPaste ? skimBody(lexer.source, brace.start, this.maxScopeDepth) : undefined;
    if (skim) lexer.skipTo(skim.end);
    const body = hasBody && !skim ? this.withoutIdleLabels(this.body()) : undefined;
    scopes.leave();
    const header = { symbol, headless: false, entry, linkage, results, parameters, directives };
    const fn: PtxFunction = { kind: 'function', ...this.extentFrom(line, start), ...header, body };
    const item = skim ? this.deferred(fn, brace, skim) : fn;
    if (hasBody) define(item);
    this.module.items.push(item);
  }

  private deferred(
    fn: PtxFunction,
    brace: { start: number; line: number },
    { mentioned, declared }: Skim,
  ): PtxFunction {
    const { scopes, debug } = this.statements;
    const own = fn.results.concat(fn.parameters);
    let body: Statement[] | undefined;
    const parse = () => {
      scopes.reenter(own);
      const statements = this.withoutIdleLabels(this.body());
      scopes.leave();
      debug.finish();
      return statements;
    };
    const read = () => this.lexer.revisit(brace.start, brace.line, parse);
    const globals = () => {
      const symbols = [...mentioned].flatMap((name) => scopes.find(name) ?? []);
      const isShadowed = ({ name }: PtxSymbol) => declared.has(name) || own.some((it) => it.name === name);
      return scopes.hasRegisterLikeGlobals || symbols.some(isShadowed) ? undefined : symbols;
    };
    return {
      ...fn,
      skimmed: { line: brace.line, globals },
      get body() {
        body ??= read();
        return body;
      },
    };
  }

  private headless(): void {
    const { line, start } = this.lexer;
    const { scopes } = this.statements;
    scopes.enter();
    const written = this.body();
    scopes.leave();
    if (isPartOfFunction(written)) {
      keepRegisterNames(written);
      for (const label of sideEntries(written)) scopes.targets.add(label);
    }
    const body = this.withoutIdleLabels(written);
    if (body.length === 0) return;
    const symbol = scopes.global(++this.headlessCount === 1 ? '(unnamed)' : `(unnamed-${this.headlessCount})`);
    symbol.kind = 'function';
    const header = { symbol, headless: true, entry: false, results: [], parameters: [], directives: [] };
    this.module.items.push({ kind: 'function', ...this.extentFrom(line, start), ...header, body });
  }

  private extentFrom(line: number, start: number): Pick<PtxFunction, 'line' | 'endLine' | 'span'> {
    return { line, endLine: this.lexer.previousLine, span: { start, end: this.lexer.previousEnd } };
  }

  private parameters(): PtxSymbol[] {
    const { lexer } = this;
    return lexer.parenthesized(() => {
      const declaration = readDeclaration(lexer);
      return this.statements.scopes.declare(lexer.name(), withDimensions(lexer, declaration));
    });
  }

  /** From `{` to its `}`, or for pasted statements with no braces, up to the next module-level item. */
  private body(): Statement[] {
    const { lexer, statements } = this;
    const { scopes } = statements;
    const body: Statement[] = [];
    const braced = lexer.accept('{');
    statements.debug.position = undefined;
    scopes.enter();
    const outermost = scopes.depth;
    const close = (line: number) => {
      scopes.leave();
      body.push({ kind: 'close', line });
    };
    while (braced || !this.atModuleItem()) {
      const { line } = lexer;
      if (lexer.at('{')) {
        if (scopes.depth - outermost + 1 >= this.maxScopeDepth) {
          lexer.fail(tooDeep(this.maxScopeDepth));
        }
        lexer.next();
        scopes.enter();
        body.push({ kind: 'open', line });
      } else if (lexer.at('}')) {
        const unindented = lexer.startsLine;
        lexer.next();
        const nested = scopes.depth > outermost;
        if (this.isPaste ? this.closesPastedFunction(unindented, nested) : !nested) break;
        if (nested) close(line);
      } else statements.read(body);
    }
    while (scopes.depth > outermost) close(lexer.previousLine);
    scopes.leave();
    return body;
  }

  /** Even a label that nothing names starts a block, and so cuts the pragma after it off from its loop. */
  private withoutIdleLabels(body: Statement[]): Statement[] {
    const { targets } = this.statements.scopes;
    return body.filter(
      (statement, index) => statement.kind !== 'label' || targets.has(statement.symbol) || isPragma(body[index + 1]),
    );
  }

  /** A filter drops the brace in `.reg .pred p; {` with its line, so in a paste what follows a `}` decides. */
  private closesPastedFunction(unindented: boolean, nested: boolean): boolean {
    const { lexer } = this;
    if (this.atModuleItem()) return unindented || !nested;
    const codeFollows = lexer.is('word') || lexer.at('@') || lexer.at('}') || (lexer.at('{') && !lexer.startsLine);
    return !nested && !codeFollows;
  }
}
