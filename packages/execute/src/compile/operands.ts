// Gives each operand of a function a slot in its frame. Constants and special registers get slots too, so a step
// knows only one kind of operand.
import { cached } from '@asmgold/base';
import type { Block } from '@asmgold/ir';
import { alignmentOf, type DataType, dataType, decode, elementBytes } from '@asmgold/isa';
import type { Instruction, Operand, PtxFunction, PtxSymbol } from '@asmgold/ptx';
import { heap } from '../core/heap.js';
import { bytesFor, type Storage, storageFor } from '../generate/storage.js';
import { ALL_LANES, forEachLane, LANES } from '../lanes.js';
import { STACK_ALIGNMENT } from '../machine/frames.js';
import { fillNumber, fillWord, type Slot, setNumber } from '../machine/slots.js';
import type { Act, Compiled, Passed } from '../machine/state.js';
import { alignUp, originOf } from '../memory/addresses.js';
import { NotRunnable } from '../unsupported.js';
import { constantBits, isOnStack, type Layout, sizeOf } from './layout.js';
import { findScalarParameters } from './scalar-parameters.js';
import { fixedSpecial, isVectorSpecial, timeSpecial, variesByLane } from './specials.js';

const B32 = dataType('b32')!;

/** For each register that one block alone uses, and writes before it reads, the last statement to name it. */
function findTemporaries(
  { body, parameters, results }: PtxFunction,
  blocks: readonly Block[],
): Map<PtxSymbol, Instruction> {
  const homes = new Map<PtxSymbol, Block | undefined>([...parameters, ...results].map((symbol) => [symbol, undefined]));
  const lastUses = new Map<PtxSymbol, Instruction>();
  for (const block of blocks) {
    for (let position = block.start; position < block.end; position++) {
      const statement = body![position]!;
      if (statement.kind !== 'instruction') continue;
      const { reads, writes } = decode(statement);
      const note = (symbol: PtxSymbol, isDefinition: boolean) => {
        const isAtHome = homes.has(symbol) ? homes.get(symbol) === block : isDefinition;
        homes.set(symbol, isAtHome ? block : undefined);
        if (isAtHome) lastUses.set(symbol, statement);
        else lastUses.delete(symbol);
      };
      for (const symbol of reads) note(symbol, false);
      for (const symbol of writes) note(symbol, !statement.guard);
    }
  }
  return lastUses;
}

export class Operands {
  readonly starts: Compiled['starts'] = [];
  readonly unsettled: Compiled['unsettled'] = [];
  frameBytes = 0;
  stackBytes = 0;
  /** What must be done just before the instruction in hand. */
  preludes: Act[] = [];
  private readonly registers = new Map<PtxSymbol, Slot[]>();
  private readonly temporaries: Map<PtxSymbol, Instruction>;
  private readonly scalarParameters: Set<PtxSymbol>;
  private readonly spare: Record<Storage, number[]> = { 1: [], 32: [], 64: [], 128: [] };
  private readonly named = new Map<string, Slot>();
  private readonly constants: { slot: Slot; bits: bigint }[] = [];
  private constantBytes = 0;
  private readonly onStack = new Map<PtxSymbol, number>();

  constructor(
    readonly layout: Layout,
    private readonly owner: PtxFunction,
    blocks: readonly Block[],
  ) {
    this.temporaries = findTemporaries(owner, blocks);
    this.scalarParameters = findScalarParameters(owner);
  }

  private allocate(width: number, isTemporary = false): Slot {
    const storage = storageFor(width);
    const at = (isTemporary ? this.spare[storage].pop() : undefined) ?? this.frameBytes;
    if (at === this.frameBytes) this.frameBytes += bytesFor(storage);
    return { at, storage, width, isNegated: false };
  }

  private once(key: string, make: () => Slot): Slot {
    return cached(this.named, key, make);
  }

  /** A slot of the function's that is no register: the carry flag, or room for a step's own use. */
  scratch(name: string, width: number): Slot {
    return this.once(`${name} ${width}`, () => (name === 'carry' ? this.unwritten(width) : this.allocate(width)));
  }

  private unwritten(width: number): Slot {
    const slot = this.allocate(width);
    const last = this.unsettled.at(-1);
    if (last && last[0] + last[1] === slot.at) last[1] += bytesFor(slot.storage);
    else this.unsettled.push([slot.at, bytesFor(slot.storage)]);
    return slot;
  }

