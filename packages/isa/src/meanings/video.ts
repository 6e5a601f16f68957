// The video instructions, whose operands select bytes and halves: `vadd.s32.u32.s32.sat %r1.h0, %r2.b0, %r3, %r4`.
// They work on parts that are extended to 64 bits, where nothing overflows.
import type { Builder } from '../builder.js';
import type { Operand } from '../instruction.js';
import { clampTo, type Form, hasOnly, literal, not, type RunDefinition, sealed } from './definition.js';

type Binary = <Value>(b: Builder<Value>, x: Value, y: Value) => Value;

const selectorOf = (operand: Operand | undefined) => (operand?.kind === 'name' ? operand.selector : undefined);

const add: Binary = (b, x, y) => b.integer('add', x, y);
const min: Binary = (b, x, y) => b.integer('smin', x, y);
const max: Binary = (b, x, y) => b.integer('smax', x, y);
const isLess: Binary = (b, x, y) => b.compare('slt', x, y);

const SECOND_OPERATIONS = new Map(Object.entries({ add, min, max }));

const RELATIONS = new Map(
  Object.entries<Binary>({
    eq: (b, x, y) => b.compare('eq', x, y),
    ne: (b, x, y) => not(b, b.compare('eq', x, y)),
    lt: isLess,
    gt: (b, x, y) => isLess(b, y, x),
    le: (b, x, y) => not(b, isLess(b, y, x)),
    ge: (b, x, y) => not(b, isLess(b, x, y)),
  }),
);

function operationOf(name: string, { words }: Form): Binary | undefined {
  const relation = RELATIONS.get(words[0] ?? '');
  const shift: (direction: 'shl' | 'ashr') => Binary = (direction) => (b, x, y) => {
    const amount = words.includes('wrap') ? b.integer('and', y, literal(b, y, 31)) : min(b, y, literal(b, y, 32));
    return b.shift(direction, x, b.resize(amount, 32, false));
  };
  const operations: Record<string, Binary | undefined> = {
    vadd: add,
    vsub: (b, x, y) => b.integer('sub', x, y),
    vabsdiff: (b, x, y) => b.integer('sub', max(b, x, y), min(b, x, y)),
    vmin: min,
    vmax: max,
    vmad: (b, x, y) => b.integer('mul', x, y),
    vshl: shift('shl'),
    vshr: shift('ashr'),
    vset: relation && ((b, x, y) => b.resize(relation(b, x, y), 64, false)),
    // Halves round away from zero.
    vavrg: (b, x, y) => {
      const sum = add(b, x, y);
      const bias = b.resize(not(b, isLess(b, sum, literal(b, sum, 0))), 64, false);
      return b.shift('ashr', add(b, sum, bias), b.constant(32, 1n));
    },
  };
  return operations[name];
}

/** Whether the result and each source are signed. `vset` names no type for its result. */
function signsOf({ opcode, types }: Form): boolean[] | undefined {
  const signs = [...(opcode.startsWith('vset') ? [false] : []), ...types.map(({ kind }) => kind === 'signed')];
  return signs.length === 3 && types.every(({ width }) => width === 32) ? signs : undefined;
}

function fieldOf(selector: string | undefined): [from: number, width: number] | undefined {
  if (selector === undefined) return [0, 32];
  const width = selector[0] === 'b' ? 8 : 16;
  return /^(?:b[0-3]|h[01])$/.test(selector) ? [width * Number(selector[1]), width] : undefined;
}

function merged<Value>(b: Builder<Value>, whole: Value, part: Value, from: number, width: number): Value {
  const above = 32 - from - width;
  const below = from === 0 ? [] : [b.extract(whole, 0, from)];
  return b.concat([
    ...below,
    b.resize(part, width, false),
    ...(above === 0 ? [] : [b.extract(whole, from + width, above)]),
  ]);
}

export const scalarVideo: RunDefinition = (form, operands) => {
  const { opcode, words, sources } = form;
  const [operation, signs] = [operationOf(opcode, form), signsOf(form)];
  const [to, ...fields] = operands.slice(0, 3).map((operand) => fieldOf(selectorOf(operand)));
  const isMultiply = opcode === 'vmad';
  const second = isMultiply ? add : words.map((word) => SECOND_OPERATIONS.get(word)).find(Boolean);
  if (!operation || !signs || !to || !fields[0] || !fields[1] || sources !== (second || to[1] < 32 ? 3 : 2))
    return undefined;
  if (!hasOnly(form, ['sat', 'clamp', 'wrap', 'po', 'shr7', 'shr15', ...SECOND_OPERATIONS.keys(), ...RELATIONS.keys()]))
    return undefined;
  const isSigned = isMultiply ? signs[1]! || signs[2]! : signs[0]!;
  const scale = words.includes('shr7') ? 7n : words.includes('shr15') ? 15n : 0n;
  return sealed((b, x, y, z) => {
    const [first, other] = [x, y].map((source, at) => b.resize(b.extract(source, ...fields[at]!), 64, signs[at + 1]!));
    const result = operation(b, first!, other!);
    // An unsigned product or left shift may need all 64 bits.
    const mayBeNegative = isMultiply ? isSigned : opcode !== 'vshl' || signs[1]!;
    const saturated = (value: typeof x) =>
      words.includes('sat')
        ? b.resize(clampTo(b, value, mayBeNegative, { width: to[1], isSigned }), 64, isSigned)
        : value;
    if (!second) return [merged(b, z, saturated(result), ...to)];
    const third = b.resize(z, 64, isSigned);
    if (!isMultiply) return [b.resize(second(b, saturated(result), third), 32, false)];
    const sum = add(b, add(b, result, third), b.constant(64, words.includes('po') ? 1n : 0n));
    return [b.resize(saturated(b.shift(isSigned ? 'ashr' : 'lshr', sum, b.constant(32, scale))), 32, false)];
  });
};

/** A source's selector names, highest lane first, parts of both sources taken together. */
export const packedVideo: RunDefinition = (form, operands) => {
  const { opcode, words } = form;
  const count = Number(opcode.at(-1));
  const [operation, signs, width] = [operationOf(opcode.slice(0, -1), form), signsOf(form), 32 / count];
  const [written, ...picks] = (count === 2 ? ['h10', 'h10', 'h32'] : ['b3210', 'b3210', 'b7654']).map((usual, at) =>
    [...(selectorOf(operands[at]) ?? usual).slice(1)].map(Number).reverse(),
  ) as [number[], number[], number[]];
  const isWellFormed = picks.every((parts) => parts.length === count && parts.every((part) => part < 2 * count));
  if (
    !operation ||
    !signs ||
    !isWellFormed ||
    form.sources !== 3 ||
    !hasOnly(form, ['sat', 'add', ...RELATIONS.keys()])
  )
    return undefined;
  return sealed((b, x, y, z) => {
    const both = b.concat([x, y]);
    let result = z;
    for (const lane of written.filter((each) => each < count)) {
      const [first, other] = picks.map((parts, at) =>
        b.resize(b.extract(both, width * parts[lane]!, width), 64, signs[at + 1]!),
      );
      const exact = operation(b, first!, other!);
      const value = words.includes('sat') ? clampTo(b, exact, true, { width, isSigned: signs[0]! }) : exact;
      result = words.includes('add')
        ? add(b, result, b.resize(value, 32, signs[0]!))
        : merged(b, result, value, width * lane, width);
    }
    return [result];
  });
};
