// The float half of the builder. Operands are widened to doubles, which hold every format exactly. Results that round
// to nearest in f16, bf16, f32 and f64 are finished inline, as are the common approximations; the rest
// call out to `floats/operations.ts`.
import {
  type Builder,
  type FloatFormat,
  type FloatMode,
  type FloatOperation,
  type FloatRelation,
  isApproximate,
  type Rounding,
} from '@asmgold/isa';
import { callFloatFunction, NOISE_SEED } from '../core/instance.js';
import { decodeFloat, encodeFloat, FORMATS, type NarrowFormat } from '../floats/formats.js';
import { conversion, floatFunction } from '../floats/operations.js';
import { NotRunnable } from '../unsupported.js';
import { branch, type Code, F64, f32, f64, I32, I64, i32, i64, select } from '../wasm/encoder.js';
import { expectWidth, IntegerBuilder, opsFor, type Value } from './integers.js';

const WIDE_NAN = 0xfff8_0000_0000_0000n;
const TO_WHOLE: Partial<Record<Rounding, number>> = { rn: f64.nearest, rz: f64.trunc, rm: f64.floor, rp: f64.ceil };

/** The terms of 2^x, for x within a half of 0. */
const POWER_SERIES = [1];
for (let power = 1; power <= 12; power++) POWER_SERIES.push((POWER_SERIES.at(-1)! * Math.LN2) / power);

const widthOf = (format: FloatFormat) => (format === 'f64' ? 64 : FORMATS[format].width);
const isNotANumber = (double: Code): Code => [double, double, f64.ne];
const roundsToNearest = ({ rounding = 'rn' }: FloatMode) => rounding === 'rn';
const isInline = (format: FloatFormat) => format === 'f32' || format === 'f16' || format === 'bf16';

function nearestOf(operation: FloatOperation, [a = [], b = [], c = []]: Code[], isWide: boolean): Code | undefined {
  if (operation === 'add' || operation === 'sub' || operation === 'mul' || operation === 'div') {
    return [a, b, f64[operation]];
  }
  if (operation === 'sqrt') return [a, f64.sqrt];
  if (operation === 'rcp') return [f64.constant(1), a, f64.div];
  return operation === 'fma' && !isWide ? [a, b, f64.mul, c, f64.add] : undefined;
}

export class CodeBuilder extends IntegerBuilder implements Builder<Value> {
  private flushed(x: Value, format: FloatFormat): Value {
    const { width, code } = x;
    const ops = opsFor(width);
    if (format !== 'f64' && !isInline(format)) throw new NotRunnable();
    const exponent = format === 'f64' ? 0x7ffn << 52n : FORMATS[format].infinity! << FORMATS[format].padding;
    const isTiny = [code, ops.constant(exponent), ops.and, ops.eqz];
    return this.value(width, select(isTiny, [code, ops.constant(1n << BigInt(width - 1)), ops.and], code));
  }

  widened(x: Value, format: FloatFormat, flushes = false): Code {
    expectWidth(widthOf(format), x);
    const { code } = flushes ? this.flushed(x, format) : x;
    const single = (bits: Code) => this.keep(F64, [bits, f32.reinterpret, f64.promote]);
    if (format === 'f64') return this.keep(F64, [code, f64.reinterpret]);
    if (format === 'f32') return single(code);
    if (format === 'tf32') return single([code, i32.constant(~0x1fff), i32.and]);
    if (format === 'e5m2') return this.widened(this.value(16, [code, i32.constant(8), i32.shl]), 'f16');
    if (format === 'e4m3') {
      // As an f16 it is its value over 2^8.
      const half = [this.signed(x), i32.constant(7), i32.shl, i32.constant(0xbf80), i32.and];
      const isNotNumber = [code, i32.constant(0x7f), i32.and, i32.constant(0x7f), i32.eq];
      const scaled = this.widened(this.value(16, select(isNotNumber, i32.constant(0x7fff), half)), 'f16');
      return this.keep(F64, [scaled, f64.constant(2 ** 8), f64.mul]);
    }
    if (format === 'bf16') return single([code, i32.constant(16), i32.shl]);
    if (format !== 'f16') {
      return this.keep(
        F64,
        callFloatFunction((bits) => decodeFloat(FORMATS[format], bits), [[code, f64.convert_i32_u]]),
      );
    }
    // Placed in an f32, the fields give the value over 2^112; but the greatest exponent must stay the greatest.
    const fields = [this.signed({ width: 16, code }), i32.constant(13), i32.shl, i32.constant(0x8fffe000), i32.and];
    const isSpecial = [code, i32.constant(0x7c00), i32.and, i32.constant(0x7c00), i32.eq];
    const scaled = single([fields, select(isSpecial, i32.constant(0x7f800000), i32.constant(0)), i32.or]);
    return this.keep(F64, [scaled, f64.constant(2 ** 112), f64.mul]);
  }

