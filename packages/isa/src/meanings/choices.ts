// Comparisons, and the instructions that give one of their sources.
import type { Builder, FloatFormat, FloatRelation } from '../builder.js';
import { type DataType, isInteger } from '../types.js';
import {
  type Defined,
  type Definition,
  type Form,
  hasOnly,
  lanesOf,
  literal,
  not,
  open,
  sealed,
} from './definition.js';
import { modeOf } from './floats.js';

type Test = <Value>(b: Builder<Value>, x: Value, y: Value) => Value;

/** The orders that are unsigned whatever the type says. */
const UNSIGNED = new Map(Object.entries({ lo: 'lt', ls: 'le', hi: 'gt', hs: 'ge' }));

function integerTest(written: string, type: DataType): Test | undefined {
  const relation = UNSIGNED.get(written) ?? written;
  if (!['eq', 'ne', 'lt', 'le', 'gt', 'ge'].includes(relation)) return undefined;
  const order = type.kind === 'signed' && relation === written ? 'slt' : 'ult';
  const basic = relation === 'eq' || relation === 'ne' ? 'eq' : order;
  const isMirrored = relation === 'gt' || relation === 'le';
  const isNegated = relation === 'ne' || relation === 'le' || relation === 'ge';
  return (b, x, y) => {
    const holds = isMirrored ? b.compare(basic, y, x) : b.compare(basic, x, y);
    return isNegated ? not(b, holds) : holds;
  };
}

function testOf(form: Form, type: DataType): Test | undefined {
  const { relation } = form;
  if (relation === undefined) return undefined;
  if (isInteger(type)) return type.width <= 64 ? integerTest(relation, type) : undefined;
  if (!type.format || UNSIGNED.has(relation)) return undefined;
  const mode = modeOf(form, type.format);
  return (b, x, y) => b.compareFloats(relation as FloatRelation, x, y, mode);
}

/** `deliver` gets the answer for each lane, and a way to combine one with the instruction's predicate. */
function comparing(
  form: Form,
  type: DataType,
  deliver: <Value>(b: Builder<Value>, answers: Value[], combined: (answer: Value) => Value) => Value[],
): Defined | undefined {
  const test = testOf(form, type);
  const operation = (['and', 'or', 'xor'] as const).find((it) => form.words.includes(it));
  if (!test || form.sources !== (operation ? 3 : 2)) return undefined;
  if (!hasOnly(form, [form.relation!, operation ?? '', 'ftz'])) return undefined;
  return open((b, x, y, predicate) => {
    const others = lanesOf(b, y, type.packing);
    const answers = lanesOf(b, x, type.packing).map((lane, at) => test(b, lane, others[at]!));
    return deliver(b, answers, (answer) => (operation ? b.integer(operation, answer, predicate) : answer));
  });
}

/** The second destination gets the opposite, or for a packed type the upper lane. */
export const setPredicate: Definition = (form) =>
  form.types.length === 1
    ? comparing(form, form.types[0]!, (b, [first, second], combined) =>
        (form.isPair ? [first!, second ?? not(b, first!)] : [first!]).map(combined),
      )
    : undefined;

const ONE: Partial<Record<FloatFormat, bigint>> = { f16: 0x3c00n, bf16: 0x3f80n, f32: 0x3f800000n };

export const setValue: Definition = (form) => {
  const [result, type, extra] = form.types;
  const truth = result?.format ? ONE[result.format] : -1n;
  if (!result || !type || extra || form.isPair || truth === undefined) return undefined;
  const width = result.width / type.packing;
  return comparing(form, type, (b, answers, combined) => [
    b.concat(answers.map((answer) => b.select(combined(answer), b.constant(width, truth), b.constant(width, 0n)))),
  ]);
};

export const selectByPredicate: Definition = ({ types, words, sources }) =>
  types.length === 1 && words.length === 0 && sources === 3
    ? open((b, x, y, predicate) => [b.select(predicate, x, y)])
    : undefined;

export const selectBySign: Definition = (form) => {
  const subject = form.types[1];
  if (!subject || form.sources !== 3 || !hasOnly(form, ['ftz'])) return undefined;
  const test = testOf({ ...form, relation: 'ge' }, subject);
  return test && sealed((b, x, y, z) => [b.select(test(b, z, literal(b, z, 0)), x, y)]);
};

/** With `.v2` or `.v4`, the source is all its lanes. */
export const move: Definition = (form) =>
  form.types.length === 1 && form.sources === 1 && hasOnly(form, [`v${form.lanes}`])
    ? (form.words.length === 0 ? open : sealed)((_, x) => [x])
    : undefined;
