// The straight runs of code that ptxas sees, once it has dropped what is dead and made branches of some instructions.
import { append } from '@asmgold/base';
import { type Block, successorsOf } from '@asmgold/ir';
import type { Category, Decoded } from '@asmgold/isa';
import type { Operand, PtxSymbol } from '@asmgold/ptx';
import type { Code } from './code.js';

/** A run of instructions with no way in or out but at its ends. */
export interface Stretch {
  instructions: Decoded[];
  /** ptxas may drop the branch that ends it, or unroll the loop that follows it. */
  mayRunOn: boolean;
}

/** Whether a register is worked out from literals alone, so that ptxas may know its value. */
export type IsSettled = (register: PtxSymbol) => boolean;

const isLiteralOrRegister = (operand: Operand): boolean =>
  operand.kind === 'vector'
    ? operand.items.every(isLiteralOrRegister)
    : operand.kind === 'name'
      ? operand.symbol.kind === 'register'
      : operand.kind === 'integer' || operand.kind === 'float';

const calculates = ({ semantics, sources }: Decoded) =>
  semantics.effect === 'none' && sources.every(isLiteralOrRegister);

/** The registers that only instructions which pass the test lead to. */
function findDerived({ instructions }: Code, test: (decoded: Decoded) => boolean): (register: PtxSymbol) => boolean {
  const readers = new Map<PtxSymbol, Decoded[]>();
  const written = new Set<PtxSymbol>();
  const tainted = new Set<PtxSymbol>();
  const isTainted = (register: PtxSymbol) => tainted.has(register);
  const taint = (register: PtxSymbol) => tainted.add(register);
  instructions.forEach((decoded) => {
    // Most have an operand that is known by now to fail.
    if (decoded.reads.some(isTainted) || !test(decoded)) decoded.writes.forEach(taint);
    else {
      for (const register of decoded.reads) append(readers, register, decoded);
      for (const register of decoded.writes) written.add(register);
    }
  });
  for (const register of readers.keys()) if (!written.has(register)) tainted.add(register);
  tainted.forEach((register) => void readers.get(register)?.forEach(({ writes }) => void writes.forEach(taint)));
  return (register) => written.has(register) && !tainted.has(register);
}

export const findSettled = (code: Code): IsSettled => findDerived(code, calculates);

/** Whether ptxas may have no need of a register for it, as it comes from literals, parameters and constants alone. */
export function findConstants(code: Code): (register: PtxSymbol) => boolean {
  const loadsConstant = ({ semantics: { effect, space } }: Decoded) =>
    effect === 'load' && (space === 'const' || space?.startsWith('param') === true);
  const takesAddress = ({ semantics, sources }: Decoded) => semantics.opcode === 'mov' && sources[0]?.kind === 'name';
  return findDerived(code, (decoded) => calculates(decoded) || loadsConstant(decoded) || takesAddress(decoded));
}

const STRAIGHT = new Set<Category>(['load', 'store', 'atomic', 'barrier', 'warp']);
const NARROW_INTEGERS = new Set(['s4', 'u4', 'b1']);
const STRAIGHT_OPCODES = new Set(['mma', 'cp']);

/** Whether ptxas makes a branch or a call of an instruction; absent where we do not know. */
export function branches({ instruction, semantics }: Decoded, isSettled: IsSettled): boolean | undefined {
  const { opcode, effect, category, rounding, types, words, scope, order, shape } = semantics;
  if (category === 'division' || opcode === 'sqrt') {
    if (rounding === undefined) return types[0]?.name === 'u32' ? false : undefined;
    return rounding !== 'approx' && rounding !== 'full';
  }
  // It writes out a routine for these, on some targets.
  if (opcode === 'bfind' && types[0]?.width === 64) return undefined;
  if (opcode === 'mma' && (shape === 'm8n8k4' || words.some((word) => NARROW_INTEGERS.has(word)))) return undefined;
  if (effect === 'none' || effect === 'control') return false;
  if (opcode === 'membar' || opcode === 'fence')
    return words.every((word) => word === 'gl' || word === scope || word === order) ? true : undefined;
  if (instruction.guard) return isSettled(instruction.guard.symbol) ? undefined : true;
  return STRAIGHT.has(category) || STRAIGHT_OPCODES.has(opcode) ? false : undefined;
}

/** Pure instructions whose results nothing reads, which ptxas drops first. */
function deadIn(instructions: readonly Decoded[]): Set<Decoded> {
  const readers = new Map<PtxSymbol, number>();
  const count = ({ reads }: Decoded, change: number) => {
    for (let at = 0; at < reads.length; at++) readers.set(reads[at]!, (readers.get(reads[at]!) ?? 0) + change);
  };
  for (const decoded of instructions) count(decoded, 1);
  const isRead = (register: PtxSymbol) => readers.get(register);
  const dead = new Set<Decoded>();
  for (const decoded of instructions.toReversed()) {
    const { effect, writesCarry } = decoded.semantics;
    if (effect !== 'none' || writesCarry || decoded.writes.some(isRead)) continue;
    dead.add(decoded);
    count(decoded, -1);
  }
  return dead;
}

export function stretchesOf(code: Code, isSettled: IsSettled): Stretch[] {
  const dead = deadIn(code.instructions);
  const landings = new Map<Block, Block>();
  for (const [block, instructions] of [...code.blocks].reverse()) {
    const isIdle = instructions.every((decoded) => dead.has(decoded));
    landings.set(block, (isIdle && block.next && landings.get(block.next)) || block);
  }
  const mayBeDropped = ({ exit, next, targets: [target] }: Block) =>
    exit?.guard !== undefined && (isSettled(exit.guard.symbol) || landings.get(target!) === landings.get(next!));
  const mayBeJoined = new Set([...code.blocks.keys()].filter(mayBeDropped).flatMap(successorsOf));
  const stretches: Stretch[] = [];
  const last = new Map<Block, Stretch>();
  const start = () => stretches[stretches.push({ instructions: [], mayRunOn: false }) - 1]!;
  for (const [block, instructions] of code.blocks) {
    const [only, other] = block.predecessors;
    const follows = only && !other && !only.exit?.guard && successorsOf(only).length === 1;
    let stretch = follows ? last.get(only)! : start();
    for (const decoded of instructions) {
      if (dead.has(decoded)) continue;
      if (branches(decoded, isSettled)) stretch = start();
      stretch.instructions.push(decoded);
    }
    stretch.mayRunOn = successorsOf(block).some((successor) => mayBeJoined.has(successor));
    last.set(block, stretch);
  }
  return stretches;
}
