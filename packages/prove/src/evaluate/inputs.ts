// The values that a thread starts with.
import { dataType } from '@asmgold/isa';
import type { PtxSymbol } from '@asmgold/ptx';
import type { Graph, Memory, Term } from '@asmgold/terms';
import { affine, bitLength, resize, trailingZeros } from '@asmgold/terms';
import { sizeOf } from './storage.js';

/** The greatest values that the PTX ISA allows. */
const SPECIAL_MAX = new Map([
  ['%tid.x', 1023n],
  ['%tid.y', 1023n],
  ['%tid.z', 63n],
  ['%ntid.x', 1024n],
  ['%ntid.y', 1024n],
  ['%ntid.z', 64n],
  ['%ctaid.x', 2n ** 31n - 2n],
  ['%ctaid.y', 65534n],
  ['%ctaid.z', 65534n],
  ['%nctaid.x', 2n ** 31n - 1n],
  ['%nctaid.y', 65535n],
  ['%nctaid.z', 65535n],
  ['%laneid', 31n],
]);

export function specialRegister(graph: Graph, name: string): Term {
  const max = SPECIAL_MAX.get(name);
  if (/^%(?:tid|laneid)/.test(name) && max !== undefined) return graph.index(name, max);
  return max === undefined ? graph.input(name, 64) : graph.input(name, bitLength(max), max);
}

/** A shared address is an offset into a window that 32 bits cover. */
export const SHARED_ADDRESS_WIDTH = 32;

/** The address of a variable or a function, which is a multiple of the variable's alignment. */
export function addressOf(graph: Graph, memory: Memory, { declaration }: PtxSymbol, key: string): Term {
  if (declaration === undefined) return graph.input(`&${key}`, 64);
  const { space, align, type, linkage } = declaration;
  const width = space === 'shared' ? SHARED_ADDRESS_WIDTH : 64;
  // Textures and their kin are named by handles, and another module decides where its variables lie.
  const zeros = dataType(type) && linkage !== 'extern' && align ? Math.min(trailingZeros(BigInt(align)), 12) : 0;
  const aligned = resize(graph, graph.input(`&${key} ${space} ${zeros}`, width - zeros), width);
  const address = affine(graph, width, aligned, 1n << BigInt(zeros));
  const bytes = sizeOf(declaration);
  if (bytes !== undefined && linkage !== 'extern')
    memory.declare(address, { space, bytes, align: align ?? sizeOf({ ...declaration, dimensions: [] })! });
  return address;
}
