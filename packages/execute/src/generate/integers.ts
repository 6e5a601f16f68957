// The bit-vector half of the builder. A value sits in an i32 or an i64, with zeros above its width.
import type { IntegerOperation, Space } from '@asmgold/isa';
import { originOf, WINDOW, WINDOW_BYTES } from '../memory/addresses.js';
import { NotRunnable } from '../unsupported.js';
import { branch, type Code, I32, I64, i32, i64, select, type ValueType } from '../wasm/encoder.js';
import type { Scope } from '../wasm/words.js';

export interface Value {
  width: number;
  /** Pushes it, and does nothing else. */
  code: Code;
  constant?: bigint;
  /** In place of `code`, for more than 64 bits. Lowest first. */
  parts?: readonly Value[];
}

export const opsFor = (width: number) => (width > 32 ? i64 : i32);
export const typeFor = (width: number) => (width > 32 ? I64 : I32);
const isFull = (width: number) => width === 32 || width === 64;

/** PTX that ptxas would refuse can give a meaning any widths, and must not become an invalid module. */
export function expectWidth(width: number, ...values: Value[]): void {
  if (width > 64 || values.some((value) => value.width !== width))
    throw new NotRunnable('an operand is not of its type');
}

export class IntegerBuilder {
  readonly body: Code[] = [];

  constructor(protected readonly scope: Scope) {}

  /** Runs `code` now, and gives code that pushes its result. */
  keep(type: ValueType, code: Code): Code {
    const local = this.scope.local(type);
    this.body.push(local.set([code]));
    return local;
  }

  value(width: number, code: Code): Value {
    return { width, code: this.keep(typeFor(width), code) };
  }

  /** For code that may leave bits above the width. */
  wrapped(width: number, code: Code): Value {
    return this.value(width, isFull(width) ? code : [code, this.constant(width, -1n).code, opsFor(width).and]);
  }

  protected signed({ width, code }: Value): Code {
    const ops = opsFor(width);
    const spare = ops.constant((width > 32 ? 64 : 32) - width);
    return isFull(width) ? code : [code, spare, ops.shl, spare, ops.shr_s];
  }

  widthOf(value: Value): number {
    return value.width;
  }

  constant(width: number, value: bigint): Value {
    const constant = BigInt.asUintN(width, value);
    return { width, constant, code: opsFor(width).constant(constant) };
  }

  constantOf(value: Value): bigint | undefined {
    return value.constant;
  }

  integer(operation: IntegerOperation, x: Value, y: Value): Value {
    const { width } = x;
    expectWidth(width, y);
    const ops = opsFor(width);
    const isSigned = operation[0] === 's' && operation !== 'sub';
    const [a, b] = isSigned ? [this.signed(x), this.signed(y)] : [x.code, y.code];
    const isLess = [a, b, isSigned ? ops.lt_s : ops.lt_u];
    const ones = ops.constant(-1);
    // Where WebAssembly would trap, the hardware gives all ones, or wraps.
    const division = (code: Code) => this.wrapped(width, branch(typeFor(width), [b, ops.eqz], ones, code));
    switch (operation) {
      case 'umin':
      case 'smin':
        return this.value(width, select(isLess, x.code, y.code));
      case 'umax':
      case 'smax':
        return this.value(width, select(isLess, y.code, x.code));
      case 'udiv':
        return division([a, b, ops.div_u]);
      case 'sdiv':
        return division(branch(typeFor(width), [b, ones, ops.eq], [ops.constant(0), a, ops.sub], [a, b, ops.div_s]));
      case 'urem':
        return division([a, b, ops.rem_u]);
      case 'srem':
        return division([a, b, ops.rem_s]);
      default:
        return this.wrapped(width, [a, b, ops[operation]]);
    }
  }

  multiplyHigh(x: Value, y: Value, isSigned: boolean): Value {
    const { width } = x;
    expectWidth(width, y);
    const product = (a: Value, b: Value, extendsSign = false) =>
      this.integer('mul', this.resize(a, 64, extendsSign), this.resize(b, 64, extendsSign));
    if (width <= 32) return this.extract(product(x, y, isSigned), width, width);
    const low = (value: Value) => this.extract(value, 0, 32);
    const high = (value: Value) => this.extract(value, 32, 32);
    const plus = (a: Value, b: Value) => this.integer('add', a, this.resize(b, 64, false));
    const first = plus(product(high(x), low(y)), high(product(low(x), low(y))));
    const second = plus(product(low(x), high(y)), low(first));
    const result = plus(plus(product(high(x), high(y)), high(first)), high(second));
    if (!isSigned) return result;
    const ifNegative = (a: Value, b: Value) => [a.code, i64.constant(63), i64.shr_s, b.code, i64.and];
    return this.value(64, [result.code, ifNegative(x, y), i64.sub, ifNegative(y, x), i64.sub]);
  }

