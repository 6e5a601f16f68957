// What stands between two places in a function, as ptxas sees it. The code is gone through once, in reverse post-order,
// and a clock ticks at each obstacle:
//
//   @p st [a], x                  a branch: it makes one of the guard
//   @p bra L;  st [a], x;  L:     a branch, and another where the ways join
//   @p bra L;  mov t, x;  L:      a doubt: the arms may turn out alike, or become a select
//   @yes st [a], x                a doubt, where `yes` comes from literals: it may know the guard
import { type Block, successorsOf } from '@asmgold/ir';
import { type Category, type Decoded, isApproximate } from '@asmgold/isa';
import type { Code } from './code.js';
import { Landings, type LiveCode } from './live-code.js';
import type { IsSettled } from './settled.js';

const STRAIGHT = new Set<Category>(['load', 'store', 'atomic', 'barrier', 'warp']);
const NARROW_INTEGERS = new Set(['s4', 'u4', 'b1']);
const STRAIGHT_OPCODES = new Set(['mma', 'cp']);

/** It may keep such a variable in registers, or drop it. */
export const isPrivateStore = ({ semantics: { effect, space } }: Decoded): boolean =>
  effect === 'store' && (space === 'local' || space?.startsWith('param') === true);

/** Whether ptxas makes a branch or a call of an instruction; absent where we do not know. */
function branches(decoded: Decoded, isSettled: IsSettled): boolean | undefined {
  const { instruction, semantics } = decoded;
  const { opcode, effect, category, rounding, types, words, scope, order, shape } = semantics;
  if (opcode === 'rsqrt' && types[0]?.width === 64 && !words.includes('ftz')) return undefined;
  if (category === 'division' || opcode === 'sqrt') {
    if (rounding === undefined) return types[0]?.name === 'u32' ? false : undefined;
    if (isApproximate(rounding)) return false;
    return decoded.reads.every(isSettled) ? undefined : true;
  }
  // It writes out a routine for these, on some targets.
  if (opcode === 'bfind' && types[0]?.width === 64) return undefined;
  if (opcode === 'mma' && (shape === 'm8n8k4' || words.some((word) => NARROW_INTEGERS.has(word)))) return undefined;
  if (effect === 'none' || effect === 'control') return false;
  if (opcode === 'membar' || opcode === 'fence')
    return words.every((word) => word === 'gl' || word === scope || word === order) ? true : undefined;
  if (instruction.guard) return isSettled(instruction.guard.symbol) || isPrivateStore(decoded) ? undefined : true;
  return STRAIGHT.has(category) || STRAIGHT_OPCODES.has(opcode) ? false : undefined;
}

const isLatch = (block: Block) => successorsOf(block).some(({ index }) => index <= block.index);
export const isHeader = (block: Block): boolean => block.predecessors.some(({ index }) => index >= block.index);
const joinsForwards = (block: Block) => block.predecessors.filter(({ index }) => index < block.index).length > 1;

/** The blocks whose branch ptxas may drop: it may know the guard, or its arms or its loop do nothing that lasts. */
function findDroppable(code: Code, live: LiveCode, isSettled: IsSettled): Set<Block> {
  const isQuiet = (decoded: Decoded) =>
    !live.has(decoded) ||
    decoded.semantics.opcode === 'bra' ||
    isPrivateStore(decoded) ||
    (decoded.semantics.effect === 'none' && !branches(decoded, isSettled));
  const landings = new Landings();
  const droppable = new Set<Block>();
  /** By index: the last block up to that one which does something that lasts. */
  const lastLoud: number[] = [];
  code.blocks.forEach((instructions, { index }) => {
    lastLoud[index] = instructions.every(isQuiet) ? (lastLoud[index - 1] ?? -1) : index;
  });
  for (const block of [...code.blocks.keys()].reverse()) {
    const { exit, index } = block;
    const parts = landings.add(block, () => lastLoud[index] !== index);
    const endsQuietLoop = successorsOf(block).some(
      (header) => header.index <= index && header.index > lastLoud[index]!,
    );
    if (exit?.guard && (isSettled(exit.guard.symbol) || (exit.opcode === 'bra' && !parts) || endsQuietLoop))
      droppable.add(block);
  }
  return droppable;
}

