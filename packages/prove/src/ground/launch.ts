// The shapes of block that both sides accept.
import type { Both } from '@asmgold/base';
import type { PtxFunction } from '@asmgold/ptx';

export interface BlockShape {
  /** The most threads along x, y and z. */
  extents: readonly number[];
  /** Every block has exactly those. */
  isExact: boolean;
}

/** The greatest that the PTX ISA allows. */
export const ANY_BLOCK: BlockShape = { extents: [1024, 1024, 64], isExact: false };

const threadsIn = (extents: readonly number[]) => extents.reduce((all, extent) => all * extent);

/** Absent unless the kernel has one such directive, of a form that we know. */
function extentsOf({ entry, directives }: PtxFunction, name: 'reqntid' | 'maxntid'): number[] | undefined {
  const [directive, second] = directives.filter((each) => each.name === name);
  const extents = directive?.operands.map((each) => (each.kind === 'integer' ? Number(each.value) : 0)) ?? [];
  const isKnown = entry && !second && extents.length > 0 && extents.length <= 3 && extents.every((each) => each > 0);
  return isKnown ? ANY_BLOCK.extents.map((_, axis) => extents[axis] ?? 1) : undefined;
}

/** Absent where there is none. `.maxntid` bounds the number of threads, and no single extent. */
export function commonBlock(functions: Both<PtxFunction>): BlockShape | undefined {
  const declared = (name: 'reqntid' | 'maxntid') =>
    [functions.old, functions.new].map((fn) => extentsOf(fn, name)).filter((extents) => extents !== undefined);
  const most = Math.min(...declared('maxntid').map(threadsIn));
  const [required, other = required] = declared('reqntid');
  if (required === undefined) return { extents: ANY_BLOCK.extents.map((it) => Math.min(it, most)), isExact: false };
  if (String(required) !== String(other) || threadsIn(required) > most) return undefined;
  return required.every((it, axis) => it <= ANY_BLOCK.extents[axis]!)
    ? { extents: required, isExact: true }
    : ANY_BLOCK;
}
