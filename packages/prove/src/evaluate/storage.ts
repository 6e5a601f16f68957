// Numbers everything that holds a value while a thread runs, and says what each statement touches.

import { Unsupported } from '@asmgold/base';
import { type Footprint, IDLE } from '@asmgold/ir';
import { alignmentOf, dataType, decode, forEachName, semanticsOf } from '@asmgold/isa';
import type { Declaration, Instruction, Operand, PtxFunction, PtxSymbol, Statement } from '@asmgold/ptx';
import type { Fusion } from '@asmgold/terms';
import { findPastCalls } from '../ground/calls.js';
import { codeOf } from '../ground/code.js';
import { findFusionsAndFoldings } from '../ground/folding.js';
import { findFlights, registersInUse } from '../ground/in-flight.js';
import { findCounts } from '../ground/low-bits.js';
import { findPeriods } from '../ground/timing.js';
import { assumedWidths } from './undeclared.js';

const [GLOBAL, SHARED] = [0, 1];
export const LOCAL = 2;
export const MEMORY: readonly number[] = [GLOBAL, SHARED, LOCAL];
export const CARRY = 3;
/** `.param` variables are held as words of this many bytes. */
export const WORD_BYTES = 8;
const MOST_PARAMETER_BYTES = 1 << 16;
const WIDEST_REGISTER = 256;

const REGIONS = new Map<string | undefined, readonly number[]>([
  ['global', [GLOBAL]],
  ['shared', [SHARED]],
  ['shared::cta', [SHARED]],
  ['shared::cluster', [SHARED]],
  ['local', [LOCAL]],
  ['const', []],
]);

/** Absent where an extent or the type's size is not known. */
export function sizeOf({ type, lanes, dimensions }: Declaration): number | undefined {
  const bytes = dimensions.reduce<number>(
    (total, extent) => total * (extent ?? Number.NaN),
    lanes * ((dataType(type)?.width ?? Number.NaN) / 8),
  );
  return Number.isInteger(bytes) ? bytes : undefined;
}

/** The variable in `[variable+offset]`. */
function baseSymbol(operand: Operand | undefined): PtxSymbol | undefined {
  return operand?.kind === 'address' && operand.base?.kind === 'name' ? operand.base.symbol : undefined;
}

const placeOf = (access: Instruction) => access.operands[semanticsOf(access).effect === 'load' ? 1 : 0];

/** What a plain `ld.param` or `st.param` covers, if it names a variable, stays within it and is aligned. */
function parameterBytes(instruction: Instruction): { symbol: PtxSymbol; start: number; end: number } | undefined {
  const { effect, space, types, lanes } = semanticsOf(instruction);
  if ((effect !== 'load' && effect !== 'store') || !space?.startsWith('param') || instruction.operands.length !== 2)
    return undefined;
  const place = placeOf(instruction);
  const symbol = baseSymbol(place);
  if (symbol?.kind !== 'variable' || place?.kind !== 'address') return undefined;
  const start = Number(place.offset);
  const end = start + (lanes * (types[0]?.width ?? Number.NaN)) / 8;
  const isAligned = start % (end - start) === 0 && alignmentOf(symbol.declaration!) >= end - start;
  return isAligned && start >= 0 && end <= sizeOf(symbol.declaration!)! ? { symbol, start, end } : undefined;
}

/** How the evaluator treats an instruction. */
export type Treatment = 'pure' | 'load' | 'store' | 'parameter' | 'effect' | 'control';

export class Storage {
  /** In bits, by slot. */
  readonly widths: number[] = [0, 0, 0, 1];
  /** The registers that asynchronous instructions use. */
  private readonly asynchronous = new Set<number>();
  readonly periods: Map<Instruction, number>;
  readonly counts: Map<Instruction, number>;
  readonly fusions: Map<Instruction, Fusion>;
  /** The instructions that may write a register in flight, with those registers. */
  readonly disturbances: Map<Instruction, PtxSymbol[]>;
  private readonly inFlightAtWaits: Map<Instruction, PtxSymbol[]>;
  readonly pastCalls: Set<Instruction>;
  private readonly registers = new Map<PtxSymbol, number>();
  /** A `.param` variable that is only accessed by name has a slot for each word. */
  private readonly slots = new Map<PtxSymbol, number[]>();
  private assumed: Map<PtxSymbol, number> | undefined;
  private readonly usesCarry: boolean;
  /** An address in `.param` space can only lead to a kernel's own parameters. */
  private readonly hasFixedParameters: boolean;

