// A callee may run `exit`, and no path condition shows that. So what the old side does after a call says nothing of what
// the new side may do before it:
//
//   call check, (i);  ld.const x, [table + i]         no reason to think that the load is safe before the call
import { type Block, successorsOf } from '@asmgold/ir';
import type { Decoded } from '@asmgold/isa';
import type { Instruction } from '@asmgold/ptx';
import type { Code } from './code.js';

/** The driver's own functions return, or else fail the whole launch. */
const SYSTEM_CALLS = new Set(['vprintf', 'malloc', 'free', '__assertfail']);

function mayExit({ instruction: { opcode, operands } }: Decoded): boolean {
  if (opcode !== 'call') return false;
  const callee = operands.find(({ kind }) => kind === 'name');
  return callee?.kind !== 'name' || callee.symbol.kind !== 'function' || !SYSTEM_CALLS.has(callee.symbol.name);
}

/** The instructions that may come after a call that may end the thread. */
export function findPastCalls(code: Code): Set<Instruction> {
  const past = new Set<Instruction>();
  if (!code.has(({ opcode }) => opcode === 'call')) return past;
  const later = new Set<Block>();
  const addAll = (instructions: Decoded[]) => instructions.forEach(({ instruction }) => void past.add(instruction));
  for (const [block, instructions] of code.blocks) {
    const at = instructions.findIndex(mayExit);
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
