// Hashes of expressions, by which a graph finds those that it has already. They fit V8's small integers.
import type { Condition, Expression, Part } from './term.js';

const mix = (hash: number, value: number): number => {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return (product ^ (product >>> 15)) & 0x3fffffff;
};

/** A double keeps the high bits of a large number, and offsets differ in the low ones. */
const hashOfNumber = (value: bigint): number =>
  value < 0x100000000n ? Number(value) | 0 : Number(value % 0x3fffffddn);

/** `word` stands for the name. */
export function hashOf(kind: string, width: number, args: Expression['args'], word: number): number {
  let hash = mix(word, width * 1024 + kind.charCodeAt(0) * 8 + kind.length);
  for (let index = 0; index < args.length; index++) hash = mix(hash, args[index]!.id);
  return hash;
}

export function withConditions(start: number, conditions: readonly Condition[]): number {
  let hash = start;
  for (let index = 0; index < conditions.length; index++) hash = mix(hash, conditions[index]!.id);
  return hash;
}

export function hashOfSum(width: number, constant: bigint, parts: readonly Part[]): number {
  let hash = mix(width, hashOfNumber(constant));
  for (let index = 0; index < parts.length; index++) {
    const { atom, shift, factor } = parts[index]!;
    hash = mix(hash, atom.id * 128 + shift + (factor === 1n ? 0 : hashOfNumber(factor) * 31));
  }
  return hash;
}

export function areSame<Item>(a: readonly Item[], b: readonly Item[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

export function areSameParts(a: readonly Part[], b: readonly Part[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length && a !== b; index++) {
    const x = a[index]!;
    const y = b[index]!;
    if (x.atom !== y.atom || x.shift !== y.shift || x.factor !== y.factor) return false;
  }
  return true;
}
