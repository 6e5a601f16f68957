import { floatBits, floatValue } from '@asmgold/isa';
import type { Operand } from '../syntax.js';
import type { Lexer } from './lexer.js';

/** Constant expressions are evaluated as `.s64`, `.u64` or `.f64`, as ptxas evaluates them. */
type Integer = { kind: 'integer'; value: bigint; unsigned: boolean };
type Float = Extract<Operand, { kind: 'float' }>;
type Constant = Integer | Float;

const MAX_NESTING = 256;
const SHORT_DECIMAL = /^(?:0|[1-9]\d{0,14})$/;
const PRECEDENCE = new Map(
  ['||', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'].flatMap((marks, index) =>
    marks.split(' ').map((mark) => [mark, index + 1] as const),
  ),
);

// Shared, so that a table of millions of bytes costs one pointer for each.
const BYTES = new Map<string, Operand>(
  Array.from({ length: 256 }, (_, value) => [String(value), { kind: 'integer', value: BigInt(value) }]),
);

const integer = (value: bigint, unsigned: boolean): Integer => ({
  kind: 'integer',
  value: unsigned ? BigInt.asUintN(64, value) : BigInt.asIntN(64, value),
  unsigned,
});
const truth = (holds: boolean) => integer(holds ? 1n : 0n, false);
const double = (value: number): Float => ({ kind: 'float', width: 64, bits: floatBits(value, 64) });

export function readConstant(lexer: Lexer): Operand {
  const byte = lexer.is('number') && lexer.endsOperand ? BYTES.get(lexer.text) : undefined;
  if (byte) {
    lexer.next();
    return byte;
  }
  const constant = readConditional(lexer, 0);
  return constant.kind === 'float' ? constant : { kind: 'integer', value: constant.value };
}

export function readInteger(lexer: Lexer): bigint {
  const { start } = lexer;
  const constant = readConstant(lexer);
  return constant.kind === 'integer' ? constant.value : lexer.fail('expected an integer', start);
}

/** A size, an alignment or a line number: one literal, since `<` and `>` may stand around it. */
export function readCount(lexer: Lexer): number {
  if (lexer.is('number') && SHORT_DECIMAL.test(lexer.text)) return Number(lexer.next());
  const { start } = lexer;
  const constant = readUnary(lexer, 0);
  if (constant.kind === 'integer' && constant.value >= 0n && constant.value <= Number.MAX_SAFE_INTEGER) {
    return Number(constant.value);
  }
  return lexer.fail('expected a count', start);
}

export function checkNesting(lexer: Lexer, depth: number): void {
  if (depth > MAX_NESTING) lexer.fail(`an operand is nested more than ${MAX_NESTING} deep`);
}

function readConditional(lexer: Lexer, depth: number): Constant {
  const condition = readBinary(lexer, 1, depth);
  if (!lexer.accept('?')) return condition;
  const chosen = needInteger(lexer, condition).value !== 0n;
  const first = readConditional(lexer, depth + 1);
  lexer.expect(':');
  const second = readConditional(lexer, depth + 1);
  return chosen ? first : second;
}

function readBinary(lexer: Lexer, weakest: number, depth: number): Constant {
  let left = readUnary(lexer, depth);
  for (;;) {
    const precedence = PRECEDENCE.get(lexer.mark) ?? 0;
    if (precedence < weakest) return left;
    const { start } = lexer;
    const operator = lexer.next();
    const right = readBinary(lexer, precedence + 1, depth + 1);
    let result: Constant | undefined;
    if (left.kind === 'integer' && right.kind === 'integer') result = foldIntegers(operator, left, right);
    else if (left.kind === 'float' && right.kind === 'float') result = foldFloats(operator, left, right);
    left = result ?? lexer.fail(`'${operator}' has no value for these constants`, start);
  }
}

