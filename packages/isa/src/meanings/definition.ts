// How an opcode's meaning is chosen by its modifiers. A form is known only with exactly the modifiers that its
// definition lists, so one that is newer than we are has no meaning.
import type { Builder, Compute, Meaning } from '../builder.js';
import type { Operand } from '../instruction.js';
import type { Spelling } from '../spelling.js';
import { isInteger } from '../types.js';

export interface Form extends Spelling {
  /** How many operands follow the destination. */
  sources: number;
  /** The destination is `p|q`. */
  isPair: boolean;
}

export interface Defined extends Meaning {
  /** A sealed meaning is open to proofs after all with these sources. */
  opensFor?(sources: readonly Operand[]): boolean;
}

export type Definition = (form: Form) => Defined | undefined;

export type RunDefinition = (form: Form, operands: readonly Operand[]) => Meaning | undefined;

export const open = (compute: Compute): Defined => ({ compute, isSealed: false });
export const sealed = (compute: Compute, opensFor?: Defined['opensFor']): Defined => ({
  compute,
  isSealed: true,
  opensFor,
});

export const either =
  (first: Definition, second: Definition): Definition =>
  (form) =>
    first(form) ?? second(form);

export const hasOnly = ({ words }: Form, allowed: readonly string[]): boolean =>
  words.every((word) => allowed.includes(word));

export interface IntegerType {
  width: number;
  isSigned: boolean;
}

/** For one integer type, by the other modifiers joined with dots. */
export function onIntegers(sources: number, forms: (type: IntegerType) => Record<string, Defined>): Definition {
  return (form) => {
    const [type, second] = form.types;
    if (!type || second || !isInteger(type) || type.width > 64 || form.sources !== sources || form.isPair)
      return undefined;
    const known = forms({ width: type.width, isSigned: type.kind === 'signed' });
    const key = form.words.join('.');
    return Object.hasOwn(known, key) ? known[key] : undefined;
  };
}

export function lanesOf<Value>(b: Builder<Value>, x: Value, count: number): Value[] {
  const width = b.widthOf(x) / count;
  return count === 1 ? [x] : Array.from({ length: count }, (_, lane) => b.extract(x, lane * width, width));
}

/** The same on each lane of packed sources. */
export function byLane(count: number, sources: number, compute: Compute): Compute {
  if (count === 1) return compute;
  return (b, ...all) => {
    const [x, y, z] = all.slice(0, sources).map((source) => lanesOf(b, source, count));
    const results = x!.map((lane, at) => compute(b, lane, y?.[at] ?? lane, z?.[at] ?? lane, lane, lane)[0]!);
    return [b.concat(results)];
  };
}

/** A constant as wide as `like`. */
export const literal = <Value>(b: Builder<Value>, like: Value, value: number | bigint): Value =>
  b.constant(b.widthOf(like), BigInt(value));

export const not = <Value>(b: Builder<Value>, x: Value): Value => b.integer('xor', x, literal(b, x, -1));

/** `x` within the range of a narrower type, or one of another sign, at that type's width. */
export function clampTo<Value>(b: Builder<Value>, x: Value, isSigned: boolean, to: IntegerType): Value {
  const greatest = (type: IntegerType) => (1n << BigInt(type.width - Number(type.isSigned))) - 1n;
  const width = b.widthOf(x);
  let clamped = x;
  if (greatest(to) < greatest({ width, isSigned })) {
    clamped = b.integer(isSigned ? 'smin' : 'umin', clamped, literal(b, x, greatest(to)));
  }
  if (isSigned && (!to.isSigned || to.width < width)) {
    clamped = b.integer('smax', clamped, literal(b, x, to.isSigned ? -greatest(to) - 1n : 0n));
  }
  return b.resize(clamped, to.width, isSigned);
}
