import type { Declaration, Directive, Instruction, Operand, PtxSymbol, Statement, Variable } from '../syntax.js';
import { readCount } from './constants.js';
import { DebugReader } from './debug.js';
import { atLinkage, readDeclaration, readLinkage, SPACES, withDimensions } from './declarations.js';
import { readPragma, readPrototypeText } from './directives.js';
import type { Lexer } from './lexer.js';
import { OperandReader } from './operands.js';
import { Scopes } from './scopes.js';

const LABELLED_DIRECTIVES = new Set(['branchtargets', 'calltargets', 'callprototype']);
/** `name<count>` is written out in full for anything but registers. */
const MAX_EXPANDED_NAMES = 65_536;

/** Reads the declarations and statements of one module. */
export class StatementReader {
  readonly scopes = new Scopes();
  readonly debug: DebugReader;
  readonly operands: OperandReader;
  private readonly spellings = new Map<string, Pick<Instruction, 'opcode' | 'modifiers'>>();
  private expandedNames = 0;

  constructor(private readonly lexer: Lexer) {
    this.debug = new DebugReader(lexer);
    this.operands = new OperandReader(lexer, this.scopes);
  }

  /** Adds one statement other than a brace to `body`. Debug data and `.reg` lines add nothing. */
  read(body: Statement[]): void {
    const { lexer } = this;
    const { line, start } = lexer;
    if (lexer.is('word')) {
      const word = lexer.dottedWord('an instruction');
      body.push(lexer.accept(':') ? this.labelled(word, line, start) : this.instruction(word, line, start, undefined));
    } else if (this.debug.accept()) return;
    else if (lexer.accept('@')) {
      const guard = this.operands.guard();
      body.push(this.instruction(lexer.dottedWord('an instruction'), line, start, guard));
    } else if (lexer.atDirective('pragma')) body.push(readPragma(lexer));
    else if (lexer.is('directive') && (SPACES.has(lexer.text) || atLinkage(lexer))) {
      for (const variable of this.variables(readLinkage(lexer), line, start)) body.push(variable);
    } else lexer.unexpected("a statement or '}'");
  }

  /** One declaration, of any number of names, from its state space to its `;`. */
  variables(linkage: Declaration['linkage'], line: number, start: number): Variable[] {
    const { lexer, scopes } = this;
    const shared = readDeclaration(lexer, linkage);
    const isRegister = shared.space === 'reg';
    if (isRegister && scopes.depth === 0) lexer.fail('registers outside a function are not supported', start);
    const span = { start, end: start };
    const variables: Variable[] = [];
    do {
      const nameStart = lexer.start;
      const name = lexer.name();
      const count = this.rangeCount();
      if (isRegister && count !== undefined) {
        scopes.declareRange(name, count, shared);
        continue;
      }
      const declaration = withDimensions(lexer, shared);
      for (const each of this.expand(name, count)) {
        const symbol = scopes.depth > 0 ? scopes.declare(each, declaration) : this.global(each, declaration, nameStart);
        if (isRegister) continue;
        const initializer = lexer.accept('=') ? this.operands.operand(0) : undefined;
        if (initializer && scopes.depth === 0) symbol.initializer = initializer;
        variables.push({ kind: 'variable', line, symbol, declaration, initializer, span });
      }
    } while (lexer.accept(','));
    lexer.expect(';');
    span.end = lexer.previousEnd;
    return variables;
  }

  private global(name: string, declaration: Declaration, start: number): PtxSymbol {
    const symbol = this.scopes.global(name);
    if (symbol.kind === 'external' || symbol.declaration?.linkage === 'extern') {
      symbol.kind = 'variable';
      symbol.declaration = declaration;
    } else if (symbol.kind === 'function' || declaration.linkage !== 'extern') {
      this.lexer.fail(`'${name}' is defined twice`, start);
    }
    return symbol;
  }

  private rangeCount(): number | undefined {
    if (!this.lexer.accept('<')) return undefined;
    const count = readCount(this.lexer);
    this.lexer.expect('>');
    return count;
  }

  private expand(name: string, count: number | undefined): string[] {
    if (count === undefined) return [name];
    this.expandedNames += count;
    if (this.expandedNames > MAX_EXPANDED_NAMES) {
      this.lexer.fail(`ranges name more than ${MAX_EXPANDED_NAMES} variables and labels`);
    }
    return Array.from({ length: count }, (_, index) => name + index);
  }

  private labelled(name: string, line: number, start: number): Statement {
    const { lexer } = this;
    if (name.includes('.')) lexer.fail(`'${name}' cannot name a label`, start);
    const symbol = this.scopes.declareLabel(name) ?? lexer.fail(`label '${name}' is defined twice`, start);
    if (!lexer.is('directive') || !LABELLED_DIRECTIVES.has(lexer.text)) return { kind: 'label', line, symbol };
    const directive: Directive = { kind: 'directive', line, name: lexer.next(), label: symbol, operands: [], text: '' };
    if (directive.name === 'callprototype') directive.text = readPrototypeText(lexer);
    else directive.operands = lexer.list(() => this.targets()).flat();
    lexer.expect(';');
    return directive;
  }

  private targets(): Operand[] {
    return this.expand(this.lexer.name(), this.rangeCount()).map((name) => this.operands.label(name));
  }

  private instruction(word: string, line: number, start: number, guard: Instruction['guard']): Instruction {
    let spelling = this.spellings.get(word);
    if (!spelling) {
      const [opcode, ...modifiers] = word.split('.') as [string, ...string[]];
      if (!/^[a-z]/.test(opcode)) this.lexer.fail(`expected an instruction, found '${opcode.slice(0, 40)}'`, start);
      spelling = { opcode, modifiers };
      this.spellings.set(word, spelling);
    }
    const { opcode, modifiers } = spelling;
    const operands = this.operands.ofInstruction(opcode);
    this.lexer.expect(';');
    return {
      kind: 'instruction',
      line,
      guard,
      opcode,
      modifiers,
      operands,
      source: this.debug.position,
      decoded: undefined,
    };
  }
}
