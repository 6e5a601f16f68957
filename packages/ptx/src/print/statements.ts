import { dataType, literalBits, operandType } from '@asmgold/isa';
import type {
  Declaration,
  Directive,
  Instruction,
  Operand,
  PtxFunction,
  PtxSymbol,
  Statement,
  Variable,
} from '../syntax.js';
import { declarationText, dimensionsText } from './declarations.js';
import { printList, printOperand, UNTYPED } from './operands.js';
import { COMMA, keyword, mark, mention, SEMICOLON, SPACE, type Token } from './tokens.js';

const MOVES = new Set(['mov', 'st', 'selp']);
const ENDED_BY_SEMICOLON = new Set(['pragma', 'alias', 'branchtargets', 'calltargets', 'callprototype']);
const GUARD = mark('@');
const NEGATED_GUARD = mark('@!');

/** One line in its canonical spelling, under the names as written. */
export function printStatement(statement: Statement): Token[] {
  switch (statement.kind) {
    case 'instruction':
      return printInstruction(statement);
    case 'label':
      return [mention(statement.symbol), mark(':')];
    case 'variable':
      return printVariable(statement);
    case 'directive':
      return printDirective(statement);
    default:
      return [mark(statement.kind === 'open' ? '{' : '}')];
  }
}

/** The lines above a function's `{`: its name, each parameter, `)` and each directive. */
export function printHeader(fn: PtxFunction): Token[][] {
  if (fn.headless) return [];
  const first = [keyword(`${fn.linkage ? `.${fn.linkage} ` : ''}${fn.entry ? '.entry' : '.func'}`), SPACE];
  for (const { name, text } of fn.directives) if (name === 'attribute') first.push(keyword(`.${name}${text}`), SPACE);
  for (const [index, result] of fn.results.entries()) {
    first.push(index === 0 ? mark('(') : COMMA, ...printDeclared(result, result.declaration!));
  }
  if (fn.results.length > 0) first.push(mark(') '));
  first.push(mention(fn.symbol), mark(fn.parameters.length > 0 ? '(' : '()'));
  const parameters = fn.parameters.map((parameter, index) => [
    ...printDeclared(parameter, parameter.declaration!),
    ...(index + 1 < fn.parameters.length ? [mark(',')] : []),
  ]);
  const directives = fn.directives.filter(({ name }) => name !== 'attribute').map(printDirective);
  return [first].concat(parameters, parameters.length > 0 ? [[mark(')')]] : [], directives);
}

const spellings = new WeakMap<Instruction['modifiers'], Token[]>();

function spellingOf({ opcode, modifiers }: Instruction): Token[] {
  let spelling = spellings.get(modifiers);
  if (spelling?.[0]?.text !== opcode) {
    spelling = [{ kind: 'opcode', text: opcode }];
    for (const modifier of modifiers) spelling.push({ kind: 'modifier', text: `.${modifier}` });
    spellings.set(modifiers, spelling);
  }
  return spelling;
}

function printInstruction(instruction: Instruction): Token[] {
  const { guard, operands } = instruction;
  const tokens = guard ? [guard.negated ? NEGATED_GUARD : GUARD, mention(guard.symbol), SPACE] : [];
  for (const token of spellingOf(instruction)) tokens.push(token);
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index]!;
    tokens.push(index === 0 ? SPACE : COMMA);
    if (operand.kind === 'name' || operand.kind === 'address') printOperand(tokens, operand, UNTYPED);
    else {
      const use = MOVES.has(instruction.opcode) ? 'moved' : undefined;
      printOperand(tokens, operand, { type: operandType(instruction, index), use });
    }
  }
  tokens.push(SEMICOLON);
  return tokens;
}

function printDeclared(symbol: PtxSymbol, declaration: Declaration): Token[] {
  const tokens = [keyword(declarationText(declaration)), SPACE, mention(symbol)];
  if (declaration.dimensions.length > 0) tokens.push(keyword(dimensionsText(declaration)));
  return tokens;
}

function printVariable({ symbol, declaration, initializer }: Variable): Token[] {
  const tokens = printDeclared(symbol, declaration);
  const value = initializer && withoutTrailingZeros(initializer, declaration);
  if (value) {
    tokens.push(mark(' = '));
    printOperand(tokens, value, { type: dataType(declaration.type), use: 'data' });
  }
  tokens.push(SEMICOLON);
  return tokens;
}

/** What an initializer leaves out is zero, unless its length gives the array its size. */
function withoutTrailingZeros(initializer: Operand, { type, lanes, dimensions }: Declaration): Operand | undefined {
  const isZero = (item: Operand): boolean =>
    item.kind === 'vector' ? item.items.every(isZero) : literalBits(item, dataType(type)) === 0n;
  if (dimensions.includes(undefined)) return initializer;
  if (isZero(initializer)) return undefined;
  if (initializer.kind !== 'vector' || dimensions.length !== 1 || lanes > 1) return initializer;
  return {
    kind: 'vector',
    items: initializer.items.slice(0, initializer.items.findLastIndex((item) => !isZero(item)) + 1),
  };
}

function printDirective({ name, label, operands, text }: Directive): Token[] {
  const tokens = label ? [mention(label), mark(': ')] : [];
  tokens.push(keyword(`.${name}`));
  if (text !== '') tokens.push(SPACE, keyword(text));
  if (operands.length > 0) tokens.push(SPACE);
  printList(tokens, operands, UNTYPED);
  if (ENDED_BY_SEMICOLON.has(name)) tokens.push(SEMICOLON);
  return tokens;
}