  constructor(private readonly fn: PtxFunction) {
    const code = codeOf(fn);
    this.usesCarry = code.has(({ readsCarry, writesCarry }) => readsCarry || writesCarry);
    const declared = code.variables.map(({ symbol }) => symbol);
    let escaped: Set<PtxSymbol> | undefined;
    const escapes = (symbol: PtxSymbol) => {
      escaped ??= escapedVariables(code.instructions.map(({ instruction }) => instruction));
      return escaped.has(symbol);
    };
    for (const symbol of [...fn.parameters, ...fn.results, ...declared]) {
      const bytes = symbol.declaration?.space === 'param' ? sizeOf(symbol.declaration) : undefined;
      if (bytes === undefined || bytes > MOST_PARAMETER_BYTES) continue;
      // Nothing can write to a kernel's parameters, even through their address.
      if (!(fn.entry && fn.parameters.includes(symbol)) && escapes(symbol)) continue;
      const words = Array.from({ length: Math.ceil(bytes / WORD_BYTES) }, (_, index) =>
        this.allocate(8 * Math.min(WORD_BYTES, bytes - index * WORD_BYTES)),
      );
      this.slots.set(symbol, words);
    }
    this.hasFixedParameters =
      fn.entry && declared.every((it) => it.declaration?.space !== 'param' || this.slots.has(it));
    for (const decoded of code.select(({ asynchronous }) => asynchronous))
      for (const it of registersInUse(decoded)) this.asynchronous.add(this.slotOf(it));
    this.periods = findPeriods(code);
    this.counts = findCounts(code);
    this.fusions = findFusionsAndFoldings(code);
    this.pastCalls = findPastCalls(code);
    ({ disturbances: this.disturbances, atWaits: this.inFlightAtWaits } = findFlights(code));
  }

  readonly slotOf = (register: PtxSymbol): number => this.registers.get(register) ?? this.place(register);

  /** Absent for a symbol that lives in memory. */
  slotsOf(symbol: PtxSymbol): readonly number[] | undefined {
    return symbol.kind === 'register' ? [this.slotOf(symbol)] : this.slots.get(symbol);
  }

  /** For each slot but those of memory, what code that is not in the function would call it. */
  names(nameOf = ({ name }: PtxSymbol): string | undefined => name): Map<number, string> {
    const names = new Map([[CARRY, 'the carry flag']]);
    const add = (symbol: PtxSymbol, slot: number, word: number) => {
      const name = nameOf(symbol);
      if (name !== undefined) names.set(slot, `${name}+${word}`);
    };
    this.slots.forEach((slots, symbol) => void slots.forEach((slot, word) => void add(symbol, slot, word)));
    this.registers.forEach((slot, symbol) => void add(symbol, slot, 0));
    return names;
  }

  treatmentOf(instruction: Instruction): Treatment {
    const { semantics, readsVarying } = decode(instruction);
    const { effect, space } = semantics;
    if (effect === 'control') return effect;
    if (effect === 'ordered' || effect === 'convergent' || readsVarying) return 'effect';
    if (effect === 'none') return 'pure';
    if (instruction.operands.length !== 2 || placeOf(instruction)?.kind !== 'address') return 'effect';
    if (space?.startsWith('param') && this.wordsAccessed(instruction)) return 'parameter';
    return effect === 'store' && (space === 'const' || space?.startsWith('param')) ? 'effect' : effect;
  }

  /** The words of a `.param` variable that a load or a store covers, if it stays within them. */
  wordsAccessed(instruction: Instruction): readonly number[] | undefined {
    const { symbol, start, end } = parameterBytes(instruction) ?? {};
    return symbol && this.slots.get(symbol)?.slice(Math.floor(start! / WORD_BYTES), Math.ceil(end! / WORD_BYTES));
  }

  /** The memory that an access to a space may touch. Nothing writes to what lies in none. */
  regionsOf(space: string | undefined): readonly number[] {
    return this.hasFixedParameters && space?.startsWith('param') ? [] : (REGIONS.get(space) ?? MEMORY);
  }

