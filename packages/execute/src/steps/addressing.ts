import type { Space } from '@asmgold/isa';
import type { Operand } from '@asmgold/ptx';
import { heap } from '../core/heap.js';
import { LANES } from '../lanes.js';
import { getNumber, getWord, type Slot } from '../machine/slots.js';
import { originOf } from '../memory/addresses.js';
import { type Lowering, required } from './lowering.js';

/** `[base+offset]`. Outside global memory only the low 32 bits count, and `origin` makes them generic. */
export interface Address {
  slot: Slot;
  offset: number;
  origin: number;
}

export function addressFrom({ operands }: Lowering, operand: Operand | undefined, space: string | undefined): Address {
  const { base, offset } = required(operand?.kind === 'address' && operand, 'an operand is not an address');
  if (base?.kind === 'name' && base.symbol.kind !== 'register') {
    return { slot: operands.addressOf(base.symbol, 0, 64, true), offset: Number(offset), origin: 0 };
  }
  const slot = base ? operands.one(base) : operands.constant(offset, 64);
  required(slot.storage <= 64);
  return { slot, offset: base ? Number(offset) : 0, origin: originOf((space?.split('::')[0] ?? 'global') as Space) };
}

export function addressAt({ slot, offset, origin }: Address, base: number, lane: number): number {
  return origin === 0 ? getNumber(base, slot, lane) + offset : origin + ((getWord(base, slot, lane) + offset) >>> 0);
}

export function fillAddresses({ slot, offset, origin }: Address, base: number, mask: number): void {
  const { words, addresses } = heap;
  const first = (base + slot.at) >>> 2;
  const stride = slot.storage >> 5;
  const isWide = origin === 0 && stride > 1;
  for (let lane = 0; lane < LANES; lane++) {
    if (((mask >>> lane) & 1) === 0) continue;
    const low = words[first + stride * lane]!;
    addresses[lane] = isWide
      ? words[first + 2 * lane + 1]! * 2 ** 32 + (low >>> 0) + offset
      : origin + ((low + offset) >>> 0);
  }
}
