// What became of one instruction. Alignment also pairs instructions that only fill the same register, so a change is
// named only where the two do the same job: they take the same inputs, or are the same kind of effect.
import { type Both, both, SIDES } from '@asmgold/base';
import { type DataType, type Decoded, forEachName, literalBits, type Semantics } from '@asmgold/isa';
import type { Operand, PtxFunction, PtxSymbol } from '@asmgold/ptx';
import { decimalOfBits } from '../floats.js';
import { mirrorOf } from '../formulas.js';
import { descriptorFields } from './descriptors.js';
import { change } from './words.js';

/** An instruction as the reviewer sees it. */
export interface Shown extends Pick<Decoded, 'instruction' | 'semantics' | 'destination' | 'sources' | 'types'> {
  owner: PtxFunction;
  /** On the new side, the old side's name. */
  nameOf(symbol: PtxSymbol): string;
}

const dotted = (words: (string | false | undefined)[], absent: string) =>
  words.map((word) => (word ? `.${word}` : '')).join('') || absent;
const among = (choices: string[], absent: string) => (semantics: Semantics) =>
  dotted(
    semantics.words.filter((word) => choices.includes(word)),
    absent,
  );

/** What the modifiers decide, and what holds where there is none. */
const TOPICS: Record<string, (semantics: Semantics) => string> = {
  rounding: ({ rounding, roundsToInteger }) => dotted([rounding && rounding + (roundsToInteger ? 'i' : '')], 'default'),
  subnormals: among(['ftz'], 'kept'),
  saturation: among(['sat', 'satfinite', 'relu'], 'none'),
  'memory order': ({ order, words }) => dotted([words.includes('mmio') && 'mmio', order], 'default'),
  'memory scope': ({ scope }) => dotted([scope], 'default'),
  'address space': ({ spaces }) => dotted(spaces, 'generic'),
  caching: ({ caching }) => dotted(caching, 'default'),
  'shuffle mode': among(['up', 'down', 'bfly', 'idx'], 'none'),
  uniformity: among(['uni'], 'not promised'),
  'matrix shape': ({ shape }) => dotted([shape], 'none'),
};

export const isAccess = ({ category }: Semantics): boolean => ['load', 'store', 'atomic'].includes(category);

export const accessWidth = ({ types, lanes, routine }: Semantics): number | undefined =>
  routine ? undefined : (types[0]?.width ?? 0) * lanes;

const isFloat = ({ types }: Semantics) => types[0]?.format !== undefined;
/** ptxas may fuse such a multiply and add, where neither names its rounding. */
const isFusible = (semantics: Semantics) => isFloat(semantics) && ['add', 'sub', 'mul'].includes(semantics.opcode);
const isFused = (semantics: Semantics) => isFloat(semantics) && ['fma', 'mad'].includes(semantics.opcode);

function inputsOf({ sources, nameOf }: Shown): string[] {
  const names: string[] = [];
  for (const source of sources) forEachName(source, ({ symbol }) => names.push(nameOf(symbol)));
  return names;
}

function literalText(operand: Operand, type: DataType | undefined): string | undefined {
  if (operand.kind !== 'integer' && operand.kind !== 'float') return undefined;
  const bits = literalBits(operand, type);
  if (operand.kind === 'float')
    return bits === undefined
      ? decimalOfBits(operand.bits, operand.width)
      : decimalOfBits(bits, type!.width as 32 | 64);
  return String(bits === undefined || type!.kind === 'predicate' ? operand.value : BigInt.asIntN(type!.width, bits));
}

const typeOfSource = ({ types, destination }: Shown, at: number) => types[destination ? at + 1 : at];

/** Equal for equal operands, across the sides. */
const operandKeys = (shown: Shown) =>
  shown.sources.map((source, at) =>
    source.kind === 'name'
      ? shown.nameOf(source.symbol)
      : (literalText(source, typeOfSource(shown, at)) ?? source.kind),
  );

function typeChanges(sides: Both<Semantics>): string[] {
  const types = both((side) => sides[side].types);
  const agree = (isAlike: (oldType: DataType, newType: DataType) => boolean) =>
    types.old.length === types.new.length &&
    types.old.every(
      (type, at) => type === types.new[at] || (type.width === types.new[at]!.width && isAlike(type, types.new[at]!)),
    );
  // Compilers write the same copy with and without a type.
  if (agree((...pair) => pair.some(({ kind }) => kind === 'bits'))) return [];
  const topic = agree((...pair) => pair.every(({ kind }) => kind === 'signed' || kind === 'unsigned'))
    ? 'signedness'
    : 'type';
  return change(topic, types, (each) =>
    dotted(
      each.map(({ name }) => name),
      'none',
    ),
  );
}