  /** The slots whose values may not pass it, if it waits. A fence also orders the writes before it with what comes. */
  awaitedBy(instruction: Instruction): Iterable<number> {
    const inFlight = this.inFlightAtWaits.get(instruction);
    if (inFlight === undefined) return [];
    return instruction.modifiers.includes('fence') ? this.asynchronous : inFlight.map(this.slotOf);
  }

  /** Whether an effect may look at the carry flag or change it. */
  touchesCarry(instruction: Instruction): boolean {
    return this.usesCarry && (instruction.opcode === 'call' || semanticsOf(instruction).writes === 'any');
  }

  footprintOf(statement: Statement): Footprint {
    if (statement.kind === 'variable') return { reads: [], writes: this.slots.get(statement.symbol) ?? [] };
    if (statement.kind === 'directive' && statement.label === undefined) return { reads: MEMORY, writes: MEMORY };
    if (statement.kind !== 'instruction') return IDLE;
    const decoded = decode(statement);
    const reads = decoded.reads.map(this.slotOf);
    const writes = decoded.writes.map(this.slotOf);
    const { readsCarry, writesCarry, waits } = decoded.semantics;
    const isPlain = !readsCarry && !writesCarry && !waits && !statement.guard && !this.disturbances.has(statement);
    if (!isPlain || this.treatmentOf(statement) !== 'pure') this.addImplied(statement, reads, writes);
    return { reads, writes };
  }

  /** What an instruction touches besides the registers that it names. */
  private addImplied(statement: Instruction, reads: number[], writes: number[]): void {
    const update = (slots: Iterable<number>) => {
      for (const slot of slots) reads.push(slot);
      for (const slot of slots) writes.push(slot);
    };
    const { readsCarry, writesCarry, effect, space } = semanticsOf(statement);
    if (readsCarry) reads.push(CARRY);
    if (writesCarry) writes.push(CARRY);
    const disturbed = this.disturbances.get(statement);
    if (disturbed) update([...MEMORY, ...disturbed.map((register) => this.slotOf(register))]);
    update(this.awaitedBy(statement));
    const treatment = this.treatmentOf(statement);
    if (treatment === 'load') reads.push(...this.regionsOf(space));
    if (treatment === 'load' && this.pastCalls.has(statement)) reads.push(LOCAL);
    if (treatment === 'store') update(this.regionsOf(space));
    if (treatment === 'effect') update(this.touchesCarry(statement) ? [...MEMORY, CARRY] : MEMORY);
    if (treatment === 'parameter' && effect === 'store') update(this.wordsAccessed(statement)!);
    if (treatment === 'parameter' && effect === 'load') reads.push(...this.wordsAccessed(statement)!);
    if (statement.opcode === 'call') {
      for (const [index, operand] of statement.operands.entries()) {
        forEachName(operand, ({ symbol }) => {
          if (symbol.kind !== 'variable') return;
          for (const slot of this.slots.get(symbol) ?? []) (index === 0 ? writes : reads).push(slot);
        });
      }
    }
    if (statement.guard) for (const slot of writes) reads.push(slot);
  }

  private place(register: PtxSymbol): number {
    const { declaration } = register;
    if (!declaration) this.assumed ??= assumedWidths(this.fn.body!);
    const width = declaration
      ? (dataType(declaration.type)?.width ?? 0) * declaration.lanes
      : (this.assumed!.get(register) ?? 64);
    if (width === 0 || width > WIDEST_REGISTER || declaration?.dimensions.length) {
      throw new Unsupported(`the type of ${register.name} is not modelled`, this.fn.line);
    }
    const slot = this.allocate(width);
    this.registers.set(register, slot);
    return slot;
  }

  private allocate(width: number): number {
    return this.widths.push(width) - 1;
  }
}

/** Variables that are named anywhere but in an access to their own parameter bytes or a call's lists. */
function escapedVariables(instructions: readonly Instruction[]): Set<PtxSymbol> {
  const escaped = new Set<PtxSymbol>();
  for (const instruction of instructions) {
    const isByName = parameterBytes(instruction) !== undefined;
    for (const operand of instruction.operands) {
      if ((isByName && baseSymbol(operand)) || (instruction.opcode === 'call' && operand.kind === 'list')) continue;
      forEachName(operand, ({ symbol }) => {
        if (symbol.kind === 'variable') escaped.add(symbol);
      });
    }
  }
  return escaped;
}