  /** One slot for each element of a vector register. */
  register(symbol: PtxSymbol): Slot[] {
    let slots = this.registers.get(symbol);
    if (slots) return slots;
    const type = symbol.declaration && dataType(symbol.declaration.type);
    if (!type || symbol.declaration!.dimensions.length > 0)
      throw new NotRunnable(`${symbol.name} is not a declared register`);
    const isTemporary = this.temporaries.has(symbol);
    slots = [];
    while (slots.length < symbol.declaration!.lanes) {
      slots.push(isTemporary ? this.allocate(type.width, true) : this.unwritten(type.width));
    }
    this.registers.set(symbol, slots);
    return slots;
  }

  /** Absent for a variable that lies in memory. */
  parameter(symbol: PtxSymbol): Slot | undefined {
    if (!this.scalarParameters.has(symbol)) return undefined;
    return cached(this.registers, symbol, () => [this.unwritten(8 * sizeOf(symbol))])[0];
  }

  /** Frees the slots that nothing after this instruction reads. */
  finish(instruction: Instruction): void {
    const { reads, writes } = decode(instruction);
    for (const symbols of [reads, writes]) {
      for (const symbol of symbols) {
        if (this.temporaries.get(symbol) !== instruction) continue;
        for (const { at, storage } of this.registers.get(symbol) ?? []) this.spare[storage].push(at);
        this.registers.delete(symbol);
      }
    }
  }

  constant(value: bigint | number, width: number): Slot {
    const storage = storageFor(width);
    const bits = BigInt.asUintN(storage, BigInt(value));
    return this.once(`${storage} ${bits}`, () => {
      this.constantBytes += bytesFor(storage);
      const slot = { at: -this.constantBytes, storage, width: storage, isNegated: false };
      this.constants.push({ slot, bits });
      return slot;
    });
  }

  constantWords(): Int32Array {
    const longs = new BigUint64Array(this.constantBytes / 8);
    for (const { slot, bits } of this.constants) {
      const [at, { storage }] = [(this.constantBytes + slot.at) / 8, slot];
      longs.fill(storage === 1 ? -bits : storage === 32 ? bits | (bits << 32n) : bits, at, at + bytesFor(storage) / 8);
      if (storage === 128) longs.fill(bits >> 64n, at + LANES, at + 2 * LANES);
    }
    return new Int32Array(longs.buffer);
  }

  private special(name: string, width: number): Slot {
    const [read, time] = [fixedSpecial(name), timeSpecial(name)];
    if (time) {
      const slot = this.scratch(name, 64);
      this.preludes.push((warp, mask, base) => {
        const now = time(warp);
        forEachLane(mask, (lane) => setNumber(base, slot, lane, now));
      });
      return slot;
    }
    if (name.startsWith('%reserved_smem')) this.layout.reserveShared();
    if (read === undefined) throw new NotRunnable(`${name} has no value here`);
    if (width === 1 ? variesByLane(name) : width > 64) throw new NotRunnable('an operand is not of its type');
    return this.once(`${name} ${storageFor(width)}`, () => {
      const slot = this.allocate(storageFor(width));
      const stride = slot.storage >> 5;
      const fillLanes: Compiled['starts'][0] = (warp, { base }) => {
        const { words } = heap;
        const first = (base + slot.at) >>> 2;
        if (stride > 1) words.fill(0, first, first + stride * LANES);
        for (let lane = 0; lane < LANES; lane++) words[first + stride * lane] = read(warp, lane);
      };
      this.starts.push(
        variesByLane(name) ? fillLanes : (warp, { base }) => fillWord(base, slot, ALL_LANES, read(warp, 0)),
      );
      return slot;
    });
  }

  /** Its offset in the function's part of the stack, unless it lies elsewhere. */
  stackOffsetOf(symbol: PtxSymbol): number | undefined {
    const { declaration, local } = symbol;
    if (!local || !declaration || !isOnStack(declaration)) return undefined;
    if (this.owner.entry && this.owner.parameters.includes(symbol)) return undefined;
    return cached(this.onStack, symbol, () => {
      const at = alignUp(this.stackBytes, Math.min(Math.max(alignmentOf(declaration), 4), STACK_ALIGNMENT));
      this.stackBytes = alignUp(at + sizeOf(symbol), 4);
      return at;
    });
  }