  /** Under noise, the bits that rounding will drop become random, unless they are all zero. */
  private nudged(double: Code, fractionBits: number): Code {
    const bits = [double, i64.reinterpret];
    const dropped = (1n << BigInt(52 - fractionBits)) - 1n;
    const mixed = [bits, i64.constant(1), i64.shl, NOISE_SEED, i64.extend_u, i64.xor];
    const spread = [i64.constant(0x9e37_79b9_7f4a_7c15n), i64.mul];
    const random = [mixed, spread, i64.constant(12 + fractionBits), i64.shr_u];
    const moved = [bits, i64.constant(~dropped), i64.and, random, i64.or, f64.reinterpret];
    const isExact = [bits, i64.constant(dropped), i64.and, i64.eqz];
    return this.keep(F64, branch(F64, NOISE_SEED, select(isExact, double, moved), double));
  }

  /** The bits of the nearest value in a format. */
  narrowed(exact: Code, format: FloatFormat, isExact = false): Code {
    if (format === 'f64') return select(isNotANumber(exact), i64.constant(WIDE_NAN), [exact, i64.reinterpret]);
    const { fractionBits, leastExponent, sign, infinity } = FORMATS[format];
    const double = isExact ? exact : this.nudged(exact, fractionBits);
    const orNaN = (bits: Code) => select(isNotANumber(double), i32.constant(sign - 1), bits);
    if (format === 'f32') return orNaN([double, f32.demote, i32.reinterpret]);
    // Adding a power of two whose last place is the format's rounds there.
    const magnitude = this.keep(F64, [double, f64.abs, f64.constant(2 ** (2 - leastExponent)), f64.min]);
    const binade = [magnitude, i64.reinterpret, i64.constant(0x7ffn << 52n), i64.and, f64.reinterpret];
    const least = f64.constant(2 ** leastExponent);
    const adder = this.keep(F64, [binade, least, f64.max, f64.constant(2 ** (52 - fractionBits)), f64.mul]);
    const rounded = [magnitude, adder, f64.add, adder, f64.sub, f64.constant(2 ** (-126 - leastExponent)), f64.mul];
    const bits = this.keep(I32, [rounded, f32.demote, i32.reinterpret, i32.constant(23 - fractionBits), i32.shr_u]);
    const bounded = select([bits, i32.constant(infinity!), i32.lt_u], bits, i32.constant(infinity!));
    const isNegative = [double, i64.reinterpret, i64.constant(0), i64.lt_s];
    return orNaN([bounded, select(isNegative, i32.constant(sign), i32.constant(0)), i32.or]);
  }

  /** The bits in what a host function gave. */
  private received(result: Code, format: FloatFormat): Code {
    if (format !== 'f64') return [result, i64.trunc_sat_s, i32.wrap];
    const local = this.scope.local(F64);
    return [local.set([result]), this.narrowed(local, format)];
  }

  private finished(bits: Code, mode: FloatMode, flushes = mode.flushes): Value {
    const { format } = mode;
    const result = this.value(widthOf(format), bits);
    const { width, code } = flushes ? this.flushed(result, format) : result;
    if (!mode.saturates && !mode.rectifies) return { width, code };
    const ops = opsFor(width);
    const double = this.widened({ width, code }, format);
    const positive = [double, f64.constant(0), f64.gt];
    if (!mode.saturates)
      return this.value(width, select([positive, isNotANumber(double), i32.or], code, ops.constant(0)));
    const one = ops.constant(format === 'f64' ? 0x3ffn << 52n : encodeFloat(FORMATS[format], 1));
    return this.value(width, select(positive, select([double, f64.constant(1), f64.gt], one, code), ops.constant(0)));
  }

