// Instructions with a meaning in the table become generated routines.
import { cached } from '@asmgold/base';
import { type Builder, compute, type DataType, type Decoded, type Meaning, type Semantics } from '@asmgold/isa';
import type { Operand } from '@asmgold/ptx';
import { MOST_OPERANDS, SCRATCH_BYTES } from '../core/heap.js';
import { coreOf, routineFor } from '../core/instance.js';
import { computing } from '../generate/routines.js';
import { bytesFor, type Shape, storageFor } from '../generate/storage.js';
import { copySlot, type Slot } from '../machine/slots.js';
import { B32, B64, type Lower, PRED, required, spellingOf } from './lowering.js';

/** The slots of one operand, each holding a part of `width` bits. */
interface Parts {
  slots: Slot[];
  width: number;
  /** The parts are to be added, as in `%r1+4`. */
  isSum?: boolean;
}

const spellings = new WeakMap<Semantics, string>();

function joined<Value>(builder: Builder<Value>, { slots, width, isSum }: Parts, stored: Value[]): Value {
  const parts = slots.map((slot) => {
    const value = builder.resize(builder.resize(stored.shift()!, Math.min(slot.width, width), false), width, false);
    return slot.isNegated ? builder.integer('xor', value, builder.constant(1, 1n)) : value;
  });
  return isSum ? builder.integer('add', parts[0]!, parts[1]!) : builder.concat(parts);
}

function shapeOf(meaning: Meaning, sources: Parts[], destinations: Parts[], isSigned: boolean, divides = false): Shape {
  const storages = (operands: Parts[]) => operands.flatMap(({ slots }) => slots.map(({ storage }) => storage));
  return {
    reads: storages(sources),
    writes: storages(destinations),
    compute(builder, stored) {
      const values = sources.map((source) => joined(builder, source, stored));
      const results = compute(meaning, builder, values);
      if (divides) results.unshift(builder.compare('eq', values[1]!, builder.constant(sources[1]!.width, 0n)));
      return destinations.flatMap(({ slots, width }, index) =>
        slots.map(({ storage }, part) => {
          const result = required(results[index], 'it has too many destinations');
          return builder.resize(
            slots.length > 1 ? builder.extract(result, part * width, width) : result,
            storage,
            isSigned,
          );
        }),
      );
    },
  };
}

/** Through scratch, as a source may also be a destination. */
const moveVector: Lower = ({ operands, destination, sources, semantics: { lanes, types } }) => {
  const to = operands.exactly(lanes, operands.writable(destination), types[0]);
  const from = operands.exactly(lanes, sources[0], types[0]);
  const held = to.map((slot, index) => ({ ...slot, at: index * bytesFor(128) }));
  return {
    act(_, mask, base) {
      for (const [index, slot] of from.entries()) copySlot(base, slot, 0, held[index]!, mask);
      for (const [index, slot] of to.entries()) copySlot(0, held[index]!, base, slot, mask);
    },
  };
};

function meaningForRuns({ semantics, sources, instruction }: Decoded): Meaning {
  return required(
    semantics.entry.forRuns?.({ ...semantics, sources: sources.length, isPair: false }, instruction.operands),
  );
}

export const dividesIntegers = ({ semantics: { opcode, types } }: Decoded): boolean =>
  (opcode === 'div' || opcode === 'rem') && !types[0]?.format;

export const pure: Lower = (lowering) => {
  const { operands, semantics, types, instruction } = lowering;
  const meaning = lowering.meaning ?? meaningForRuns(lowering);
  const isMove = instruction.opcode === 'mov';
  if (isMove && semantics.lanes > 1) return moveVector(lowering);
  let key = cached(spellings, semantics, () => spellingOf(instruction));
  const all: number[] = [];
  const partsOf = (slots: Slot[], type: DataType | undefined): Parts => {
    for (const slot of slots) {
      required(type === undefined || (type.width === 1) === (slot.width === 1), 'an operand is not of its type');
      key += slot.isNegated ? '!' : ` ${slot.width}`;
      all.push(slot.at);
    }
    key += ',';
    return { slots, width: isMove ? semantics.types[0]!.width / slots.length : (type ?? slots[0]!).width };
  };
  const read = (operand: Operand, type: DataType | undefined): Parts => {
    if (operand.kind === 'offset' && operand.base.kind === 'name' && operand.base.symbol.kind === 'register') {
      key += '+';
      const terms = [operands.one(operand.base, type), operands.constant(operand.offset, type?.width ?? 32)];
      return { ...partsOf(terms, type), width: (type ?? B32).width, isSum: true };
    }
    if (lowering.meaning) {
      const slots = operands.all(operand, type ?? (instruction.opcode === 'isspacep' ? B64 : B32));
      const fits = isMove
        ? [1, 2, 4].includes(slots.length) && semantics.types[0]!.width >= (slots.length > 1 ? 8 * slots.length : 1)
        : slots.length === 1;
      return partsOf(required(fits && slots, 'an operand is not of its size'), type);
    }
    // A meaning for runs takes whole registers, and has dealt with their selectors.
    if (operand.kind === 'name') key += operand.selector ?? '';
    return partsOf([operands.one(operand.kind === 'name' ? { kind: 'name', symbol: operand.symbol } : operand)], B32);
  };
  const carry = () => partsOf([operands.scratch('carry', 1)], PRED);

  const sources = lowering.sources.map((source, index) => read(source, types[index + 1]));
  if (semantics.readsCarry) sources.push(carry());
  // A first result that is a predicate is counted, and so a run can say where a divisor was zero.
  const divides = dividesIntegers(lowering);
  const byZero = divides ? [partsOf([operands.scratch('sink', 1)], PRED)] : [];
  const destination = operands.writable(lowering.destination!);
  const destinations =
    destination.kind === 'pair'
      ? destination.items.map((item, index) => read(item, index === 0 ? types[0] : PRED))
      : [read(destination, types[0])];
  if (semantics.writesCarry) destinations.push(carry());
  required(all.length <= MOST_OPERANDS, 'it has too many operands');
  const isSigned = types[0]?.kind === 'signed';
  return {
    routine: routineFor(key, () =>
      computing(shapeOf(meaning, sources, [...byZero, ...destinations], isSigned, divides)),
    ),
    operands: all,
  };
};

/** A routine that does an atomic's arithmetic. Its slots are in the upper half of the scratch, at base 0. */
export interface Combiner {
  routine: number;
  old: Slot;
  sources: Slot[];
  result: Slot;
}

export function combinerOf(decoded: Decoded, count: number): Combiner {
  const { width } = required(decoded.semantics.types.at(-1));
  const meaning = required(decoded.combine);
  const slots = Array.from({ length: count + 2 }, (_, index): Slot => {
    return { at: SCRATCH_BYTES / 2 + index * bytesFor(128), storage: storageFor(width), width, isNegated: false };
  });
  const parts = slots.map((slot) => ({ slots: [slot], width }));
  const generate = () =>
    computing(
      shapeOf(meaning, parts.slice(0, -1), parts.slice(-1), false),
      slots.map(({ at }) => at),
    );
  const routine = routineFor(spellingOf(decoded.instruction), generate);
  return { routine, old: slots[0]!, sources: slots.slice(1, -1), result: slots.at(-1)! };
}

export function combine({ routine }: Combiner, mask: number): void {
  coreOf().runRoutine(routine, mask, 0, 0, 0, 0);
}
