// What an atomic or a reduction makes of the value that is there.
import type { Builder, Compute } from '../builder.js';
import type { DataType } from '../types.js';
import { byLane, type Definition, type Form, lanesOf, literal, sealed } from './definition.js';
import { binary } from './integers.js';

function areEqual<Value>(b: Builder<Value>, x: Value, y: Value): Value {
  const [xs, ys] = [x, y].map((value) => lanesOf(b, value, Math.ceil(b.widthOf(x) / 64)));
  return xs!.map((half, at) => b.compare('eq', half, ys![at]!)).reduce((all, one) => b.integer('and', all, one));
}

function onIntegers({ words }: Form, { kind }: DataType): Compute | undefined {
  const sign = kind === 'signed' ? 's' : 'u';
  const operations = new Map<string, Compute>([
    ...(['add', 'and', 'or', 'xor'] as const).map((name) => [name, binary(name)] as const),
    ['min', binary(`${sign}min`)],
    ['max', binary(`${sign}max`)],
    ['exch', (_, _old, x) => [x]],
    ['cas', (b, old, expected, x) => [b.select(areEqual(b, old, expected), x, old)]],
    [
      'inc',
      (b, old, last) => [
        b.select(b.compare('ult', old, last), b.integer('add', old, literal(b, old, 1)), literal(b, old, 0)),
      ],
    ],
    // Zero wraps to the greatest number, so one comparison covers it too.
    ['dec', (b, old, last) => [b.integer('umin', b.integer('sub', old, literal(b, old, 1)), last)]],
  ]);
  return words.map((word) => operations.get(word)).find(Boolean);
}

function onFloats({ words, space }: Form, { format, packing }: DataType): Compute | undefined {
  const operation = (['add', 'min', 'max'] as const).find((name) => words.includes(name));
  if (!operation || !format || words.includes('abs')) return undefined;
  const mode = {
    format,
    rounding: operation === 'add' ? ('rn' as const) : undefined,
    // The adder in front of global memory flushes; shared memory is updated by a loop in the thread.
    flushes: operation === 'add' && format === 'f32' && !space?.startsWith('shared'),
    keepsNaN: words.includes('NaN'),
  };
  return byLane(packing, 2, (b, old, x) => [b.float(operation, [old, x], mode)]);
}

/** For one element; with `.v2` and its kin it applies to each. */
export const atomic: Definition = (form) => {
  const type = form.types.at(-1);
  if (!type || (type.width > 64 && !form.words.includes('exch') && !form.words.includes('cas'))) return undefined;
  const compute = (type.format ? onFloats : onIntegers)(form, type);
  return compute && sealed(compute);
};
