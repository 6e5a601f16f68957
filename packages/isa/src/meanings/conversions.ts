// Between types, and between address spaces.
import type { Builder, Space } from '../builder.js';
import { type DataType, isInteger } from '../types.js';
import { clampTo, type Defined, type Definition, type Form, hasOnly, lanesOf, open, sealed } from './definition.js';
import { modeOf } from './floats.js';

const isSigned = ({ kind }: DataType) => kind === 'signed';

/** With no modifier it truncates, or extends by the sign of its source. */
function betweenIntegers(form: Form, to: DataType, from: DataType): Defined | undefined {
  if (form.words.length === 0) return open((b, x) => [b.resize(x, to.width, isSigned(from))]);
  if (!hasOnly(form, ['sat'])) return undefined;
  return sealed((b, x) => [clampTo(b, x, isSigned(from), { width: to.width, isSigned: isSigned(to) })]);
}

/** Of two sources, the first gives the upper lane. */
function betweenFloats(form: Form, to: DataType, from: DataType): Defined | undefined {
  if (to.packing !== from.packing * form.sources || (form.roundsToInteger && to !== from)) return undefined;
  const mode = modeOf(form, to.format!);
  const converted = <Value>(b: Builder<Value>, lane: Value) =>
    form.roundsToInteger ? b.float('round', [lane], mode) : b.convertFloat(lane, from.format!, mode);
  return open((b, x, y) => {
    const lanes = form.sources === 2 ? [y, x] : lanesOf(b, x, from.packing);
    return [b.concat(lanes.map((lane) => converted(b, lane)))];
  });
}

export const convert: Definition = (form) => {
  const [to, from, extra] = form.types;
  const rounding = `${form.rounding}${form.roundsToInteger ? 'i' : ''}`;
  if (!to || !from || extra || form.isPair) return undefined;
  if (!hasOnly(form, [rounding, 'ftz', 'sat', 'relu', 'satfinite'])) return undefined;
  if (to.format && from.format) return form.sources <= 2 ? betweenFloats(form, to, from) : undefined;
  if (form.sources !== 1 || to.packing * from.packing > 1) return undefined;
  if (isInteger(to) && isInteger(from)) return betweenIntegers(form, to, from);
  if (to.format && isInteger(from) && !form.roundsToInteger) {
    const mode = modeOf(form, to.format);
    return open((b, x) => [b.integerToFloat(x, isSigned(from), mode)]);
  }
  if (!from.format || !isInteger(to) || !form.roundsToInteger) return undefined;
  const mode = { ...modeOf(form, from.format), saturates: false };
  return open((b, x) => [b.floatToInteger(x, to.width, isSigned(to), mode)]);
};

/** `cvt.pack.sat.s8.s32.b32 d, x, y, z` gives y, then x, then as much of z as fits. */
export const packIntegers: Definition = ({ words: [, saturation, narrow], types, sources }) => {
  const [, sign, bits] = /^([us])(2|4|8|16)$/.exec(narrow ?? types[0]?.name ?? '') ?? [];
  const to = { width: Number(bits), isSigned: sign === 's' };
  if (saturation !== 'sat' || !bits || sources !== (to.width === 16 ? 2 : 3)) return undefined;
  return sealed((b, x, y, z) => {
    const rest = sources === 3 ? [b.extract(z, 0, 32 - 2 * to.width)] : [];
    return [b.concat([clampTo(b, y, true, to), clampTo(b, x, true, to), ...rest])];
  });
};

const SPACES = new Map<string | undefined, Space>([
  ...(['global', 'shared', 'shared::cluster', 'local', 'const', 'param'] as const).map((it) => [it, it] as const),
  ['shared::cta', 'shared'],
  ['param::entry', 'param'],
]);

export const convertAddress: Definition = (form) => {
  const space = SPACES.get(form.space);
  if (!space || form.sources !== 1 || form.types.length !== 1 || !hasOnly(form, ['to', form.space!])) return undefined;
  const direction = form.words.includes('to') ? 'from generic' : 'to generic';
  return open((b, address) => [b.convertAddress(direction, space, address)]);
};

export const isInSpace: Definition = (form) => {
  const space = SPACES.get(form.space);
  return space && form.sources === 1 && form.words.length === 1
    ? sealed((b, address) => [b.isInSpace(space, address)])
    : undefined;
};
