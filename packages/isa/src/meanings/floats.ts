// Floating-point arithmetic.
import type { Builder, Compute, FloatFormat, FloatMode, FloatOperation } from '../builder.js';
import { byLane, type Definition, type Form, hasOnly, literal, not, open, sealed } from './definition.js';

export function modeOf({ rounding, words }: Form, format: FloatFormat): FloatMode {
  return {
    format,
    rounding,
    flushes: words.includes('ftz'),
    saturates: words.includes('sat'),
    staysFinite: words.includes('satfinite'),
    rectifies: words.includes('relu'),
    keepsNaN: words.includes('NaN'),
  };
}

const onlyFormat = ({ types, isPair }: Form) => (types.length === 1 && !isPair ? types[0]!.format : undefined);

export const float =
  (operation: FloatOperation, sources: number): Definition =>
  (form) => {
    const format = onlyFormat(form);
    if (!format || form.sources !== sources || !hasOnly(form, [form.rounding ?? '', 'ftz', 'sat', 'relu']))
      return undefined;
    const { packing } = form.types[0]!;
    const mode = { ...modeOf(form, format), isPacked: packing > 1 && form.rounding === undefined };
    return open(byLane(packing, sources, (b, ...all) => [b.float(operation, all.slice(0, sources), mode)]));
  };

const signOf = <Value>(b: Builder<Value>, x: Value): Value => b.extract(x, b.widthOf(x) - 1, 1);
const magnitudeOf = <Value>(b: Builder<Value>, x: Value): Value => b.extract(x, 0, b.widthOf(x) - 1);

/** `.abs` compares magnitudes, and `.xorsign` gives a result that is a number the sign of the sources' product. */
export const floatExtreme =
  (operation: 'min' | 'max'): Definition =>
  (form) => {
    const format = onlyFormat(form);
    const { sources, words } = form;
    if (!format || sources < 2 || sources > 3 || !hasOnly(form, ['ftz', 'NaN', 'abs', 'xorsign'])) return undefined;
    const mode = modeOf(form, format);
    const lane: Compute = (b, x, y, z) => {
      const result = [x, y, z]
        .slice(0, sources)
        .map((source) => (words.includes('abs') ? b.concat([magnitudeOf(b, source), b.constant(1, 0n)]) : source))
        .reduce((best, source) => b.float(operation, [best, source], mode));
      if (!words.includes('xorsign')) return [result];
      const signed = b.concat([magnitudeOf(b, result), b.integer('xor', signOf(b, x), signOf(b, y))]);
      return [b.select(b.compareFloats('nan', result, result, mode), result, signed)];
    };
    return (words.includes('abs') ? sealed : open)(byLane(form.types[0]!.packing, sources, lane));
  };

/** The first source gives the sign. */
export const copySign: Definition = (form) =>
  onlyFormat(form) && form.sources === 2 && form.words.length === 0
    ? sealed((b, x, y) => [b.concat([magnitudeOf(b, y), signOf(b, x)])])
    : undefined;

export const testFloat: Definition = (form) => {
  const [test, extra] = form.words;
  const format = onlyFormat(form);
  if ((format !== 'f32' && format !== 'f64') || form.sources !== 1 || extra) return undefined;
  const leastNormal = format === 'f32' ? 1n << 23n : 1n << 52n;
  const infinity = (format === 'f32' ? 0xffn : 0x7ffn) * leastNormal;
  const between =
    (least: bigint, end: bigint, holds = true): Compute =>
    (b, x) => {
      const offset = b.integer('sub', b.resize(magnitudeOf(b, x), b.widthOf(x), false), literal(b, x, least));
      const isWithin = b.compare('ult', offset, literal(b, x, end - least));
      return [holds ? isWithin : not(b, isWithin)];
    };
  const subnormal = between(1n, leastNormal);
  const finite = between(0n, infinity);
  const tests = new Map<string | undefined, Compute>([
    ['finite', finite],
    ['infinite', between(infinity, infinity + 1n)],
    ['number', between(0n, infinity + 1n)],
    ['notanumber', between(0n, infinity + 1n, false)],
    ['subnormal', subnormal],
    // Zeros count as normal.
    ['normal', (b, ...all) => [b.integer('xor', finite(b, ...all)[0]!, subnormal(b, ...all)[0]!)]],
  ]);
  return tests.has(test) ? sealed(tests.get(test)!) : undefined;
};

/** `fma.rn.f32.bf16`: all sources but the last are of the second type. */
export const mixedPrecision =
  (operation: FloatOperation, sources: number): Definition =>
  (form) => {
    const [wide, narrow, extra] = form.types;
    const isMixed = wide?.name === 'f32' && (narrow?.name === 'f16' || narrow?.name === 'bf16') && !extra;
    if (!isMixed || form.sources !== sources || !hasOnly(form, [form.rounding ?? '', 'sat'])) return undefined;
    return sealed((b, ...all) => {
      const widened = all
        .slice(0, sources - 1)
        .map((x) => b.convertFloat(b.resize(x, 16, false), narrow.format!, { format: 'f32' }));
      return [b.float(operation, [...widened, all[sources - 1]!], modeOf(form, 'f32'))];
    });
  };
