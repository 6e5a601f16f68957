// The values that a thread starts with.
import { alignmentOf, dataType } from '@asmgold/isa';
import type { PtxSymbol } from '@asmgold/ptx';
import type { Graph, Memory, Term } from '@asmgold/terms';
import { affine, bitLength, resize, trailingZeros } from '@asmgold/terms';
import type { BlockShape } from '../ground/launch.js';
import { sizeOf } from './storage.js';

/** The greatest values that the PTX ISA allows. */
const SPECIAL_MAX = new Map([
  ['%ctaid.x', 2n ** 31n - 2n],
  ['%ctaid.y', 65534n],
  ['%ctaid.z', 65534n],
  ['%nctaid.x', 2n ** 31n - 1n],
  ['%nctaid.y', 65535n],
  ['%nctaid.z', 65535n],
]);

const THREAD_INDEXES = ['%tid.x', '%tid.y', '%tid.z'];
const BLOCK_EXTENTS = ['%ntid.x', '%ntid.y', '%ntid.z'];

export function specialRegister(graph: Graph, name: string, { extents, isExact }: BlockShape): Term {
  if (name === '%laneid') return graph.index(name, 31n);
  const threads = extents[THREAD_INDEXES.indexOf(name)];
  if (threads) return graph.index(name, BigInt(threads - 1));
  const extent = extents[BLOCK_EXTENTS.indexOf(name)];
  if (extent && isExact) return graph.constant(32, BigInt(extent));
  const max = extent ? BigInt(extent) : SPECIAL_MAX.get(name);
  return max === undefined ? graph.input(name, 64) : graph.input(name, bitLength(max), max);
}

export const isParameterWord = ({ kind, name }: Term): boolean => kind === 'input' && name.startsWith('parameter ');

export const parameterWord = (graph: Graph, position: number, word: number, width: number): Term =>
  graph.input(`parameter ${position}+${word}`, width);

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
  const bytes = linkage === 'extern' ? undefined : sizeOf(declaration);
  if (bytes !== undefined) memory.declare(address, { space, bytes, align: alignmentOf(declaration) });
  return address;
}
