// The constants at which the code's behaviour is likely to turn.
import { both, SIDES } from '@asmgold/base';
import { type Decoded, floatValue, literalBits } from '@asmgold/isa';
import { instructionsOf, markedIn, type Subject } from '../subject.js';
import type { Landmarks } from './data.js';

const MOST_LANDMARKS = 24;

export function constantsIn({ sources, types }: Decoded): { value: number; isFloat: boolean }[] {
  return sources.flatMap((source, at) => {
    const type = types[at + 1];
    const bits = literalBits(source, type);
    if (!type || bits === undefined) return [];
    const isFloat = type.kind === 'float';
    const value = isFloat ? floatValue(bits, type.width === 64 ? 64 : 32) : Number(BigInt.asIntN(type.width, bits));
    return isFloat || Number.isSafeInteger(value + 1) ? { value, isFloat } : [];
  });
}

/** The integers of the marked tests that only one side makes. */
export function changedBounds(subject: Subject): number[] {
  const tests = both((side) => {
    const marked = markedIn(subject[side]).filter(({ semantics }) => semantics.relation);
    return new Map(
      marked.flatMap((decoded) =>
        constantsIn(decoded).flatMap(({ value, isFloat }) =>
          isFloat ? [] : [[`${decoded.semantics.relation} ${value}`, value] as const],
        ),
      ),
    );
  });
  const changed = [...tests.old, ...tests.new].filter(([test]) => tests.old.has(test) !== tests.new.has(test));
  return [...new Set(changed.map(([, value]) => value))];
}

/** It cuts an integer to 8 or 16 bits, or extends one from there. */
function isNarrowing({ semantics: { opcode, types, relation }, sources }: Decoded): boolean {
  const constant = sources[1]?.kind === 'integer' ? sources[1].value : undefined;
  if (opcode === 'cvt') return types.every(({ format }) => !format) && types.some(({ width }) => width <= 16);
  if (opcode === 'and') return constant !== undefined && constant >= 0xf0n && constant <= 0xffffn;
  if (relation || opcode === 'add') return types.some(({ width, format }) => width === 16 && !format);
  return opcode === 'bfe' || (opcode === 'shr' && (constant === 16n || constant === 48n));
}

const isShortened = (decoded: Decoded) =>
  isNarrowing(decoded) && decoded.semantics.types.some(({ width }) => width === 16);

/** The same, with a 16-bit type. Masks and fields are common in code that narrows nothing. */
export const shortensOnOneSide = (subject: Subject): boolean => narrowsOnOneSide(subject, isShortened);

/** Only one side's marked statements narrow an integer, which shows only past 16 bits. */
export function narrowsOnOneSide(subject: Subject, narrows = isNarrowing): boolean {
  const { old, new: now } = both((side) => markedIn(subject[side]).some(narrows));
  return old !== now;
}

/** Those of marked statements come first. An integer brings its neighbours. */
export function landmarksOf(subject: Subject): Landmarks {
  const tests = SIDES.flatMap((side) =>
    instructionsOf(subject[side])
      .filter(({ semantics: { relation, opcode } }) => relation || opcode === 'min' || opcode === 'max')
      .map((decoded) => ({ decoded, isMarked: subject[side].marked.has(decoded.instruction.line) })),
  );
  const constants = tests
    .sort((a, b) => Number(b.isMarked) - Number(a.isMarked))
    .flatMap(({ decoded }) => constantsIn(decoded));
  const first = (values: number[]) => [...new Set(values)].slice(0, MOST_LANDMARKS);
  return {
    floats: first(constants.flatMap(({ value, isFloat }) => (isFloat && Math.abs(value) <= 100 ? value + 0 : []))),
    integers: first(constants.flatMap(({ value, isFloat }) => (isFloat ? [] : [value, value + 1, value - 1]))),
  };
}