  shift(operation: 'shl' | 'lshr' | 'ashr', x: Value, amount: Value): Value {
    const { width } = x;
    expectWidth(width);
    expectWidth(32, amount);
    const ops = opsFor(width);
    const fits = [amount.code, i32.constant(width), i32.lt_u];
    const count = width > 32 ? [amount.code, i64.extend_u] : amount.code;
    if (operation === 'ashr') {
      return this.wrapped(width, [this.signed(x), select(fits, count, ops.constant(width - 1)), ops.shr_s]);
    }
    const shifted = [x.code, count, operation === 'shl' ? ops.shl : ops.shr_u];
    return this.wrapped(width, select(fits, shifted, ops.constant(0)));
  }

  count(what: 'ones' | 'leading zeros', { width, code }: Value): Value {
    expectWidth(width);
    const ops = opsFor(width);
    return this.value(32, [code, what === 'ones' ? ops.popcnt : ops.clz, width > 32 ? i32.wrap : []]);
  }

  compare(relation: 'eq' | 'ult' | 'slt', x: Value, y: Value): Value {
    expectWidth(x.width, y);
    const ops = opsFor(x.width);
    if (relation === 'slt') return this.value(1, [this.signed(x), this.signed(y), ops.lt_s]);
    return this.value(1, [x.code, y.code, relation === 'eq' ? ops.eq : ops.lt_u]);
  }

  select(condition: Value, ifTrue: Value, ifFalse: Value): Value {
    if (ifTrue.width <= 64) {
      expectWidth(1, condition);
      expectWidth(ifTrue.width, ifFalse);
      return this.value(ifTrue.width, select(condition.code, ifTrue.code, ifFalse.code));
    }
    const half = (from: number) =>
      this.select(condition, this.extract(ifTrue, from, 64), this.extract(ifFalse, from, 64));
    return this.concat([half(0), half(64)]);
  }

  resize(x: Value, width: number, isSigned: boolean): Value {
    if (width === x.width) return x;
    if (x.parts) return this.extract(x, 0, width);
    if (width > 64) return this.concat([this.resize(x, 64, isSigned), this.constant(width - 64, 0n)]);
    if (x.constant !== undefined)
      return this.constant(width, isSigned ? BigInt.asIntN(x.width, x.constant) : x.constant);
    const code = isSigned ? this.signed(x) : x.code;
    if (x.width > 32 === width > 32) return this.wrapped(width, code);
    return this.wrapped(width, [code, width <= 32 ? i32.wrap : isSigned ? i64.extend_s : i64.extend_u]);
  }

  extract(x: Value, from: number, length: number): Value {
    if (x.parts === undefined) {
      const ops = opsFor(x.width);
      const shifted = from === 0 ? x : this.value(x.width, [x.code, ops.constant(from), ops.shr_u]);
      return this.resize(shifted, length, false);
    }
    const pieces: Value[] = [];
    let at = 0;
    for (const part of x.parts) {
      const [start, end] = [Math.max(from, at), Math.min(from + length, at + part.width)];
      if (start < end) pieces.push(this.extract(part, start - at, end - start));
      at += part.width;
    }
    return this.concat(pieces);
  }

  concat(parts: readonly Value[]): Value {
    if (parts.length === 1) return parts[0]!;
    const width = parts.reduce((sum, part) => sum + part.width, 0);
    if (width > 64) return { width, code: [], parts };
    const ops = opsFor(width);
    let code = ops.constant(0);
    for (const part of parts.toReversed()) {
      code = [code, ops.constant(part.width), ops.shl, this.resize(part, width, false).code, ops.or];
    }
    return this.value(width, code);
  }

  convertAddress(direction: 'to generic' | 'from generic', space: Space, address: Value): Value {
    const origin = this.constant(address.width, BigInt(originOf(space)));
    return this.integer(direction === 'to generic' ? 'add' : 'sub', address, origin);
  }

  isInSpace(space: Space, genericAddress: Value): Value {
    const window = [this.resize(genericAddress, 64, false).code, i64.constant(WINDOW_BYTES), i64.div_u];
    if (space === 'global') return this.value(1, [window, i64.constant(WINDOW.const), i64.gt_u]);
    return this.value(1, [window, i64.constant(originOf(space) / WINDOW_BYTES), i64.eq]);
  }
}
