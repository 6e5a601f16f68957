// A generic address is a window's number times 2^38, plus an offset. So every address that can be valid fits a double.
import type { Space } from '@asmgold/isa';

export const WINDOW_BYTES = 2 ** 38;

export const WINDOW = {
  local: 1,
  shared: 2,
  const: 3,
  param: 4,
  code: 5,
  heap: 6,
  workspace: 7,
  results: 8,
  firstBuffer: 256,
  firstVariable: 2 ** 14,
};

export const WINDOWS = 2 ** 15;

/** A buffer starts this far into its window, so that an access before its start still names it. */
export const BUFFER_START = 2 ** 36;

export const MAX_BUFFER_BYTES = 2 ** 37;

/** The generic address of a space's address 0. */
export function originOf(space: Space): number {
  if (space === 'global') return 0;
  return WINDOW[space === 'shared::cluster' ? 'shared' : space] * WINDOW_BYTES;
}

export const bufferAddress = (window: number): number => window * WINDOW_BYTES + BUFFER_START;

/** A shared address in another block of the cluster has that block's rank, plus one, from this bit up. */
export const RANK_SHIFT = 24;

export const ownPart = (sharedAddress: number): number => sharedAddress & ((1 << RANK_SHIFT) - 1);

/** Each `.const` variable has this many bits of address to itself. */
export const CONST_SHIFT = 17;

/** A kernel's parameters lie from here in the `.param` space. Lower addresses are those of calls, on the stack. */
export const KERNEL_PARAMETERS = 2 ** 30;

export const alignUp = (value: number, alignment: number): number => Math.ceil(value / alignment) * alignment;

/** The stacks of a warp's lanes share one region, and take turns by the 32 bytes of the widest access. */
export const stackOffset = (lane: number, address: number): number => ((address & ~31) + lane) * 32 + (address & 31);

export const stackAddress = (offset: number): number => ((offset >>> 10) << 5) + (offset & 31);

/** Address 0 is on no stack. */
export const STACK_START = 32;

/** The most local memory that a GPU gives a thread. */
export const MOST_STACK_BYTES = 512 * 1024;

/** The system's part of shared memory, which is there only for a kernel that asks where it is. */
export const RESERVED_SHARED = { start: 512, size: 512 };