function readUnary(lexer: Lexer, depth: number): Constant {
  checkNesting(lexer, depth);
  if (lexer.is('number')) return readLiteral(lexer);
  if (lexer.accept('+')) return readUnary(lexer, depth + 1);
  if (lexer.accept('-')) return negate(readUnary(lexer, depth + 1));
  if (lexer.accept('!')) return truth(needInteger(lexer, readUnary(lexer, depth + 1)).value === 0n);
  if (lexer.accept('~')) return integer(~needInteger(lexer, readUnary(lexer, depth + 1)).value, true);
  if (!lexer.accept('(')) lexer.unexpected('an operand');
  if (lexer.atDirective('s64') || lexer.atDirective('u64')) {
    const unsigned = lexer.next() === 'u64';
    lexer.expect(')');
    return integer(needInteger(lexer, readUnary(lexer, depth + 1)).value, unsigned);
  }
  const inner = readConditional(lexer, depth + 1);
  lexer.expect(')');
  return inner;
}

function readLiteral(lexer: Lexer): Constant {
  const constant = literal(lexer.text) ?? lexer.unexpected('a number of at most 64 bits');
  lexer.next();
  return constant;
}

function literal(text: string): Constant | undefined {
  if (SHORT_DECIMAL.test(text)) return { kind: 'integer', value: BigInt(text), unsigned: false };
  if (/^0[fF][\da-fA-F]{8}$/.test(text)) return { kind: 'float', width: 32, bits: BigInt(`0x${text.slice(2)}`) };
  if (/^0[dD][\da-fA-F]{16}$/.test(text)) return { kind: 'float', width: 64, bits: BigInt(`0x${text.slice(2)}`) };
  const digits = /^(?:([1-9]\d{0,19}|0[xX][\da-fA-F]{1,64}|0[bB][01]{1,128})|(0[0-7]{0,64}))(U?)$/.exec(text);
  if (digits) {
    const value = BigInt(digits[1] ?? `0o${digits[2]}`);
    return value >> 64n ? undefined : integer(value, digits[3] === 'U' || value >> 63n !== 0n);
  }
  const value = Number(text);
  return /^\d*[.eE]/.test(text) && !Number.isNaN(value) ? double(value) : undefined;
}

function needInteger(lexer: Lexer, constant: Constant): Integer {
  return constant.kind === 'integer' ? constant : lexer.fail('this operator needs an integer', lexer.previousEnd - 1);
}

function negate(constant: Constant): Constant {
  if (constant.kind === 'integer') return integer(-constant.value, constant.unsigned);
  return { ...constant, bits: constant.bits ^ (1n << BigInt(constant.width - 1)) };
}

function foldIntegers(operator: string, left: Integer, right: Integer): Constant | undefined {
  const unsigned = left.unsigned || right.unsigned;
  const a = integer(left.value, unsigned).value;
  const b = integer(right.value, unsigned).value;
  const shiftable = b >= 0n && b < 64n;
  switch (operator) {
    case '+':
      return integer(a + b, unsigned);
    case '-':
      return integer(a - b, unsigned);
    case '*':
      return integer(a * b, unsigned);
    case '/':
      return b === 0n ? undefined : integer(a / b, unsigned);
    case '%':
      return b === 0n ? undefined : integer(BigInt.asUintN(64, a) % BigInt.asUintN(64, b), true);
    case '<<':
      return shiftable ? integer(left.value << b, left.unsigned) : undefined;
    case '>>':
      return shiftable ? integer(left.value >> b, left.unsigned) : undefined;
    case '&':
      return integer(a & b, unsigned);
    case '|':
      return integer(a | b, unsigned);
    case '^':
      return integer(a ^ b, unsigned);
    case '&&':
      return truth(a !== 0n && b !== 0n);
    case '||':
      return truth(a !== 0n || b !== 0n);
    default:
      return compare(operator, a, b);
  }
}

function foldFloats(operator: string, left: Float, right: Float): Constant | undefined {
  // The ISA keeps `0f…` literals out of expressions.
  if (left.width === 32 || right.width === 32) return undefined;
  const a = floatValue(left.bits, 64);
  const b = floatValue(right.bits, 64);
  switch (operator) {
    case '+':
      return double(a + b);
    case '-':
      return double(a - b);
    case '*':
      return double(a * b);
    case '/':
      return double(a / b);
    default:
      return compare(operator, a, b);
  }
}

function compare<Value extends bigint | number>(operator: string, a: Value, b: Value): Integer | undefined {
  const holds = { '<': a < b, '>': a > b, '<=': a <= b, '>=': a >= b, '==': a === b, '!=': a !== b }[operator];
  return holds === undefined ? undefined : truth(holds);
}
