// Where the variables and functions that a kernel can reach lie.
import { cached, InputError } from '@asmgold/base';
import { alignmentOf, type DataType, dataType, elementBytes, floatValue, literalBits } from '@asmgold/isa';
import {
  type Declaration,
  hasBody,
  type Operand,
  type PtxFunction,
  type PtxModule,
  type PtxSymbol,
  symbolsOf,
  type Variable,
} from '@asmgold/ptx';
import { PAGE_BYTES } from '../core/heap.js';
import { hash } from '../hash.js';
import { floatBytes, littleEndian } from '../launch/elements.js';
import type { Placed } from '../launch/values.js';
import {
  alignUp,
  bufferAddress,
  CONST_SHIFT,
  KERNEL_PARAMETERS,
  originOf,
  RESERVED_SHARED,
  WINDOW,
  WINDOW_BYTES,
  WINDOWS,
} from '../memory/addresses.js';
import type { RegionPlan } from '../memory/region.js';
import { NotRunnable } from '../unsupported.js';

/** The first kilobyte is the system's on recent GPUs, and so a null pointer faults. */
const SHARED_START = 1024;
/** At least this is left free after each shared variable, so that running off its end is seen. */
const SHARED_GAP = 128;
/** The driver allocates by this much. */
const GLOBAL_GRAIN = 512;

export function sizeOf({ declaration, initializer }: PtxSymbol): number {
  const { dimensions } = declaration!;
  const first =
    dimensions.length > 0 && (dimensions[0] ?? (initializer?.kind === 'vector' ? initializer.items.length : 0));
  return (
    dimensions.slice(1).reduce((size: number, extent = 0) => size * extent, first === false ? 1 : first) *
    elementBytes(declaration!)
  );
}

export interface DeviceVariable extends RegionPlan {
  symbol: PtxSymbol;
}

/** What a module's kernels have in common. */
export class Definitions {
  readonly items = new Map<PtxSymbol, PtxFunction | Variable>();
  /** Those that the host can write. */
  readonly variableNames = new Set<string>();

  constructor(readonly module: PtxModule) {
    for (const item of module.items) {
      if (item.kind === 'variable' || (item.kind === 'function' && hasBody(item))) this.items.set(item.symbol, item);
      if (item.kind === 'variable' && ['global', 'const'].includes(item.declaration.space))
        this.variableNames.add(item.symbol.name);
    }
    for (const item of module.items) {
      const [alias, target] = item.kind === 'directive' && item.name === 'alias' ? item.operands : [];
      const aliased = target?.kind === 'name' && this.items.get(target.symbol);
      if (alias?.kind === 'name' && aliased) this.items.set(alias.symbol, aliased);
    }
  }
}

export class Layout {
  readonly functions: PtxFunction[] = [];
  /** `.global` and `.const`. */
  readonly variables: DeviceVariable[] = [];
  readonly shared: RegionPlan[] = [];
  /** Where dynamic shared memory starts, with its first name. */
  readonly dynamic: { name: string | undefined; address: number };
  readonly parameters: { symbol: PtxSymbol; at: number; size: number }[] = [];
  readonly functionsByAddress = new Map<number, PtxSymbol>();
  private readonly initial = new Map<PtxSymbol, Placed[]>();
  /** Each in its own space. */
  private readonly addresses = new Map<PtxSymbol, number>();

  constructor(
    readonly definitions: Definitions,
    kernel: PtxFunction,
  ) {
    const reached = new Set([kernel.symbol]);
    const isWanted = ({ kind, local, declaration }: PtxSymbol) =>
      kind === 'variable' ? !local || !isOnStack(declaration!) : kind === 'function';
    for (const symbol of reached) {
      const item = definitions.items.get(symbol);
      if (item?.kind === 'function' && item.symbol === symbol) this.functions.push(item);
      if (item) for (const other of symbolsOf(item, isWanted)) reached.add(other);
    }
    const inSpace = (space: string) => [...reached].filter(({ declaration }) => declaration?.space === space);
    this.dynamic = this.placeShared(inSpace('shared'));
    this.placeVariables(inSpace('global'), inSpace('const'));
    for (const [symbol, place] of placedByName(
      [...reached].filter(({ kind }) => kind === 'function'),
      2 ** 24,
    )) {
      this.addresses.set(symbol, WINDOW.code * WINDOW_BYTES + 16 * place);
      this.functionsByAddress.set(this.addresses.get(symbol)!, symbol);
    }
    let end = 0;
    for (const symbol of kernel.parameters) {
      const at = alignUp(end, alignmentOf(symbol.declaration!));
      this.parameters.push({ symbol, at, size: sizeOf(symbol) });
      if (kernel.entry) this.addresses.set(symbol, KERNEL_PARAMETERS + at);
      end = at + sizeOf(symbol);
    }
  }

  private placeShared(symbols: PtxSymbol[]): Layout['dynamic'] {
    const isDynamic = (symbol: PtxSymbol) =>
      symbol.declaration!.linkage === 'extern' && symbol.declaration!.dimensions.includes(undefined);
    let end = SHARED_START;
    for (const symbol of symbols.filter((each) => !isDynamic(each)).sort((a, b) => a.id - b.id)) {
      const alignment = alignmentOf(symbol.declaration!);
      const at = alignUp(end, Math.max(alignment, PAGE_BYTES));
      // Compilers widen a load as far as the alignment makes safe.
      const size = alignUp(sizeOf(symbol), Math.min(alignment, 16));
      this.addresses.set(symbol, at);
      this.shared.push({ space: 'shared', name: symbol.name, address: originOf('shared') + at, size, slack: 0 });
      end = at + size + SHARED_GAP;
    }
    const dynamic = symbols.filter(isDynamic);
    const at = alignUp(end, Math.max(SHARED_START, ...dynamic.map(({ declaration }) => alignmentOf(declaration!))));
    for (const symbol of dynamic) this.addresses.set(symbol, at);
    return { name: dynamic[0]?.name, address: originOf('shared') + at };
  }

