// The special registers that a run can give a value.
import { lanesBelow } from '../lanes.js';
import { coordinates, type Triple } from '../machine/problems.js';
import type { Warp } from '../machine/state.js';
import { bufferAddress, RESERVED_SHARED, WINDOW } from '../memory/addresses.js';

type Read<T> = (warp: Warp, lane: number) => T;

const perCluster = (sizes: Triple, { machine }: Warp) =>
  sizes.map((size, at) => Math.floor(size / machine.shape.cluster[at]!));

const VECTORS = new Map<string, Read<readonly number[]>>([
  ['%tid', (warp, lane) => coordinates(32 * warp.index + lane, warp.machine.shape.block)],
  ['%ntid', ({ machine }) => machine.shape.block],
  ['%ctaid', ({ block }) => block.position],
  ['%nctaid', ({ machine }) => machine.shape.grid],
  ['%clusterid', (warp) => perCluster(warp.block.position, warp)],
  ['%nclusterid', (warp) => perCluster(warp.machine.shape.grid, warp)],
  ['%cluster_ctaid', ({ block, machine }) => coordinates(block.rank, machine.shape.cluster)],
  ['%cluster_nctaid', ({ machine }) => machine.shape.cluster],
]);

const MULTIPROCESSORS = 128;

const SCALARS = new Map<string, Read<number>>([
  ['WARP_SZ', () => 32],
  ['%laneid', (_, lane) => lane],
  ['%warpid', ({ index }) => index],
  ['%nwarpid', () => 64],
  ['%smid', ({ order }) => order.block.id % MULTIPROCESSORS],
  ['%nsmid', () => MULTIPROCESSORS],
  ['%gridid', () => 1],
  ['%lanemask_eq', (_, lane) => (1 << lane) >>> 0],
  ['%lanemask_lt', (_, lane) => lanesBelow(lane) >>> 0],
  ['%lanemask_le', (_, lane) => lanesBelow(lane + 1) >>> 0],
  ['%lanemask_gt', (_, lane) => ~lanesBelow(lane + 1) >>> 0],
  ['%lanemask_ge', (_, lane) => ~lanesBelow(lane) >>> 0],
  ['%is_explicit_cluster', ({ machine }) => Number(machine.shape.isClustered)],
  ['%cluster_ctarank', ({ block }) => block.rank],
  ['%cluster_nctarank', ({ block }) => block.cluster.blocks.length],
  ['%dynamic_smem_size', ({ machine }) => machine.shape.dynamicSharedBytes],
  ['%total_smem_size', ({ machine: { shape } }) => shape.staticSharedBytes + shape.dynamicSharedBytes],
  ['%current_graph_exec', () => 0],
  // Cooperative groups find the driver's scratch memory through these, so every launch is a cooperative one.
  ['%envreg1', () => Math.floor(bufferAddress(WINDOW.workspace) / 2 ** 32)],
  ['%envreg2', () => 0],
  ...['begin', '0', '1'].map((name) => [`%reserved_smem_offset_${name}`, () => RESERVED_SHARED.start] as const),
  ['%reserved_smem_offset_end', () => RESERVED_SHARED.start + RESERVED_SHARED.size],
  ['%reserved_smem_offset_cap', () => RESERVED_SHARED.size],
]);

export const isVectorSpecial = (name: string): boolean => VECTORS.has(name);

export const variesByLane = (name: string): boolean => /^%(?:tid|lane)/.test(name);

export function fixedSpecial(name: string): Read<number> | undefined {
  const [vector = '', component] = name.split('.');
  const read = VECTORS.get(vector);
  if (read === undefined || component === undefined) return SCALARS.get(name);
  const at = 'xyzwrgba'.indexOf(component) % 4;
  if (name === '%tid.x') return (warp, lane) => (32 * warp.index + lane) % warp.machine.shape.block[0];
  if (name === '%tid.y')
    return ({ index, machine: { shape } }, lane) => Math.floor((32 * index + lane) / shape.block[0]) % shape.block[1];
  return (warp, lane) => read(warp, lane)[at] ?? 0;
}

class Stopwatch {
  reads = 0;
}

/**
 * Time passes only when it is read. It does not follow the instructions, so that two builds of a kernel read the same
 * times, and it starts from the seed, so that a result that depends on it can be told.
 */
export function timeSpecial(name: string): ((warp: Warp) => number) | undefined {
  if (!/^%(?:clock(?:_hi|64)?|globaltimer(?:_lo|_hi)?)$/.test(name)) return undefined;
  const unit = name.endsWith('_hi') ? 2 ** 32 : 1;
  return ({ state, machine }) => Math.floor((++state.get(Stopwatch).reads * (1000 + (machine.junk & 1023))) / unit);
}