export class Obstacles {
  now = 0;
  /** The time of the last that is sure to be a branch, on every way here. */
  lastBranch = 0;
  /** The same, of those that stay however loops are unrolled. */
  lastFirmBranch = 0;
  /** The time of the last start or end of a loop. */
  lastLoop = 0;
  /** For each opcode that may or may not make a branch, the time of its last. */
  readonly doubts = new Map<string, number>();
  /** How many branches that ptxas may drop have gone by. */
  droppableCount = 0;
  /** For each opcode that calculates in the arms of such a branch, their count at its last. */
  readonly inArms = new Map<string, number>();
  isInLoop = false;
  /** The index of the last block of the innermost loop; infinite outside loops. */
  loopEnd = Number.POSITIVE_INFINITY;
  private isInArm = false;
  private readonly droppable: Set<Block>;
  /** By index, as each block was left. */
  private readonly lastBranches: number[] = [];
  private readonly lastFirmBranches: number[] = [];
  /** The indices of the block at which the arms of droppable branches end, and of the last block of the loops so far. */
  private armsEnd = 0;
  private loopsEnd = -1;

  constructor(
    private readonly code: Code,
    live: LiveCode,
    private readonly isSettled: IsSettled,
  ) {
    this.droppable = findDroppable(code, live, isSettled);
  }

  enter(block: Block): void {
    const { index, predecessors } = block;
    const earlier = predecessors.filter((each) => each.index < index);
    const first = (times: number[]) => earlier.reduce((least, each) => Math.min(least, times[each.index]!), this.now);
    this.lastBranch = first(this.lastBranches);
    this.lastFirmBranch = first(this.lastFirmBranches);
    this.loopsEnd = predecessors.reduce(
      (end, each) => (each.index < index ? end : Math.max(end, each.index)),
      this.loopsEnd,
    );
    this.isInLoop = index <= this.loopsEnd;
    const loop = this.isInLoop ? this.code.loopTree.innermost[index] : undefined;
    this.loopEnd = loop ? loop.blocks.at(-1)!.index : Number.POSITIVE_INFINITY;
    this.isInArm = index < this.armsEnd;
    if (predecessors.length > 1) this.tick(this.isSureJoin(block), 'bra', joinsForwards(block));
    if (isHeader(block)) this.lastLoop = this.now;
  }

  pass(decoded: Decoded): void {
    const isBranch = branches(decoded, this.isSettled);
    const { opcode, effect } = decoded.semantics;
    if (this.isInArm && effect === 'none' && opcode !== 'mov') this.inArms.set(opcode, this.droppableCount);
    if (isBranch !== false) this.tick(isBranch === true, opcode);
  }

  /** What lies on the ways out of a block: nothing, a doubt or a branch, and whether a loop begins or ends there. */
  leave(block: Block): { obstacle: 'none' | 'doubt' | 'branch'; isFirm: boolean; meetsLoop: boolean } {
    const { exit } = block;
    const successors = successorsOf(block);
    const isDroppable = this.droppable.has(block);
    if (isDroppable) this.droppableCount++;
    if (isDroppable || block.index < this.armsEnd)
      this.armsEnd = successors.reduce((end, { index }) => Math.max(end, index), this.armsEnd);

    const forks = exit !== undefined && (exit.guard !== undefined || exit.opcode === 'brx');
    const forksFirmly = !this.isInLoop || !this.mayEndTrip(block);
    if (forks) this.tick(!isDroppable, 'bra', forksFirmly);
    this.lastFirmBranches[block.index] = this.lastFirmBranch;
    this.lastBranches[block.index] = this.lastBranch;
    if (isLatch(block)) this.lastLoop = ++this.now;
    const join = forks ? undefined : successors.find(({ predecessors }) => predecessors.length > 1);
    const isSure = join ? this.isSureJoin(join) : !isDroppable;
    const obstacle = forks || join ? (isSure ? 'branch' : 'doubt') : 'none';
    return { obstacle, isFirm: join ? joinsForwards(join) : forksFirmly, meetsLoop: successors.some(isHeader) };
  }

  private mayEndTrip(block: Block): boolean {
    const loop = this.code.loopTree.innermost[block.index];
    return !loop || successorsOf(block).some((next) => next === loop.header || loop.exits.includes(next));
  }

  /** ptxas may unroll a loop whose count it knows. */
  private isSureJoin({ index, predecessors }: Block): boolean {
    return index > this.armsEnd && !predecessors.some((each) => this.droppable.has(each));
  }

  private tick(isSure: boolean, opcode: string, isFirm = true): void {
    this.now++;
    if (isSure && isFirm) this.lastFirmBranch = this.now;
    if (isSure) this.lastBranch = this.now;
    else this.doubts.set(opcode, this.now);
  }
}