  reserveShared(): void {
    const address = originOf('shared') + RESERVED_SHARED.start;
    if (this.shared[0]?.address !== address)
      this.shared.unshift({ space: 'shared', name: 'reserved', address, size: RESERVED_SHARED.size, slack: 0 });
  }

  private placeVariables(globals: PtxSymbol[], constants: PtxSymbol[]): void {
    const add = (symbol: PtxSymbol, space: 'global' | 'const', at: number) => {
      const size = sizeOf(symbol);
      this.addresses.set(symbol, at);
      const slack = alignUp(size, GLOBAL_GRAIN) - size;
      this.variables.push({ symbol, space, name: symbol.name, address: originOf(space) + at, size, slack });
    };
    for (const [symbol, place] of placedByName(globals, WINDOWS - WINDOW.firstVariable)) {
      add(symbol, 'global', bufferAddress(WINDOW.firstVariable + place));
    }
    for (const [symbol, place] of placedByName(constants, 2 ** (31 - CONST_SHIFT) - 1)) {
      add(symbol, 'const', (place + 1) << CONST_SHIFT);
    }
  }

  /** In its own space, unless `isGeneric`. */
  addressOf(symbol: PtxSymbol, isGeneric = false): number {
    const address = this.addresses.get(symbol);
    if (address === undefined) throw new NotRunnable(`${symbol.name} is not defined in this module`);
    const space = symbol.declaration?.space;
    const hasWindow = space === 'shared' || space === 'const' || space === 'param';
    return address + (isGeneric && hasWindow ? originOf(space) : 0);
  }

  private initialBits(value: Operand, declaration: Declaration, isGeneric = false): bigint {
    if (value.kind === 'name') return BigInt(this.addressOf(value.symbol, isGeneric));
    if (value.kind === 'offset') return this.initialBits(value.base, declaration, isGeneric) + value.offset;
    if (value.kind !== 'other') return constantBits(value, dataType(declaration.type));
    const [, mask] = /^(0x\w+)\(/.exec(value.text) ?? [];
    if (value.items.length !== 1 || !(mask || value.text.startsWith('generic'))) throw new NotRunnable();
    const bits = this.initialBits(value.items[0]!, declaration, isGeneric || !mask);
    return mask ? (bits & BigInt(mask)) / (BigInt(mask) & -BigInt(mask)) : bits;
  }

  initialBytes(symbol: PtxSymbol): Placed[] {
    return cached(this.initial, symbol, () => (symbol.initializer ? this.encode(symbol, sizeOf(symbol)) : []));
  }

  /** An inner list that is short leaves zeros. */
  private encode({ declaration, initializer }: PtxSymbol, size: number): Placed[] {
    const width = elementBytes(declaration!) / declaration!.lanes;
    const extents = [...declaration!.dimensions.slice(1), declaration!.lanes] as number[];
    const bytes = new Uint8Array(size);
    const pending: [Operand, at: number, depth: number][] = [
      [initializer!, 0, declaration!.dimensions.length > 0 ? 0 : 1],
    ];
    for (const [value, at, depth] of pending) {
      if (value.kind !== 'vector') {
        if (at + width <= size) bytes.set(littleEndian(this.initialBits(value, declaration!), width), at);
        continue;
      }
      const inner = extents.slice(depth).reduce((product, extent) => product * extent, width);
      for (const [index, item] of value.items.entries()) {
        pending.push([item, at + index * (item.kind === 'vector' ? inner : width), depth + 1]);
      }
    }
    return [{ at: 0, bytes }];
  }
}

export const isOnStack = ({ space }: Declaration): boolean => space === 'local' || space === 'param';

/** By a hash of the name, so that two builds of one module mostly agree on an address. */
function placedByName(symbols: readonly PtxSymbol[], places: number): Map<PtxSymbol, number> {
  if (symbols.length > places) throw new InputError(`a kernel may reach at most ${places} variables of one space`);
  const taken = new Set<number>();
  return new Map(
    symbols.map((symbol) => {
      let place = ([...symbol.name].reduce((bits, char) => hash(bits, char.charCodeAt(0)), 0) >>> 0) % places;
      while (taken.has(place)) place = (place + 1) % places;
      taken.add(place);
      return [symbol, place];
    }),
  );
}

/** The bits of a literal. Where the table does not know the type, they are as written. */
export function constantBits(operand: Operand, type: DataType | undefined): bigint {
  const bits = literalBits(operand, type);
  if (bits !== undefined) return bits;
  if (operand.kind !== 'integer' && operand.kind !== 'float') throw new NotRunnable();
  const format = type?.packing === 1 ? type.format : undefined;
  if (format !== 'f16' && format !== 'bf16' && format !== 'f32' && format !== 'f64') {
    return operand.kind === 'integer' ? operand.value : operand.bits;
  }
  const value = operand.kind === 'integer' ? Number(operand.value) : floatValue(operand.bits, operand.width);
  return floatBytes(format, value).reduceRight((all, byte) => (all << 8n) | BigInt(byte), 0n);
}