  /** The operations that only choose a value. */
  private chosen(operation: FloatOperation, [a = [], b = []]: Code[], mode: FloatMode): Code | undefined {
    if (operation === 'neg' || operation === 'abs') return [a, f64[operation]];
    if (operation === 'round') return [a, TO_WHOLE[mode.rounding ?? 'rn']!];
    if (operation !== 'min' && operation !== 'max') return undefined;
    return [mode.keepsNaN ? [a, b] : [select(isNotANumber(a), b, a), select(isNotANumber(b), a, b)], f64[operation]];
  }

  float(operation: FloatOperation, operands: readonly Value[], mode: FloatMode): Value {
    const { format } = mode;
    if (format !== 'f64' && !isInline(format)) throw new NotRunnable();
    const doubles = operands.map((operand) => this.widened(operand, format, mode.flushes));
    const chosen = this.chosen(operation, doubles, mode);
    if (chosen) return this.finished(this.narrowed(this.keep(F64, chosen), format, true), mode);

    const compute = floatFunction(operation, mode);
    if (compute === undefined) throw new NotRunnable();
    const byHost = this.received(callFloatFunction(compute, doubles), format);
    if (format === 'f32' && isApproximate(mode.rounding))
      return this.finished(this.approximated(operation, doubles, byHost), mode);
    const nearest = roundsToNearest(mode) ? nearestOf(operation, doubles, format === 'f64') : undefined;
    if (nearest === undefined) return this.finished(byHost, mode);
    const double = this.keep(F64, nearest);
    const inline = this.narrowed(double, format);
    if (format === 'f64') return this.finished(branch(I64, NOISE_SEED, byHost, inline), mode);
    // Rounding twice does no harm to the others, since a double has over twice the digits.
    if (operation !== 'fma') return this.finished(inline, mode);
    return this.finished(branch(I32, this.mayRoundTwice(doubles, double, format), byHost, inline), mode);
  }

  /** Two to the power of a double, to within a few of its last places. */
  private powerOfTwo(exponent: Code): Code {
    const bounded = this.keep(F64, [exponent, f64.constant(-200), f64.max, f64.constant(200), f64.min]);
    const whole = this.keep(F64, [bounded, f64.nearest]);
    const rest = this.keep(F64, [bounded, whole, f64.sub]);
    const series = POWER_SERIES.map(f64.constant).reduceRight((sum, term) => [sum, rest, f64.mul, term, f64.add]);
    const field = [whole, i64.trunc_sat_s, i64.constant(1023), i64.add, i64.constant(52), i64.shl];
    return [series, field, f64.reinterpret, f64.mul];
  }

  /** An f32 as `roundsUp` has it for `.approx`. Noise, subnormal results and huge divisors are left to the host. */
  private approximated(operation: FloatOperation, doubles: Code[], byHost: Code): Code {
    const [a = [], b = []] = doubles;
    const inline = { ex2: () => this.powerOfTwo(a), rsqrt: () => [f64.constant(1), a, f64.sqrt, f64.div] };
    const exact =
      operation === 'ex2' || operation === 'rsqrt' ? inline[operation]() : nearestOf(operation, doubles, false);
    if (exact === undefined) return byHost;
    const double = this.keep(F64, exact);
    const bits = [double, i64.reinterpret];
    const dropped = this.keep(I32, [bits, i32.wrap, i32.constant(2 ** 29 - 1), i32.and]);
    const isFar = [dropped, i32.constant(2 ** 19), i32.sub, i32.constant(2 ** 29 - 2 ** 20), i32.le_u];
    const [isBelowHalf, isAboveHalf] = [i32.lt_u, i32.gt_u].map((is) => [dropped, i32.constant(2 ** 28), is]);
    const step = select(select(isFar, isBelowHalf!, isAboveHalf!), i64.constant(2 ** 29), i64.constant(0));
    const moved = [
      bits,
      i64.constant(-(2 ** 29)),
      i64.and,
      step,
      i64.add,
      f64.reinterpret,
      f32.demote,
      i32.reinterpret,
    ];
    const exceeds = (value: Code, bound: number) => [value, f64.abs, f64.constant(bound), f64.gt];
    const isSubnormal = [exceeds(double, 2 ** -161), exceeds(double, 2 ** -126), i32.xor];
    const isRare = [NOISE_SEED, isSubnormal, i32.or, operation === 'div' ? [exceeds(b, 2 ** 126), i32.or] : []];
    return branch(I32, isRare, byHost, select(isNotANumber(double), i32.constant(0x7fffffff), moved));
  }

