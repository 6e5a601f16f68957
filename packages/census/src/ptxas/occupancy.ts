// How many warps of a kernel fit on one multiprocessor, as a share of the most that it holds. With 40 registers, a
// warp takes 1,280 of a partition's 16,384, so 4 x 12 warps fit: 6 blocks of 256 threads, and 75% of sm_80's 64.
import { declaredSizes, type PtxFunction } from '@asmgold/ptx';
import type { PtxasFigures } from './log.js';

type Multiprocessor = [warps: number, blocks: number, sharedKb: number];

/** By compute capability, as CUDA's own headers give them. */
const MULTIPROCESSORS: Record<number, Multiprocessor> = {
  60: [64, 32, 64],
  61: [64, 32, 96],
  62: [64, 32, 64],
  70: [64, 32, 96],
  75: [32, 16, 64],
  80: [64, 32, 164],
  86: [48, 16, 100],
  87: [48, 16, 164],
  88: [48, 16, 100],
  89: [48, 24, 100],
  90: [64, 32, 228],
  100: [64, 32, 228],
  103: [64, 32, 228],
  110: [48, 24, 228],
  120: [48, 24, 100],
  121: [48, 24, 100],
};
const REGISTERS = 65_536;
const REGISTER_UNIT = 256;
const WARP = 32;
const USUAL_THREADS = 256;

const roundUp = (count: number, unit: number) => Math.ceil(count / unit) * unit;

/** In percent. Undefined for an architecture that is not known here. */
export function occupancyOf(
  architecture: string,
  threads: number,
  registers: number,
  sharedBytes: number,
): number | undefined {
  const capability = Number(/\d+/.exec(architecture)?.[0]);
  if (!MULTIPROCESSORS[capability]) return undefined;
  const [mostWarps, mostBlocks, sharedKb] = MULTIPROCESSORS[capability];
  const warps = Math.ceil(threads / WARP);
  const partitions = capability === 60 ? 2 : 4;
  const warpsByRegisters = partitions * Math.floor(REGISTERS / partitions / roundUp(registers * WARP, REGISTER_UNIT));
  // From sm_80 on, the driver keeps a kilobyte for each block.
  const blockBytes = capability >= 80 ? roundUp(sharedBytes + 1024, 128) : roundUp(sharedBytes, 256);
  const limits = [mostWarps / warps, mostBlocks, warpsByRegisters / warps, (sharedKb * 1024) / blockBytes];
  return Math.round((100 * Math.floor(Math.min(...limits)) * warps) / mostWarps);
}

/** For the block that the kernel asks for, or else that of `launch`, or else 256 threads. */
export function withOccupancy(
  figures: PtxasFigures,
  kernel: PtxFunction | undefined,
  launch: { block?: readonly number[]; sharedBytes?: number } = {},
): PtxasFigures {
  const { architecture, registers, sharedBytes = 0 } = figures;
  if (architecture === undefined || registers === undefined) return figures;
  const declared = kernel && (declaredSizes(kernel, 'reqntid') ?? declaredSizes(kernel, 'maxntid'));
  const threads = (declared ?? launch.block ?? [USUAL_THREADS]).reduce((product, size) => product * size);
  const occupancy = occupancyOf(architecture, threads, registers, sharedBytes + (launch.sharedBytes ?? 0));
  return occupancy === undefined ? figures : { ...figures, occupancy, threads };
}
