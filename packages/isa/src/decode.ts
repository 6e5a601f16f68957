// One statement, with all that the table says of it. For `@%p1 mad.wide.s32 %rd2, %r1, 4, %rd1`:
//
//   destination %rd2      sources %r1, 4, %rd1      types s64, s32, s32, s64
//   reads %p1, %r1, %rd1  writes %rd2               meaning sext(x) · sext(y) + z
import { cached, fitted } from '@asmgold/base';
import type { Meaning } from './builder.js';
import { forEachName, type Instruction, type Operand, type PtxSymbol } from './instruction.js';
import type { Defined } from './meanings/definition.js';
import { operandType, type Semantics, semanticsOf } from './semantics.js';
import { variesBetweenReads } from './special.js';
import type { DataType } from './types.js';

export interface Decoded {
  instruction: Instruction;
  semantics: Semantics;
  /** The first operand, where that is all that is written. */
  destination: Operand | undefined;
  /** The other operands. */
  sources: readonly Operand[];
  /** By operand, the destination included, as `operandType` gives them. */
  types: readonly (DataType | undefined)[];
  /** With the guard, and any register of which only a part is written (`v.x`). */
  reads: readonly PtxSymbol[];
  /** Under a guard, these keep their old values where the guard is false. */
  writes: readonly PtxSymbol[];
  /** It reads a special register that changes by itself, such as `%clock`. */
  readsVarying: boolean;
  /** For a pure instruction whose modifiers and operands are all known. */
  meaning: Meaning | undefined;
  /** For an atomic or a reduction: the new value, from the old one and the sources that are values. */
  combine: Meaning | undefined;
}

function hasDestination({ opcode, operands }: Instruction, { writes }: Semantics): boolean {
  const first = operands[0];
  if (first === undefined || writes === 'none' || writes === 'any') return false;
  return opcode === 'call' ? first.kind === 'list' : first.kind !== 'address';
}

function addRegisters(registers: PtxSymbol[], operand: Operand): void {
  if (operand.kind === 'integer' || operand.kind === 'float') return;
  if (operand.kind !== 'name') forEachName(operand, (name) => addRegisters(registers, name));
  else if (operand.symbol.kind === 'register') registers.push(operand.symbol);
}

function isVarying(operand: Operand): boolean {
  if (operand.kind === 'name') return false;
  if (operand.kind === 'special') return variesBetweenReads(operand.name);
  if ('items' in operand) return operand.items.some(isVarying);
  return 'base' in operand && operand.base !== undefined && isVarying(operand.base);
}

/** By the number of sources, doubled, plus one for a pair of destinations. */
const definitions = new WeakMap<Semantics, (Defined | null)[]>();

function meaningOf(semantics: Semantics, destination: Operand, sources: readonly Operand[]): Meaning | undefined {
  const isPair = destination.kind === 'pair';
  const known = definitions.get(semantics) ?? cached(definitions, semantics, () => []);
  const key = sources.length * 2 + Number(isPair);
  known[key] ??= semantics.entry.meaning!({ ...semantics, sources: sources.length, isPair }) ?? null;
  const defined = known[key];
  return defined?.opensFor?.(sources) ? { compute: defined.compute, isSealed: false } : (defined ?? undefined);
}

function decodeAnew(instruction: Instruction): Decoded {
  const { operands, guard } = instruction;
  const semantics = semanticsOf(instruction);
  const { entry } = semantics;
  const destination = hasDestination(instruction, semantics) ? operands[0] : undefined;
  const sources = destination ? operands.slice(1) : operands;

  const writes: PtxSymbol[] = [];
  if (destination) addRegisters(writes, destination);
  else if (semantics.writes === 'any') for (const operand of operands) addRegisters(writes, operand);

  const reads = guard?.symbol.kind === 'register' ? [guard.symbol] : [];
  let readsVarying = destination !== undefined && isVarying(destination);
  if (destination && semantics.writes === 'accumulator') addRegisters(reads, destination);
  else if (destination && (destination.kind !== 'name' || destination.selector !== undefined)) {
    forEachName(destination, (name) => name.selector !== undefined && addRegisters(reads, name));
  }
  for (let at = 0; at < sources.length; at++) {
    const source = sources[at]!;
    addRegisters(reads, source);
    if (source.kind !== 'name') readsVarying ||= isVarying(source);
  }

  return {
    instruction,
    semantics,
    destination,
    sources,
    types:
      instruction.opcode === 'cvt' || instruction.opcode === 'mov'
        ? operands.map((_, index) => operandType(instruction, index))
        : semantics.signature,
    reads: fitted(reads),
    writes: fitted(writes),
    readsVarying,
    meaning: destination && entry.meaning && meaningOf(semantics, destination, sources),
    combine: entry.combine?.({ ...semantics, sources: sources.length, isPair: false }),
  };
}

/** Worked out once for each statement. */
export function decode(instruction: Instruction): Decoded {
  const known = instruction.decoded as Decoded | undefined;
  // A copy with other operands has its original's.
  if (known !== undefined && known.instruction === instruction) return known;
  const decoded = decodeAnew(instruction);
  instruction.decoded = decoded;
  return decoded;
}