  /** The address of a variable or a function, in its own space unless `isGeneric`. */
  addressOf(symbol: PtxSymbol, offset: number, width: number, isGeneric = false): Slot {
    const onStack = this.stackOffsetOf(symbol);
    if (onStack === undefined) return this.constant(this.layout.addressOf(symbol, isGeneric) + offset, width);
    const from = onStack + offset + (isGeneric ? originOf('local') : 0);
    return this.once(`stack ${from} ${width}`, () => {
      const slot = this.allocate(width);
      this.starts.push((_, { base, stackStart }) => fillNumber(base, slot, stackStart + from));
      return slot;
    });
  }

  /** One slot for each item of a vector, a pair or a vector register; else one. `type` is that of an item. */
  all(operand: Operand | undefined, type: DataType = B32): Slot[] {
    switch (operand?.kind) {
      case 'vector':
      case 'pair':
        return operand.items.flatMap((item) => this.all(item, type));
      case 'name': {
        if (operand.symbol.kind !== 'register') return [this.addressOf(operand.symbol, 0, type.width)];
        const slots = this.register(operand.symbol);
        if (operand.negated && slots[0]!.width !== 1) break;
        if (operand.selector === undefined) return operand.negated ? [{ ...slots[0]!, isNegated: true }] : slots;
        const slot = operand.selector.length === 1 ? slots['xyzwrgba'.indexOf(operand.selector) % 4] : undefined;
        if (slot) return [slot];
        break;
      }
      case 'special':
        if (isVectorSpecial(operand.name))
          return [...'xyzw'].map((it) => this.special(`${operand.name}.${it}`, type.width));
        return [this.special(operand.name, type.width)];
      case 'sink':
        return [this.scratch('sink', type.width)];
      case 'integer':
      case 'float':
        return [this.constant(constantBits(operand, type), type.width)];
      case 'offset':
        if (operand.base.kind !== 'name' || operand.base.symbol.kind === 'register') break;
        return [this.addressOf(operand.base.symbol, Number(operand.offset), type.width)];
      case 'other': {
        const [array, index] = operand.text === '{}[{}]' ? operand.items : [];
        if (array?.kind !== 'name' || array.symbol.kind !== 'variable' || index?.kind !== 'integer') break;
        return [
          this.addressOf(array.symbol, Number(index.value) * elementBytes(array.symbol.declaration!), type.width),
        ];
      }
    }
    throw new NotRunnable('an operand is of a kind that it cannot take');
  }

  /** Exactly `count` slots, each a predicate just if `type` is. */
  exactly(count: number, operand: Operand | undefined, type: DataType = B32): Slot[] {
    const slots = this.all(operand, type);
    const fits = ({ storage }: Slot) => (type.width === 1 ? storage === 1 : storage >= storageFor(type.width));
    if (slots.length !== count || !slots.every(fits)) throw new NotRunnable('an operand is not of its size');
    return slots;
  }

  one(operand: Operand | undefined, type: DataType = B32): Slot {
    return this.exactly(1, operand, type)[0]!;
  }

  /** Throws unless every item is a register or `_`, since constants share their slots. */
  writable<Written extends Operand | undefined>(operand: Written): Written {
    const items = operand && 'items' in operand && operand.kind !== 'other' ? operand.items : [operand];
    const isRegister = (item?: Operand) =>
      item?.kind === 'sink' || (item?.kind === 'name' && item.symbol.kind === 'register');
    if (!items.every(isRegister)) throw new NotRunnable('its destination is not a register');
    return operand;
  }

  /** A parameter, an argument or a result. `type` is for a constant. */
  passed(operand: Operand, type?: DataType): Passed {
    const scalar = operand.kind === 'name' && this.parameter(operand.symbol);
    if (scalar) return { slots: [scalar], size: scalar.width / 8 };
    const offset = operand.kind === 'name' ? this.stackOffsetOf(operand.symbol) : undefined;
    if (offset !== undefined && operand.kind === 'name') return { offset, size: sizeOf(operand.symbol) };
    const slots = this.all(operand, type ?? dataType('b64'));
    return { slots, size: slots.length * Math.ceil(slots[0]!.width / 8) };
  }
}
