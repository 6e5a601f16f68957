// What a call may come to. A callee may run `exit` or `trap`, and no path condition shows that. So what the old side does after
// such a call says nothing of what the new side may do before it:
//
//   call check, (i);  ld.const x, [table + i]         no reason to think that the load is safe before the call
import { type Block, successorsOf } from '@asmgold/ir';
import type { Decoded } from '@asmgold/isa';
import { definitionOf, type Instruction, type PtxFunction, type PtxSymbol } from '@asmgold/ptx';
import { type Code, codeOf } from './code.js';

/** The driver's own functions return, or else fail the whole launch. */
export const SYSTEM_CALLS: ReadonlySet<string> = new Set(['vprintf', 'malloc', 'free', '__assertfail']);

/** A register, where the call is indirect. Absent for any other instruction. */
export function calleeOf({ instruction: { opcode, operands } }: Decoded): PtxSymbol | undefined {
  return opcode === 'call' ? operands.find((operand) => operand.kind === 'name')?.symbol : undefined;
}

/** Through a pointer or an alias, or to another module. Its callee may do anything. */
function isUnseenCall(decoded: Decoded): boolean {
  const callee = calleeOf(decoded);
  return (
    callee !== undefined && !definitionOf(callee) && (callee.kind === 'register' || !SYSTEM_CALLS.has(callee.name))
  );
}

/** Widens a test of instructions to the calls that may reach one which passes it. */
export function throughCalls(passes: (decoded: Decoded) => boolean): (decoded: Decoded) => boolean {
  const test = (decoded: Decoded) => passes(decoded) || isUnseenCall(decoded);
  const known = new WeakMap<PtxFunction, boolean>();
  function search(start: PtxFunction): boolean {
    const reached = new Set([start]);
    for (const fn of reached) {
      if (known.get(fn) === false) continue;
      const { instructions } = codeOf(fn);
      if (known.get(fn) || instructions.some(test)) {
        known.set(start, true);
        return true;
      }
      for (const callee of instructions.flatMap((it) => calleeOf(it) ?? [])) reached.add(definitionOf(callee) ?? fn);
    }
    for (const fn of reached) known.set(fn, false);
    return false;
  }
  return (decoded) => {
    const callee = calleeOf(decoded);
    const definition = callee && definitionOf(callee);
    return definition ? search(definition) : test(decoded);
  };
}

const mayExit = throughCalls(({ semantics }) => ['exit', 'trap'].includes(semantics.opcode));

/** The instructions that may come after a call that may end the thread. */
export function findPastCalls(code: Code): Set<Instruction> {
  const past = new Set<Instruction>();
  const calls = new Set(code.select(({ opcode }) => opcode === 'call').filter(mayExit));
  if (calls.size === 0) return past;
  const later = new Set<Block>();
  const addAll = (instructions: Decoded[]) => instructions.forEach(({ instruction }) => void past.add(instruction));
  for (const [block, instructions] of code.blocks) {
    const at = instructions.findIndex((it) => calls.has(it));
    if (at < 0) continue;
    addAll(instructions.slice(at + 1));
    for (const next of successorsOf(block)) later.add(next);
  }
  for (const block of later) {
    addAll(code.blocks.get(block)!);
    for (const next of successorsOf(block)) later.add(next);
  }
  return past;
}
