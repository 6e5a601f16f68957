// The operations in which every opcode's meaning is written. The prover implements them as terms, and the executor
// as code, so the two cannot disagree on what an opcode does.

export type FloatFormat =
  'f16' | 'bf16' | 'tf32' | 'f32' | 'f64' | 'e4m3' | 'e5m2' | 'e2m3' | 'e3m2' | 'e2m1' | 'ue8m0';

/** To nearest even, zero, minus and plus infinity, nearest away from zero; then the two kinds of approximation. */
export type Rounding = 'rn' | 'rz' | 'rm' | 'rp' | 'rna' | 'approx' | 'full';

export const isApproximate = (rounding: Rounding | undefined): rounding is 'approx' | 'full' =>
  rounding === 'approx' || rounding === 'full';

export interface FloatMode {
  /** Of the result, and of the operands unless the operation names theirs. */
  format: FloatFormat;
  /** Absent where the operation is exact, or where it rounds to nearest and ptxas may fuse it with another. */
  rounding?: Rounding;
  /** `.ftz`: subnormal operands and results become zeros. In a conversion, only those that are f32. */
  flushes?: boolean;
  /** `.sat`: the result is clamped to [0, 1], and NaN becomes +0. */
  saturates?: boolean;
  /** `.satfinite`: what would overflow becomes the greatest finite value. */
  staysFinite?: boolean;
  /** `.relu`: a negative result becomes +0. */
  rectifies?: boolean;
  /** `.NaN`: `min` and `max` give NaN where either operand is one. */
  keepsNaN?: boolean;
  /** A lane of an unrounded packed instruction, which ptxas fuses only with another such. It changes no value. */
  isPacked?: boolean;
}

export type FloatOperation =
  | 'add'
  | 'sub'
  | 'mul'
  | 'fma'
  | 'div'
  | 'min'
  | 'max'
  | 'neg'
  | 'abs'
  | 'rcp'
  | 'sqrt'
  | 'rsqrt'
  | 'sin'
  | 'cos'
  | 'lg2'
  | 'ex2'
  | 'tanh'
  /** To a whole number of the same format. */
  | 'round';

/** As `setp` names them: those that end in `u`, and `nan`, hold where an operand is NaN. */
export type FloatRelation = `${'eq' | 'ne' | 'lt' | 'le' | 'gt' | 'ge'}${'' | 'u'}` | 'num' | 'nan';

/** These wrap. Division by zero gives what the machine gives. */
export type IntegerOperation =
  'add' | 'sub' | 'mul' | 'udiv' | 'sdiv' | 'urem' | 'srem' | 'umin' | 'umax' | 'smin' | 'smax' | 'and' | 'or' | 'xor';

export type Space = 'global' | 'shared' | 'shared::cluster' | 'local' | 'const' | 'param';

/**
 * A value is a row of bits; a predicate has one. Floats are their bits too. Only `concat` and `extract` see values of
 * more than 64 bits.
 */
export interface Builder<Value> {
  widthOf(value: Value): number;
  /** `value` is taken modulo 2^width. */
  constant(width: number, value: bigint): Value;
  /** Unsigned. A meaning may build less for a constant, but must be right without knowing one. */
  constantOf(value: Value): bigint | undefined;

  /** On two values of one width. */
  integer(operation: IntegerOperation, x: Value, y: Value): Value;
  /** The upper half of the product. */
  multiplyHigh(x: Value, y: Value, isSigned: boolean): Value;
  /** The amount is unsigned and 32 bits wide, and clamps at the width of `x`. */
  shift(operation: 'shl' | 'lshr' | 'ashr', x: Value, amount: Value): Value;
  /** A number of 32 bits, for a value of 32 or 64. */
  count(what: 'ones' | 'leading zeros', x: Value): Value;
  compare(relation: 'eq' | 'ult' | 'slt', x: Value, y: Value): Value;
  select(condition: Value, ifTrue: Value, ifFalse: Value): Value;

  /** Truncates or extends. */
  resize(x: Value, width: number, isSigned: boolean): Value;
  extract(x: Value, from: number, length: number): Value;
  /** Lowest part first. */
  concat(parts: readonly Value[]): Value;

  float(operation: FloatOperation, operands: readonly Value[], mode: FloatMode): Value;
  compareFloats(relation: FloatRelation, x: Value, y: Value, mode: FloatMode): Value;
  /** Formats of 6 bits stand in the low bits of a byte, `e2m1` has 4 bits and `tf32` has 32. */
  convertFloat(x: Value, from: FloatFormat, mode: FloatMode): Value;
  integerToFloat(x: Value, isSigned: boolean, mode: FloatMode): Value;
  /** Clamps to the integer's range. `mode.format` is that of `x`. */
  floatToInteger(x: Value, width: number, isSigned: boolean, mode: FloatMode): Value;

  /** Between an address in a space and a generic address, of one width. */
  convertAddress(direction: 'to generic' | 'from generic', space: Space, address: Value): Value;
  isInSpace(space: Space, genericAddress: Value): Value;
}

/**
 * What a pure instruction computes. It is given its sources in order, each at its operand's type, and then the carry
 * flag if it reads that. It gives its destinations (two for `p|q`), and then the carry flag if it writes that.
 */
export type Compute = <Value>(builder: Builder<Value>, x: Value, y: Value, z: Value, w: Value, v: Value) => Value[];

export interface Meaning {
  compute: Compute;
  /**
   * A proof may use only that equal sources give equal results. That is so where ptxas departs from the manual, and
   * where we have not checked that it never does.
   */
  isSealed: boolean;
}

export function compute<Value>(meaning: Meaning, builder: Builder<Value>, sources: readonly Value[]): Value[] {
  return meaning.compute(builder, sources[0]!, sources[1]!, sources[2]!, sources[3]!, sources[4]!);
}
