import { fitted } from '@asmgold/base';
import { isSpecialRegister } from '@asmgold/isa';
import type { Operand } from '../syntax.js';
import { checkNesting, readConstant, readInteger } from './constants.js';
import type { Lexer } from './lexer.js';
import type { Mention, Scopes } from './scopes.js';

const SCALAR_OR_VECTOR = new Set(['ld', 'ldu', 'st', 'mov']);
const withoutLoneBraces = (operand: Operand) =>
  operand.kind === 'vector' && operand.items.length === 1 && operand.items[0]!.kind !== 'vector'
    ? operand.items[0]!
    : operand;
const SINK: Operand = { kind: 'sink' };
const NOTHING: Operand[] = [];
const other = (text: string, ...items: Operand[]): Operand => ({ kind: 'other', text, items });

/** Reads the operands of instructions and directives, and the values of initializers. */
export class OperandReader {
  /** Set while reading what an instruction writes, where a bare name can only be a register. */
  private inDestination = false;
  /** By the id of the symbol. */
  private readonly mentions: Mention[] = [];

  constructor(
    private readonly lexer: Lexer,
    private readonly scopes: Scopes,
  ) {}

  /** An instruction's operands, up to its `;`. */
  ofInstruction(opcode: string): Operand[] {
    const { lexer } = this;
    if (lexer.at(';')) return [];
    if (opcode === 'bra') return lexer.list(() => this.label(lexer.name()));
    if (opcode === 'call') return lexer.list(() => (lexer.at('(') ? this.callList() : this.operand(0)));
    this.inDestination = !lexer.at('[');
    const operands = [this.operand(0)];
    this.inDestination = false;
    while (lexer.accept(',')) operands.push(this.operand(0));
    return SCALAR_OR_VECTOR.has(opcode) ? operands.map(withoutLoneBraces) : fitted(operands);
  }

  guard(): Mention & { negated: boolean } {
    const negated = this.lexer.accept('!');
    const name = this.lexer.name();
    // A special register keeps its name, as a symbol of the module does.
    const symbol = this.scopes.find(name) ?? (isSpecialRegister(name) && this.scopes.global(name));
    if (symbol) return { kind: 'name', symbol, negated };
    this.scopes.assumeRegister(name);
    return this.scopes.resolveLater(name, { kind: 'name', negated } as const);
  }

  label(name: string): Mention {
    return this.scopes.resolveLater(name, { kind: 'name' } as const);
  }

  operand(depth: number): Operand {
    const { lexer } = this;
    // Most operands are a declared register and nothing more.
    const symbol = lexer.text[0] === '%' && lexer.endsOperand ? this.scopes.find(lexer.text) : undefined;
    if (symbol !== undefined) {
      lexer.next();
      this.mentions[symbol.id] ??= { kind: 'name', symbol };
      return this.mentions[symbol.id]!;
    }
    const first = this.term(depth);
    return lexer.accept('|') ? { kind: 'pair', items: [first, this.term(depth)] } : first;
  }

  private term(depth: number): Operand {
    const { lexer } = this;
    checkNesting(lexer, depth);
    if (lexer.is('word')) return this.withOffset(this.named(depth));
    if (lexer.accept('[')) return this.address(depth);
    if (lexer.is('string') && !lexer.text.includes('{}')) return other(lexer.string());
    if (lexer.accept('{')) {
      const items = lexer.at('}') ? [] : lexer.list(() => this.operand(depth + 1));
      lexer.expect('}');
      return { kind: 'vector', items };
    }
    if ((lexer.at('!') || lexer.at('-')) && lexer.nameFollows) {
      const isNot = lexer.next() === '!';
      const operand = this.name();
      if (!isNot || operand.kind !== 'name') return other(isNot ? '!{}' : '-{}', operand);
      operand.negated = true;
      return operand;
    }
    const constant = readConstant(lexer);
    if (constant.kind !== 'integer' || !lexer.accept('(')) return constant;
    const masked = this.term(depth + 1);
    lexer.expect(')');
    return other(`0x${BigInt.asUintN(64, constant.value).toString(16).toUpperCase()}({})`, masked);
  }

  private callList(): Operand {
    return { kind: 'list', items: this.lexer.parenthesized(() => this.operand(1)) };
  }

  private named(depth: number): Operand {
    const { lexer } = this;
    if (lexer.text === 'generic' && lexer.skip(/generic\s*\(/y)) {
      const inner = this.term(depth + 1);
      lexer.expect(')');
      return other('generic({})', inner);
    }
    // The fields of a sampler, texture or surface: `filter_mode = nearest`.
    if (this.scopes.depth === 0 && lexer.isFollowedBy(/\s*=/y)) {
      const field = lexer.name();
      lexer.expect('=');
      return lexer.is('word') ? other(`${field} = ${lexer.name()}`) : other(`${field} = {}`, readConstant(lexer));
    }
    const name = this.name();
    if (!lexer.accept('[')) return name;
    this.inDestination = false;
    const index = this.term(depth + 1);
    lexer.expect(']');
    return other('{}[{}]', name, index);
  }

  private name(): Operand {
    const { lexer, scopes } = this;
    const word = lexer.dottedWord('a name');
    if (word === '_') return SINK;
    const dot = word.indexOf('.');
    const name = dot === -1 ? word : word.slice(0, dot);
    const symbol = scopes.find(name);
    if (symbol) return dot === -1 ? { kind: 'name', symbol } : { kind: 'name', symbol, selector: word.slice(dot + 1) };
    if (isSpecialRegister(name)) return { kind: 'special', name: word };
    if (this.inDestination) scopes.assumeRegister(name);
    const use = { kind: 'name' } as const;
    return scopes.resolveLater(name, dot === -1 ? use : { ...use, selector: word.slice(dot + 1) });
  }

  private withOffset(base: Operand): Operand {
    const offset = this.offset();
    return offset === 0n ? base : { kind: 'offset', base, offset };
  }

  private offset(): bigint {
    if (this.lexer.accept('+') || this.lexer.at('-')) return BigInt.asIntN(64, readInteger(this.lexer));
    return 0n;
  }

  private address(depth: number): Operand {
    const { lexer } = this;
    const base = lexer.is('word') ? this.name() : undefined;
    const offset = base ? this.offset() : readInteger(lexer);
    const rest = lexer.accept(',') ? lexer.list(() => this.operand(depth + 1)) : NOTHING;
    lexer.expect(']');
    const address: Operand = { kind: 'address', base, offset, rest };
    return lexer.is('directive') ? other(`{}.${lexer.next()}`, address) : address;
  }
}