  /** Whether the double nearest to `a * b + c` is inexact, and may be a tie in the narrower format. */
  private mayRoundTwice([a = [], b = [], c = []]: Code[], sum: Code, format: NarrowFormat): Code {
    // A tie has nothing below the bit after the format's last, in the subnormal range too.
    const below = (1n << BigInt(51 - FORMATS[format].fractionBits)) - 1n;
    const isShort = [sum, i64.reinterpret, i64.constant(below), i64.and, i64.eqz];
    const product = [a, b, f64.mul];
    const isInexact = [[sum, product, f64.sub, c, f64.ne], [sum, c, f64.sub, product, f64.ne], i32.or];
    return branch(I32, isShort, isInexact, i32.constant(0));
  }

  compareFloats(relation: FloatRelation, x: Value, y: Value, { format, flushes }: FloatMode): Value {
    const [a, b] = [this.widened(x, format, flushes), this.widened(y, format, flushes)];
    const isUnordered = [isNotANumber(a), isNotANumber(b), i32.or];
    if (relation === 'nan') return this.value(1, isUnordered);
    if (relation === 'num') return this.value(1, [isUnordered, i32.eqz]);
    const holds = [a, b, f64[relation.slice(0, 2) as 'eq' | 'ne' | 'lt' | 'le' | 'gt' | 'ge']];
    if (relation.endsWith('u')) return this.value(1, [holds, isUnordered, i32.or]);
    return this.value(1, relation === 'ne' ? [holds, isUnordered, i32.eqz, i32.and] : holds);
  }

  private converted(double: Code, mode: FloatMode, flushes: boolean | undefined): Value {
    const { format } = mode;
    const isPlain = format === 'f64' || (isInline(format) && roundsToNearest(mode) && !mode.staysFinite);
    const bits = isPlain
      ? this.narrowed(double, format)
      : this.received(callFloatFunction(conversion(mode), [double]), format);
    return this.finished(bits, mode, flushes ?? false);
  }

  convertFloat(x: Value, from: FloatFormat, mode: FloatMode): Value {
    const flushes = mode.flushes === true && mode.format === 'f32';
    // The hardware shifts, so a NaN keeps its payload.
    if (from === 'bf16' && mode.format === 'f32') return this.finished([x.code, i32.constant(16), i32.shl], mode);
    return this.converted(this.widened(x, from, mode.flushes && from === 'f32'), mode, flushes);
  }

  integerToFloat(x: Value, isSigned: boolean, mode: FloatMode): Value {
    const { code } = this.resize(x, 64, isSigned);
    const convert = isSigned ? f64.convert_i64_s : f64.convert_i64_u;
    if (x.width <= 32) return this.converted(this.keep(F64, [code, convert]), mode, false);
    const halves = [-1n << 32n, 0xffff_ffffn].map((mask) => [code, i64.constant(mask), i64.and, convert]);
    return this.finished(this.received(callFloatFunction(conversion(mode), halves), mode.format), mode);
  }

  floatToInteger(x: Value, width: number, isSigned: boolean, { format, rounding = 'rz', flushes }: FloatMode): Value {
    const double = this.widened(x, format, flushes);
    const [least, limit] = isSigned ? [-(2 ** (width - 1)), 2 ** (width - 1)] : [0, 2 ** width];
    const clamped = [double, TO_WHOLE[rounding]!, f64.constant(least), f64.max, f64.constant(limit - 1), f64.min];
    const ofNaN = i64.constant(format === 'f64' || width === 64 ? 1n << BigInt(width - 1) : 0);
    const whole = select(isNotANumber(double), ofNaN, [clamped, isSigned ? i64.trunc_sat_s : i64.trunc_sat_u]);
    return this.resize(this.value(64, whole), width, false);
  }
}
