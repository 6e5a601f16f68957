import { type Decoded, decode, isNarrowFloatStore } from '@asmgold/isa';
import type { Instruction, Statement } from '@asmgold/ptx';
import { isConstant, markCount } from '@asmgold/terms';
import { runLoad, runParameterAccess, runStore } from './accesses.js';
import { directiveText, runEffect } from './opaque.js';
import { isLoopPragma } from './program.js';
import { runPure } from './pure.js';
import type { Treatment } from './storage.js';
import type { Thread } from './thread.js';

const RUN: Record<Treatment, (thread: Thread, decoded: Decoded) => void> = {
  pure: runPure,
  load: runLoad,
  store: runStore,
  parameter: runParameterAccess,
  effect: runEffect,
  // The walk over the blocks follows branches.
  control: () => {},
};

function noteWork({ step, trace, line }: Thread, period: number): void {
  for (const value of step.results)
    if (!isConstant(value) && !step.operands.includes(value)) trace.work.push({ value, period, line });
}

function runInstruction(thread: Thread, instruction: Instruction): void {
  const { storage } = thread.program;
  const decoded = decode(instruction);
  if (instruction.opcode === 'st' && isNarrowFloatStore(decoded))
    thread.refuse('a float is stored from a wider register');
  const overwritten = storage.disturbances.get(instruction)?.map((register) => thread.read(storage.slotOf(register)));
  RUN[storage.treatmentOf(instruction)](thread, decoded);
  const bits = storage.counts.get(instruction);
  if (bits) for (const value of thread.step.results) markCount(thread.graph, value, bits);
  const period = storage.periods.get(instruction);
  if (period !== undefined) noteWork(thread, period);
  // It counts even if the register is written back before the wait.
  if (overwritten) thread.effect('a write to a register in flight', [...overwritten, ...thread.step.results], false);
}

export function runStatement(thread: Thread, statement: Statement): void {
  const { graph, program } = thread;
  if (!thread.begin(statement.line, statement.kind === 'instruction' ? statement : undefined)) return;
  if (statement.kind === 'instruction') runInstruction(thread, statement);
  else if (statement.kind === 'variable') {
    for (const slot of program.storage.slotsOf(statement.symbol) ?? [])
      thread.write(slot, graph.input('padding', program.storage.widths[slot]!));
  } else if (statement.kind === 'directive' && statement.label === undefined && !isLoopPragma(statement))
    thread.effect(directiveText(thread, statement), [], false);
  if (program.annotated.has(statement)) thread.effect('the load after a pragma', [...thread.step.results], false);
}
