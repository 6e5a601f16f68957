// What an instruction on integers or bits computes, read from its meaning, so that its spellings come out equal:
//
//   add.s32, add.u32            add(x, y)
//   setp.le.s32                 not(slt(y, x))    which is `slt`, mirrored and negated
//   mov.f32, cvt.u32.u32        x                 which is a copy
//
// An operation on floats has one spelling, so it stands for itself. Only their comparisons are taken apart.
import { cached, numbering } from '@asmgold/base';
import { type Builder, compute, type Decoded, type FloatRelation, type Semantics } from '@asmgold/isa';

export interface Formula {
  /** Equal for instructions that compute the same, but for mirroring and negation. */
  key: string;
  form: 'copy' | 'choice' | 'comparison' | 'other';
  /** Of a comparison: it takes its operands in the other order; their order makes no difference; it gives the opposite. */
  mirrored?: boolean;
  symmetric?: boolean;
  negated?: boolean;
}

interface Expression {
  /** Equal for equal expressions. */
  id: number;
  name: string;
  width: number;
  operands: readonly Expression[];
  value?: bigint;
  relation?: string;
}

/** Each unordered relation is the opposite of an ordered one. */
const OPPOSITES: Partial<Record<FloatRelation, FloatRelation>> = {
  equ: 'ne',
  neu: 'eq',
  ltu: 'ge',
  leu: 'gt',
  gtu: 'le',
  geu: 'lt',
  nan: 'num',
};
const MIRRORS = new Map(Object.entries({ gt: 'lt', ge: 'le', gtu: 'ltu', geu: 'leu', hi: 'lo', hs: 'ls' }));
for (const [greater, less] of [...MIRRORS]) MIRRORS.set(less, greater);

/** The relation that holds with the operands exchanged. */
export const mirrorOf = (relation: string): string => MIRRORS.get(relation) ?? relation;

class StandsForItself extends Error {}

const idOf = numbering<string>();

function apply(name: string, width: number, ...operands: readonly Expression[]): Expression {
  return { id: idOf(`${name} ${width} ${operands.map(({ id }) => id)}`), name, width, operands };
}

const test = (relation: string, on: string, x: Expression, y: Expression) => ({
  ...apply(`${relation} ${on}`, 1, x, y),
  relation,
});

function standsForItself(): never {
  throw new StandsForItself();
}

const builder: Builder<Expression> = {
  widthOf: ({ width }) => width,
  constant(width, written) {
    const value = BigInt.asUintN(width, written);
    return { ...apply(String(value), width), value };
  },
  constantOf: ({ value }) => value,
  integer: (operation, x, y) =>
    operation === 'xor' && y.width === 1 && y.value === 1n ? apply('not', 1, x) : apply(operation, x.width, x, y),
  multiplyHigh: (x, y, isSigned) => apply(`high ${isSigned}`, x.width, x, y),
  shift: (operation, x, amount) => apply(operation, x.width, x, amount),
  count: (what, x) => apply(what, 32, x),
  compare: (relation, x, y) => test(relation, `${x.width}`, x, y),
  select: (condition, ifTrue, ifFalse) => apply('select', ifTrue.width, ifTrue, ifFalse, condition),
  resize: (x, width, isSigned) => (width === x.width ? x : apply(`resize ${isSigned && width > x.width}`, width, x)),
  extract: (x, from, length) => (length === x.width ? x : apply(`extract ${from}`, length, x)),
  concat: (parts) =>
    parts.length === 1
      ? parts[0]!
      : apply(
          'concat',
          parts.reduce((sum, { width }) => sum + width, 0),
          ...parts,
        ),
  compareFloats(relation, x, y, mode) {
    const opposite = OPPOSITES[relation];
    if (opposite) return apply('not', 1, builder.compareFloats(opposite, x, y, mode));
    const on = JSON.stringify(mode);
    return relation === 'gt' || relation === 'ge' ? test(mirrorOf(relation), on, y, x) : test(relation, on, x, y);
  },
  float: standsForItself,
  convertFloat: standsForItself,
  integerToFloat: standsForItself,
  floatToInteger: standsForItself,
  convertAddress: standsForItself,
  isInSpace: standsForItself,
};

function classify(result: Expression, sources: Expression[]): Formula {
  const negated = result.name === 'not';
  const { name, relation, operands } = negated ? result.operands[0]! : result;
  const takesSources = operands.length === sources.length && operands.every((each) => sources.includes(each));
  if (relation !== undefined && takesSources) {
    const symmetric = relation === 'eq' || relation === 'ne' || relation === 'num';
    return { key: name, form: 'comparison', mirrored: operands[0] !== sources[0], symmetric, negated };
  }
  const isChoice = result.name === 'select' && result.operands.every((each, at) => each === sources[at]);
  return { key: `#${result.id}`, form: result === sources[0] ? 'copy' : isChoice ? 'choice' : 'other' };
}

function derive({ meaning, sources, types }: Decoded): Formula | null {
  const widths = sources.map((_, at) => types[at + 1]?.width ?? 0);
  if (widths.includes(0)) return null;
  const inputs = widths.map((width, at) => apply(`source ${at}`, width));
  try {
    return classify(compute(meaning!, builder, inputs)[0]!, inputs);
  } catch (error) {
    if (error instanceof StandsForItself) return null;
    throw error;
  }
}

/** By the number of sources. */
const formulas = new WeakMap<Semantics, (Formula | null)[]>();

/** For an instruction with one result and plain operands, where we are sure of what it computes. */
export function formulaOf(decoded: Decoded): Formula | undefined {
  const { meaning, semantics, destination, sources } = decoded;
  if (!meaning || meaning.isSealed || semantics.readsCarry || semantics.writesCarry) return undefined;
  if (destination?.kind !== 'name' || sources.some(({ kind }) => kind === 'vector')) return undefined;
  const known = cached(formulas, semantics, () => []);
  if (known[sources.length] === undefined) known[sources.length] = derive(decoded);
  return known[sources.length] ?? undefined;
}
