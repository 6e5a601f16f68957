import type { Decoded, Routine } from '@asmgold/isa';
import { atomic, fence, load, store } from './accesses.js';
import { barrier } from './barriers.js';
import { bulkCopy, clear, signallingStore, tensorMap } from './bulk.js';
import { call, ending } from './calls.js';
import { smallCopy } from './copies.js';
import { has, type Lower } from './lowering.js';
import { moveMatrix, multiply, transferMatrix, warpMatrix } from './matrices.js';
import { memoryBarrier } from './mbarrier.js';
import { allocateOnStack, createPolicy, getRank, hint, mapAddress, restoreStack, saveStack, sleep } from './others.js';
import { pure } from './pure.js';
import { activeMask, elect, match, reduce, shuffle, vote } from './warp-wide.js';
import { warpgroup } from './warpgroup.js';

const ROUTINES: Record<Routine, Lower> = {
  barrier,
  mbarrier: memoryBarrier,
  shuffle,
  vote,
  match,
  reduce,
  'active mask': activeMask,
  elect,
  'load matrix': transferMatrix,
  'store matrix': transferMatrix,
  'move matrix': moveMatrix,
  mma: multiply,
  wmma: warpMatrix,
  wgmma: warpgroup,
  copy: (lowering) => (has(lowering, 'bulk') ? bulkCopy : smallCopy)(lowering),
};

const unlessAsync =
  (lower: Lower): Lower =>
  (lowering) =>
    (has(lowering, 'async') ? signallingStore : has(lowering, 'bulk') ? clear : lower)(lowering);

/** The instructions that are not pure, and for which the table names no routine. */
const EFFECTS = new Map(
  Object.entries<Lower>({
    'ld ldu': load,
    st: unlessAsync(store),
    'atom red': unlessAsync(atomic),
    'membar fence': fence,
    call,
    'ret exit trap brkpt': ending,
    nanosleep: sleep,
    'prefetch prefetchu applypriority discard pmevent setmaxnreg griddepcontrol': hint,
    createpolicy: createPolicy,
    mapa: mapAddress,
    getctarank: getRank,
    alloca: allocateOnStack,
    stacksave: saveStack,
    stackrestore: restoreStack,
    tensormap: tensorMap,
  }).flatMap(([opcodes, lower]) => opcodes.split(' ').map((opcode) => [opcode, lower] as const)),
);

export function loweringOf({ meaning, semantics, instruction }: Decoded): Lower | undefined {
  if (meaning || semantics.entry.forRuns) return pure;
  return semantics.routine ? ROUTINES[semantics.routine] : EFFECTS.get(instruction.opcode);
}