/** In the old side's order of operands, so `a >= b` against `b < a` is `.ge to .gt`. */
function comparisonChanges(sides: Both<Shown>, hasMarkedUser: boolean): string[] {
  const operands = both((side) => operandKeys(sides[side]).slice(0, 2));
  const relations = both((side) => sides[side].semantics.relation);
  if (!relations.old || !relations.new) return [];
  if (String(operands.old) !== String(operands.new)) {
    if (String(operands.old) !== String(operands.new.toReversed())) return [];
    relations.new = mirrorOf(relations.new);
  }
  // One that turned round may have been negated along with its users, so its new relation alone would mislead.
  if (hasMarkedUser && relations.old[0] !== relations.new[0]) return [];
  return change('comparison', relations, (relation) => `.${relation}`);
}

function sourceChanges(sides: Both<Shown>, at: number): string[] {
  const sources = both((side) => sides[side].sources[at]!);
  const is = (kind: Operand['kind']) => SIDES.every((side) => sources[side].kind === kind);
  if (is('special'))
    return change('special register', sources, (source) => (source.kind === 'special' ? source.name : ''));
  if (is('address'))
    return change('offset', sources, (source) => (source.kind === 'address' ? String(source.offset) : ''));
  const fields = both((side) => descriptorFields(sources[side], sides[side].instruction, sides[side].owner));
  const named = [...(fields.new ? (fields.old?.keys() ?? []) : [])].flatMap((field) =>
    change(`descriptor's ${field}`, fields, (each) => each!.get(field)),
  );
  if (named.length > 0) return named;
  const literals = both((side) => literalText(sources[side], typeOfSource(sides[side], at)));
  if (!literals.old || !literals.new) return [];
  return change(sides.old.semantics.category === 'barrier' ? 'barrier' : 'constant', literals, (literal) => literal);
}

function guardChanges(sides: Both<Shown>): string[] {
  const names = both(
    (side) => sides[side].instruction.guard && sides[side].nameOf(sides[side].instruction.guard.symbol),
  );
  if (names.old && names.new && names.old !== names.new) return [];
  return change(
    'guard',
    sides,
    ({ instruction: { guard }, nameOf }) => guard && `@${guard.negated ? '!' : ''}${nameOf(guard.symbol)}`,
  );
}

function isAtOneSource(sides: Both<Shown>): boolean {
  const sources = both((side) => sides[side].instruction.source);
  return sources.old !== undefined && sources.old.line === sources.new?.line;
}

/** Absent where the two have too little in common, so that one went and the other came. */
export function instructionChanges(sides: Both<Shown>, hasMarkedUser = false): string[] | undefined {
  const semantics = both((side) => sides[side].semantics);
  const inputs = both((side) => inputsOf(sides[side]));
  const hasSameInputs = String(inputs.old.toSorted()) === String(inputs.new.toSorted());
  const keys = both((side) => operandKeys(sides[side]));

  if (semantics.old.opcode !== semantics.new.opcode) {
    const isFusion = Object.values(semantics).some(isFused) && Object.values(semantics).some(isFusible);
    if (
      isFusion
        ? !inputs.old.some((name) => inputs.new.includes(name))
        : !hasSameInputs || String(keys.old) !== String(keys.new)
    )
      return undefined;
    return change(isFusion ? 'fusion' : 'operation', semantics, ({ opcode }) => opcode);
  }
  if (isAccess(semantics.old) && accessWidth(semantics.old) !== accessWidth(semantics.new)) return undefined;
  const retyped = typeChanges(semantics);
  // An operation in another width has other registers, so only the line info can tell that it is the same one.
  if (!hasSameInputs && semantics.old.effect === 'none')
    return semantics.old.category === 'arithmetic' && isAtOneSource(sides) ? retyped : undefined;
  // Another type brings its own rounding and constants.
  if (retyped[0]?.startsWith('type') && semantics.old.effect === 'none') return retyped;

  const changes =
    semantics.old === semantics.new
      ? []
      : Object.entries(TOPICS).flatMap(([topic, read]) => change(topic, semantics, read));
  if (isFusible(semantics.old) && !semantics.old.rounding !== !semantics.new.rounding) {
    changes.push(semantics.old.rounding ? 'fusion: now allowed' : 'fusion: no longer allowed');
  }
  changes.push(...comparisonChanges(sides, hasMarkedUser), ...retyped, ...guardChanges(sides));
  if (keys.old.length !== keys.new.length || String(inputs.old) !== String(inputs.new)) return changes;
  return changes.concat(keys.old.flatMap((_, at) => sourceChanges(sides, at)));
}
