// Checks a launch's sizes as the driver would.
import { declaredSizes, type PtxFunction } from '@asmgold/ptx';
import type { Triple } from '../machine/problems.js';
import type { Shape } from '../machine/state.js';
import type { Launch } from './types.js';
import { LaunchError } from './values.js';

const MOST_THREADS = 1024;
const MOST_BLOCKS_IN_CLUSTER = 16;
/** More than any GPU has so far. */
export const MOST_SHARED_BYTES = 2 ** 20;

export const volume = ([x, y, z]: Triple): number => x * y * z;

const tripleOf = ([x = 1, y = 1, z = 1]: readonly number[]): Triple => [x, y, z];

function checked(sizes: readonly number[], path: string, most: Triple): Triple {
  const triple = tripleOf(sizes);
  const at = triple.findIndex((size, index) => !Number.isInteger(size) || size < 1 || size > most[index]!);
  if (at !== -1) throw new LaunchError(`${path}[${at}]`, `must be from 1 to ${most[at]}`);
  return triple;
}

export function shapeOf(launch: Launch, kernel: PtxFunction, staticSharedBytes: number): Shape {
  const grid = checked(launch.grid, 'grid', [2 ** 31 - 1, 65535, 65535]);
  const block = checked(launch.block, 'block', [MOST_THREADS, MOST_THREADS, 64]);
  const [exact, most] = [declaredSizes(kernel, 'reqntid'), declaredSizes(kernel, 'maxntid')];
  if (exact && String(exact) !== String(block))
    throw new LaunchError('block', `the kernel's .reqntid is ${exact.join(', ')}`);
  const limit = Math.min(most ? volume(most) : MOST_THREADS, MOST_THREADS);
  if (volume(block) > limit) {
    throw new LaunchError(
      'block',
      `has ${volume(block)} threads, and ${most ? "the kernel's .maxntid allows" : 'the most is'} ${limit}`,
    );
  }

  const declared = declaredSizes(kernel, 'reqnctapercluster');
  const cluster = checked(launch.cluster ?? declared ?? [1], 'cluster', grid);
  if (declared && String(declared) !== String(cluster)) {
    throw new LaunchError('cluster', `the kernel's .reqnctapercluster is ${declared.join(', ')}`);
  }
  const [mostBlocks] = declaredSizes(kernel, 'maxclusterrank') ?? [];
  // A bound of 0 is none.
  if (mostBlocks && volume(cluster) > mostBlocks)
    throw new LaunchError('cluster', `the kernel's .maxclusterrank is ${mostBlocks}`);
  if (volume(cluster) > MOST_BLOCKS_IN_CLUSTER)
    throw new LaunchError('cluster', `has over ${MOST_BLOCKS_IN_CLUSTER} blocks`);
  if (grid.some((size, at) => size % cluster[at]! !== 0)) {
    throw new LaunchError('grid', `must be a multiple of the cluster, which is ${cluster.join(', ')}`);
  }
  const { sharedBytes: dynamicSharedBytes = 0 } = launch;
  if (dynamicSharedBytes > MOST_SHARED_BYTES)
    throw new LaunchError('sharedBytes', `must be at most ${MOST_SHARED_BYTES}`);
  return {
    grid,
    block,
    cluster,
    isClustered: (launch.cluster ?? declared) !== undefined,
    staticSharedBytes,
    dynamicSharedBytes,
  };
}
