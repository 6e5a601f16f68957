// The launch file. Whether a launch fits its kernel is checked when it runs.
import { InputError } from '@asmgold/base';
import { described, list, parseJson, record, text, validated } from '@asmgold/base/schema';
import * as v from 'valibot';
import { ELEMENT_TYPES, type Launch } from './types.js';

const MOST_NESTING = 16;

const integer = v.pipe(v.number(), v.safeInteger('must be a whole number'));
const atLeast = (least: number) => v.pipe(integer, v.minValue(least, `must be at least ${least}`));
const upTo = (most: number, item = atLeast(1)) =>
  v.pipe(list(item), v.maxLength(most, `must have at most ${most} entries`));
const finite = v.pipe(
  v.number(),
  v.check((value: number) => Number.isFinite(value), 'is too large'),
);
const scalar = v.union([v.number(), v.string()]);
const hex = v.pipe(
  v.string(),
  v.regex(/^[\da-fA-F]*$/, 'must be hexadecimal digits'),
  v.check((digits) => digits.length % 2 === 0, 'must have two digits for each byte'),
);
const elementType = v.picklist(ELEMENT_TYPES);
const optional = <Schema extends v.GenericSchema>(description: string, schema: Schema) =>
  v.optional(described(description, schema));
const present = (value: object, keys: readonly string[]) => keys.filter((key) => key in value).length;

const pointer = { buffer: v.nullable(text), offset: v.optional(integer) };
const element = v.union([v.number(), v.string(), record(pointer)]);

const tensorMap = v.pipe(
  record({
    buffer: text,
    offset: v.optional(integer),
    type: v.optional(elementType),
    sizes: described('In elements, innermost first.', upTo(5)),
    strides: optional('In bytes, from the second dimension on.', v.array(atLeast(0))),
    box: upTo(5),
    elementStrides: v.optional(upTo(5)),
    swizzle: v.optional(v.picklist([0, 32, 64, 128])),
    fill: v.optional(v.picklist(['zero', 'nan'])),
  }),
  v.check(
    ({ sizes, box, elementStrides = box }) => box.length === sizes.length && elementStrides.length === sizes.length,
    'box and elementStrides must be as long as sizes',
  ),
  v.check(
    ({ sizes, strides }) => !strides || strides.length === sizes.length - 1,
    'strides must be one shorter than sizes',
  ),
);

const KINDS = [...ELEMENT_TYPES, 'buffer', 'struct', 'hex', 'tensorMap'];

function argumentWith(more: v.ObjectEntries): v.GenericSchema {
  const scalars = Object.fromEntries(ELEMENT_TYPES.map((type) => [type, v.optional(scalar)]));
  return v.pipe(
    record({
      ...scalars,
      buffer: optional('The name of a buffer, or null.', pointer.buffer),
      offset: optional('In bytes from the start of the buffer.', integer),
      struct: v.optional(v.array(v.lazy(() => field))),
      hex: v.optional(hex),
      tensorMap: v.optional(tensorMap),
      multipleOf: optional('For the search for a witness; run ignores it.', atLeast(1)),
      range: optional('For the search for a witness; run ignores it.', v.strictTuple([finite, finite])),
      ...more,
    }),
    v.check((value) => present(value, KINDS) === 1, `must have exactly one of ${KINDS.join(', ')}`),
    v.check((value) => !('offset' in value) || 'buffer' in value, 'offset needs a buffer'),
  );
}

const field: v.GenericSchema = argumentWith({
  at: optional('In bytes; by default after the field before.', atLeast(0)),
});

const contents = v.pipe(
  record({
    type: elementType,
    length: optional('In elements.', atLeast(0)),
    values: optional('The first elements.', v.array(element)),
    hex: optional('The first bytes, little-endian.', hex),
    repeat: optional('Elements to repeat throughout.', list(element)),
    random: v.optional(
      record({
        seed: integer,
        min: v.optional(finite),
        max: v.optional(finite),
        choices: optional('Draw from these, and not from the range.', list(scalar)),
        special: v.optional(record({ share: v.pipe(v.number(), v.minValue(0), v.maxValue(1)), values: list(scalar) })),
      }),
    ),
    file: optional('A .npy file, relative to the launch file.', text),
    fields: optional('The buffer as a struct.', v.array(field)),
  }),
  v.check((value) => present(value, ['repeat', 'random', 'file']) <= 1, 'may have only one of repeat, random and file'),
  v.check((value) => present(value, ['values', 'hex']) <= 1, 'may have only one of values and hex'),
);

const name = v.pipe(
  v.string(),
  v.regex(/^[A-Za-z_$%][\w$.-]*$/, 'a name is letters, digits and _ $ . -, and starts with a letter'),
);

export const launchSchema = record({
  $schema: v.optional(v.string()),
  kernel: optional('A kernel or a device function; not needed where the module has one kernel.', text),
  grid: described('The sizes of the grid, in blocks.', upTo(3)),
  block: described('The sizes of a block, in threads.', upTo(3)),
  cluster: optional('The sizes of a cluster, in blocks.', upTo(3)),
  blocks: optional('Run only the first so many blocks.', atLeast(1)),
  sharedBytes: optional('Dynamic shared memory.', atLeast(0)),
  args: v.optional(v.array(argumentWith({}))),
  buffers: v.optional(v.record(name, contents)),
  variables: optional('What the host put in module variables.', v.record(name, contents)),
}) as v.GenericSchema<unknown, Launch>;

function isTooDeep(value: unknown): boolean {
  let level = [value];
  for (let depth = 0; depth < 2 * MOST_NESTING + 4; depth++) {
    level = level.flatMap((item) =>
      typeof item === 'object' && item ? Object.values(item).filter((part) => typeof part === 'object') : [],
    );
  }
  return level.length > 0;
}

export function validateLaunch(value: unknown, file?: string): Launch {
  if (isTooDeep(value)) throw new InputError(`structs nest more than ${MOST_NESTING} deep`, { file });
  return validated(launchSchema, value, file);
}

export const parseLaunch = (json: string, file?: string): Launch => validateLaunch(parseJson(json, file), file);
